"""What a roll may not exceed, and how it is refused."""

import math

from rules.refusal import Refusal

MOST_CHARACTERS = 500
MOST_DICE = 1_000
MOST_SIDES = 1_000_000
MOST_REPEATS = 20
MOST_NESTING = 50

_QUOTED = 30


class DiceError(Refusal):
    """Text that cannot be rolled."""


class UnknownName(DiceError):
    """A word that is no stat or saved roll. Whoever holds the sheet can say more."""

    def __init__(self, message: str, word: str = "") -> None:
        super().__init__(message)
        self.word = word


def too_many_dice(cause: str = "That is too many dice") -> DiceError:
    return DiceError(f"{cause}: the limit is {MOST_DICE:,} dice in a roll, rerolls and explosions included.")


def endless(dice: str) -> DiceError:
    return too_many_dice(f"{quoted(dice)} would never stop rolling")


def too_large() -> DiceError:
    return DiceError("The numbers in that roll are too large to work with. Try smaller ones, as in 2d6*10.")


def finite(value: float) -> float:
    """Decimals overflow without a word, into values that cannot be ranked or cut to an integer."""
    if isinstance(value, float) and not math.isfinite(value):
        raise too_large()
    return value


def quoted(text: str) -> str:
    """The end of what was typed, short enough for a message."""
    text = " ".join(text.split())
    return f"“{text}”" if len(text) <= _QUOTED else f"“…{text[-_QUOTED:]}”"
