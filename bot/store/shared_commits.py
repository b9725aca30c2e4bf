"""SQLite's one writer. Transactions take turns, and those that have queued share one sync to disk."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field

import aiosqlite
from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine


@dataclass(slots=True)
class _Batch:
    connection: AsyncConnection
    #: Under the connection. Through it a statement crosses to the driver's thread once, and not three times.
    driver: aiosqlite.Connection
    commit: asyncio.Task[None] = field(init=False)
    #: Why none of it can be kept: after a full disk, say, SQLite takes back the whole batch.
    fault: Exception | None = None

    async def run(self, statement: str) -> None:
        if self.fault is None:
            try:
                await self.driver.execute_fetchall(statement)
            except (sqlite3.Error, ValueError) as error:
                self.fault = OperationalError(statement, None, error)


class SharedCommits:
    """Each transaction is a savepoint in a batch, and ends only when the batch is on disk.

    One that raises is taken back alone. It too waits for the batch, since it has read what the others wrote.
    """

    def __init__(self, engine: AsyncEngine, after_commit: Callable[[], Awaitable[None]]) -> None:
        self._engine, self._after_commit = engine, after_commit
        self._turn = asyncio.Lock()
        self._batch: _Batch | None = None

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        batch = None
        try:
            async with self._turn:
                batch = self._batch or await self._open()
                await batch.run("SAVEPOINT action")
                if batch.fault:
                    raise batch.fault
                try:
                    yield batch.connection
                except BaseException as error:
                    await batch.run("ROLLBACK TO action")
                    if batch.fault and isinstance(error, OperationalError):
                        batch.fault = error
                    raise
        finally:
            if batch:
                await asyncio.shield(batch.commit)

    async def _open(self) -> _Batch:
        # The commit queues first, or the next part of long work would join in and hold up whoever opens this.
        turn = asyncio.create_task(self._turn.acquire())
        async with AsyncExitStack() as opened:
            opened.callback(turn.cancel)
            connection = await opened.enter_async_context(self._engine.begin())
            driver = (await connection.get_raw_connection()).driver_connection
            assert driver is not None
            self._batch = batch = _Batch(connection, driver)
            batch.commit = asyncio.create_task(self._commit(batch, turn, opened.pop_all()))
        return batch

    async def _commit(self, batch: _Batch, turn: Awaitable[object], opened: AsyncExitStack) -> None:
        """It takes its turn like any other, so the batch is whoever was already waiting."""
        await turn
        try:
            async with opened:
                self._batch = None
                if batch.fault:
                    raise batch.fault
            await self._after_commit()
        finally:
            self._turn.release()
