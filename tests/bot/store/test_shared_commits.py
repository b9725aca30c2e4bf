"""Transactions that share a commit on SQLite must behave as if each had its own."""

import asyncio
import sqlite3
from contextlib import closing

import aiosqlite
import pytest
from sqlalchemy import Integer, column, event, table
from sqlalchemy.exc import OperationalError

from bot.store import prepared
from bot.store.database import Database
from rules.refusal import Refusal


@pytest.fixture
async def database(sqlite_url):
    database = Database(sqlite_url)
    async with database.write() as connection:
        await connection.exec_driver_sql("CREATE TABLE notes (number INTEGER, padding BLOB)")
    yield database
    await database.close()


def on_disk(database):
    with closing(sqlite3.connect(database.file)) as connection:
        return [number for (number,) in connection.execute("SELECT number FROM notes ORDER BY rowid")]


async def note(database, number, then=None):
    async with database.write() as connection:
        await connection.exec_driver_sql(f"INSERT INTO notes VALUES ({number}, NULL)")
        if then:
            await then(connection)
    assert number in on_disk(database)


async def together(*writes):
    return [type(it) for it in await asyncio.gather(*writes, return_exceptions=True)]


async def test_those_that_queue_share_commits_and_each_ends_only_once_it_is_on_disk(database):
    commits = []
    event.listen(database._writer.sync_engine, "commit", commits.append)
    await asyncio.gather(*(note(database, number) for number in range(120)))
    assert on_disk(database) == list(range(120))
    assert 3 <= len(commits) <= 6


@pytest.mark.parametrize("failing", [0, 1, 2])
@pytest.mark.parametrize("fault", [Refusal, OperationalError])
async def test_one_that_fails_is_taken_back_alone(database, failing, fault):
    async def fail(connection):
        if fault is Refusal:
            raise Refusal("No.")
        await connection.exec_driver_sql("SELECT * FROM nowhere")

    ends = await together(*(note(database, n, fail if n == failing else None) for n in range(3)))
    assert ends == [fault if n == failing else type(None) for n in range(3)]
    assert on_disk(database) == [n for n in range(3) if n != failing]


async def test_one_that_is_cancelled_in_mid_statement_is_taken_back_alone(database):
    async def be_cancelled(connection):
        asyncio.get_running_loop().call_soon(asyncio.current_task().cancel)
        await connection.exec_driver_sql("INSERT INTO notes VALUES (9, NULL)")

    ends = await together(note(database, 0), note(database, 1, be_cancelled), note(database, 2))
    assert ends[1] is asyncio.CancelledError and on_disk(database) == [0, 2]


async def test_one_that_is_cancelled_while_it_waits_holds_up_no_commit(database):
    async def cancel_the_next(connection):
        waiting.cancel()

    first = asyncio.create_task(note(database, 0, cancel_the_next))
    waiting = asyncio.create_task(note(database, 1))
    assert await together(first, waiting) == [type(None), asyncio.CancelledError]
    assert on_disk(database) == [0]


async def test_when_sqlite_takes_back_the_batch_nobody_is_told_that_theirs_was_kept(database):
    async def lose_the_batch(connection):
        await connection.exec_driver_sql("INSERT OR ROLLBACK INTO notes (rowid) VALUES (1)")

    ends = await together(note(database, 0), note(database, 1, lose_the_batch), note(database, 2))
    assert ends == [OperationalError] * 3 and on_disk(database) == []
    await note(database, 3)


async def test_a_prepared_statement_leaves_no_cursor_open(database, monkeypatch):
    cursors, execute = [], aiosqlite.Connection.executemany

    async def kept(*given):
        cursors.append(await execute(*given))
        return cursors[-1]

    monkeypatch.setattr(aiosqlite.Connection, "executemany", kept)
    insert = table("notes", column("number", Integer)).insert()
    async with database.write() as connection:
        await prepared.run_many(connection, insert, [{"number": 1}, {"number": 2}])
        with pytest.raises(sqlite3.ProgrammingError, match="closed cursor"):
            await cursors[0].fetchall()
    assert on_disk(database) == [1, 2]


async def test_one_that_waited_for_a_part_of_long_work_does_not_wait_for_the_next(database):
    seen, others = [], []

    async def be_waited_for(connection):
        others.append(asyncio.create_task(note(database, 2)))

    async def look(connection):
        seen.extend(on_disk(database))

    await note(database, 1, be_waited_for)
    await note(database, 3, look)
    await asyncio.gather(*others)
    assert seen == [1, 2]
