"""Finds, deletes and rewrites what is stored of one user or one server."""

from collections import Counter
from collections.abc import Callable, Sequence

from sqlalchemy import ColumnElement, Table, delete, or_, select, union, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.matches import StepRow
from bot.store.tables import (
    audit,
    character_history,
    characters,
    checks,
    events,
    matches,
    metadata,
    notices,
    placings,
    results,
    reversals,
    rolls,
    steps,
    tournaments,
    whiffs,
)


async def delete_server(connection: AsyncConnection, guild_id: int) -> Counter[str]:
    """Gives the rows deleted, by table. Steps and histories go with their matches and characters."""
    deleted: Counter[str] = Counter()
    for table in reversed(metadata.sorted_tables):
        if "guild_id" in table.c:
            deleted[table.name] = await _delete(connection, table, table.c.guild_id == guild_id)
    return deleted


async def servers_of(connection: AsyncConnection, user_id: int) -> list[int]:
    """Every server that may hold something of the user's."""
    digits = str(user_id)
    query = union(
        select(matches.c.guild_id).join_from(matches, steps).where(_may_involve(user_id)),
        select(characters.c.guild_id)
        .outerjoin_from(characters, character_history)
        .where(or_(characters.c.owner_id == user_id, _by_or_about(character_history, user_id, "text"))),
        select(audit.c.guild_id).where(_by_or_about(audit, user_id, "act", "reason", "entries")),
        select(rolls.c.guild_id).where(_by_or_about(rolls, user_id, "expression", "result")),
        select(notices.c.guild_id).where(_by_or_about(notices, user_id, "message")),
        select(reversals.c.guild_id).where(_by_or_about(reversals, user_id, "change")),
        select(results.c.guild_id).join_from(results, placings).where(placings.c.user_id == user_id),
        select(checks.c.guild_id).where(_by_or_about(checks, user_id, "state")),
        *(select(it.c.guild_id).where(it.c.state.contains(digits)) for it in (whiffs, events, tournaments)),
    )
    return sorted(guild_id for guild_id in await connection.scalars(query) if guild_id is not None)


async def matches_of(connection: AsyncConnection, guild_id: int, user_id: int) -> list[int]:
    """Every match that may hold something of the user's."""
    query = select(matches.c.id).join_from(matches, steps).where(matches.c.guild_id == guild_id)
    return sorted(await connection.scalars(query.where(_may_involve(user_id)).distinct()))


async def whole_steps(connection: AsyncConnection, match_id: int) -> list[StepRow]:
    query = select(steps).where(steps.c.match_id == match_id).order_by(steps.c.number)
    return [StepRow(*row) for row in await connection.execute(query)]


async def rewrite_steps(connection: AsyncConnection, match_id: int, rewritten: Sequence[StepRow]) -> None:
    await _delete(connection, steps, steps.c.match_id == match_id)
    rows = [{name: getattr(step, name) for name in StepRow.__slots__} for step in rewritten]
    await connection.execute(steps.insert(), rows)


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


async def delete_match(connection: AsyncConnection, match_id: int) -> None:
    await _delete(connection, matches, matches.c.id == match_id)


async def delete_own_rows(connection: AsyncConnection, guild_id: int, user_id: int) -> Counter[str]:
    """Gives the rows deleted, by table."""
    theirs: dict[Table, ColumnElement[bool]] = {
        character_history: character_history.c.user_id == user_id,
        characters: characters.c.owner_id == user_id,
        audit: audit.c.user_id == user_id,
        rolls: rolls.c.user_id == user_id,
        notices: _by_or_about(notices, user_id, "message"),
        reversals: _by_or_about(reversals, user_id, "change"),
    }
    deleted: Counter[str] = Counter()
    for table, condition in theirs.items():
        deleted[table.name] = await _delete(connection, table, condition & _on_server(table, guild_id))
    return deleted


async def delete_direct_rolls(connection: AsyncConnection, user_id: int) -> int:
    """Those made in direct messages."""
    return await _delete(connection, rolls, rolls.c.guild_id.is_(None) & (rolls.c.user_id == user_id))


async def rewrite(
    connection: AsyncConnection, guild_id: int, table_name: str, **columns: Callable[[str], str]
) -> None:
    """Pass columns of the server's rows through a function each."""
    table = metadata.tables[table_name]
    (key,) = table.primary_key
    query = select(key, *(table.c[name] for name in columns)).where(_on_server(table, guild_id))
    for row in (await connection.execute(query)).mappings().all():
        values = {name: reword(row[name]) for name, reword in columns.items()}
        if any(row[name] != value for name, value in values.items()):
            await connection.execute(update(table).where(key == row[key.name]).values(values))


def _on_server(table: Table, guild_id: int) -> ColumnElement[bool]:
    if table is character_history:
        return table.c.character_id.in_(select(characters.c.id).where(characters.c.guild_id == guild_id))
    return table.c.guild_id == guild_id


def _may_involve(user_id: int) -> ColumnElement[bool]:
    return _by_or_about(steps, user_id, "snapshot", "entries")


def _by_or_about(table: Table, user_id: int, *texts: str) -> ColumnElement[bool]:
    return or_(table.c.user_id == user_id, *(table.c[name].contains(str(user_id)) for name in texts))


async def _delete(connection: AsyncConnection, table: Table, condition: ColumnElement[bool]) -> int:
    return (await connection.execute(delete(table).where(condition))).rowcount
