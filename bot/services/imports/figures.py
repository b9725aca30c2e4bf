"""A D&D sheet's figures as they come out, for the importer to check against their own."""

from rules.names import signed
from rules.sheet import Ability, Sheet


def summary(sheet: Sheet) -> list[str]:
    """Lines that fit a phone."""
    classes = ", ".join(map(str, sheet.classes))
    scores = [f"{ability.name} {sheet.score(ability)}" for ability in Ability]
    return [
        f"Level {sheet.level}" + (f" ({classes})" if sheet.classes[1:] else _single_class(sheet)),
        f"AC {sheet.ac} · HP {sheet.hp} · {sheet.size.name.title()}",
        " · ".join(scores[:3]),
        " · ".join(scores[3:]),
        *(f"{header}: {', '.join(items) or 'none'}" for header, items in lists(sheet).items()),
        *([f"Portrait: {sheet.portrait}"] if sheet.portrait else []),
    ]


def lists(sheet: Sheet) -> dict[str, list[str]]:
    """By the header of their column."""
    return {
        "Saves": [f"{Ability(name).name} {signed(bonus)}" for name, bonus in sheet.save_bonuses().items()],
        "Skills": [f"{name} {signed(bonus)}" for name, bonus in sorted(sheet.skill_bonuses().items())],
        "Features": list(sheet.features),
    }


def list_changes(before: Sheet, after: Sheet) -> dict[str, str]:
    """Of each list that comes out differently, only what goes and what comes."""
    changes = {}
    for (header, old), new in zip(lists(before).items(), lists(after).values(), strict=True):
        gone, come = [item for item in old if item not in new], [item for item in new if item not in old]
        news = [f"{verb} {', '.join(items)}" for verb, items in (("loses", gone), ("gains", come)) if items]
        if news:
            changes[header] = f"{header}: {' and '.join(news)}"
    return changes


def _single_class(sheet: Sheet) -> str:
    return "".join(
        f" {each.name}" + (f" ({each.subclass})" if each.subclass else "") for each in sheet.classes
    )
