"""What is due when, and when the bot was last up."""

import math

from sqlalchemy import case, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.shards import Shards
from bot.store.tables import heartbeats, matches, timers


async def next_due(connection: AsyncConnection, shards: Shards, most: int) -> list[tuple[int, int, float]]:
    """Server, match and time of the soonest reminders and deadlines."""
    query = (
        select(matches.c.guild_id, matches.c.id, matches.c.due)
        .where(matches.c.due.is_not(None), shards.cover(matches.c.guild_id))
        .order_by(matches.c.due)
        .limit(most)
    )
    return [(guild_id, match_id, due) for guild_id, match_id, due in await connection.execute(query)]


async def next_timers(
    connection: AsyncConnection, shards: Shards, most: int
) -> list[tuple[int, str, int, float]]:
    """Server, kind, key and time of the soonest."""
    each = timers.c
    query = select(each.guild_id, each.kind, each.key, each.due).where(shards.cover(each.guild_id))
    rows = await connection.execute(query.order_by(each.due).limit(most))
    return [(guild_id, kind, key, due) for guild_id, kind, key, due in rows]


async def set_timer(
    connection: AsyncConnection, guild_id: int, kind: str, key: int, now: float, due: float
) -> None:
    await upsert(
        connection, timers, {"kind": kind, "key": key, "guild_id": guild_id, "set_at": now, "due": due}
    )


async def drop_timer(connection: AsyncConnection, kind: str, key: int, due: float = math.inf) -> None:
    """Unless it is due later than `due`."""
    await connection.execute(
        delete(timers).where(timers.c.kind == kind, timers.c.key == key, timers.c.due <= due)
    )


async def beat(connection: AsyncConnection, shards: Shards, now: float) -> None:
    rows = [{"shard_count": shards.count, "shard_id": shard, "at": now} for shard in shards.ids]
    await upsert(connection, heartbeats, *rows)


async def forgive_downtime(connection: AsyncConnection, shards: Shards, now: float) -> None:
    """Put every running deadline back by the time since its server was last known to be served."""
    # A heartbeat counts under whatever sharding it was made, so that changing the count loses nothing.
    for table, changed, times in (
        (matches, matches.c.updated_at, ("due", "deadline")),
        (timers, timers.c.set_at, ("due",)),
    ):
        last_beat = (
            select(func.max(heartbeats.c.at))
            .where(Shards.of(table.c.guild_id, heartbeats.c.shard_count) == heartbeats.c.shard_id)
            .scalar_subquery()
        )
        last_up = case((last_beat > changed, last_beat), else_=changed)
        await connection.execute(
            update(table)
            .where(table.c.due.is_not(None), shards.cover(table.c.guild_id), last_up < now)
            .values({name: table.c[name] + (now - last_up) for name in times})
        )
    await beat(connection, shards, now)
