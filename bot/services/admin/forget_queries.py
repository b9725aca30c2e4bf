"""Finds, deletes and rewrites what is stored of one user or one server, a few rows to a transaction."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Table, bindparam, delete, or_, select, tuple_, union, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import tables
from bot.store.database import Database
from bot.store.matches import StepRow
from bot.store.tables import changes, matches, metadata, placings, results, reversals, steps

T = TypeVar("T")
_AT_ONCE = 100


def few_at_a_time(items: Sequence[T], size: int = _AT_ONCE) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


async def servers_of(connection: AsyncConnection, user_id: int) -> list[int]:
    """Return every server that may hold something of the user's."""
    digits = str(user_id)
    texts = {
        tables.interactions: (),
        tables.facts: ("text", "why", "effect", "audience"),
        tables.audit: ("act", "reason", "entries"),
        tables.rolls: ("expression", "result", "audience"),
        tables.notices: ("message",),
        tables.memos: ("text", "post", "answer", "audience"),
        tables.claims: (),
        tables.passages: ("entries", "audience"),
        tables.players: (),
        tables.checks: ("state", "audience"),
    }
    with_state = tables.whiffs, tables.events, tables.tournaments
    with_audience = matches, tables.tournaments
    in_steps = by_or_about(steps, user_id, "snapshot", "entries")
    query = union(
        select(matches.c.guild_id).join_from(matches, steps).where(in_steps),
        select(tables.characters.c.guild_id).where(tables.characters.c.owner_id == user_id),
        select(reversals.c.guild_id).where(reversals_of(user_id)),
        select(results.c.guild_id).join_from(results, placings).where(placings.c.user_id == user_id),
        *(select(it.c.guild_id).where(by_or_about(it, user_id, *names)) for it, names in texts.items()),
        *(select(it.c.guild_id).where(it.c.state.contains(digits)) for it in with_state),
        *(select(it.c.guild_id).where(it.c.audience.contains(digits)) for it in with_audience),
    )
    return sorted(filter(None, await connection.scalars(query)))


def by_or_about(table: Table, user_id: int, *texts: str) -> ColumnElement[bool]:
    return or_(table.c.user_id == user_id, *(table.c[name].contains(str(user_id)) for name in texts))


def reversals_of(user_id: int) -> ColumnElement[bool]:
    naming = or_(changes.c.before.contains(str(user_id)), changes.c.after.contains(str(user_id)))
    about = select(changes.c.reversal_id).where(naming)
    return or_(reversals.c.user_id == user_id, reversals.c.id.in_(about))


async def ids_on_server(connection: AsyncConnection, table: Table, guild_id: int) -> list[int]:
    return sorted(await connection.scalars(select(table.c.id).where(table.c.guild_id == guild_id)))


async def whole_steps(connection: AsyncConnection, match_id: int) -> list[StepRow]:
    query = select(steps).where(steps.c.match_id == match_id).order_by(steps.c.number)
    return [StepRow(*row) for row in await connection.execute(query)]


async def rewrite_steps(connection: AsyncConnection, rewritten: Sequence[StepRow]) -> None:
    written = ("user_id", "interaction_id", "dice", "entries", "snapshot")
    rows = [
        {"of": it.match_id, "nth": it.number} | {name: getattr(it, name) for name in written}
        for it in rewritten
    ]
    which = steps.c.match_id == bindparam("of"), steps.c.number == bindparam("nth")
    await connection.execute(update(steps).where(*which), rows)


async def rename_result(
    connection: AsyncConnection, match_id: int, user_id: int, rename: Callable[[str], str]
) -> None:
    """The user's place stays, as nobody's, so that the others keep their wins and losses."""
    query = select(results.c.title, placings).join_from(results, placings)
    for row in (await connection.execute(query.where(results.c.match_id == match_id))).all():
        values: dict[str, object] = {"name": rename(row.name), "side": rename(row.side)}
        if row.user_id == user_id:
            values |= {"user_id": None, "character_id": None}
        seat = (placings.c.result_id == row.result_id) & (placings.c.number == row.number)
        await connection.execute(update(placings).where(seat).values(values))
        if (title := rename(row.title)) != row.title:
            await connection.execute(update(results).where(results.c.id == row.result_id).values(title=title))


async def reword_saved_rolls(
    connection: AsyncConnection, guild_id: int, rename: Callable[[str], str]
) -> None:
    each = tables.saved_rolls.c
    query = select(tables.saved_rolls).join(tables.characters).where(tables.characters.c.guild_id == guild_id)
    for row in (await connection.execute(query)).all():
        if (expression := rename(row.expression)) != row.expression:
            which = each.character_id == row.character_id, each.name_key == row.name_key
            await connection.execute(update(tables.saved_rolls).where(*which).values(expression=expression))


async def delete_rows(database: Database, guild_id: int, table: Table, condition: ColumnElement[bool]) -> int:
    """Delete rows, and first whatever would be deleted with them. Return how many."""
    query = select(*table.primary_key).where(condition).order_by(*table.primary_key)
    async with database.read() as connection:
        keys = (await connection.execute(query)).all()
    for some in few_at_a_time([tuple(key) for key in keys]):
        for link in (key for child in metadata.sorted_tables for key in child.foreign_keys):
            if link.references(table) and link.ondelete == "CASCADE":
                children = link.parent.in_([id_ for (id_,) in some])
                await delete_rows(database, guild_id, link.parent.table, children)
        async with database.write(guild_id) as connection:
            # The first column alone lets SQLite use its index.
            narrowed = next(iter(table.primary_key)).in_({key[0] for key in some})
            await connection.execute(delete(table).where(narrowed, tuple_(*table.primary_key).in_(some)))
    return len(keys)


async def rewrite(
    database: Database, guild_id: int, table: Table, reword: Callable[[Any], dict[str, object]]
) -> None:
    """Give each of the server's rows the values that a function returns for it."""
    (key,) = table.primary_key

    def changed(row: Any) -> dict[str, object]:
        return {name: value for name, value in reword(row).items() if value != getattr(row, name)}

    async with database.read() as connection:
        rows = await connection.execute(select(table).where(table.c.guild_id == guild_id))
        ids = [getattr(row, key.name) for row in rows if changed(row)]
    for some in few_at_a_time(ids, _AT_ONCE // 5):
        async with database.write(guild_id) as connection:
            for row in (await connection.execute(select(table).where(key.in_(some)))).all():
                if values := changed(row):
                    await connection.execute(update(table).where(key == row._mapping[key]).values(values))
