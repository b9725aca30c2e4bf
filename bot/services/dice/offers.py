"""What a player might roll by name, each with its bonus."""

import re

from bot.referee.server import Visit
from bot.services.characters.sheets import load
from bot.services.dice import saved_rolls
from rules.freakfest.limits import STATS
from rules.names import signed
from rules.sheet import FOURTH_EDITION_SKILLS, SKILLS, Ability, Sheet, skill_key

#: A homemade skill such as "craft (wood)" cannot be named in a roll.
_ROLLABLE = re.compile(r"[\w '’-]+")


async def offers(visit: Visit) -> list[tuple[str, str]]:
    """Labels and values, the likeliest first. Every label ends in a parenthesis."""
    shelf = await saved_rolls.of_active(visit)
    sheet = load(shelf.character)
    stats = _dnd(sheet) if isinstance(sheet, Sheet) else [(s, s[:3], sheet.stat(s).value) for s in STATS]
    listing = [("Saved rolls (list or delete)", saved_rolls.LISTING)] if shelf.rolls else []
    return [
        *((f"{roll.name} ({_brief(roll.expression)})", roll.name) for roll in shelf.rolls),
        *listing,
        *((f"{label.capitalize()} ({signed(bonus)})", value) for label, value, bonus in stats),
    ]


def _dnd(sheet: Sheet) -> list[tuple[str, str, int]]:
    listed = [name for name in sheet.skill_bonuses() if _ROLLABLE.fullmatch(name) and name != "initiative"]
    shown = set(map(skill_key, listed))
    others = sorted(name for name in SKILLS.keys() - FOURTH_EDITION_SKILLS if skill_key(name) not in shown)
    return [
        ("initiative", "initiative", sheet.initiative),
        *((name, name, sheet.skill(name)) for name in listed),
        *((f"{each} save", f"{each.name.lower()} save", sheet.save(each)) for each in Ability),
        *((name, name, sheet.skill(name)) for name in others),
        *((each.value, each.name.lower(), sheet.modifier(each)) for each in Ability),
    ]


def _brief(expression: str) -> str:
    text = " ".join(expression.split())
    return text if len(text) <= 30 else f"{text[:29]}…"
