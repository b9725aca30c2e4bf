"""News of what was stored outside any match, until its channel has been told."""

from dataclasses import dataclass

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.shards import Shards, among
from bot.store.tables import notices

_ADD = insert(notices)
_HERE = notices.c.guild_id == bindparam("guild"), notices.c.channel_id == bindparam("channel")
_WAITING = select(notices).where(*_HERE).order_by(notices.c.id)
_REMOVE = delete(notices).where(notices.c.id == bindparam("notice"))


@dataclass(slots=True)
class NoticeRow:
    id: int
    #: 0 in direct messages.
    guild_id: int
    channel_id: int
    user_id: int | None
    interaction_id: int | None
    message: str
    card: str = ""


async def add(connection: AsyncConnection, row: NoticeRow) -> None:
    await prepared.run(connection, _ADD, {name: getattr(row, name) for name in row.__slots__[1:]})


async def waiting(connection: AsyncConnection, guild_id: int, channel_id: int) -> list[NoticeRow]:
    rows = await prepared.run(connection, _WAITING, {"guild": guild_id, "channel": channel_id})
    return [NoticeRow(*row) for row in rows]


async def remove(connection: AsyncConnection, *rows: NoticeRow) -> None:
    await prepared.run_many(connection, _REMOVE, [{"notice": row.id} for row in rows])


async def channels_behind(connection: AsyncConnection, servers: Shards | int) -> list[tuple[int, int]]:
    """Return the server and channel of each that has news waiting."""
    query = select(notices.c.guild_id, notices.c.channel_id).where(among(servers, notices.c.guild_id))
    return [(server, channel) for server, channel in await connection.execute(query.distinct())]
