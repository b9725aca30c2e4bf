"""What a player might roll by name, each with its bonus."""

import re
from contextlib import suppress

from bot.lab.canvas import clipped
from bot.referee.transaction import Transaction
from bot.services.characters.sheets import load
from bot.services.dice import saved_rolls
from bot.services.dice.names import Names
from rules.characters.build import Build
from rules.dice import DiceError, Stats
from rules.dice.parser import parse
from rules.freakfest.limits import STATS
from rules.names import signed
from rules.sheet import FIFTH_EDITION_SKILLS, Ability, Sheet, skill_key

#: A homemade skill such as "craft (wood)" cannot be named in a roll.
_ROLLABLE = re.compile(r"[\w '’-]+")
_NOTE = re.compile(r" \[[^\]]*+\]")
#: Discord shows 25 suggestions, and these leave room for initiative, skills and saves.
_SAVED_FIRST = 10


async def offers(tx: Transaction) -> list[tuple[str, str]]:
    """Labels and values, the likeliest first. Every label ends in a parenthesis."""
    shelf = await saved_rolls.of_active(tx)
    sheet = load(shelf.character)
    stats = (
        _dnd(sheet.sheet()) if isinstance(sheet, Build) else [(s, s[:3], sheet.stat(s).value) for s in STATS]
    )
    listing = [("Saved rolls (list or delete)", saved_rolls.LISTING)] if shelf.rolls else []
    bonuses = Names(shelf.character, {}).stats
    saved = [(f"{roll.name} ({_brief(roll.expression, bonuses)})", roll.name) for roll in shelf.rolls]
    return [
        *saved[:_SAVED_FIRST],
        *listing,
        *((f"{label.capitalize()} ({signed(bonus)})", value) for label, value, bonus in stats),
        *saved[_SAVED_FIRST:],
    ]


def _dnd(sheet: Sheet) -> list[tuple[str, str, int]]:
    listed = [name for name in sheet.skill_bonuses() if _ROLLABLE.fullmatch(name) and name != "initiative"]
    shown = set(map(skill_key, listed))
    others = [name for name in FIFTH_EDITION_SKILLS if skill_key(name) not in shown]
    return [
        ("initiative", "initiative", sheet.initiative),
        *((name, name, sheet.skill(name)) for name in listed),
        *((f"{each} save", f"{each.name.lower()} save", sheet.save(each)) for each in Ability),
        *((name, name, sheet.skill(name)) for name in others),
        *((each.value, each.name.lower(), sheet.ability_check(each)) for each in Ability),
    ]


def _brief(expression: str, stats: Stats | None) -> str:
    """With its stats as numbers, unless the sheet has lost one of them."""
    with suppress(DiceError):
        expression = _NOTE.sub("", str(parse(expression, stats))).replace(" + ", "+").replace(" - ", "−")
    return clipped(expression, 30)
