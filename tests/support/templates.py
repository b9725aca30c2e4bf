"""New SQLite databases as copies of one that was migrated once."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import NullPool, create_engine

from bot.store import direct, schema
from bot.store.database import async_url


@cache
def upgraded(source=None):
    """The bytes of a database file, or of an empty one, with today's schema."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "template.db")
        file.write_bytes(source.read_bytes() if source else b"")
        with create_engine(f"sqlite:///{file}", poolclass=NullPool).begin() as connection:
            schema._upgrade(connection, "head")
        return file.read_bytes()


def migrated(url):
    """The address, whose file has today's schema if it was not there."""
    file = direct.file_of(async_url(url))
    if file and file.name != ":memory:" and not file.exists():
        file.write_bytes(upgraded())
    return url
