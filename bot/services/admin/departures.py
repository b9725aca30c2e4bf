"""Servers that have removed the bot and still have data stored.

The mark is one more key in a server's stored settings. Loading them passes it over, and saving them drops it,
which only a server that has the bot can do.
"""

import json
from collections.abc import Callable

from sqlalchemy import select, union
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee.referee import Referee
from bot.store import servers, tables
from bot.store.shards import Shards

_MARK = "removed_bot_at"


async def departed(connection: AsyncConnection, guild_id: int | None = None) -> dict[int, float]:
    """Return each such server, or just the one named, with when the bot noticed."""
    its = tables.servers.c
    query = select(tables.servers).where(its.settings.contains(_MARK, autoescape=True)).order_by(its.guild_id)
    rows = await connection.execute(query if guild_id is None else query.where(its.guild_id == guild_id))
    return {row.guild_id: at for row in rows if (at := json.loads(row.settings).get(_MARK))}


async def review(
    referee: Referee, shards: Shards, has_bot: Callable[[int], bool], guild_id: int | None = None
) -> None:
    """Set or lift the mark of every server of these shards, or just of the one named."""
    async with referee.database.read() as connection:
        stored = await _stored_servers(connection, shards, guild_id)
        marked = await departed(connection, guild_id)
    for id_ in stored:
        if has_bot(id_) == (id_ in marked):
            async with referee.database.write(id_) as connection:
                settings = json.loads(await servers.settings(connection, id_) or "{}")
                settings.pop(_MARK, None)
                if not has_bot(id_):
                    settings[_MARK] = referee.now()
                await servers.save_settings(connection, id_, json.dumps(settings))


async def _stored_servers(connection: AsyncConnection, shards: Shards, only: int | None) -> list[int]:
    """Return these shards' servers of which anything at all is stored."""
    columns = [table.c.guild_id for table in tables.metadata.sorted_tables if "guild_id" in table.c]
    query = union(*(select(id_).where(shards.cover(id_) if only is None else id_ == only) for id_ in columns))
    return [guild_id for guild_id in await connection.scalars(query) if guild_id]
