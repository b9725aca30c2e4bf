"""Stored characters. What takes many at once does so in a fixed number of statements."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any

from sqlalchemy import bindparam, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import prepared
from bot.store.database import each, loaded
from bot.store.tables import characters, metadata


@dataclass(slots=True)
class CharacterRow:
    id: int
    guild_id: int
    owner_id: int
    kind: str
    name: str
    name_key: str
    active: bool
    approved: bool
    sheet: str
    proposed: str | None = None
    held_by: int | None = None
    chosen: int = field(default=0, compare=False)
    npc: bool = False


_ON_SERVER = characters.c.guild_id == bindparam("guild")
_REWRITE = update(characters).where(_ON_SERVER, characters.c.id == bindparam("row_id"))
_HOLD = update(characters).where(characters.c.id == bindparam("row_id"))
_OWNED = _ON_SERVER, characters.c.owner_id == bindparam("owner")
_ACTIVATE = (
    update(characters)
    .where(*_OWNED, characters.c.kind == bindparam("of_kind"))
    .values(active=characters.c.id == bindparam("row_id"))
)
_LAST_CHOSEN = select(func.max(characters.c.chosen)).where(*_OWNED)


async def find(
    connection: AsyncConnection,
    guild_id: int,
    *,
    owner_id: int | None = None,
    kind: str | None = None,
    name_key: str | None = None,
    ids: Collection[int] | None = None,
) -> list[CharacterRow]:
    """The server's characters, by name, narrowed by whatever is given."""
    narrowing = {"owner_id": owner_id, "kind": kind, "name_key": name_key}
    given = {name: value for name, value in narrowing.items() if value is not None}
    query, values = _finding(*given, by_ids=ids is not None), given | {"guild": guild_id}
    if owner_id is not None and ids is None:
        return await each(lambda row: CharacterRow(*row), await prepared.run(connection, query, values))
    return await loaded(connection, query, lambda row: CharacterRow(*row), ids=list(ids or ()), **values)


@cache
def _finding(*names: str, by_ids: bool) -> prepared.Statement:
    # The sum keeps SQLite from walking the whole server's index for a few ids.
    by_id = characters.c.guild_id + 0 == bindparam("guild"), characters.c.id.in_(bindparam("ids"))
    query = select(characters).where(*(characters.c[name] == bindparam(name) for name in names))
    return query.where(*by_id if by_ids else [_ON_SERVER]).order_by(characters.c.name_key, "id")


async def with_names(connection: AsyncConnection, guild_id: int, keys: Collection[str]) -> list[CharacterRow]:
    query = select(characters).where(characters.c.guild_id == guild_id, characters.c.name_key.in_(keys))
    return await loaded(connection, query, lambda row: CharacterRow(*row))


async def unsettled(connection: AsyncConnection, guild_id: int) -> list[CharacterRow]:
    """Return those that are not approved or have an edit proposed, by name."""
    pending = characters.c.guild_id == guild_id, ~characters.c.approved | characters.c.proposed.is_not(None)
    query = select(characters).where(*pending).order_by(characters.c.name_key, "id")
    return await loaded(connection, query, lambda row: CharacterRow(*row))


async def change(connection: AsyncConnection, row: CharacterRow, **values: object) -> None:
    await prepared.run(connection, _REWRITE, values | {"guild": row.guild_id, "row_id": row.id})


async def hold(connection: AsyncConnection, ids: Collection[int], match_id: int | None) -> None:
    await prepared.run_many(connection, _HOLD, [{"row_id": id_, "held_by": match_id} for id_ in ids])


async def activate(connection: AsyncConnection, row: CharacterRow) -> None:
    """Make it its owner's one active character of its kind."""
    whose = {"guild": row.guild_id, "owner": row.owner_id}
    await prepared.run(connection, _ACTIVATE, whose | {"of_kind": row.kind, "row_id": row.id})
    [[latest]] = await prepared.run(connection, _LAST_CHOSEN, whose)
    await change(connection, row, chosen=(latest or 0) + 1, npc=False)


async def remove(connection: AsyncConnection, row: CharacterRow) -> None:
    await connection.execute(
        delete(characters).where(characters.c.guild_id == row.guild_id, characters.c.id == row.id)
    )


async def belongings(connection: AsyncConnection, row: CharacterRow) -> dict[str, list[dict[str, Any]]]:
    """Return, by table, the rows that would be deleted with a character."""
    found = {}
    for table in metadata.sorted_tables:
        if any(key.references(characters) for key in table.foreign_keys):
            theirs = await connection.execute(select(table).where(table.c.character_id == row.id))
            found[table.name] = [dict(it) for it in theirs.mappings()]
    return found


async def put_back(connection: AsyncConnection, row: CharacterRow) -> None:
    """Store a deleted character again under its old id."""
    await connection.execute(insert(characters).values(asdict(row)))


async def put_back_belongings(connection: AsyncConnection, kept: Mapping[str, list[dict[str, Any]]]) -> None:
    for name, rows in kept.items():
        if rows:
            await connection.execute(insert(metadata.tables[name]), rows)


async def add(connection: AsyncConnection, rows: Sequence[CharacterRow]) -> None:
    """Store new characters, and give the rows their ids."""
    each = characters.c
    values = [_values(row) | {"guild_id": row.guild_id, "npc": row.npc} for row in rows]
    added = await connection.execute(
        insert(characters).returning(each.id, each.owner_id, each.kind, each.name_key), values
    )
    ids = {tuple(key): id_ for id_, *key in added}
    for row in rows:
        row.id = ids[row.owner_id, row.kind, row.name_key]


_WRITTEN = ("owner_id", "kind", "name", "name_key", "active", "approved", "sheet", "proposed")


async def rewrite(connection: AsyncConnection, guild_id: int, rows: Iterable[CharacterRow]) -> None:
    values = [_values(row) | {"guild": guild_id, "row_id": row.id} for row in rows]
    await prepared.run_many(connection, _REWRITE, values)


def _values(row: CharacterRow) -> dict[str, object]:
    return {name: getattr(row, name) for name in _WRITTEN}
