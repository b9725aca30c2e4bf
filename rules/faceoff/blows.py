"""The Contested Check table and the Fouls table."""

from enum import IntEnum

FOULS_TO_LOSE = 3
FLINCH_FOULS = 2
#: The highest Strength check that is a foul.
FOUL_LINE = 7


class Blow(IntEnum):
    BAD_MISS = 0
    MISS = 1
    HIT = 2
    GOOD_HIT = 3
    CRITICAL_HIT = 4
    #: A Critical Hit that costs 1 more Endurance. No margin reaches it: only Falgap's upgrade does.
    CRUSHING_HIT = 5

    @staticmethod
    def from_margin(margin: int) -> "Blow":
        """`margin` is the Strength check less the Constitution check."""
        for least, blow in _LEAST_MARGIN:
            if margin >= least:
                return blow
        return Blow.BAD_MISS

    @property
    def loss(self) -> int:
        return _ENDURANCE_LOST.get(self, 0)

    @property
    def hits(self) -> bool:
        return self in _ENDURANCE_LOST

    @property
    def dazes(self) -> bool:
        """Whether the defender has disadvantage on their next strike."""
        return self >= Blow.CRITICAL_HIT

    @property
    def label(self) -> str:
        return _LABELS[self]


_LEAST_MARGIN = ((10, Blow.CRITICAL_HIT), (5, Blow.GOOD_HIT), (1, Blow.HIT), (-4, Blow.MISS))
_ENDURANCE_LOST = {Blow.HIT: 1, Blow.GOOD_HIT: 2, Blow.CRITICAL_HIT: 2, Blow.CRUSHING_HIT: 3}
_LABELS = {blow: blow.name.replace("_", " ").title() for blow in Blow}
_LABELS[Blow.CRUSHING_HIT] = "Critical Hit +1"


def fouls_for(natural: int, total: int) -> int:
    """The fouls of a Strength check."""
    if natural == 1:
        return 2
    return 1 if total <= FOUL_LINE else 0
