"""Backups. Whatever the database, a backup is one SQLite file that the bot could run on."""

from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from sqlalchemy import URL

from bot.services.admin import moving
from bot.store import direct, files, schema
from rules.refusal import Refusal


async def back_up(url: URL, target: Path) -> None:
    """Write a checked copy of a database that may be in use. A failure leaves the target as it was."""
    file = direct.file_of(url)
    with files.draft_of(target) as draft:
        if file:
            files.copy(file, draft)
        else:
            await moving.transfer(url, files.url_of(draft))
        if damage := files.damage(draft):
            raise Refusal(f"The database is damaged ({damage}), so no backup was written.")


async def require_apart(url: URL, backup: Path) -> None:
    file = direct.file_of(url)
    if file and backup.resolve() in (file.resolve(), *files.companions(file.resolve())):
        raise Refusal(f"{backup} is the database itself: name another file.")
    if backup.is_dir():
        raise Refusal(f"{backup} is a folder: name a file.")


async def require_sound(backup: Path) -> None:
    if damage := files.damage(backup):
        raise Refusal(f"{backup} is not a sound database ({damage}), so nothing was changed.")
    async with direct.reading(files.url_of(backup)) as connection:
        try:
            revision = await schema.revision_of(connection)
        except schema.NewerDatabase:
            raise Refusal(f"{backup} is from a newer Dicewarden: upgrade before you use it.") from None
    if revision is None:
        raise Refusal(f"{backup} is not a Dicewarden database, so nothing was changed.")


async def require_idle(url: URL) -> None:
    if await direct.in_use(url):
        name = direct.file_of(url) or "the PostgreSQL database"
        raise Refusal(f"A bot or another program is using {name}: stop it first.")


async def restore(url: URL, backup: Path) -> Path | None:
    """Put a sound backup in the database's place. Gives the file that keeps what was there, if any."""
    await require_idle(url)
    if file := direct.file_of(url):
        return _restore_file(file.resolve(), backup)
    try:
        kept = _keepsake(Path("postgresql").resolve()) if await moving.has_data(url) else None
    except schema.NewerDatabase:
        raise Refusal("The database is from a newer Dicewarden: restore into a new, empty one.") from None
    if kept:
        await back_up(url, kept)
    await moving.transfer(files.url_of(backup), url)
    return kept


async def move(file: Path, url: URL) -> moving.Counts:
    """Copy an SQLite database into an empty PostgreSQL one."""
    if direct.file_of(url):
        raise Refusal("Set DATABASE_URL to the PostgreSQL database to move to: it names an SQLite file.")
    await require_sound(file)
    await require_idle(files.url_of(file))
    await require_idle(url)
    if await moving.has_data(url):
        raise Refusal(
            "The PostgreSQL database is not empty: use a new one, or replace it with dicewarden restore."
        )
    return await moving.transfer(files.url_of(file), url)


def _restore_file(file: Path, backup: Path) -> Path | None:
    kept = _keepsake(file) if file.exists() else None
    with files.draft_of(file) as draft:
        files.copy(backup, draft)
        if kept:
            files.set_aside(file, kept)
            files.match_owner(file, draft)
    return kept


def _keepsake(file: Path) -> Path:
    """A name, not yet taken, for what a restore replaces."""
    names = (
        files.beside(file, f".replaced-{datetime.now(UTC):%Y-%m-%d}-{number}.bak") for number in count(1)
    )
    return next(name for name in names if not name.exists())
