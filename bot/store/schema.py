"""Brings a database up to this release's schema."""

import asyncio
import sqlite3
from contextlib import closing
from importlib import resources
from pathlib import Path

from sqlalchemy import URL, Connection, inspect, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store import direct, files
from bot.store.database import Database
from rules.refusal import Refusal

SCRIPTS = str(resources.files("migrations"))
VERSION_TABLE = "alembic_version"


class NewerDatabase(Refusal):
    def __init__(self, revision: str) -> None:
        super().__init__(
            f"The database is from a newer Dicewarden (schema {revision}) and was left untouched: "
            "upgrade Dicewarden, or restore a backup."
        )


def known_revisions() -> list[str]:
    """This release's schema revisions, newest first. Each migration's file name begins with its number."""
    return sorted((script.name[:4] for script in Path(SCRIPTS).glob("versions/[0-9]*.py")), reverse=True)


async def revision_of(connection: AsyncConnection) -> str | None:
    """None is a database that Dicewarden has never used. One from a newer release is refused."""
    if not await connection.run_sync(lambda sync: inspect(sync).has_table(VERSION_TABLE)):
        return None
    revision: str | None = await connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if revision is not None and revision not in known_revisions():
        raise NewerDatabase(revision)
    return revision


async def is_current(url: URL) -> bool:
    async with direct.reading(url) as connection:
        return await revision_of(connection) == known_revisions()[0]


async def upgrade(connection: AsyncConnection, revision: str = "head") -> None:
    """Run migrations inside the connection's transaction."""
    await connection.run_sync(_upgrade, revision)


async def migrate(database: Database) -> None:
    """Upgrade if need be, first copying an SQLite file that is about to change."""
    file = database.file
    if database.is_sqlite and file is None:
        # No other connection can see a database in memory.
        async with database.write() as connection:
            await upgrade(connection)
        return
    if (file and not file.exists()) or not await is_current(database.url):
        async with direct.writing(database.url) as connection:
            # Another process may have got the lock first.
            revision = await revision_of(connection)
            if file and revision not in (None, known_revisions()[0]):
                await asyncio.to_thread(_keep_copy, file, files.beside(file, f".{revision}.bak"))
            await upgrade(connection)
    while file and not _enter_wal(file):
        await asyncio.sleep(0.05)


def _keep_copy(file: Path, target: Path) -> None:
    with files.draft_of(target) as draft:
        files.copy(file, draft)


def _enter_wal(file: Path) -> bool:
    """SQLite does not wait its turn for this change, so of two processes one would fail to connect."""
    with closing(sqlite3.connect(file, timeout=0)) as connection:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
        except sqlite3.OperationalError as error:
            if files.is_busy(error):
                return False
            raise
    return True


def _upgrade(connection: Connection, revision: str) -> None:
    # Alembic takes 9 MB for good, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", SCRIPTS.replace("%", "%%"))
    command.upgrade(config, revision)
