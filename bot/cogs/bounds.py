"""How long a slash command's text may be, and how large its numbers. Discord is told, and the bot checks.

The bounds go by an option's name, and lie well above what people type. Within them, each rule has its own
range and says so.
"""

from bot.referee import limits
from rules.dice.limits import MOST_CHARACTERS
from rules.refusal import Refusal

_NAME, _LIST, _NUMBER = 200, 1200, 99_999
_LENGTHS = {
    "post": limits.POST_LENGTH,
    "reason": limits.POST_LENGTH,
    "dice": 2 * MOST_CHARACTERS,
    "amount": 2 * MOST_CHARACTERS,
    "portrait": 2000,
    "features": 3000,
    "skills": 3000,
    **dict.fromkeys(("bonuses", "armor", "free"), _LIST),
    "figures": 3000,
    **dict.fromkeys(("choice", "target", "targets", "using", "npcs", "bystanders", "house_rules"), _LIST),
    **dict.fromkeys(("who", "reward", "character", "item", "what", "seat", "room"), _LIST),
    **dict.fromkeys(("npc", "entrant", "events", "options", "class_name", "games"), _LIST),
    **dict.fromkeys(("required", "suggested", "description", "detail"), _LIST),
}
_SIZES = {"target": 10**15, "amount": 9_999_999}


def longest(option: str) -> int:
    return _LENGTHS.get(option, _NAME)


def largest(option: str) -> int:
    """In either direction from 0."""
    return _SIZES.get(option, _NUMBER)


def check(option: str, value: object) -> None:
    """Discord's client keeps to the bounds, unless it has an older form of the command."""
    if isinstance(value, str) and len(value) > longest(option):
        raise Refusal(f"The option {option} can have {longest(option):,} characters, not {len(value):,}.")
    if isinstance(value, int | float) and not abs(value) <= largest(option):
        raise Refusal(f"The option {option} takes a number from −{largest(option):,} to {largest(option):,}.")
