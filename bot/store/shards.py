"""Which servers are this process's to look after."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, true

# Discord deals servers to shards by the time in their ids, which starts at this bit.
_TIME_BITS = 2**22


@dataclass(frozen=True, slots=True)
class Shards:
    count: int = 1
    ids: tuple[int, ...] = (0,)

    def cover(self, guild_id: ColumnElement[int]) -> ColumnElement[bool]:
        """A condition for the rows of these shards' servers."""
        return true() if len(self.ids) == self.count else self.of(guild_id, self.count).in_(self.ids)

    @staticmethod
    def of(guild_id: ColumnElement[int], count: ColumnElement[int] | int) -> ColumnElement[int]:
        return guild_id // _TIME_BITS % count


def among(servers: Shards | int, guild_id: ColumnElement[int]) -> ColumnElement[bool]:
    """Return a condition for the rows of some shards, or of one server."""
    return servers.cover(guild_id) if isinstance(servers, Shards) else guild_id == servers
