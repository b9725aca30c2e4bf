import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from bot.store import direct, schema
from bot.store.database import Database, async_url
from bot.store.tables import metadata
from tests.support.databases import at_once, contents, crash_after, file_of, on_disk, sql, with_a_match
from tests.support.desk import Desk

LATEST = schema.known_revisions()[0]


async def migrate(url):
    database = Database(url)
    try:
        await schema.migrate(database)
    finally:
        await database.close()


@pytest.fixture
def next_release(tmp_path_factory, monkeypatch):
    """Adds a migration, given the lines of its `upgrade`."""

    def add(*lines):
        scripts = shutil.copytree(schema.SCRIPTS, tmp_path_factory.mktemp("release") / "migrations")
        head = [
            "import sqlalchemy as sa",
            "from alembic import op",
            f"revision, down_revision = '9000', '{LATEST}'",
        ]
        body = ["def upgrade():", *(f"    {line}" for line in lines)]
        (scripts / "versions" / "9000_next.py").write_text("\n".join(head + body))
        monkeypatch.setattr(schema, "SCRIPTS", str(scripts))

    return add


def describe(connection):
    """All that the database will say of its tables."""
    inspector, described = inspect(connection), {}
    for table in set(inspector.get_table_names()) - {"alembic_version"}:
        parts = [
            *inspector.get_indexes(table),
            *inspector.get_unique_constraints(table),
            *inspector.get_foreign_keys(table),
            inspector.get_pk_constraint(table),
        ]
        described[table] = (
            repr(inspector.get_columns(table)),
            sorted(json.dumps(part, default=str) for part in parts),
        )
    if connection.dialect.name == "sqlite":
        query = "SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%' ORDER BY name"
        described["ids never reused"] = connection.exec_driver_sql(query).all()
    return described


async def test_the_migrations_give_exactly_the_declared_tables(database_url):
    await migrate(database_url)

    async with direct.writing(async_url(database_url)) as connection:
        migrated = await connection.run_sync(describe)
        await connection.run_sync(metadata.drop_all)
        await connection.run_sync(metadata.create_all)
        declared = await connection.run_sync(describe)

    assert set(metadata.tables) <= set(migrated)
    assert migrated == declared


def test_the_migrations_files_are_named_for_their_revisions():
    chain = ScriptDirectory(schema.SCRIPTS).walk_revisions()
    assert schema.known_revisions() == [script.revision for script in chain]


async def test_a_database_in_memory_is_migrated(die):
    async with Desk("sqlite://", die) as desk:
        await desk.face_off()
        assert (await desk.loaded()).ask.key == "strike"


async def test_a_current_database_is_neither_changed_nor_copied(sqlite_url, tmp_path):
    await migrate(sqlite_url)
    before = on_disk(tmp_path)
    await migrate(sqlite_url)
    assert on_disk(tmp_path) == before
    assert list(before) == ["dicewarden.db"]


async def test_a_newer_database_is_refused(database_url):
    before = await with_a_match(database_url)
    await sql(database_url, "UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(schema.NewerDatabase, match=r"newer Dicewarden \(schema 9999\)"):
        await migrate(database_url)

    assert await contents(database_url) == before


@pytest.mark.parametrize("left_by", ["a clean stop", "a crash", "a backup"])
async def test_a_newer_file_keeps_every_byte(sqlite_url, tmp_path, left_by):
    await migrate(sqlite_url)
    newer = "UPDATE alembic_version SET version_num = '9999'"
    if left_by == "a crash":
        crash_after(file_of(sqlite_url), newer)
    else:
        await sql(sqlite_url, newer)
    if left_by == "a backup":
        with closing(sqlite3.connect(file_of(sqlite_url))) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")
    before = on_disk(tmp_path)

    with pytest.raises(schema.NewerDatabase):
        await migrate(sqlite_url)

    assert on_disk(tmp_path) == before


async def test_a_migration_that_fails_halfway_changes_nothing(database_url, next_release):
    before = await with_a_match(database_url)
    next_release(
        "op.drop_table('whiffs')", "op.execute('DELETE FROM steps')", "raise RuntimeError('halfway')"
    )

    with pytest.raises(RuntimeError, match="halfway"):
        await migrate(database_url)

    assert await contents(database_url) == before
    assert await sql(database_url, "SELECT * FROM alembic_version") == [(LATEST,)]


async def test_a_file_is_copied_before_it_is_migrated(sqlite_url, next_release):
    before = await with_a_match(sqlite_url)
    next_release("op.execute('DELETE FROM steps')")

    await migrate(sqlite_url)

    assert (await contents(sqlite_url))["steps"] == []
    assert await contents(f"{sqlite_url}.{LATEST}.bak") == before


async def test_a_migration_that_rebuilds_a_table_keeps_the_rows_that_refer_to_it(sqlite_url, next_release):
    before = await with_a_match(sqlite_url)
    next_release(
        "with op.batch_alter_table('matches', recreate='always') as batch:",
        "    batch.add_column(sa.Column('extra', sa.Text))",
    )

    await migrate(sqlite_url)

    assert await contents(sqlite_url) == before


STARTER = """
import asyncio, sys
from bot.store import schema
from bot.store.database import Database

schema.SCRIPTS = sys.argv[2]
print("ready", flush=True)
input()
asyncio.run(schema.migrate(Database(sys.argv[1])))
"""


@pytest.mark.parametrize("fresh", [True, False])
async def test_two_processes_that_start_at_once_migrate_once(database_url, next_release, fresh):
    if not fresh:
        await migrate(database_url)
    next_release(
        "op.execute('INSERT INTO heartbeats SELECT 1, count(*), 0 FROM heartbeats')",
        "__import__('time').sleep(0.3)",
    )

    await at_once("go", "-c", STARTER, database_url, schema.SCRIPTS)

    assert len((await contents(database_url))["heartbeats"]) == 1


async def test_a_jock_that_a_server_had_changed_still_cannot_solve_puzzles(sqlite_url):
    shutil.copy(Path(__file__).parents[2] / "released" / "1.1.0.sqlite", file_of(sqlite_url))
    await sql(
        sqlite_url, """INSERT INTO catalog VALUES (7, 'class', 'jock', '{"name":"Jock","health":25}')"""
    )
    await migrate(sqlite_url)
    ((body,),) = await sql(sqlite_url, "SELECT body FROM catalog WHERE guild_id = 7")
    assert json.loads(body) == {"name": "Jock", "health": 25, "no_puzzles": True}
