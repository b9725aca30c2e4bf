"""When a server's story days passed."""

from bisect import bisect_right
from dataclasses import dataclass

from sqlalchemy import insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import story_days

#: A time, and the id of an interaction or a message, which orders what shares that time.
When = tuple[float, int]


@dataclass(frozen=True, slots=True)
class Calendar:
    #: When each day but the first began, and the number of each.
    dawns: list[When]
    days: list[int]

    def day_at(self, when: When) -> int:
        return self.days[bisect_right(self.dawns, when)]


async def add(connection: AsyncConnection, guild_id: int, when: When, before: int, after: int) -> None:
    values = {"guild_id": guild_id, "at": when[0], "sequence": when[1], "before": before, "after": after}
    await connection.execute(insert(story_days), values)


async def calendar(connection: AsyncConnection, guild_id: int, today: int) -> Calendar:
    """Return the days that led to today. Going back from it passes over those that were undone."""
    query = select(story_days).where(story_days.c.guild_id == guild_id).order_by(story_days.c.id.desc())
    dawns, days = [], [today]
    for row in await connection.execute(query):
        if row.after == days[-1]:
            dawns.append((row.at, row.sequence))
            days.append(row.before)
    return Calendar(dawns[::-1], days[::-1])
