"""A server's settings and its catalog."""

from collections.abc import Collection, Mapping

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.database import loaded, upsert
from bot.store.tables import catalog, servers

_SETTINGS = select(servers.c.settings).where(servers.c.guild_id == bindparam("guild"))


async def settings(connection: AsyncConnection, guild_id: int) -> str | None:
    rows = await prepared.run(connection, _SETTINGS, {"guild": guild_id})
    return rows[0][0] if rows else None


async def save_settings(connection: AsyncConnection, guild_id: int, settings: str) -> None:
    await upsert(connection, servers, {"guild_id": guild_id, "settings": settings})


async def entries(
    connection: AsyncConnection, guild_id: int, keys: Collection[str] | None = None
) -> dict[str, dict[str, str]]:
    """Return the catalog, or its entries with these folded names: kind, then folded name, then JSON."""
    found: dict[str, dict[str, str]] = {}
    query = select(catalog.c.kind, catalog.c.name_key, catalog.c.body).where(catalog.c.guild_id == guild_id)
    query = query if keys is None else query.where(catalog.c.name_key.in_(keys))
    for kind, key, body in await loaded(connection, query.order_by(catalog.c.name_key), tuple):
        found.setdefault(kind, {})[key] = body
    return found


async def count_entries(connection: AsyncConnection, guild_id: int) -> int:
    return await connection.scalar(select(func.count()).where(catalog.c.guild_id == guild_id)) or 0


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


async def delete_entries(
    connection: AsyncConnection, guild_id: int, names: Collection[tuple[str, str]]
) -> None:
    which = catalog.c.kind == bindparam("shelf"), catalog.c.name_key == bindparam("key")
    if rows := [{"shelf": kind, "key": key} for kind, key in names]:
        await connection.execute(delete(catalog).where(catalog.c.guild_id == guild_id, *which), rows)
