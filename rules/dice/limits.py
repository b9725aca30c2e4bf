"""What a roll may not exceed."""

import math

from rules.dice.errors import DiceError, Example, quoted

MOST_CHARACTERS = 500
MOST_DICE = 1_000
MOST_SIDES = 1_000_000
MOST_REPEATS = 20
MOST_NESTING = 50


def too_many_dice(cause: str = "That is too many dice") -> DiceError:
    return DiceError(f"{cause}: the limit is {MOST_DICE:,} dice in a roll, rerolls and explosions included.")


def endless(dice: str) -> DiceError:
    return too_many_dice(f"{quoted(dice)} would never stop rolling")


def too_large() -> DiceError:
    return DiceError("The numbers in that roll are too large to work with.", Example("2d6*10"))


def finite(value: float) -> float:
    """Decimals overflow without a word, into values that cannot be ranked or cut to an integer."""
    if isinstance(value, float) and not math.isfinite(value):
        raise too_large()
    return value
