"""New SQLite databases as copies of one that was migrated once."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import NullPool, create_engine

from bot.store import direct, schema
from bot.store.database import async_url


@cache
def _template():
    with TemporaryDirectory() as folder:
        file = Path(folder, "template.db")
        with create_engine(f"sqlite:///{file}", poolclass=NullPool).begin() as connection:
            schema._upgrade(connection, "head")
        return file.read_bytes()


def migrated(url):
    """The address, whose file has today's schema if it was not there."""
    file = direct.file_of(async_url(url))
    if file and not file.exists():
        file.write_bytes(_template())
    return url
