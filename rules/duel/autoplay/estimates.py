"""Quick guesses at how an exchange will go, for automatic play. The exact chances are in `odds`."""

from functools import lru_cache
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from rules.duel.bout import Bout, Ending
from rules.duel.duelist import Duelist

_BELL = NormalDist()
#: Of one ordinary die's score.
_MEAN, _VARIANCE = 0.5, 1.05
#: What putting someone out is worth, beyond the Vigor that it takes.
_KNOCKOUT = 0.5


class Blow(NamedTuple):
    #: The part of the target's Vigor that it takes, on average.
    wound: float
    #: Its chance to take all.
    fatal: float

    @property
    def harm(self) -> float:
        return self.wound + _KNOCKOUT * self.fatal


@lru_cache(maxsize=65536)
def blow(offense: int, defense: int, vigor: int) -> Blow:
    if offense <= 0:
        return Blow(0.0, 0.0)
    defense = max(0, defense)
    mean, spread = _MEAN * (offense - defense), sqrt(_VARIANCE * (offense + defense))

    def beyond(floor: int) -> float:
        """How far damage exceeds `floor` on average, if it follows a bell curve."""
        z = (mean - floor) / spread
        return spread * (z * _BELL.cdf(z) + _BELL.pdf(z))

    return Blow((beyond(0) - beyond(vigor)) / vigor, _BELL.cdf((mean - vigor + 0.5) / spread))


def blows(threats: tuple[int, ...], defense: int, vigor: int) -> Blow:
    """Several attacks on a defence that each wears down."""
    wound, lives = 0.0, 1.0
    for worn, threat in enumerate(threats):
        one = blow(threat, defense - worn, vigor)
        wound, lives = wound + one.wound, lives * (1 - one.fatal)
    return Blow(wound, 1 - lives)


def stake(bout: Bout, duelist: Duelist) -> int:
    """The Vigor that the duelist must lose to be out."""
    return 1 if bout.ending is Ending.FIRST_BLOOD else max(1, duelist.all_vigor)
