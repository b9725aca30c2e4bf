"""The ask for a maneuver, and all that it offers."""

from functools import cache, lru_cache

from rules.asks import Answer, Ask, Choice, Field, Option
from rules.characters.features import Feature
from rules.duel import hands
from rules.duel.abilities import ACTIVATED, METAMAGIC, Aim, unusable
from rules.duel.autoplay import tactics
from rules.duel.bout import Bout, Ending
from rules.duel.declarations import MOST_TARGETS, read_declaration
from rules.duel.duelist import Duelist
from rules.duel.maneuvers import RULES, Maneuver, Reaction, Stance, offense_range
from rules.duel.previews import preview
from rules.duel.round_state import Declaration, Use, total
from rules.duel.statistics import aura_reach
from rules.names import counted, listing

_STANCES = {
    Stance.ASK: Choice(Stance.ASK, "ask me"),
    Stance.AUTO: Choice(Stance.AUTO, "decide for me", "Reacts whenever it looks worthwhile"),
    Stance.DODGE: Choice(Stance.DODGE, "always Dodge", "Moves all your unrolled offence dice"),
    Stance.PARRY: Choice(Stance.PARRY, "always Parry", "Moves all your unrolled offence dice"),
    Stance.COUNTER: Choice(Stance.COUNTER, "only Counter", "Counters every ability; never Dodges or Parries"),
    Stance.NONE: Choice(Stance.NONE, "never", "Resolve is still rolled for you"),
}
_STANCE_NEEDS = {Stance.DODGE: Reaction.DODGE, Stance.PARRY: Reaction.PARRY, Stance.COUNTER: Reaction.COUNTER}
#: What adds to the Dueling pool before it is split.
_ENLARGING = (Feature.ACTION_SURGE, Feature.INSPIRATION)
#: A panel shows a longer list of abilities in two parts.
_MOST_ABILITIES = 50
_IN_THE_OPEN = Choice("no", "no")
_TRY_TO_HIDE = Choice("yes", "yes, try to", "A free check against each observer")
_HIDE = Field("hide", "Hide", [_IN_THE_OPEN, _TRY_TO_HIDE], ("no",))
_NOBODY_LEFT = "You declare last, so there is nobody to hide from."
_LAST_TO_DECLARE = Field("hide", "Hide", [_IN_THE_OPEN], ("no",), barred={"yes": _NOBODY_LEFT})
_NOT_MANEUVERS = {
    name.value: f"{name.title()} is a reaction, not a maneuver. Set it as your stance, or wait to be asked."
    for name in _STANCE_NEEDS
}


def maneuver_ask(bout: Bout, duelist: Duelist) -> Ask:
    foes = [
        Choice(foe.name, f"Target {foe.name}", "Your targets share your offence")
        for foe in bout.targets(duelist)
    ]
    allies = [
        Choice(ally.name, f"Cover {ally.name}", "Share your defence evenly")
        for ally in _within_earshot(bout, duelist)
    ]
    usual = bout.usual_target(duelist) if bout.opponents(duelist) else None
    using = Field("using", "Abilities", _ready_made(bout, duelist), (), most=len(ACTIVATED), free=True)
    hide = _LAST_TO_DECLARE if bout.declares_last(duelist) else _HIDE
    boosts = [Use(feature) for feature in _ENLARGING if not unusable(duelist, feature)]
    options = []
    for maneuver, rule in RULES.items():
        aimed = maneuver is not Maneuver.ALL_OUT_DEFENSE
        listed = (foes if aimed else []) + (allies if rule.lends else [])
        default = (usual,) if usual and aimed else ()
        targets = Field("targets", "Targets", listed, default, most=MOST_TARGETS, free=True)
        split = _splits(maneuver, *_pools(duelist, maneuver, boosts), listing([it.feature for it in boosts]))
        fields = (split, targets, using, hide, _stances(maneuver))
        options.append(Option(maneuver.value, maneuver.label, rule.summary, fields))
    return Ask(
        duelist.name,
        "maneuver",
        "Choose your maneuver.",
        options,
        safe=Answer.of(Maneuver.ALL_OUT_DEFENSE.value, stance=Stance.NONE.value),
        suggested=tactics.maneuver(bout, duelist),
        main=True,
        secret=True,
        lethal=bout.ending is Ending.DEATH,
        barred=_NOT_MANEUVERS,
        cautious=None if duelist.npc else tactics.maneuver(bout, duelist, cautious=True),
        check=lambda answer: preview(bout, duelist, read_declaration(bout, duelist, answer)),
    )


