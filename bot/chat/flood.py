"""Slows a user who sends commands faster than anyone plays."""

import math

from cachetools import LRUCache

from rules.names import counted
from rules.refusal import Refusal

_REMEMBERED = 10_000


class FloodGuard:
    """Each user has `per_minute` commands in hand, which come back evenly over a minute. 0 is no limit."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        #: When each user will have all of their commands back.
        self._rested_at: LRUCache[int, float] = LRUCache(_REMEMBERED)
        #: The match and step that each user last looked at.
        self._seen: LRUCache[int, tuple[int, int]] = LRUCache(_REMEMBERED)

    def spend(self, user_id: int, now: float) -> None:
        if not self._per_minute:
            return
        rested_at = max(self._rested_at.get(user_id, now), now) + 60 / self._per_minute
        wait = round(rested_at - now - 60, 3)
        if wait > 0:
            raise Refusal(
                f"Slow down a little: the limit is {self._per_minute} commands a minute. "
                f"Try again in {counted(math.ceil(wait), 'second')}."
            )
        self._rested_at[user_id] = rested_at

    def refund(self, user_id: int) -> None:
        """A move that a match was waiting for is not a flood."""
        if user_id in self._rested_at:
            self._rested_at[user_id] -= 60 / self._per_minute

    def looked(self, user_id: int, match_id: int, step: int) -> None:
        """Nor is one look at a match that has moved on."""
        if self._seen.get(user_id) != (match_id, step):
            self._seen[user_id] = match_id, step
            self.refund(user_id)
