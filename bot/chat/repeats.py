"""Knows an interaction that Discord has sent before, as it may when a connection is resumed."""

from collections import OrderedDict

_REMEMBERED = 5000


class Repeats:
    """Across a restart it is the database that refuses a second step or roll from one interaction."""

    def __init__(self) -> None:
        self._seen: OrderedDict[int, None] = OrderedDict()

    def seen_before(self, interaction_id: int) -> bool:
        if interaction_id in self._seen:
            return True
        self._seen[interaction_id] = None
        if len(self._seen) > _REMEMBERED:
            self._seen.popitem(last=False)
        return False
