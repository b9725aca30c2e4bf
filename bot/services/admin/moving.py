"""Copies every row of one database into another, of the same kind or not."""

from typing import Any

from sqlalchemy import URL, Connection, MetaData, Table, func, insert, inspect, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import direct, schema
from bot.store.tables import heartbeats, metadata
from rules.refusal import Refusal

#: Rows, by table.
Counts = dict[str, int]

_BATCH = 500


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
        await connection.execute(
            text(f"ALTER SEQUENCE {await _sequence(connection, table)} RESTART {last + 1}")
        )


async def _sequence(connection: AsyncConnection, table: Table) -> str:
    return str(await connection.scalar(select(func.pg_get_serial_sequence(table.name, "id"))))
