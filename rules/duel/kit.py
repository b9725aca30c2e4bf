"""A duelist's features, uses and spell slots, read from the free text of a sheet."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from rules.characters.classes import caster_slots
from rules.characters.features import SPELLINGS, Feature, opening
from rules.refusal import Refusal
from rules.sheet import Ability, Sheet


def _steps(*levels: int) -> Callable[[Sheet], int]:
    """One for each of these levels that a sheet has reached, and never none."""
    return lambda sheet: max(1, sum(sheet.level >= level for level in levels))


#: The number that a feature has when the sheet gives none.
_USUAL: Mapping[Feature, Callable[[Sheet], int]] = {
    Feature.AURA: lambda sheet: 30 if sheet.level >= 18 else 10,
    Feature.BARDIC_INSPIRATION: lambda sheet: max(1, sheet.modifier(Ability.CHA)),
    Feature.CHANNEL_DIVINITY: _steps(2, 6, 18),
    Feature.ELDRITCH_BLAST: _steps(1, 5, 11, 17),
    Feature.EXTRA_ATTACK: _steps(5),
    Feature.FIGHTER_EXTRA_ATTACK: _steps(5, 11, 20),
    Feature.KI: lambda sheet: sheet.level,
    Feature.LAY_ON_HANDS: lambda sheet: 5 * sheet.level,
    Feature.RAGE: _steps(1, 1, 3, 6, 12, 17),
    Feature.WILD_SHAPE: lambda sheet: 2,
}
_MOST = {Feature.ELDRITCH_BLAST: 8, Feature.EXTRA_ATTACK: 8, Feature.FIGHTER_EXTRA_ATTACK: 8}
_IMPLIED_BY = {
    Feature.FLURRY: {Feature.KI},
    Feature.PATIENT_DEFENSE: {Feature.KI},
    Feature.KI: {Feature.FLURRY, Feature.PATIENT_DEFENSE, Feature.STUNNING_STRIKE},
    Feature.DIVINE_SMITE: {Feature.IMPROVED_SMITE},
    Feature.BARDIC_INSPIRATION: {Feature.COUNTERCHARM},
    Feature.SPELLCASTING: {Feature.EMPOWERED, Feature.HEIGHTENED, Feature.TWINNED},
}
_INSPIRATION_DICE = {"d6": 1, "d8": 2, "d10": 3, "d12": 4}
#: Each challenge rating that a Wild Shape reaches is worth one more Vigor.
_WILD_RATINGS = (Fraction(1, 4), 1, 3, 4, 6)
_BEFORE_A_NUMBER = frozenset({"x", "cr", "uses", "points", "pool", "beams"})
#: Between two Favored Enemies, as in "undead & beasts".
_AND = re.compile("[&/+]")
_WORD = re.compile(r"(?<!\S)-[0-9]+|[0-9]*d[0-9]+|[0-9]+(?:\s*/\s*[0-9]+)*|[^\W\d_]+")


@dataclass(slots=True)
class Kit:
    """What a sheet's features come to."""

    #: Each feature with its number: uses or points left, extra attacks, beams, or an aura's range.
    features: dict[Feature, int] = field(default_factory=dict)
    #: Spell slots left, from first level up.
    slots: list[int] = field(default_factory=list)
    favored: list[str] = field(default_factory=list)
    creature_type: str = "humanoid"
    inspiration_dice: int = 0
    wild_vigor: int = 0
    #: The features that were understood, as the sheet writes them.
    understood: list[str] = field(default_factory=list)


def read_kit(sheet: Sheet) -> Kit:
    kit = Kit(inspiration_dice=_steps(1, 5, 10, 15)(sheet), wild_vigor=2 if sheet.level >= 8 else 1)
    for written in sheet.features:
        feature, rest = opening(_WORD.findall(written.lower().removeprefix("metamagic")), SPELLINGS)
        if feature is Feature.FAVORED_ENEMY:
            rest = opening(_WORD.findall(_AND.sub(" and ", written.lower())), SPELLINGS)[1]
        if feature and feature is not Feature.INSPIRATION and _read(kit, feature, rest, written, sheet):
            kit.understood.append(written)
    for implied, others in _IMPLIED_BY.items():
        if not others.isdisjoint(kit.features):
            kit.features.setdefault(implied, _usual(implied, sheet))
    if not kit.slots and Feature.SPELLCASTING in kit.features:
        kit.slots = caster_slots(sheet.level)
    elif not kit.slots and kit.features.keys() & {Feature.DIVINE_SMITE, Feature.HEX, Feature.HUNTERS_MARK}:
        kit.slots = caster_slots((sheet.level + 1) // 2)
    if kit.slots:
        kit.features[Feature.SPELLCASTING] = 1
    return kit


def _usual(feature: Feature, sheet: Sheet) -> int:
    return _USUAL[feature](sheet) if feature in _USUAL else 1


def _read(kit: Kit, feature: Feature, rest: list[str], written: str, sheet: Sheet) -> bool:
    """Add one feature to the kit. False if it only begins like one, as "rage of the sea" does."""

    def unclear(example: str) -> Refusal:
        return Refusal(f"The feature “{written[:60]}” is unclear. Write it like this: {example}")

    figures = ["".join(word.split()) for word in rest if not word.isalpha()]
    number = _usual(feature, sheet)
    if feature is Feature.FAVORED_ENEMY:
        if not rest:
            raise unclear("favored enemy undead")
        kit.favored.append(" ".join(rest))
    elif feature is Feature.CREATURE_TYPE:
        if not rest:
            raise unclear("type undead")
        kit.creature_type = " ".join(rest)
    elif rest and rest[0].isalpha() and not (figures and rest[0] in _BEFORE_A_NUMBER):
        return False
    elif feature is Feature.SPELLCASTING and figures:
        if len(figures) < len(rest) or not re.fullmatch(r"[0-9](/[0-9]){0,8}", "/".join(figures)):
            raise unclear("slots 4/3/2")
        kit.slots = [int(count) for count in "/".join(figures).split("/")]
    elif feature is Feature.WILD_SHAPE and figures:
        if len(figures) > 1 or not re.fullmatch(r"[0-9]{1,2}|1/[248]", figures[0]):
            raise unclear("wild shape cr 1/2")
        kit.wild_vigor = sum(Fraction(figures[0]) >= rating for rating in _WILD_RATINGS)
    elif feature in _USUAL:
        if feature is Feature.BARDIC_INSPIRATION:
            figures = re.sub("(?<=[0-9])d", " d", " ".join(figures)).split()
            for die in [figure for figure in figures if figure in _INSPIRATION_DICE]:
                kit.inspiration_dice = _INSPIRATION_DICE[die]
                figures.remove(die)
        most = _MOST.get(feature, 200)
        if len(figures) > 1 or not all(figure.isdecimal() and int(figure) <= most for figure in figures):
            raise unclear(f"{feature.lower()} {number} (one number, {most} at most)")
        number = int(figures[0]) if figures else number
    kit.features[feature] = number
    return True
