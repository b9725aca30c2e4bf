"""The arithmetic of exact odds, as the games and the dice share it."""

import math
from collections.abc import Mapping

Chances = Mapping[int, float]
"""The chance of each outcome, from 0 to 1."""

D20_PAIRS = 400


def mean(chances: Chances) -> float:
    return math.fsum(outcome * chance for outcome, chance in chances.items())


def chance_of_at_least(least: int, chances: Chances) -> float:
    return min(1.0, math.fsum(chance for outcome, chance in chances.items() if outcome >= least))


def pairs_keeping(face: int, *, advantage: bool = False, disadvantage: bool = False) -> int:
    """How many of the 400 pairs of d20s come to this face. With both or neither, the first die counts."""
    if advantage == disadvantage:
        return 20
    faces_it_beats = face - 1 if advantage else 20 - face
    return 2 * faces_it_beats + 1
