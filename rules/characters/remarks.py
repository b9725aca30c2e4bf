"""What a sheet's classes leave to its player."""

from rules.characters.classes import CLASSES, Subclass, subclass_of
from rules.characters.subjects import subject
from rules.sheet import FIFTH_EDITION_SKILLS, Sheet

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
