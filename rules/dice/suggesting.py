"""Tries a refusal's suggestions, so that a player is shown only those that work."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rules.dice.errors import DiceError, Example, LastResort, Suggestion
from rules.dice.habits import respelt

Reader = Callable[[str], object]

#: A roll may have several faults, which are found and mended one at a time.
_MOST_MENDS = 4


def keep_working(error: DiceError, typed: str, read: Reader) -> None:
    """Leave the error with its suggestions that `read` takes, or else with an example."""
    if not error.suggestions:
        return
    working: dict[str, Suggestion] = {}
    last: list[Suggestion] = [each for each in error.suggestions if isinstance(each, LastResort)]
    for group in [*_candidates(error, typed), last]:
        for suggestion in group:
            if roll := _mended(suggestion.roll, read):
                working.setdefault(roll, replace(suggestion, roll=roll))
        if working:
            break
    examples = [each for each in error.suggestions if isinstance(each, Example)]
    error.suggestions = tuple(working.values() or examples or [Example("1d20+5 # a label")])


def _candidates(error: DiceError, typed: str) -> Sequence[list[Suggestion]]:
    """Another roller's spelling explains a fault better than the place where reading stopped."""
    return respelt(typed), [each for each in error.suggestions if not isinstance(each, Example | LastResort)]


def _mended(roll: str, read: Reader) -> str:
    for _ in range(_MOST_MENDS):
        roll = " ".join(roll.split())
        try:
            read(roll)
        except DiceError as error:
            first = next((group[0] for group in _candidates(error, roll) if group), None)
            if first is None:
                break
            roll = first.roll
        else:
            return roll
    return ""
