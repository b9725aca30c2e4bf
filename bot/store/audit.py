"""The record of moderators' acts."""

from dataclasses import dataclass

from sqlalchemy import insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.shards import Shards, among
from bot.store.tables import audit

_ADD = insert(audit)


@dataclass(slots=True)
class AuditRow:
    id: int
    guild_id: int
    channel_id: int
    user_id: int | None
    at: float
    act: str
    reason: str
    own_character: bool
    entries: str
    posted: bool


async def add(connection: AsyncConnection, row: AuditRow) -> None:
    await prepared.run(connection, _ADD, {name: getattr(row, name) for name in row.__slots__[1:]})


async def unposted(connection: AsyncConnection, guild_id: int) -> list[AuditRow]:
    query = select(audit).where(audit.c.guild_id == guild_id, ~audit.c.posted).order_by(audit.c.id)
    return [AuditRow(*row) for row in await connection.execute(query)]


async def mark_posted(connection: AsyncConnection, guild_id: int, row_id: int) -> None:
    await connection.execute(
        update(audit).where(audit.c.guild_id == guild_id, audit.c.id == row_id).values(posted=True)
    )


async def servers_behind(connection: AsyncConnection, servers: Shards | int) -> list[int]:
    query = select(audit.c.guild_id).where(~audit.c.posted, among(servers, audit.c.guild_id)).distinct()
    return list(await connection.scalars(query))
