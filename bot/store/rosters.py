"""Many characters at once, in a number of statements that does not grow with them."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.characters import CharacterRow
from bot.store.tables import character_history, characters

_WRITTEN = ("owner_id", "kind", "name", "name_key", "active", "approved", "sheet", "proposed")


async def add(connection: AsyncConnection, guild_id: int, rows: Sequence[CharacterRow]) -> list[int]:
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


async def note(connection: AsyncConnection, texts: Mapping[int, str], user_id: int | None, at: float) -> None:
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
