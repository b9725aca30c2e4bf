"""The classes of 2014 (SRD 5.1) and 2024 (SRD 5.2), and the artificer, as far as a game reads them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import lru_cache
from itertools import zip_longest

from rules.characters.features import save_feature, subject
from rules.sheet import FIFTH_EDITION_SKILLS, Ability, ClassLevels


class Rules(IntEnum):
    OF_2014 = 2014
    OF_2024 = 2024


@dataclass(frozen=True, slots=True)
class Pick:
    """So many skills, from a list."""

    count: int
    among: tuple[str, ...] = FIFTH_EDITION_SKILLS


@dataclass(frozen=True, slots=True)
class Casting:
    #: How many class levels make one caster level, and the first that has slots.
    pace: int
    begins: int = 1


@dataclass(frozen=True, slots=True)
class Gains:
    """What the levels of a class or a subclass bring, each by the level that brings it."""

    #: With commas. A feature takes the place of an earlier one of its subject, as `rage 3` does of `rage 2`.
    features: Mapping[int, str] = field(default_factory=dict)
    skills: Mapping[int, Pick] = field(default_factory=dict)
    expertise: Mapping[int, Pick] = field(default_factory=dict)
    casting: Casting | None = None


@dataclass(frozen=True, slots=True)
class CharacterClass:
    hit_die: int
    #: The abilities that it leans on, the chief first.
    leans_on: tuple[Ability, ...]
    #: These three are for whoever starts in the class.
    saves: tuple[Ability, Ability]
    armor: str
    skills: Pick
    gains: Gains
    #: By a word that is in the subclass's name. Only those that change something here.
    subclasses: Mapping[str, Gains] = field(default_factory=dict)
    #: Whether one who takes it as a later class picks one of its skills.
    teaches_a_skill: bool = False
    increases: tuple[int, ...] = (4, 8, 12, 16, 19)


def _among(count: int, skills: str) -> Pick:
    return Pick(count, tuple(skills.split(", ")))


STR, DEX, CON, INT, WIS, CHA = Ability
_FULL, _HALF, _EARLY_HALF, _THIRD = Casting(1), Casting(2, begins=2), Casting(2), Casting(3, begins=3)
_EXTRA_ATTACK = "extra attack 1"
#: The spells that a class is taken to know, and which a character's file may lack.
SPELLS = ("eldritch blast", "hex", "hunter's mark")
_ALL_SAVES = ", ".join(map(save_feature, Ability))
_BARBARIAN = {
    1: "rage 2, unarmored defense", 2: "reckless attack, danger sense", 3: "rage 3", 5: _EXTRA_ATTACK,
    6: "rage 4", 7: "feral instinct", 11: "relentless rage", 12: "rage 5", 17: "rage 6",
    18: "indomitable might", 20: "primal champion",
}  # fmt: skip
_BARD = {at: f"bardic inspiration {{charisma}} d{die}" for at, die in ((1, 6), (5, 8), (10, 10), (15, 12))}
_BARD |= {2: "jack of all trades"}
_MONK = {
    1: "martial arts, unarmored defense",
    2: "ki {levels}, flurry of blows, patient defense, step of the wind",
    5: f"{_EXTRA_ATTACK}, stunning strike", 7: "evasion", 14: _ALL_SAVES,
}  # fmt: skip
_PALADIN = {
    1: "lay on hands {pool}", 2: "divine smite", 5: _EXTRA_ATTACK, 6: "aura of protection 10",
    11: "improved divine smite", 18: "aura of protection 30",
}  # fmt: skip
_MOON_FORMS = {level: f"wild shape cr {level // 3}" for level in range(3, 19, 3)}
_BARBARIAN_SKILLS = "animal handling, athletics, intimidation, nature, perception, survival"
_FIGHTER_SKILLS = (
    "acrobatics, animal handling, athletics, history, insight, intimidation, perception, survival"
)
_ROGUE_SKILLS = (
    "acrobatics, athletics, deception, insight, intimidation, investigation, perception, persuasion, "
    "sleight of hand, stealth"
)
_RANGER_SKILLS = "animal handling, athletics, insight, investigation, nature, perception, stealth, survival"
_STUDIES = "arcana, history, investigation, medicine, religion"

CLASSES = {
    "artificer": CharacterClass(
        8, (INT, CON, DEX, WIS, CHA, STR), (CON, INT), "scale mail",
        _among(2, "arcana, history, investigation, medicine, nature, perception, sleight of hand"),
        Gains({7: "flash of genius"}, casting=_EARLY_HALF),
        dict.fromkeys(("armorer", "battle smith"), Gains({5: _EXTRA_ATTACK})),
    ),
    "barbarian": CharacterClass(
        12, (STR, CON, DEX, WIS, CHA, INT), (STR, CON), "none", _among(2, _BARBARIAN_SKILLS),
        # At 20 rages have no limit, and no duel lasts 99 rounds.
        Gains(_BARBARIAN | {9: "brutal critical", 20: "rage 99, primal champion"}),
    ),
    "bard": CharacterClass(
        8, (CHA, DEX, CON, INT, WIS, STR), (DEX, CHA), "leather", Pick(3),
        Gains(_BARD | {6: "countercharm"}, expertise={3: Pick(2), 10: Pick(2)}, casting=_FULL),
        {"lore": Gains(skills={3: Pick(3)})} | dict.fromkeys(("swords", "valor"), Gains({6: _EXTRA_ATTACK})),
        teaches_a_skill=True,
    ),
    "cleric": CharacterClass(
        8, (WIS, CON, STR, DEX, CHA, INT), (WIS, CHA), "scale mail, shield",
        _among(2, "history, insight, medicine, persuasion, religion"),
        Gains({2: "channel divinity 1", 6: "channel divinity 2", 18: "channel divinity 3"}, casting=_FULL),
    ),
    "druid": CharacterClass(
        8, (WIS, CON, DEX, INT, CHA, STR), (INT, WIS), "leather, shield",
        _among(2, "animal handling, arcana, insight, medicine, nature, perception, religion, survival"),
        Gains({2: "wild shape cr 1/4", 4: "wild shape cr 1/2", 8: "wild shape cr 1"}, casting=_FULL),
        {"moon": Gains({2: "wild shape cr 1"} | _MOON_FORMS)},
    ),
    "fighter": CharacterClass(
        10, (STR, CON, DEX, WIS, CHA, INT), (STR, CON), "chain mail, shield", _among(2, _FIGHTER_SKILLS),
        Gains({2: "action surge"} | {at: f"fighter extra attack {n}" for n, at in enumerate((5, 11, 20), 1)}),
        {
            "champion": Gains({7: "remarkable athlete"}),
            "eldritch knight": Gains(casting=_THIRD),
            "samurai": Gains({7: "wis saves"}),
        },
        increases=(4, 6, 8, 12, 14, 16, 19),
    ),
    "monk": CharacterClass(
        8, (DEX, WIS, CON, STR, INT, CHA), (STR, DEX), "none",
        _among(2, "acrobatics, athletics, history, insight, religion, stealth"), Gains(_MONK),
    ),
    "paladin": CharacterClass(
        10, (STR, CHA, CON, WIS, DEX, INT), (WIS, CHA), "chain mail, shield",
        _among(2, "athletics, insight, intimidation, medicine, persuasion, religion"),
        Gains(_PALADIN | {3: "channel divinity 1"}, casting=_HALF),
        {"vengeance": Gains({3: "hunter's mark"})},
    ),
    "ranger": CharacterClass(
        10, (DEX, WIS, CON, STR, INT, CHA), (STR, DEX), "scale mail",
        _among(3, _RANGER_SKILLS),
        Gains({2: "hunter's mark", 5: _EXTRA_ATTACK}, casting=_HALF),
        {"gloom stalker": Gains({7: "wis saves"})},
        teaches_a_skill=True,
    ),
    "rogue": CharacterClass(
        8, (DEX, CON, INT, CHA, WIS, STR), (DEX, INT), "leather", _among(4, f"{_ROGUE_SKILLS}, performance"),
        Gains(
            {1: "sneak attack", 7: "evasion", 11: "reliable talent", 15: "wis saves"},
            expertise={1: Pick(2), 6: Pick(2)},
        ),
        {"arcane trickster": Gains(casting=_THIRD)},
        teaches_a_skill=True,
        increases=(4, 8, 10, 12, 16, 19),
    ),
    "sorcerer": CharacterClass(
        6, (CHA, CON, DEX, WIS, INT, STR), (CON, CHA), "none",
        _among(2, "arcana, deception, insight, intimidation, persuasion, religion"),
        Gains(casting=_FULL),
        {"draconic": Gains({1: "draconic resilience"})},
    ),
    "warlock": CharacterClass(
        8, (CHA, CON, DEX, WIS, INT, STR), (WIS, CHA), "leather",
        _among(2, "arcana, deception, history, intimidation, investigation, nature, religion"),
        Gains({1: "eldritch blast {beams}, hex"}),
    ),
    "wizard": CharacterClass(
        6, (INT, CON, DEX, WIS, CHA, STR), (INT, WIS), "none", _among(2, f"{_STUDIES}, insight"),
        Gains(casting=_FULL),
        {"bladesing": Gains({6: _EXTRA_ATTACK})},
    ),
}  # fmt: skip
_OF_2024 = CLASSES | {
    "barbarian": replace(CLASSES["barbarian"], gains=Gains(_BARBARIAN, {3: _among(1, _BARBARIAN_SKILLS)})),
    "bard": replace(
        CLASSES["bard"],
        gains=Gains(_BARD | {7: "countercharm"}, expertise={2: Pick(2), 9: Pick(2)}, casting=_FULL),
    ),
    "cleric": replace(
        CLASSES["cleric"],
        armor="chain shirt, shield",
        gains=Gains(
            {2: "channel divinity 2", 6: "channel divinity 3", 18: "channel divinity 4"}, casting=_FULL
        ),
    ),
    "druid": replace(CLASSES["druid"], subclasses={"moon": Gains(_MOON_FORMS)}),
    "fighter": replace(
        CLASSES["fighter"],
        armor="chain mail",
        skills=_among(2, f"{_FIGHTER_SKILLS}, persuasion"),
        subclasses={**CLASSES["fighter"].subclasses, "champion": Gains({3: "remarkable athlete"})},
    ),
    "monk": replace(CLASSES["monk"], gains=Gains(_MONK | {20: "body and mind"})),
    "paladin": replace(
        CLASSES["paladin"],
        # Radiant Strikes is Improved Divine Smite by another name.
        gains=Gains(
            _PALADIN | {3: "channel divinity 2", 11: "improved divine smite, channel divinity 3"},
            casting=_EARLY_HALF,
        ),
    ),
    "ranger": replace(
        CLASSES["ranger"],
        armor="studded leather",
        gains=Gains({1: "hunter's mark", 5: _EXTRA_ATTACK}, {}, {2: Pick(1), 9: Pick(2)}, _EARLY_HALF),
    ),
    "rogue": replace(
        CLASSES["rogue"],
        skills=_among(4, _ROGUE_SKILLS),
        gains=Gains(
            {1: "sneak attack", 7: "evasion, reliable talent", 15: "wis saves, cha saves"},
            expertise={1: Pick(2), 6: Pick(2)},
        ),
    ),
    "sorcerer": replace(CLASSES["sorcerer"], subclasses={"draconic": Gains({3: "draconic resilience"})}),
    "wizard": replace(
        CLASSES["wizard"],
        skills=_among(2, f"{_STUDIES}, insight, nature"),
        gains=Gains(expertise={2: _among(1, f"{_STUDIES}, nature")}, casting=_FULL),
    ),
}


def class_of(taken: ClassLevels, rules: Rules) -> CharacterClass | None:
    """Return the class, unless it is homemade."""
    return (_OF_2024 if rules is Rules.OF_2024 else CLASSES).get(taken.name)


def gains_of(taken: ClassLevels, rules: Rules) -> list[Gains]:
    """Return those of the class, and then of its subclass."""
    known = class_of(taken, rules)
    return (
        [known.gains, *(it for word, it in known.subclasses.items() if word in taken.subclass)]
        if known
        else []
    )


@lru_cache(maxsize=1024)
def class_features(classes: tuple[ClassLevels, ...], rules: Rules, charisma: int = 0) -> tuple[str, ...]:
    """Return all that the classes give. Only the first gives its saves, and features do not stack."""
    first = class_of(classes[0], rules) if classes else None
    best = {subject(feature): feature for feature in map(save_feature, first.saves if first else ())}
    beams = sum(sum(taken.levels for taken in classes) >= level for level in (1, 5, 11, 17))
    for taken in classes:
        figures = {
            "levels": taken.levels,
            "pool": 5 * taken.levels,
            "charisma": max(1, charisma),
            "beams": beams,
        }
        steps = (step for gains in gains_of(taken, rules) for step in sorted(gains.features.items()))
        reached = (
            it for at, text in steps if at <= taken.levels for it in text.format_map(figures).split(", ")
        )
        # What two classes both give has one digit at most, so the greater text is the greater feature.
        for name, feature in {subject(it): it for it in reached}.items():
            best[name] = max(best.get(name, ""), feature)
    if "fighter extra attack" in best:
        best.pop("extra attack", None)
    slots = _spell_slots(classes, rules)
    return (*best.values(), *([f"slots {'/'.join(map(str, slots))}"] if slots else []))


#: For each spell level, the caster levels at which a slot is gained.
_SLOTS_GAINED = ((1, 1, 2, 3), (3, 3, 4), (5, 5, 6), (7, 8, 9), (9, 10, 18), (11, 19), (13, 20), (15,), (17,))


def caster_slots(level: int) -> list[int]:
    """Return the spell slots of a full caster, from first level up."""
    slots = (sum(level >= gained for gained in levels) for levels in _SLOTS_GAINED)
    return [count for count in slots if count]


def _spell_slots(classes: Sequence[ClassLevels], rules: Rules) -> list[int]:
    """Return the spell slots from first level up, with a warlock's counted in."""
    castings = ((gains.casting, taken.levels) for taken in classes for gains in gains_of(taken, rules))
    casters = [(casting, levels) for casting, levels in castings if casting and levels >= casting.begins]
    # A class's own table rounds up. The multiclass one does only for those that cast from first level.
    level = sum(
        -(-levels // it.pace) if len(casters) == 1 or it.begins == 1 else levels // it.pace
        for it, levels in casters
    )
    warlock = sum(taken.levels for taken in classes if taken.name == "warlock")
    pact = [0] * min(4, (warlock - 1) // 2) + [sum(warlock >= at for at in (1, 2, 11, 17))] if warlock else []
    return [ordinary + more for ordinary, more in zip_longest(caster_slots(level), pact, fillvalue=0)]
