"""The classes of the fifth edition (SRD 5.1) and the artificer, as far as the games read them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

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
    casting: Casting
    #: `{charisma}` is that modifier, at least 1, and `{beams}` goes by the character's whole level.
    features: Progression = ()
    #: Only those that change something that a game reads.
    subclasses: Mapping[str, Subclass] = field(default_factory=dict)


STR, DEX, CON, INT, WIS, CHA = Ability
_EXTRA_ATTACK = {5: "extra attack 1"}
_LATE_EXTRA_ATTACK = Subclass(({6: "extra attack 1"},))
_THIRD_CASTER = Subclass(casting=Casting.THIRD)
_MOON_FORMS = {2: "wild shape cr 1"} | {level: f"wild shape cr {level // 3}" for level in range(6, 19, 3)}

CLASSES = {
    "artificer": CharacterClass(
        8,
        (CON, INT),
        Casting.HALF_ROUNDED_UP,
        ({7: "flash of genius"},),
        dict.fromkeys(("armorer", "battle smith"), Subclass((_EXTRA_ATTACK,))),
    ),
    "barbarian": CharacterClass(
        12,
        (STR, CON),
        Casting.NONE,
        (
            # At 20 there is no limit, and no duel lasts 99 rounds.
            {1: "rage 2", 3: "rage 3", 6: "rage 4", 12: "rage 5", 17: "rage 6", 20: "rage 99"},
            {2: "reckless attack"},
            {2: "danger sense"},
            _EXTRA_ATTACK,
            {9: "brutal critical"},
            {11: "relentless rage"},
        ),
    ),
    "bard": CharacterClass(
        8,
        (DEX, CHA),
        Casting.FULL,
        (
            {
                at: f"bardic inspiration {{charisma}} d{die}"
                for at, die in ((1, 6), (5, 8), (10, 10), (15, 12))
            },
            {6: "countercharm"},
        ),
        dict.fromkeys(("swords", "valor"), _LATE_EXTRA_ATTACK),
    ),
    "cleric": CharacterClass(
        8,
        (WIS, CHA),
        Casting.FULL,
        ({2: "channel divinity 1", 6: "channel divinity 2", 18: "channel divinity 3"},),
    ),
    "druid": CharacterClass(
        8,
        (INT, WIS),
        Casting.FULL,
        ({2: "wild shape cr 1/4", 4: "wild shape cr 1/2", 8: "wild shape cr 1"},),
        {"moon": Subclass((_MOON_FORMS,))},
    ),
    "fighter": CharacterClass(
        10,
        (STR, CON),
        Casting.NONE,
        (
            {2: "action surge"},
            {5: "fighter extra attack 1", 11: "fighter extra attack 2", 20: "fighter extra attack 3"},
        ),
        {"eldritch knight": _THIRD_CASTER, "samurai": Subclass(({7: "wis saves"},))},
    ),
    "monk": CharacterClass(
        8,
        (STR, DEX),
        Casting.NONE,
        (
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
    ),
    "paladin": CharacterClass(
        10,
        (WIS, CHA),
        Casting.HALF,
        (
            {level: f"lay on hands {5 * level}" for level in range(1, 21)},
            {2: "divine smite"},
            {3: "channel divinity 1"},
            _EXTRA_ATTACK,
            {6: "aura of protection 10", 18: "aura of protection 30"},
            {11: "improved divine smite"},
        ),
        {"vengeance": Subclass(({3: "hunter's mark"},))},
    ),
    "ranger": CharacterClass(
        10,
        (STR, DEX),
        Casting.HALF,
        ({2: "hunter's mark"}, _EXTRA_ATTACK),
        {"gloom stalker": Subclass(({7: "wis saves"},))},
    ),
    "rogue": CharacterClass(
        8,
        (DEX, INT),
        Casting.NONE,
        ({1: "sneak attack"}, {7: "evasion"}, {15: "wis saves"}),
        {"arcane trickster": _THIRD_CASTER},
    ),
    "sorcerer": CharacterClass(6, (CON, CHA), Casting.FULL),
    "warlock": CharacterClass(8, (WIS, CHA), Casting.PACT, ({1: "eldritch blast {beams}"}, {1: "hex"})),
    "wizard": CharacterClass(6, (INT, WIS), Casting.FULL, (), {"bladesinging": _LATE_EXTRA_ATTACK}),
}


def has_known_classes(sheet: Sheet) -> bool:
    return bool(sheet.classes) and all(taken.name in CLASSES for taken in sheet.classes)


def subclass_of(taken: ClassLevels) -> Subclass:
    """By a name that may be written in full, as in "circle of the moon"."""
    known = CLASSES[taken.name].subclasses
    return next((subclass for name, subclass in known.items() if name in taken.subclass), Subclass())
