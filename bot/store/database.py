"""Connections and transactions, for SQLite and PostgreSQL."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Executable, Insert, Table, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine
from sqlalchemy.pool import AsyncAdaptedQueuePool

from bot.store import files, prepared
from bot.store.shared_commits import SharedCommits

_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}
DATABASE_FAULTS = (SQLAlchemyError, OSError)
#: Seconds that PostgreSQL gets to connect, or to answer one statement.
PATIENCE = 10.0
#: Transactions in one commit on SQLite. The first of them waits for all the others.
_MOST_SHARING = 50
#: Every writer waits for a checkpoint, and SQLite's usual 1,000 pages take as long as five actions.
_PAGES_PER_CHECKPOINT = 250
#: About as often, where the bot has to make them itself.
_COMMITS_PER_CHECKPOINT = 25
PRAGMAS = (
    "busy_timeout=5000",
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    f"wal_autocheckpoint={_PAGES_PER_CHECKPOINT}",
)
#: As many rows as may be worked on without leaving the event loop.
_FEW = 100
T = TypeVar("T")


def async_url(text: str) -> URL:
    """The address with our driver in it, so that the plain forms which hosts hand out work too."""
    url = make_url(text)
    query = {"ssl" if key == "sslmode" else key: value for key, value in url.query.items()}
    return url.set(drivername=_DRIVERS.get(url.drivername, url.drivername), query=query)


class Database:
    def __init__(self, url: str, *, gives_way: bool = False, is_shared: bool = False) -> None:
        """Open a database, which `is_shared` if other bots serve from it too.

        One that `gives_way` rests after each write, so that a bot on the same file gets its turn, and leaves
        checkpoints to that bot.
        """
        self._gives_way, self._is_shared = gives_way, is_shared
        self._commits_since_checkpoint = 0
        self.url = async_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        #: Transactions that are running or waiting for their turn.
        self.queued = 0
        if self.is_sqlite:
            self._writer = _sqlite_engine(self.url, connections=1)
            event.listen(self._writer.sync_engine, "begin", _begin_immediate)
            event.listen(self._writer.sync_engine, "handle_error", _keep_shared_connection)
            if gives_way or is_shared:
                event.listen(self._writer.sync_engine, "connect", _stop_automatic_checkpoints)
            self._reader = _sqlite_engine(self.url, connections=2) if self.file else self._writer
        else:
            self._writer = self._reader = create_async_engine(
                self.url,
                pool_pre_ping=True,
                pool_timeout=PATIENCE,
                hide_parameters=True,
                connect_args={"timeout": PATIENCE, "command_timeout": PATIENCE},
            )
            event.listen(self._writer.sync_engine, "handle_error", _drop_silent_connection)
        self._transaction = (
            SharedCommits(self._writer, self._checkpoint).transaction
            if self.is_sqlite
            else self._writer.begin
        )
        self._turns = asyncio.Semaphore(_MOST_SHARING if self.is_sqlite else 8)

    @property
    def file(self) -> Path | None:
        name = self.url.database
        return Path(name) if self.is_sqlite and name and name != ":memory:" else None

    @asynccontextmanager
    async def write(self, guild_id: int = 0) -> AsyncIterator[AsyncConnection]:
        """A transaction with the server's data to itself. Never await Discord inside one."""
        self.queued += 1
        started = time.perf_counter()
        try:
            async with self._turns, self._transaction() as connection:
                if not self.is_sqlite:
                    await connection.execute(select(func.pg_advisory_xact_lock(guild_id)))
                yield connection
        finally:
            self.queued -= 1
        if self._gives_way and self.is_sqlite:
            # SQLite has no queue: whoever waits tries again after about as long as they have waited.
            await asyncio.sleep(min(1.5 * (time.perf_counter() - started), 0.1))

    async def _checkpoint(self) -> None:
        """Count a commit, and make the checkpoint that a shared file is due."""
        self._commits_since_checkpoint += self._is_shared
        is_due = self._commits_since_checkpoint >= _COMMITS_PER_CHECKPOINT
        if is_due and self.file and await asyncio.to_thread(files.checkpoint, self.file):
            self._commits_since_checkpoint = 0

    def read(self) -> AsyncConnection:
        """A connection that holds up no writer. Use it with `async with`."""
        return self._reader.connect()

    async def close(self) -> None:
        await self._reader.dispose()
        await self._writer.dispose()


async def loaded(
    connection: AsyncConnection, query: Executable, make: Callable[[Any], T], **values: object
) -> list[T]:
    """Return what `make` makes of each row of a query. Many rows are made off the event loop."""
    result = await connection.execute(query, values)
    if len(first := result.fetchmany(_FEW)) < _FEW:
        return list(map(make, first))
    return await asyncio.to_thread(lambda: list(map(make, chain(first, result))))


async def each(make: Callable[[Any], T], items: Sequence[Any], few: int = _FEW) -> list[T]:
    """Return what `make` makes of each item, without holding up the event loop if they are many."""
    if len(items) <= few:
        return [make(item) for item in items]
    return await asyncio.to_thread(lambda: [make(item) for item in items])


async def upsert(
    connection: AsyncConnection,
    table: Table,
    *rows: dict[str, Any],
    key: tuple[str, ...] = (),
    replacing: tuple[str, ...] = (),
) -> None:
    """Insert rows. Where the `key` is taken, by default the primary key, replace some or all of the rest."""
    await prepared.run_many(connection, _upserting(connection.dialect.name, table, key, replacing), rows)


@cache
def _upserting(dialect: str, table: Table, key: tuple[str, ...], replacing: tuple[str, ...]) -> Insert:
    insert = sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)
    key = key or tuple(column.name for column in table.primary_key)
    others = replacing or [column.name for column in table.columns if column.name not in key]
    return insert.on_conflict_do_update(index_elements=key, set_={it: insert.excluded[it] for it in others})


def _sqlite_engine(url: URL, connections: int) -> AsyncEngine:
    engine = create_async_engine(
        url, poolclass=AsyncAdaptedQueuePool, pool_size=connections, max_overflow=0, hide_parameters=True
    )
    event.listen(engine.sync_engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: Any, _record: object) -> None:
    # The driver's own transactions begin at the first write, after the read that the write rests on.
    connection.isolation_level = None
    cursor = connection.cursor()
    for pragma in PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _stop_automatic_checkpoints(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    cursor.execute(files.NO_AUTOMATIC_CHECKPOINTS)
    cursor.close()


def _drop_silent_connection(failure: ExceptionContext) -> None:
    """Left in the pool, it would be asked to roll back, and for that answer the driver waits for ever."""
    if isinstance(failure.original_exception, TimeoutError):
        failure.is_disconnect = True


def _keep_shared_connection(failure: ExceptionContext) -> None:
    """SQLAlchemy would close it under a cancelled task, and lose all that shares its commit."""
    if isinstance(failure.original_exception, asyncio.CancelledError):
        failure.is_disconnect = False


def _begin_immediate(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE")
