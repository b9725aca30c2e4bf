"""Works out the saves, spell slots and features that a sheet's classes give, and what they leave open."""

import re
from dataclasses import replace

from rules.characters.classes import CLASSES, FEATURES, Subclass, spell_slots, subclass_of
from rules.characters.features import SPELLINGS, Feature, opening
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import FIFTH_EDITION_SKILLS, Ability, ClassLevels, Sheet, saves_named

_BEAMS_GAINED = (1, 5, 11, 17)


def derive(sheet: Sheet) -> None:
    """Bring `features` up to date with the classes, level and scores. Call it before storing a sheet.

    What was written by hand wins, and what was declined stays away. A single class follows `level`.
    A class that `CLASSES` lacks gives nothing. The docstring of `Sheet` says what to fill in first.
    """
    _settle_levels(sheet)
    own = sheet.own_features
    settled = {subject(feature) for feature in (*own, *sheet.declined)}
    own_saves = {save for feature in own for save in saves_named(feature)}
    given = dict.fromkeys([*class_features(sheet), *_saves_shown_by_bonus(sheet)])
    sheet.granted = tuple(f for f in given if subject(f) not in settled and not saves_named(f) & own_saves)
    sheet.features = (*own, *sheet.granted)


def class_features(sheet: Sheet) -> list[str]:
    """All that the classes give. Only the first gives its saves, and features do not stack."""
    known = [taken for taken in sheet.classes if taken.name in CLASSES]
    saves = CLASSES[known[0].name].saves if known and known[0] is sheet.classes[0] else ()
    figures = {
        "charisma": max(1, sheet.modifier(Ability.CHA)),
        "beams": sum(sheet.level >= level for level in _BEAMS_GAINED),
    }
    best = {subject(feature): feature for feature in map(save_feature, saves)}
    for taken in known:
        for name, feature in _reached(taken, figures).items():
            best[name] = max(best.get(name, feature), feature, key=_number)
    if "fighter extra attack" in best:
        best.pop("extra attack", None)
    slots = spell_slots(known)
    return [*best.values(), *([f"slots {'/'.join(map(str, slots))}"] if slots else [])]


def _settle_levels(sheet: Sheet) -> None:
    if len(sheet.classes) == 1:
        sheet.classes = (replace(sheet.classes[0], levels=sheet.level),)
    total = sum(taken.levels for taken in sheet.classes)
    if sheet.classes and total != sheet.level:
        raise Refusal(
            f"The classes ({', '.join(map(str, sheet.classes))}) come to level {total}, not {sheet.level}. "
            "Give each one’s level in class, and the level follows."
        )


def _reached(taken: ClassLevels, figures: dict[str, int]) -> dict[str, str]:
    """By subject, so that a subclass's version of a feature takes the place of the class's."""
    reached = []
    for steps in (*FEATURES.get(taken.name, ()), *subclass_of(taken).features):
        if levels := [level for level in steps if level <= taken.levels]:
            reached.append(steps[max(levels)].format_map(figures))
    return {subject(feature): feature for feature in reached}


def _number(feature: str) -> list[int]:
    return [int(digits) for digits in re.findall("[0-9]+", feature)]


def _saves_shown_by_bonus(sheet: Sheet) -> list[str]:
    """Infer proficiencies, which Face Off's traits ask for, as a stat block gives only the bonus."""
    written = [ability for ability in Ability if ability.value in sheet.saves]
    return [save_feature(it) for it in written if sheet.save(it) >= sheet.modifier(it) + sheet.proficiency]


def save_feature(ability: Ability) -> str:
    return f"{ability.name.lower()} saves"


_WORD = re.compile(r"[^\W\d_]+")
#: What is left of a figure such as `d8`, `x2` or `cr 1/2` once its digits are gone.
_UNITS = {"d", "x", "cr", "uses", "points", "pool", "beams", "ft", "feet"}


def subject(feature: str) -> str:
    """What a feature is, whatever its figures and spelling: `rage 3` and `rages 4` are both `rage`."""
    if saves := saves_named(feature):
        return " ".join([*sorted(save.name.lower() for save in saves), "saves"])
    known, rest = opening(_WORD.findall(feature.lower()), SPELLINGS)
    detail = "" if known is Feature.CREATURE_TYPE else fold("".join(w for w in rest if w not in _UNITS))
    return f"{known.lower()} {detail}".strip() if known else detail or fold(feature)


_METAMAGIC = ("empowered spell", "heightened spell", "twinned spell")
_METAMAGIC_LEVEL = 3
_JACK_OF_ALL_TRADES_LEVEL = 2


def class_remarks(sheet: Sheet) -> list[str]:
    """Return a remark on each thing that a sheet's classes leave to its player."""
    remarks, subjects = [], [subject(feature.removeprefix("metamagic")) for feature in sheet.features]
    for taken in sheet.classes:
        name = taken.name
        if name not in CLASSES:
            remarks.append(f"The class “{name}” adds nothing here, so write its features yourself.")
            continue
        if taken.subclass and subclass_of(taken) == Subclass():
            remarks.append(f"The subclass “{taken.subclass}” adds nothing here beyond the {name}’s own.")
        if name == "ranger" and not any(each.startswith("favored enemy") for each in subjects):
            remarks.append("For duels, add your choice to features, such as: favored enemy undead.")
        if name == "bard" and taken.levels >= _JACK_OF_ALL_TRADES_LEVEL and _lacks_a_skill(sheet):
            remarks.append(
                f"Jack of All Trades (+{sheet.proficiency // 2}) is not added to other skills. "
                "To count it, write their whole bonuses in skills."
            )
        if name == "barbarian" and "rage 99" in sheet.granted:
            remarks.append("“rage 99” stands for rages without limit.")
        if name == "sorcerer" and taken.levels >= _METAMAGIC_LEVEL and {*subjects}.isdisjoint(_METAMAGIC):
            tricks = ", ".join(_METAMAGIC)
            remarks.append(f"For duels, add the Metamagic that you know to features: {tricks}.")
    return remarks


def _lacks_a_skill(sheet: Sheet) -> bool:
    return any(sheet.trained(skill) is None for skill in FIFTH_EDITION_SKILLS)
