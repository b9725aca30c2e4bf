"""The exact chances of one pool, and of one pool against another."""

from collections import Counter, defaultdict
from functools import lru_cache
from operator import mul

from rules.chances import Chances
from rules.duel.pools import SIDES, Scoring

Losses = tuple[float, ...]
"""The chance of losing no Vigor, then 1, then 2, and so on."""


@lru_cache(maxsize=1024)
def net_chances(count: int, scoring: Scoring) -> Chances:
    """The chance of each net score of a pool."""
    if count == 0:
        return {0: 1.0}
    chances: dict[int, float] = defaultdict(float)
    for score, faces in Counter(map(scoring.score, range(1, SIDES + 1))).items():
        for net, chance in net_chances(count - 1, scoring).items():
            chances[net + score] += chance * faces / SIDES
    return dict(chances)


@lru_cache(maxsize=4096)
def wound_chances(offense: int, striking: Scoring, defense: int, dodging: Scoring) -> Losses:
    """Of `pools.damage`, for pools of so many dice."""
    if offense <= 0:
        return (1.0,)
    worst, scores = _from_the_worst(offense, striking)
    hits = (sum(scores[: 1 - worst]), *scores[1 - worst :])
    worst, dodges = _from_the_worst(max(0, defense), dodging)
    wounds = [
        sum(map(mul, hits[gap:], dodges)) if gap >= 0 else sum(map(mul, hits, dodges[-gap:]))
        for gap in range(1 + worst, len(hits))
    ]
    return (max(0.0, 1 - sum(wounds)), *wounds)


@lru_cache(maxsize=1024)
def _from_the_worst(count: int, scoring: Scoring) -> tuple[int, tuple[float, ...]]:
    """A pool's lowest net score, and the chance of that and of each one above it."""
    nets = net_chances(count, scoring)
    return min(nets), tuple([nets.get(net, 0.0) for net in range(min(nets), max(nets) + 1)])
