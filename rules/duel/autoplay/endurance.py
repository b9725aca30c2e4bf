"""Who outlasts whom: the measure of a position, for automatic play.

A round is worth the chance of winning after it, if from then on both only traded All-Out Attacks. Nothing
deals more, and no defence wins by itself, so whoever does better than that is hard to take advantage of.
"""

from functools import lru_cache
from itertools import accumulate
from operator import mul, sub
from typing import NamedTuple

from rules.duel.autoplay.estimates import losses, together
from rules.duel.pools import Losses

#: How many rounds are looked at. Hardly any trade of All-Out Attacks lasts longer.
_HORIZON = 10
#: Tables are made for Vigor in steps of this, so that a duel needs few of them.
_TABLE_STEP = 12

Attacks = tuple[tuple[int, int], ...]
"""The offence and the defence dice of each."""


class Stamina(NamedTuple):
    """What a duelist has to last on."""

    vigor: int
    #: The dice that they will face in each later round.
    facing: int
    fumble: int
    #: The chance that their next Resolve keeps them up.
    resolve: float = 0.0


class Endurance(NamedTuple):
    """For this round and each later one, the chance of being up at its end, and of falling in it."""

    up: tuple[float, ...]
    falls: tuple[float, ...]

    @classmethod
    def of(cls, up: tuple[float, ...]) -> "Endurance":
        return cls(up, tuple(map(sub, (1.0, *up), up)))


@lru_cache(maxsize=16384)
def endurance(stamina: Stamina, attacks: Attacks, resolve: float = 0.0, doubled: bool = False) -> Endurance:
    """After this round's attacks, `doubled` by a Dodge. `resolve` is the chance of staying up at 0."""
    vigor, fumble = stamina.vigor, stamina.fumble
    lost: Losses = losses(*attacks[0], fumble)[:vigor] if attacks else (1.0,)
    if doubled:
        lost = tuple([part for chance in lost for part in (chance, 0.0)])[:vigor]
    for attack in attacks[1:]:
        lost = together(lost, losses(*attack, fumble), vigor)
    saved = resolve * (1 - sum(lost))
    table = _later_losses(stamina.facing, fumble, vigor + -vigor % _TABLE_STEP)
    up = [sum(map(mul, lost, row[-vigor:])) for row in table]
    # A Resolve that this round does not call on is still there for a later one.
    spared, before, holds, rounds = saved, up[0], table[1][-1], [up[0] + saved]
    for after in up[1:]:
        spared, before = spared * holds + stamina.resolve * (before - after), after
        rounds.append(after + spared)
    return Endurance.of(tuple(rounds))


@lru_cache(maxsize=512)
def _later_losses(facing: int, fumble: int, below: int) -> list[tuple[float, ...]]:
    """For no more rounds, then 1, then 2: the chance of losing less than `below`, and so on down to 1."""
    rows, each = [], losses(facing, 0, fumble)
    lost: Losses = (1.0, *(0.0,) * (below - 1))
    for _ in range(_HORIZON):
        rows.append(tuple(accumulate(lost))[::-1])
        lost = together(lost, each, below)
    return rows


def lead(ours: Endurance, theirs: Endurance, caution: float) -> float:
    """The chance of winning less that of losing. Falling together counts as `caution` of a loss."""
    wins, defeats = sum(map(mul, theirs.falls, ours.up)), sum(map(mul, ours.falls, theirs.up))
    return wins - defeats - caution * (1 - wins - defeats - ours.up[-1] * theirs.up[-1])
