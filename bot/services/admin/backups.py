"""Backups, and moving between databases.

Whatever the database, a backup is one SQLite file that the bot could run on.
"""

from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, MetaData, Table, func, insert, inspect, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import direct, files, schema
from bot.store.tables import heartbeats, metadata
from rules.refusal import Refusal

#: Rows, by table.
Counts = dict[str, int]

_BATCH = 500


async def back_up(url: URL, target: Path) -> None:
    """Write a checked copy of a database that may be in use. A failure leaves the target as it was."""
    file = direct.file_of(url)
    with files.draft_of(target) as draft:
        if file:
            files.copy(file, draft)
        else:
            await transfer(url, files.url_of(draft))
        if damage := files.damage(draft):
            raise Refusal(f"The database is damaged ({damage}), so no backup was written.")


async def require_apart(url: URL, backup: Path) -> None:
    file = direct.file_of(url)
    if file and backup.resolve() in (file.resolve(), *files.companions(file.resolve())):
        raise Refusal(f"{backup} is the database itself: name another file.")
    if backup.is_dir():
        raise Refusal(f"{backup} is a folder: name a file.")


async def require_sound(backup: Path) -> None:
    if damage := files.damage(backup):
        raise Refusal(f"{backup} is not a sound database ({damage}), so nothing was changed.")
    async with direct.reading(files.url_of(backup)) as connection:
        try:
            revision = await schema.revision_of(connection)
        except schema.NewerDatabase:
            raise Refusal(f"{backup} is from a newer Dicewarden: upgrade before you use it.") from None
    if revision is None:
        raise Refusal(f"{backup} is not a Dicewarden database, so nothing was changed.")


async def require_idle(url: URL) -> None:
    if await direct.in_use(url):
        name = direct.file_of(url) or "the PostgreSQL database"
        raise Refusal(f"A bot or another program is using {name}: stop it first.")


async def restore(url: URL, backup: Path) -> Path | None:
    """Put a sound backup in the database's place. Gives the file that keeps what was there, if any."""
    await require_idle(url)
    if file := direct.file_of(url):
        return _restore_file(file.resolve(), backup)
    try:
        kept = _keepsake(Path("postgresql").resolve()) if await has_data(url) else None
    except schema.NewerDatabase:
        raise Refusal("The database is from a newer Dicewarden: restore into a new, empty one.") from None
    if kept:
        await back_up(url, kept)
    await transfer(files.url_of(backup), url)
    return kept


async def move(file: Path, url: URL) -> Counts:
    """Copy an SQLite database into an empty PostgreSQL one."""
    if direct.file_of(url):
        raise Refusal("Set DATABASE_URL to the PostgreSQL database to move to: it names an SQLite file.")
    await require_sound(file)
    await require_idle(files.url_of(file))
    await require_idle(url)
    if await has_data(url):
        raise Refusal(
            "The PostgreSQL database is not empty: use a new one, or replace it with dicewarden restore."
        )
    return await transfer(files.url_of(file), url)


def _restore_file(file: Path, backup: Path) -> Path | None:
    kept = _keepsake(file) if file.exists() else None
    with files.draft_of(file) as draft:
        files.copy(backup, draft)
        if kept:
            files.set_aside(file, kept)
            files.match_owner(file, draft)
    return kept


def _keepsake(file: Path) -> Path:
    """A name, not yet taken, for what a restore replaces."""
    today = datetime.now(UTC).date()
    names = (files.beside(file, f".replaced-{today}-{number}.bak") for number in count(1))
    return next(name for name in names if not name.exists())


async def transfer(source: URL, target: URL) -> Counts:
    """Give the target the source's schema and rows in place of its own, all or nothing."""
    async with direct.reading(source) as origin, direct.writing(target) as destination:
        revision = await schema.revision_of(origin)
        if revision is None:
            raise Refusal("The database is empty: Dicewarden has never run on it.")
        await destination.run_sync(_drop_tables)
        await schema.upgrade(destination, revision)
        # The source may be of an older release, and either side may hold other programs' tables too.
        wanted = await _table_names(destination) - {schema.VERSION_TABLE}
        tables = await (destination if direct.file_of(target) else origin).run_sync(_reflect, wanted)
        return {table.name: await _copy(table, origin, destination) for table in tables}


async def has_data(url: URL) -> bool:
    """Whether anybody has stored anything. A bot that has only been started does not count."""
    async with direct.reading(url) as connection:
        await schema.revision_of(connection)
        present = await _table_names(connection)
        tables = [table for name, table in metadata.tables.items() if name in present]
        return any([await _count(connection, table) for table in tables if table is not heartbeats])


async def _table_names(connection: AsyncConnection) -> set[str]:
    return set(await connection.run_sync(lambda sync: inspect(sync).get_table_names()))


def _drop_tables(connection: Connection) -> None:
    metadata.drop_all(connection)
    Table(schema.VERSION_TABLE, MetaData()).drop(connection, checkfirst=True)


def _reflect(connection: Connection, wanted: set[str]) -> list[Table]:
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in wanted)
    return found.sorted_tables


async def _copy(table: Table, origin: AsyncConnection, destination: AsyncConnection) -> int:
    async with origin.stream(select(table)) as rows:
        async for batch in rows.mappings().partitions(_BATCH):
            portable = [{name: _portable(value) for name, value in row.items()} for row in batch]
            await destination.execute(insert(table), portable)
    expected, arrived = await _count(origin, table), await _count(destination, table)
    if arrived != expected:
        raise Refusal(f"Of {expected:,} rows of {table.name}, {arrived:,} arrived, so nothing was kept.")
    if table.autoincrement_column is not None and table.autoincrement_column.name == "id":
        await _resume_ids(destination, table, await _last_id(origin, table))
    return arrived


def _portable(value: Any) -> Any:
    # PostgreSQL's text cannot hold a NUL.
    return value.replace("\0", "") if isinstance(value, str) else value


async def _count(connection: AsyncConnection, table: Table) -> int:
    return (await connection.execute(select(func.count()).select_from(table))).scalar_one()


async def _last_id(connection: AsyncConnection, table: Table) -> int:
    """The highest id ever given out, which may be that of a row since deleted."""
    if connection.dialect.name == "sqlite":
        given = text("SELECT seq FROM sqlite_sequence WHERE name = :name").bindparams(name=table.name)
    else:
        sequence = await _sequence(connection, table)
        given = text(f"SELECT CASE WHEN is_called THEN last_value ELSE last_value - 1 END FROM {sequence}")
    highest = await connection.scalar(select(func.max(table.c.id)))
    return max(await connection.scalar(given) or 0, highest or 0)


async def _resume_ids(connection: AsyncConnection, table: Table, last: int) -> None:
    if connection.dialect.name == "sqlite":
        values = {"name": table.name, "last": last}
        await connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        await connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)
    else:
        sequence = await _sequence(connection, table)
        await connection.execute(text(f"ALTER SEQUENCE {sequence} RESTART {last + 1}"))


async def _sequence(connection: AsyncConnection, table: Table) -> str:
    return str(await connection.scalar(select(func.pg_get_serial_sequence(table.name, "id"))))
