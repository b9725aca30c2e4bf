"""A server's settings and its catalog."""

from collections.abc import Mapping

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.tables import catalog, servers


async def settings(connection: AsyncConnection, guild_id: int) -> str | None:
    stored: str | None = await connection.scalar(
        select(servers.c.settings).where(servers.c.guild_id == guild_id)
    )
    return stored


async def save_settings(connection: AsyncConnection, guild_id: int, settings: str) -> None:
    await upsert(connection, servers, {"guild_id": guild_id, "settings": settings})


async def entries(connection: AsyncConnection, guild_id: int) -> dict[str, dict[str, str]]:
    """The catalog: kind, then folded name, then JSON."""
    found: dict[str, dict[str, str]] = {}
    query = select(catalog).where(catalog.c.guild_id == guild_id).order_by(catalog.c.name_key)
    for row in await connection.execute(query):
        found.setdefault(row.kind, {})[row.name_key] = row.body
    return found


async def save_entries(
    connection: AsyncConnection, guild_id: int, bodies: Mapping[tuple[str, str], str]
) -> None:
    """Add or replace entries, given by kind and folded name."""
    rows = [
        {"guild_id": guild_id, "kind": kind, "name_key": key, "body": body}
        for (kind, key), body in bodies.items()
    ]
    if rows:
        await upsert(connection, catalog, *rows)


async def delete_entry(connection: AsyncConnection, guild_id: int, kind: str, name_key: str) -> None:
    entry = (catalog.c.guild_id == guild_id, catalog.c.kind == kind, catalog.c.name_key == name_key)
    await connection.execute(delete(catalog).where(*entry))
