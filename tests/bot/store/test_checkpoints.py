"""Before 3.51.3, SQLite can lose a commit that is made as another connection starts a checkpoint."""

import sqlite3
from contextlib import closing

import pytest

from bot.client import create_bot
from bot.store import files
from bot.store.database import Database
from bot.store.shards import Shards


@pytest.mark.parametrize(
    ("opened", "is_automatic"),
    [
        (lambda url: create_bot(url, shards=Shards(2, (0, 1))).database, True),
        (lambda url: create_bot(url, shards=Shards(2, (1,))).database, False),
        (lambda url: Database(url, gives_way=True), False),
    ],
)
async def test_only_a_bot_that_serves_every_shard_leaves_checkpoints_to_sqlite(
    sqlite_url, opened, is_automatic
):
    database = opened(sqlite_url)
    async with database.write() as connection:
        pages = (await connection.exec_driver_sql("PRAGMA wal_autocheckpoint")).scalar()
    await database.close()
    assert bool(pages) == is_automatic


async def test_a_shared_files_log_stays_small_and_waits_for_whoever_writes(sqlite_url, monkeypatch):
    monkeypatch.setattr("bot.store.database._COMMITS_PER_CHECKPOINT", 3)
    database, sizes = Database(sqlite_url, is_shared=True), []
    for statement in ["CREATE TABLE t (n)", *["INSERT INTO t VALUES (1)"] * 11]:
        async with database.write() as connection:
            await connection.exec_driver_sql(statement)
        sizes.append(files.beside(database.file, "-wal").stat().st_size)
    assert sizes[0] < sizes[2] == sizes[-1]

    with closing(sqlite3.connect(database.file)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert not files.checkpoint(database.file)
    await database.close()
