"""Works out the saves, spell slots and features that a sheet's classes give."""

import re
from dataclasses import replace

from rules.characters.classes import CLASSES, FEATURES, subclass_of
from rules.characters.slots import spell_slots
from rules.characters.subjects import subject
from rules.refusal import Refusal
from rules.sheet import Ability, ClassLevels, Sheet, saves_named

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
    """A stat block gives only the bonus, and Face Off's traits ask for the proficiency."""
    return [
        save_feature(ability)
        for ability in Ability
        if ability.value in sheet.saves and sheet.save(ability) >= sheet.modifier(ability) + sheet.proficiency
    ]


def save_feature(ability: Ability) -> str:
    return f"{ability.name.lower()} saves"
