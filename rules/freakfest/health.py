"""The six health states."""

from enum import StrEnum
from functools import lru_cache

from rules.entries import Term

DEATH = -10


class HealthState(StrEnum):
    PEAK = "Peak"
    PRIME = "Prime"
    WEAKENED = "Weakened"
    STRUGGLING = "Struggling"
    UNCONSCIOUS = "Unconscious"
    DEAD = "Dead"

    @classmethod
    @lru_cache(maxsize=2048)
    def at(cls, health: int) -> "HealthState":
        for least, state in _FROM:
            if health >= least:
                return state
        return cls.DEAD

    @property
    def least(self) -> int:
        """The lowest health that is in this state. Of the dead, the highest."""
        return next((least for least, state in _FROM if state is self), DEATH)

    @property
    def terms(self) -> tuple[Term, ...]:
        """What the state adds to a physical roll."""
        return (Term(_PHYSICAL[self], self.value),) if self in _PHYSICAL else ()


_FROM = (
    (25, HealthState.PEAK),
    (10, HealthState.PRIME),
    (4, HealthState.WEAKENED),
    (1, HealthState.STRUGGLING),
    (DEATH + 1, HealthState.UNCONSCIOUS),
)
_PHYSICAL = {HealthState.PEAK: 2, HealthState.WEAKENED: -1, HealthState.STRUGGLING: -2}
