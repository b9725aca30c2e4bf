"""A server's settings and its catalog."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import cycle

from sqlalchemy import bindparam, delete, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.database import loaded, upsert
from bot.store.tables import catalog, servers
from rules.names import fold

_SETTINGS = select(servers.c.settings).where(servers.c.guild_id == bindparam("guild"))
_ENTRIES = select(catalog.c.kind, catalog.c.name_key, catalog.c.body)
_ON_SERVER = catalog.c.guild_id == bindparam("guild")
_ALL = _ENTRIES.where(_ON_SERVER).order_by(catalog.c.name_key)
_OF_KIND = _ALL.where(catalog.c.kind == bindparam("kind"))
_IN_ROOM = _ENTRIES.where(_ON_SERVER, catalog.c.room_key == bindparam("room"))
#: A sheet seldom names more entries than this.
_FEW_KEYS = 8
_KEY_NAMES = [f"key_{number}" for number in range(_FEW_KEYS)]
_NAMED = _ALL.where(catalog.c.name_key.in_([bindparam(it) for it in _KEY_NAMES]))
_MANY_NAMED = _ALL.where(catalog.c.name_key.in_(bindparam("keys")))


async def settings(connection: AsyncConnection, guild_id: int) -> str | None:
    rows = await prepared.run(connection, _SETTINGS, {"guild": guild_id})
    return rows[0][0] if rows else None


async def save_settings(connection: AsyncConnection, guild_id: int, settings: str) -> None:
    await upsert(connection, servers, {"guild_id": guild_id, "settings": settings})


async def entries(
    connection: AsyncConnection, guild_id: int, keys: Collection[str] | None = None
) -> dict[str, dict[str, str]]:
    """Return the catalog, or its entries with these folded names: kind, then folded name, then JSON."""
    if keys and len(keys) <= _FEW_KEYS:
        named = dict(zip(_KEY_NAMES, cycle(keys)))
        return _shelved(await prepared.run(connection, _NAMED, named | {"guild": guild_id}))
    query = _ALL if keys is None else _MANY_NAMED
    return _shelved(await loaded(connection, query, tuple, guild=guild_id, keys=list(keys or ())))


async def entries_of(connection: AsyncConnection, guild_id: int, kind: str) -> dict[str, dict[str, str]]:
    return _shelved(await prepared.run(connection, _OF_KIND, {"guild": guild_id, "kind": kind}))


async def entries_in(connection: AsyncConnection, guild_id: int, room: str) -> dict[str, dict[str, str]]:
    """Return a room and the entries that lie in it, by its folded name."""
    rows = await prepared.run(connection, _IN_ROOM, {"guild": guild_id, "room": room}) if room else []
    return _shelved(sorted(rows))


def _shelved(rows: Iterable[Sequence[str]]) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for kind, key, body in rows:
        found.setdefault(kind, {})[key] = body
    return found


def _room_key(kind: str, key: str, body: str) -> str:
    return key if kind == "room" else fold(json.loads(body).get("room", "")) if '"room":' in body else ""


async def count_entries(connection: AsyncConnection, guild_id: int) -> int:
    return await connection.scalar(select(func.count()).where(catalog.c.guild_id == guild_id)) or 0


async def save_entries(
    connection: AsyncConnection, guild_id: int, bodies: Mapping[tuple[str, str], str]
) -> None:
    """Add or replace entries, given by kind and folded name."""
    rows = [
        {
            "guild_id": guild_id,
            "kind": kind,
            "name_key": key,
            "body": body,
            "room_key": _room_key(kind, key, body),
        }
        for (kind, key), body in bodies.items()
    ]
    await upsert(connection, catalog, *rows)


async def delete_entries(
    connection: AsyncConnection, guild_id: int, names: Collection[tuple[str, str]]
) -> None:
    which = catalog.c.kind == bindparam("shelf"), catalog.c.name_key == bindparam("key")
    if rows := [{"shelf": kind, "key": key} for kind, key in names]:
        await connection.execute(delete(catalog).where(catalog.c.guild_id == guild_id, *which), rows)
