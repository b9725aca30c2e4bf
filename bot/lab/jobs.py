"""What the worker does besides drawing. A job's arguments and result are pickled."""

import time
from collections.abc import Mapping

from rules.dice.odds import Odds, odds
from rules.names import fold
from rules.simulation import Study


def dice_odds(
    expression: str, modifiers: Mapping[str, int] | None, saved: Mapping[str, str] | None = None
) -> Odds:
    """`modifiers` and `saved` rolls are a character's, by folded name."""
    return odds(
        expression,
        stats=None if modifiers is None else lambda name: modifiers.get(fold(name)),
        saved=(lambda name: saved.get(fold(name))) if saved else None,
    )


def play_for(studies: list[Study], seconds: float) -> list[Study]:
    """Play the studies that are furthest behind, until all are complete or the time is up."""
    deadline = time.perf_counter() + seconds
    while wanting := [study for study in studies if not study.complete]:
        fewest = min(study.matches for study in wanting)
        for study in wanting:
            if study.matches == fewest:
                study.play()
        if time.perf_counter() >= deadline:
            break
    return studies
