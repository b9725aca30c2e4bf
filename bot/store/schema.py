"""Brings a database up to this release's schema."""

import asyncio
import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from bot.store.database import Database


class NewerDatabase(Exception):
    def __init__(self, revision: str) -> None:
        super().__init__(
            f"The database is from a newer Dicewarden (schema {revision}) and was left untouched: "
            "upgrade Dicewarden, or restore a backup."
        )


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(files("migrations")).replace("%", "%%"))
    return config


def known_revisions() -> list[str]:
    """This release's schema revisions, newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def revision_of(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


async def migrate(database: Database) -> None:
    """Upgrade if need be, first copying an SQLite file that is about to change."""
    known = known_revisions()
    async with database.write() as connection:
        current = await connection.run_sync(revision_of)
        if current == known[0]:
            return
        if current is not None and current not in known:
            raise NewerDatabase(current)
        if current is not None and database.file:
            copy = database.file.with_name(f"{database.file.name}.{current}.bak")
            await asyncio.to_thread(copy_sqlite, database.file, copy)
        await connection.run_sync(_upgrade)


def copy_sqlite(source: Path, target: Path) -> None:
    """A consistent copy, even of a database that is being written to."""
    with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy)


def _upgrade(connection: Connection) -> None:
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, "head")
