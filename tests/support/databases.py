"""Whole databases, as the tests of upkeep see them."""

import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from sqlalchemy import select, update

from bot.store import direct
from bot.store.database import async_url
from bot.store.tables import metadata, steps
from tests.support.desk import Desk
from tests.support.dice import seeded_die


async def as_a_later_release_stores_it(url):
    """Raise the version of the game's state in every step."""
    async with direct.writing(async_url(url)) as connection:
        for row in (await connection.execute(select(steps))).all():
            later = row.snapshot.replace('"version":', '"version":99')
            this = (steps.c.match_id == row.match_id) & (steps.c.number == row.number)
            await connection.execute(update(steps).where(this).values(snapshot=later))


async def contents(url):
    """Every row of every table."""
    async with direct.reading(async_url(url)) as connection:
        return {
            name: [tuple(row) for row in await connection.execute(select(table).order_by(*table.primary_key))]
            for name, table in metadata.tables.items()
        }


async def with_a_match(url):
    """Store a Face Off with Ana to strike, leave nothing connected, and give the contents."""
    async with Desk(url, seeded_die(1)) as desk:
        await desk.face_off()
    return await contents(url)


async def sql(url, statement):
    async with direct.writing(async_url(url)) as connection:
        result = await connection.exec_driver_sql(statement)
        return [tuple(row) for row in result] if result.returns_rows else None


def file_of(url):
    return direct.file_of(async_url(url))


def on_disk(folder):
    """Each file's bytes, but for the index that SQLite's readers share."""
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.endswith("-shm")}


def crash_after(file, statement):
    """Leave the statement in the write-ahead log, as a process that was killed would."""
    log = file.with_name(f"{file.name}-wal")
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute(statement)
        # Closing any handle on a file drops the process's locks on it, which no longer matter here.
        left = {path: path.read_bytes() for path in (file, log)}
    for path, content in left.items():
        path.write_bytes(content)


async def at_once(go, *arguments):
    """Start two Pythons, wait until both print "ready", send both the line `go`, and give their output."""
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    root = Path(__file__).parents[2]
    pair = [
        await asyncio.create_subprocess_exec(sys.executable, *arguments, cwd=root, **pipes) for _ in range(2)
    ]
    greetings = [await process.stdout.readline() for process in pair]
    outputs = await asyncio.gather(*(process.communicate(f"{go}\n".encode()) for process in pair))
    assert [greeting.strip() for greeting in greetings] == [b"ready", b"ready"]
    assert [process.returncode for process in pair] == [0, 0]
    return [line for output, _ in outputs for line in output.decode().splitlines()]
