"""News of what was stored outside any match, until its channel has been told."""

from dataclasses import asdict, dataclass

from sqlalchemy import delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.shards import Shards
from bot.store.tables import notices


@dataclass(slots=True)
class NoticeRow:
    id: int
    #: 0 in direct messages.
    guild_id: int
    channel_id: int
    user_id: int | None
    interaction_id: int | None
    message: str


async def add(connection: AsyncConnection, row: NoticeRow) -> None:
    values = asdict(row)
    del values["id"]
    await connection.execute(insert(notices), values)


async def waiting(connection: AsyncConnection, guild_id: int, channel_id: int) -> list[NoticeRow]:
    query = select(notices).where(notices.c.guild_id == guild_id, notices.c.channel_id == channel_id)
    return [NoticeRow(*row) for row in await connection.execute(query.order_by(notices.c.id))]


async def remove(connection: AsyncConnection, row: NoticeRow) -> None:
    await connection.execute(
        delete(notices).where(notices.c.guild_id == row.guild_id, notices.c.id == row.id)
    )


async def channels_behind(
    connection: AsyncConnection, shards: Shards, guild_id: int | None = None
) -> list[tuple[int, int]]:
    """Server and channel, on one server or on all."""
    which = shards.cover(notices.c.guild_id) if guild_id is None else notices.c.guild_id == guild_id
    query = select(notices.c.guild_id, notices.c.channel_id).where(which).distinct()
    return [(server, channel) for server, channel in await connection.execute(query)]
