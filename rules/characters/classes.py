"""The classes of the fifth edition (SRD 5.1) and the artificer, as far as the games read them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import zip_longest

from rules.duel.kit import caster_slots
from rules.sheet import Ability, ClassLevels, Sheet

#: For each feature, how it is written from each class level on.
Progression = tuple[Mapping[int, str], ...]


class Casting(Enum):
    NONE = auto()
    FULL = auto()
    HALF = auto()
    #: The artificer's, which begins at first level.
    HALF_ROUNDED_UP = auto()
    THIRD = auto()
    PACT = auto()


@dataclass(frozen=True, slots=True)
class Subclass:
    features: Progression = ()
    casting: Casting | None = None


@dataclass(frozen=True, slots=True)
class CharacterClass:
    hit_die: int
    saves: tuple[Ability, Ability]
    casting: Casting = Casting.NONE


STR, DEX, CON, INT, WIS, CHA = Ability
_EXTRA_ATTACK = {5: "extra attack 1"}
_LATE_EXTRA_ATTACK = Subclass(({6: "extra attack 1"},))
_THIRD_CASTER = Subclass(casting=Casting.THIRD)
_MOON_FORMS = {2: "wild shape cr 1"} | {level: f"wild shape cr {level // 3}" for level in range(6, 19, 3)}

CLASSES = {
    "artificer": CharacterClass(8, (CON, INT), Casting.HALF_ROUNDED_UP),
    "barbarian": CharacterClass(12, (STR, CON)),
    "bard": CharacterClass(8, (DEX, CHA), Casting.FULL),
    "cleric": CharacterClass(8, (WIS, CHA), Casting.FULL),
    "druid": CharacterClass(8, (INT, WIS), Casting.FULL),
    "fighter": CharacterClass(10, (STR, CON)),
    "monk": CharacterClass(8, (STR, DEX)),
    "paladin": CharacterClass(10, (WIS, CHA), Casting.HALF),
    "ranger": CharacterClass(10, (STR, DEX), Casting.HALF),
    "rogue": CharacterClass(8, (DEX, INT)),
    "sorcerer": CharacterClass(6, (CON, CHA), Casting.FULL),
    "warlock": CharacterClass(8, (WIS, CHA), Casting.PACT),
    "wizard": CharacterClass(6, (INT, WIS), Casting.FULL),
}
#: `{charisma}` is that modifier, at least 1, and `{beams}` goes by the character's whole level.
FEATURES: dict[str, Progression] = {
    "artificer": ({7: "flash of genius"},),
    "barbarian": (
        # At 20 there is no limit, and no duel lasts 99 rounds.
        {1: "rage 2", 3: "rage 3", 6: "rage 4", 12: "rage 5", 17: "rage 6", 20: "rage 99"},
        {2: "reckless attack"},
        {2: "danger sense"},
        _EXTRA_ATTACK,
        {9: "brutal critical"},
        {11: "relentless rage"},
    ),
    "bard": (
        {at: f"bardic inspiration {{charisma}} d{die}" for at, die in ((1, 6), (5, 8), (10, 10), (15, 12))},
        {6: "countercharm"},
    ),
    "cleric": ({2: "channel divinity 1", 6: "channel divinity 2", 18: "channel divinity 3"},),
    "druid": ({2: "wild shape cr 1/4", 4: "wild shape cr 1/2", 8: "wild shape cr 1"},),
    "fighter": (
        {2: "action surge"},
        {5: "fighter extra attack 1", 11: "fighter extra attack 2", 20: "fighter extra attack 3"},
    ),
    "monk": (
        {1: "martial arts"},
        {level: f"ki {level}" for level in range(2, 21)},
        {2: "flurry of blows"},
        {2: "patient defense"},
        {2: "step of the wind"},
        _EXTRA_ATTACK,
        {5: "stunning strike"},
        {7: "evasion"},
        *({14: f"{ability.name.lower()} saves"} for ability in Ability),
    ),
    "paladin": (
        {level: f"lay on hands {5 * level}" for level in range(1, 21)},
        {2: "divine smite"},
        {3: "channel divinity 1"},
        _EXTRA_ATTACK,
        {6: "aura of protection 10", 18: "aura of protection 30"},
        {11: "improved divine smite"},
    ),
    "ranger": ({2: "hunter's mark"}, _EXTRA_ATTACK),
    "rogue": ({1: "sneak attack"}, {7: "evasion"}, {15: "wis saves"}),
    "warlock": ({1: "eldritch blast {beams}"}, {1: "hex"}),
}
#: Only those that change something that a game reads.
_SUBCLASSES = {
    "artificer": dict.fromkeys(("armorer", "battle smith"), Subclass((_EXTRA_ATTACK,))),
    "bard": dict.fromkeys(("swords", "valor"), _LATE_EXTRA_ATTACK),
    "druid": {"moon": Subclass((_MOON_FORMS,))},
    "fighter": {"eldritch knight": _THIRD_CASTER, "samurai": Subclass(({7: "wis saves"},))},
    "paladin": {"vengeance": Subclass(({3: "hunter's mark"},))},
    "ranger": {"gloom stalker": Subclass(({7: "wis saves"},))},
    "rogue": {"arcane trickster": _THIRD_CASTER},
    "wizard": {"bladesinging": _LATE_EXTRA_ATTACK},
}


def has_known_classes(sheet: Sheet) -> bool:
    return bool(sheet.classes) and all(taken.name in CLASSES for taken in sheet.classes)


def subclass_of(taken: ClassLevels) -> Subclass:
    """Return the subclass, whose name may be written in full, as in "circle of the moon"."""
    known = _SUBCLASSES.get(taken.name, {})
    return next((subclass for name, subclass in known.items() if name in taken.subclass), Subclass())


_PACT_GAINED = (1, 2, 11, 17)
#: How many class levels make one caster level.
_PACE = {Casting.FULL: 1, Casting.HALF: 2, Casting.HALF_ROUNDED_UP: 2, Casting.THIRD: 3}


def spell_slots(classes: Sequence[ClassLevels]) -> list[int]:
    """Return the spell slots from first level up, with a warlock's counted in."""
    castings = [(subclass_of(each).casting or CLASSES[each.name].casting, each.levels) for each in classes]
    level = _caster_level([(casting, levels) for casting, levels in castings if _casts(casting, levels)])
    pact = _pact_slots(sum(levels for casting, levels in castings if casting is Casting.PACT))
    return [ordinary + more for ordinary, more in zip_longest(caster_slots(level), pact, fillvalue=0)]


def _casts(casting: Casting, levels: int) -> bool:
    return casting is Casting.HALF_ROUNDED_UP or (casting in _PACE and levels >= _PACE[casting])


def _caster_level(casters: list[tuple[Casting, int]]) -> int:
    """A class's own table rounds up, and the multiclass one rounds down."""
    return sum(
        -(-levels // _PACE[casting])
        if len(casters) == 1 or casting is Casting.HALF_ROUNDED_UP
        else levels // _PACE[casting]
        for casting, levels in casters
    )


def _pact_slots(levels: int) -> list[int]:
    if not levels:
        return []
    spell_level = min(5, (levels + 1) // 2)
    return [0] * (spell_level - 1) + [sum(levels >= at for at in _PACT_GAINED)]
