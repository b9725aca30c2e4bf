"""Setting and lifting the conditions that moderators name.

Each function changes the character that it is given and returns an account, or refuses and changes nothing.
"""

from dataclasses import replace

from rules.freakfest.character import MOST_CONDITIONS, Character, Condition
from rules.names import find, fold, suggest
from rules.refusal import Refusal


def afflict(character: Character, condition: Condition) -> str:
    """It takes the place of one of the same name."""
    character.require_alive()
    condition.check()
    others = [each for each in character.conditions if fold(each.name) != fold(condition.name)]
    if len(others) >= MOST_CONDITIONS:
        raise Refusal(f"{character.name} has {MOST_CONDITIONS} conditions already. Lift one first.")
    character.conditions = [*others, replace(condition)]
    return f"{character.name} is now {condition}."


def lift(character: Character, typed: str) -> str:
    names = [each.name for each in character.conditions]
    name = find(typed, names)
    if name is None:
        raise Refusal(f"{character.name} is not {typed[:60]}. {suggest(typed, names)}".strip())
    character.conditions = [each for each in character.conditions if each.name != name]
    return f"{character.name} is no longer {name}."
