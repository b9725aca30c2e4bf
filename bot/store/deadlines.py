"""What is due when, and when the bot was last up."""

import math
from functools import cache

from sqlalchemy import Double, Executable, Update, bindparam, case, delete, func, literal, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import loaded, upsert
from bot.store.shards import Shards
from bot.store.tables import heartbeats, matches, timers

#: The kind of timer that a match's own reminder or deadline is.
MATCH = "match"


async def next_due(
    connection: AsyncConnection, shards: Shards, most: int
) -> list[tuple[int, str, int, float]]:
    """Return the server, kind, key and time of the soonest timers, with matches' deadlines among them."""
    found = [row for query in _soonest(shards, most) for row in await loaded(connection, query, tuple)]
    return sorted(found, key=lambda timer: timer[3])[:most]


@cache
def _soonest(shards: Shards, most: int) -> list[Executable]:
    kinds = (matches, literal(MATCH), matches.c.id), (timers, timers.c.kind, timers.c.key)
    return [
        select(table.c.guild_id, kind, key, table.c.due)
        .where(table.c.due.is_not(None), shards.cover(table.c.guild_id))
        .order_by(table.c.due)
        .limit(most)
        for table, kind, key in kinds
    ]


async def set_timer(
    connection: AsyncConnection, guild_id: int, kind: str, key: int, now: float, due: float
) -> None:
    await upsert(
        connection, timers, {"kind": kind, "key": key, "guild_id": guild_id, "set_at": now, "due": due}
    )


async def drop_timer(connection: AsyncConnection, kind: str, key: int, due: float = math.inf) -> bool:
    """Drop a timer unless it is due later than `due`, or stop a match's clock. Return whether it did."""
    stop = update(matches).where(matches.c.id == key).values(deadline=None, due=None)
    drop = delete(timers).where(timers.c.kind == kind, timers.c.key == key, timers.c.due <= due)
    return bool((await connection.execute(stop if kind == MATCH else drop)).rowcount)


async def beat(connection: AsyncConnection, shards: Shards, now: float) -> None:
    rows = [{"shard_count": shards.count, "shard_id": shard, "at": now} for shard in shards.ids]
    await upsert(connection, heartbeats, *rows)


async def forgive_downtime(connection: AsyncConnection, shards: Shards, now: float) -> None:
    """Put every running deadline back by the time since its server was last known to be served."""
    for statement in _putting_back(shards):
        await connection.execute(statement, {"now": now})
    await beat(connection, shards, now)


@cache
def _putting_back(shards: Shards) -> list[Update]:
    now, statements = bindparam("now", type_=Double), []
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
        running = update(table).where(table.c.due.is_not(None), shards.cover(table.c.guild_id), last_up < now)
        statements.append(running.values({name: table.c[name] + (now - last_up) for name in times}))
    return statements
