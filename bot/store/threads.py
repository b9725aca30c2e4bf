"""The threads that have been played in."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.tables import threads


async def note(connection: AsyncConnection, guild_id: int, thread_id: int, parent_id: int | None) -> None:
    await upsert(connection, threads, {"thread_id": thread_id, "guild_id": guild_id, "parent_id": parent_id})


async def parents(connection: AsyncConnection, guild_id: int) -> dict[int, int | None]:
    query = select(threads.c.thread_id, threads.c.parent_id).where(threads.c.guild_id == guild_id)
    return {thread_id: parent_id for thread_id, parent_id in await connection.execute(query)}  # noqa: C416
