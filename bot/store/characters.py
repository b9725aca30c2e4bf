"""Characters and their histories. What takes many at once does so in a fixed number of statements."""

from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, field

from sqlalchemy import bindparam, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import character_history, characters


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


@dataclass(frozen=True, slots=True)
class HistoryLine:
    #: None is the referee itself.
    user_id: int | None
    at: float
    text: str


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
    query = select(characters).where(characters.c.guild_id == guild_id).order_by(characters.c.name_key, "id")
    if owner_id is not None:
        query = query.where(characters.c.owner_id == owner_id)
    if kind is not None:
        query = query.where(characters.c.kind == kind)
    if name_key is not None:
        query = query.where(characters.c.name_key == name_key)
    if ids is not None:
        query = query.where(characters.c.id.in_(ids))
    return [CharacterRow(*row) for row in await connection.execute(query)]


async def ids(connection: AsyncConnection, guild_id: int, kind: str) -> list[int]:
    """In the order of `find`."""
    query = select(characters.c.id).where(characters.c.guild_id == guild_id, characters.c.kind == kind)
    return list((await connection.scalars(query.order_by(characters.c.name_key, "id"))).all())


async def add(connection: AsyncConnection, row: CharacterRow) -> None:
    """Store a new character, and give the row its id."""
    values = asdict(row)
    del values["id"]
    added = await connection.execute(insert(characters).values(values).returning(characters.c.id))
    row.id = added.scalar_one()


async def change(connection: AsyncConnection, row: CharacterRow, **values: object) -> None:
    await connection.execute(
        update(characters)
        .where(characters.c.guild_id == row.guild_id, characters.c.id == row.id)
        .values(values)
    )


async def activate(connection: AsyncConnection, row: CharacterRow) -> None:
    """Make it its owner's one active character of its kind."""
    siblings = (
        characters.c.guild_id == row.guild_id,
        characters.c.owner_id == row.owner_id,
        characters.c.kind == row.kind,
    )
    await connection.execute(update(characters).where(*siblings).values(active=characters.c.id == row.id))
    latest = await connection.scalar(select(func.max(characters.c.chosen)).where(*siblings[:2]))
    await change(connection, row, chosen=(latest or 0) + 1)


async def note(
    connection: AsyncConnection, row: CharacterRow, user_id: int | None, at: float, text: str
) -> None:
    """Add a line to the character's history."""
    await connection.execute(
        insert(character_history).values(character_id=row.id, user_id=user_id, at=at, text=text)
    )


async def history(connection: AsyncConnection, row: CharacterRow) -> list[HistoryLine]:
    """Newest first."""
    lines = character_history.c
    query = select(lines.user_id, lines.at, lines.text).where(lines.character_id == row.id)
    return [HistoryLine(*line) for line in await connection.execute(query.order_by(lines.id.desc()))]


async def remove(connection: AsyncConnection, row: CharacterRow) -> None:
    await connection.execute(
        delete(characters).where(characters.c.guild_id == row.guild_id, characters.c.id == row.id)
    )


async def put_back(connection: AsyncConnection, row: CharacterRow, lines: Sequence[HistoryLine]) -> None:
    """Store a deleted character again under its old id, with its history as `history` gave it."""
    await connection.execute(insert(characters).values(asdict(row)))
    if lines:
        values = [asdict(line) | {"character_id": row.id} for line in reversed(lines)]
        await connection.execute(insert(character_history), values)


_WRITTEN = ("owner_id", "kind", "name", "name_key", "active", "approved", "sheet", "proposed")


async def add_many(connection: AsyncConnection, guild_id: int, rows: Sequence[CharacterRow]) -> list[int]:
    """Store new characters, and give their ids in the same order."""
    if not rows:
        return []
    await connection.execute(insert(characters), [_values(row) | {"guild_id": guild_id} for row in rows])
    each = characters.c
    query = select(each.id, each.owner_id, each.kind, each.name_key).where(each.guild_id == guild_id)
    ids = {tuple(key): id_ for id_, *key in await connection.execute(query)}
    return [ids[row.owner_id, row.kind, row.name_key] for row in rows]


async def rewrite(connection: AsyncConnection, guild_id: int, rows: Iterable[CharacterRow]) -> None:
    if values := [_values(row) | {"row_id": row.id} for row in rows]:
        which = (characters.c.guild_id == guild_id, characters.c.id == bindparam("row_id"))
        await connection.execute(update(characters).where(*which), values)


async def note_many(
    connection: AsyncConnection, texts: Mapping[int, str], user_id: int | None, at: float
) -> None:
    """Add a line to the history of each character, by id."""
    lines = [{"character_id": id_, "user_id": user_id, "at": at, "text": text} for id_, text in texts.items()]
    if lines:
        await connection.execute(insert(character_history), lines)


@asynccontextmanager
async def rehearsal(connection: AsyncConnection) -> AsyncIterator[None]:
    """Whatever is written inside it is taken back."""
    async with connection.begin_nested() as savepoint:
        yield
        await savepoint.rollback()


def _values(row: CharacterRow) -> dict[str, object]:
    return {name: getattr(row, name) for name in _WRITTEN}
