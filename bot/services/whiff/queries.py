"""Each channel's open whiff questions and running effects."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.tables import whiffs


async def state(connection: AsyncConnection, guild_id: int, channel_id: int) -> str | None:
    stored: str | None = await connection.scalar(
        select(whiffs.c.state).where(whiffs.c.guild_id == guild_id, whiffs.c.channel_id == channel_id)
    )
    return stored


async def save(connection: AsyncConnection, guild_id: int, channel_id: int, state: str) -> None:
    await upsert(connection, whiffs, {"channel_id": channel_id, "guild_id": guild_id, "state": state})
