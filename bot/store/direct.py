"""Transactions for upkeep, each on a connection of its own. Unlike the bot's, these set nothing in a file."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import aiosqlite
from sqlalchemy import URL, NullPool, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.store import files

#: Seconds to wait for another process, which may be migrating a large file.
_PATIENCE = 600
_OTHERS = text(
    "SELECT count(*) FROM pg_stat_activity"
    " WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL"
)


def file_of(url: URL) -> Path | None:
    return Path(url.database or ":memory:") if url.get_backend_name() == "sqlite" else None


@asynccontextmanager
async def reading(url: URL) -> AsyncIterator[AsyncConnection]:
    """The whole database as it was at one moment."""
    file = file_of(url)
    async with _connect(url, files.reading_uri(file) if file else None) as connection:
        await connection.exec_driver_sql(
            "BEGIN" if file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
        )
        yield connection


@asynccontextmanager
async def writing(url: URL) -> AsyncIterator[AsyncConnection]:
    """All or nothing, tables included, and one at a time.

    SQLite's foreign keys are off here: Alembic alters a table by dropping it, which would cascade.
    """
    file = file_of(url)
    async with _connect(url, f"{file.resolve().as_uri()}?mode=rwc" if file else None) as connection:
        if file:
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            await connection.execute(select(func.pg_advisory_xact_lock(0)))
        yield connection
        await connection.commit()


async def in_use(url: URL) -> bool:
    """Whether a bot, or anything else, is connected."""
    if file := file_of(url):
        return file.exists() and files.in_use(file)
    async with reading(url) as connection:
        return bool(await connection.scalar(_OTHERS))


def _connect(url: URL, sqlite_uri: str | None) -> AsyncConnection:
    engine = partial(create_async_engine, url, poolclass=NullPool, hide_parameters=True)
    if sqlite_uri is None:
        return engine().connect()
    opener = partial(aiosqlite.connect, sqlite_uri, uri=True, timeout=_PATIENCE, isolation_level=None)
    return engine(async_creator=opener).connect()
