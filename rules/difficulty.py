"""The words for how hard an opponent is."""

from bisect import bisect_left
from collections.abc import Sequence

_WORDS = ("easy", "intermediate", "hard", "legendary")


def graded(figure: float, highest: Sequence[float]) -> str:
    """Return the word for a figure, given the highest that is easy, intermediate and hard."""
    return _WORDS[bisect_left(highest, figure)]


def by_level(level: int) -> str:
    return f"{graded(level, (3, 7, 12))} (level {level})"
