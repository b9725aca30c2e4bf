"""How rooms stand, and who is where: small rows, so that two players' acts seldom share one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.database import loaded
from bot.store.tables import room_marks


@dataclass(frozen=True, slots=True)
class MarkRow:
    kind: str
    key: str
    room: str
    character_id: int | None
    body: str


#: A row's id, kind and body.
Stored = Sequence[Any]

its = room_marks.c
_ON_SERVER = its.guild_id == bindparam("guild")
_ALL = select(its.id, its.kind, its.body).where(_ON_SERVER).order_by(its.id)
_IN_ROOM = _ALL.where(its.room == bindparam("room"))
_OF_KIND = _ALL.where(its.kind == bindparam("kind"))
_BY_KEY = _OF_KIND.where(its.key == bindparam("key"))
_ADD = insert(room_marks)
_NAMED = _ON_SERVER, its.kind == bindparam("of_kind"), its.key == bindparam("of_key")
_CHANGE = update(room_marks).where(*_NAMED)


async def in_room(connection: AsyncConnection, guild_id: int, room: str) -> Sequence[Stored]:
    return await prepared.run(connection, _IN_ROOM, {"guild": guild_id, "room": room})


async def of_kind(
    connection: AsyncConnection, guild_id: int, kind: str, key: str | None = None
) -> Sequence[Stored]:
    values = {"guild": guild_id, "kind": kind} | ({} if key is None else {"key": key})
    return await prepared.run(connection, _OF_KIND if key is None else _BY_KEY, values)


async def find(connection: AsyncConnection, guild_id: int, *conditions: ColumnElement[bool]) -> list[Stored]:
    return await loaded(connection, _ALL.where(*conditions).params(guild=guild_id), tuple)


async def add(connection: AsyncConnection, guild_id: int, row: MarkRow) -> None:
    values = {name: getattr(row, name) for name in MarkRow.__slots__}
    await prepared.run(connection, _ADD, values | {"guild_id": guild_id})


async def change(connection: AsyncConnection, guild_id: int, row: MarkRow) -> None:
    which = {"guild": guild_id, "of_kind": row.kind, "of_key": row.key}
    await prepared.run(connection, _CHANGE, which | {"room": row.room, "body": row.body})


async def remove(connection: AsyncConnection, guild_id: int, rows: Collection[MarkRow]) -> None:
    if values := [{"guild": guild_id, "of_kind": row.kind, "of_key": row.key} for row in rows]:
        await connection.execute(delete(room_marks).where(*_NAMED), values)


async def counts(connection: AsyncConnection, guild_id: int) -> dict[str, int]:
    """Return how many rows each room has."""
    query = select(its.room, func.count()).where(its.guild_id == guild_id).group_by(its.room)
    return dict(await loaded(connection, query, tuple))
