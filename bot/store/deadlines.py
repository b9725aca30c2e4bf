"""What is due when, and when the bot was last up."""

from sqlalchemy import case, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.shards import Shards
from bot.store.tables import heartbeats, matches


async def next_due(connection: AsyncConnection, shards: Shards, most: int) -> list[tuple[int, int, float]]:
    """Server, match and time of the soonest reminders and deadlines."""
    query = (
        select(matches.c.guild_id, matches.c.id, matches.c.due)
        .where(matches.c.due.is_not(None), shards.cover(matches.c.guild_id))
        .order_by(matches.c.due)
        .limit(most)
    )
    return [(guild_id, match_id, due) for guild_id, match_id, due in await connection.execute(query)]


async def beat(connection: AsyncConnection, shards: Shards, now: float) -> None:
    rows = [{"shard_count": shards.count, "shard_id": shard, "at": now} for shard in shards.ids]
    await upsert(connection, heartbeats, *rows)


async def forgive_downtime(connection: AsyncConnection, shards: Shards, now: float) -> None:
    """Put every running deadline back by the time since its server was last known to be served."""
    # A heartbeat counts under whatever sharding it was made, so that changing the count loses nothing.
    last_beat = (
        select(func.max(heartbeats.c.at))
        .where(Shards.of(matches.c.guild_id, heartbeats.c.shard_count) == heartbeats.c.shard_id)
        .scalar_subquery()
    )
    last_up = case((last_beat > matches.c.updated_at, last_beat), else_=matches.c.updated_at)
    await connection.execute(
        update(matches)
        .where(matches.c.due.is_not(None), shards.cover(matches.c.guild_id), last_up < now)
        .values(due=matches.c.due + (now - last_up), deadline=matches.c.deadline + (now - last_up))
    )
    await beat(connection, shards, now)
