"""The spells that a caster can pick from a list, in plain words."""

from functools import lru_cache

from rules.asks import Choice
from rules.duel.abilities import METAMAGIC
from rules.duel.duelist import Duelist
from rules.duel.features import Feature
from rules.names import counted

_TRICKS = {
    Feature.EMPOWERED: "on your target, and 2 more",
    Feature.HEIGHTENED: "on your target, who loses 2 defence dice",
    Feature.TWINNED: "on each of two foes",
}
_DEX_SAVE = "Evasion and Danger Sense help against it"


def spells(caster: Duelist, allies: list[Duelist], foes: int) -> list[Choice]:
    """The plainest first, and then from the highest level down, as a full list loses its last."""
    levels = tuple([level for level, left in enumerate(caster.kit.slots, 1) if left][::-1])
    tricks = tuple([it for it in METAMAGIC if caster.has(it) and (foes > 1 or it is not Feature.TWINNED)])
    return list(_spells(levels, tricks, tuple([ally.name for ally in allies]), min(foes, 3)))


@lru_cache(maxsize=256)
def _spells(
    levels: tuple[int, ...], tricks: tuple[Feature, ...], allies: tuple[str, ...], foes: int
) -> list[Choice]:
    choices = [_hostile(level, "", "", "on your target") for level in levels]
    choices += [_friendly(level, "") for level in levels]
    for level in levels:
        choices += [_friendly(level, ally) for ally in allies]
        for trick in tricks:
            word = trick.split()[0].lower()
            choices.append(_hostile(level, word, f"({word})", _TRICKS[trick]))
        choices.append(_hostile(level, "dex", "(Dex save)", f"on your target. {_DEX_SAVE}"))
        if foes > 1:
            choices.append(_hostile(level, "area 2 dex", "(a blast)", f"on each of {foes} foes. {_DEX_SAVE}"))
    return choices


def _hostile(level: int, typed: str, kind: str, effect: str) -> Choice:
    dice = counted(level, "offence die", "offence dice")
    label = f"Level {level} hostile spell {kind}".strip()
    return Choice(f"spell {level} hostile {typed}".strip(), label, f"+{dice} {effect}")


def _friendly(level: int, ally: str) -> Choice:
    dice = counted(level, "defence die", "defence dice")
    typed = f"spell {level} friendly" + (f" on {ally}" if ally else "")
    label = f"Level {level} friendly spell on {ally or 'yourself'}"
    return Choice(typed, label, f"+{dice} for {ally or 'you'}")
