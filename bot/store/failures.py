"""Faults of files and databases, as sentences for the host."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import URL
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.store.database import async_url
from rules.refusal import Refusal

#: What asyncpg and SQLAlchemy accept as text after an address's question mark.
_POSTGRES_OPTIONS = {
    *("host", "port", "user", "password", "passfile", "ssl", "target_session_attrs"),
    "prepared_statement_cache_size",
}


def checked_url(text: str) -> URL:
    """A database's address. A wrong one is not repeated, as it may hold a password."""
    try:
        url = async_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.drivername not in ("sqlite+aiosqlite", "postgresql+asyncpg"):
        raise Refusal("DATABASE_URL must look like sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME.")
    if "@" in (url.host or ""):
        raise Refusal("DATABASE_URL has an @ in its password: write it as %40.")
    if url.get_backend_name() == "postgresql" and (unknown := set(url.query) - _POSTGRES_OPTIONS):
        raise Refusal(f"DATABASE_URL has an option that the driver does not know: remove {min(unknown)}.")
    return url


@contextmanager
def explained() -> Iterator[None]:
    """Turn whatever a file or a database raises into a Refusal."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name != "asyncpg":
            raise
        raise Refusal("PostgreSQL needs the postgres extra: install dicewarden[postgres].") from None
    except OSError as error:
        if error.filename:
            raise Refusal(f"{error.filename} cannot be used: {error.strerror}.") from None
        raise Refusal(f"The database cannot be reached: {_words(error) or 'it timed out'}.") from None
    except Exception as error:
        # While it connects, asyncpg's errors come through as they are.
        from_asyncpg = type(error).__module__.startswith("asyncpg")
        if not (from_asyncpg or isinstance(error, DBAPIError | sqlite3.Error)):
            raise
        raise Refusal(f"The database cannot be used: {_words(error)}.") from None


def _words(error: BaseException) -> str:
    """The driver's first line, without the statement or the rows that may follow it."""
    if isinstance(error, DBAPIError) and error.orig:
        error = error.orig.__cause__ or error.orig
    return str(error).partition("\n")[0].rstrip(".")
