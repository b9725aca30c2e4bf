"""SQLite databases as files: reading one without a trace, copying it, replacing it."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL

from rules.refusal import Refusal

#: Before 3.51.3, SQLite can lose a commit that one connection makes while another starts a checkpoint. So
#: only a bot that serves every shard leaves checkpoints to SQLite. Anything else makes them under the write
#: lock, or not at all.
NO_AUTOMATIC_CHECKPOINTS = "PRAGMA wal_autocheckpoint=0"


def url_of(file: Path) -> URL:
    return URL.create("sqlite+aiosqlite", database=str(file))


def beside(file: Path, ending: str) -> Path:
    return file.with_name(file.name + ending)


def companions(file: Path) -> list[Path]:
    """The files that SQLite keeps next to a database, which mean nothing without it."""
    return [beside(file, ending) for ending in ("-wal", "-shm", "-journal")]


def copies_of(file: Path) -> list[Path]:
    """The copies that upgrades and restores have left next to a database."""
    return sorted(path for path in file.parent.glob("*.bak") if path.name.startswith(f"{file.name}."))


def reading_uri(file: Path) -> str:
    """How to open a database so that reading it changes no byte and leaves no file."""
    if not file.is_file():
        raise Refusal(f"There is no database at {file}.")
    # As it closes, a connection that may write folds in a log that it found, and one that may not
    # leaves behind the empty log that it made.
    file = file.resolve()
    return f"{file.as_uri()}?mode={'ro' if beside(file, '-wal').exists() else 'rw'}"


def damage(file: Path) -> str | None:
    """The first thing that is wrong with a database, if anything is."""
    try:
        with closing(sqlite3.connect(reading_uri(file), uri=True)) as connection:
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            orphan = connection.execute("PRAGMA foreign_key_check").fetchone()
    except sqlite3.DatabaseError as error:
        return str(error)
    if verdict != "ok":
        return str(verdict).splitlines()[-1]
    return f"a row of {orphan[0]} belongs to nothing in {orphan[2]}" if orphan else None


def in_use(file: Path) -> bool:
    """Whether another connection has it open. Even an idle bot holds a shared lock."""
    with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as connection:
        try:
            connection.execute("PRAGMA locking_mode=EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            return is_busy(error)
    return False


def is_busy(error: BaseException | None) -> bool:
    return isinstance(error, sqlite3.Error) and error.sqlite_errorname.startswith("SQLITE_BUSY")


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """An empty private file that takes the target's place, whole, unless the block raises."""
    try:
        handle, name = tempfile.mkstemp(".part", f".{target.name}.", target.parent)
    except OSError as error:
        raise Refusal(f"{target} cannot be written: {error.strerror}.") from None
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        # SQLite would replay the old file's log into the new one.
        for stale in companions(target):
            stale.unlink(missing_ok=True)
        draft.replace(target)
    finally:
        for leftover in (draft, *companions(draft)):
            leftover.unlink(missing_ok=True)


def copy(source: Path, target: Path) -> None:
    """A consistent copy that is one file, even of a database that is being written to."""
    with (
        closing(sqlite3.connect(reading_uri(source), uri=True)) as original,
        closing(sqlite3.connect(target)) as duplicate,
    ):
        original.backup(duplicate)
        duplicate.execute("PRAGMA journal_mode=DELETE")


def set_aside(file: Path, kept: Path) -> None:
    """Copy a database that nothing has open byte for byte, since it may be too damaged to read."""
    shutil.copy2(file, kept)
    with suppress(FileNotFoundError):
        shutil.copy2(beside(file, "-wal"), beside(kept, "-wal"))


def match_owner(model: Path, file: Path) -> None:
    """So that a restore made by root leaves a file that the bot can write."""
    shutil.copymode(model, file)
    if os.name == "posix":
        with suppress(PermissionError):
            os.chown(file, model.stat().st_uid, model.stat().st_gid)


def checkpoint(file: Path) -> bool:
    """Fold the log into the database while nobody can write. Return False if somebody is writing."""
    try:
        with (
            closing(sqlite3.connect(file, timeout=0.1, isolation_level=None)) as guard,
            closing(sqlite3.connect(file)) as connection,
        ):
            guard.execute("BEGIN IMMEDIATE")
            connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
    except sqlite3.Error:
        return False
    return True


def scrub(file: Path) -> None:
    """Rebuild the file and empty its log, so that nothing which was deleted lingers in either."""
    with closing(sqlite3.connect(file, timeout=30, isolation_level=None)) as connection:
        connection.execute(NO_AUTOMATIC_CHECKPOINTS)
        connection.execute("VACUUM")
        blocked, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if blocked:
        raise Refusal(
            f"Another program is reading {file}, so traces remain in it: stop that, and run this again."
        )