def _within_earshot(bout: Bout, duelist: Duelist) -> list[Duelist]:
    return [ally for ally in bout.allies(duelist) if ally.hears]


def _pools(duelist: Duelist, maneuver: Maneuver, boosts: list[Use]) -> tuple[int, int]:
    """The dice to split, without the boosts and with them all."""
    pool = total(hands.dueling_pool(duelist, Declaration(maneuver)))
    return pool, total(hands.dueling_pool(duelist, Declaration(maneuver, uses=boosts))) if boosts else pool


@lru_cache(maxsize=512)
def _splits(maneuver: Maneuver, pool: int, boosted: int, boosts: str) -> Field:
    """Words come first, because they fit the pool whatever is added to it."""
    fewest, most = offense_range(maneuver, pool)
    if not RULES[maneuver].splits:
        choices = [Choice("all", "Every die") if most else Choice("0", "No dice")]
        return Field("offense", "Split", choices, (choices[0].value,), free=True)
    even = "even" if (fewest, most) == (0, pool) else "as even as allowed"
    choices = [Choice("even", even), Choice("all", "most on offence")]
    least, top = offense_range(maneuver, boosted)
    # A list has room for 25, so a large pool goes down in longer steps.
    for dice in range(top, fewest - 1, -((top - fewest) // 23 + 1)):
        if boosted == pool:
            choices.append(Choice(str(dice), f"{dice} offence, {pool - dice} defence"))
            continue
        plain = [f"Leaves {pool - dice} on defence"] if dice <= most else []
        more = [f"With {boosts}, {boosted - dice} on defence"] if dice >= least else []
        needs = "more dice" if " and " in boosts else boosts
        label = f"{dice} offence" + ("" if plain else f" (needs {needs})")
        choices.append(Choice(str(dice), label, ". ".join(plain + more)))
    return Field("offense", "Split", choices, ("even",), free=True)


@cache
def _stances(maneuver: Maneuver) -> Field:
    barred: dict[str, str] = {
        stance: f"{maneuver.label} does not allow a {reaction}."
        for stance, reaction in _STANCE_NEEDS.items()
        if reaction not in RULES[maneuver].reactions
    }
    choices = [choice for stance, choice in _STANCES.items() if stance not in barred]
    return Field("stance", "Reactions", choices, (Stance.ASK.value,), barred=barred)


def _ready_made(bout: Bout, duelist: Duelist) -> list[Choice]:
    """The abilities that the duelist can pick from a list. Anything else can be typed."""
    families = []
    for feature, rule in ACTIVATED.items():
        if not (duelist.has(feature) or feature is Feature.INSPIRATION) or unusable(duelist, feature):
            continue
        if feature is Feature.SPELLCASTING:
            families.append(spells(duelist, _within_earshot(bout, duelist), len(bout.targets(duelist))))
            continue
        fatal = feature is Feature.ACTION_SURGE and bout.ending is Ending.FIRST_BLOOD
        hint = rule.hint + (", which counts as first blood" if fatal else "")
        variants = _variants(bout, duelist, feature)
        families.append([Choice(text, text[0].upper() + text[1:], hint) for text in variants])
    # The longest family gives way first.
    while sum(map(len, families)) > _MOST_ABILITIES:
        max(families, key=len).pop()
    return [choice for family in families for choice in family]


def _variants(bout: Bout, duelist: Duelist, feature: Feature) -> list[str]:
    name, rule = feature.lower(), ACTIVATED[feature]
    levels = [level for level, left in enumerate(duelist.kit.slots, 1) if left][::-1]
    if feature in (Feature.HEX, Feature.HUNTERS_MARK) and levels:
        twins = duelist.has(Feature.TWINNED) and len(bout.targets(duelist)) > 1
        return [name, f"{name} twinned"] if twins else [name]
    if feature is Feature.DIVINE_SMITE:
        return [f"{name} {level}" for level in levels]
    if rule.aim is Aim.EDGE:
        return [f"{name} offense", f"{name} defense"]
    if rule.aim in (Aim.ALLY, Aim.SELF_OR_ALLY):
        allies = [f"{name} on {ally.name}" for ally in _within_earshot(bout, duelist)]
        if feature is Feature.AURA and len(bout.allies(duelist)) <= aura_reach(duelist):
            return []
        return [name, *allies] if rule.aim is Aim.SELF_OR_ALLY else allies
    return [] if rule.slot and not levels else [name]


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
