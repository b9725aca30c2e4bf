"""`dicewarden backup`, `restore`, `doctor`, `forget` and `move-to-postgres`"""

import asyncio
import time
from collections.abc import Coroutine, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from bot.settings import load_settings
from rules.names import counted, listing
from rules.refusal import Refusal

if TYPE_CHECKING:
    from sqlalchemy import URL

    from bot.referee.upkeep.forget import Forgotten

app = typer.Typer()

T = TypeVar("T")
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]

#: What a row of each table is called, in the singular and the plural.
_NOUNS = {
    "matches": ("match", "matches"),
    "characters": ("character", "characters"),
    "character_history": ("line of character history", "lines of character history"),
    "rolls": ("roll", "rolls"),
    "audit": ("audit line", "audit lines"),
    "catalog": ("catalog entry", "catalog entries"),
    "whiffs": ("channel's whiffs", "channels' whiffs"),
    "servers": ("server's settings", "servers' settings"),
}


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The SQLite file to write.")], yes: Yes = False) -> None:
    """Copy the database to a file. Safe while the bot runs."""
    from bot.store import backups, files

    url = _database_url()
    _run(backups.require_apart(url, file))
    if file.exists():
        _run(backups.require_idle(files.url_of(file)))
        _confirm(f"Replace {file}?", yes)
    _run(backups.back_up(url, file))
    typer.echo(f"Backed up to {file} ({file.stat().st_size:,} bytes).")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="A backup.")], yes: Yes = False) -> None:
    """Replace the database with a backup, keeping a copy of it. Stop the bot first."""
    from bot.store import backups

    url = _database_url()
    _run(backups.require_apart(url, file))
    _run(backups.require_sound(file))
    _run(backups.require_idle(url))
    _confirm(f"Replace the database with {file}?", yes)
    kept = _run(backups.restore(url, file))
    typer.echo(f"Restored {file}." + (f" What it replaced is kept in {kept}." if kept else ""))


@app.command()
def move_to_postgres(
    file: Annotated[Path, typer.Argument(help="The SQLite database, which is kept.")],
) -> None:
    """Copy an SQLite database to the empty PostgreSQL database in DATABASE_URL. Stop the bot first."""
    from bot.store import backups

    counts = _run(backups.move(file, _database_url()))
    for table, rows in sorted(counts.items()):
        typer.echo(f"{rows:>12,}  {table}")
    typer.echo(f"Moved {file} to PostgreSQL, and counted the same rows on both sides.")


@app.command()
def doctor() -> None:
    """Check the settings, the database and every open match. Changes nothing."""
    from bot.referee.upkeep.checkup import Finding, Verdict, examine

    settings = load_settings()
    shards = f"{', '.join(map(str, settings.shard_ids))} of {settings.shard_count}"
    findings = [
        Finding(Verdict.OK, f"The settings are well formed. Shards: {shards}."),
        Finding(Verdict.OK, "DISCORD_TOKEN is set. Only Discord can say whether it is right.")
        if settings.discord_token
        else Finding(Verdict.NOTE, "DISCORD_TOKEN is not set, and dicewarden serve needs it."),
        *asyncio.run(examine(settings.database_url)),
    ]
    for finding in findings:
        typer.echo(f"{finding.verdict:<8} {finding.text}")
    if any(finding.verdict is Verdict.PROBLEM for finding in findings):
        raise typer.Exit(1)


@app.command()
def forget(
    user: Annotated[str | None, typer.Option(metavar="ID", help="A user, on every server.")] = None,
    server: Annotated[str | None, typer.Option(metavar="ID", help="A server, and all that is in it.")] = None,
    yes: Yes = False,
) -> None:
    """Delete all that is stored of a user or a server."""
    from bot.store import direct, files

    if (user is None) == (server is None):
        raise Refusal("Name either --user ID or --server ID.")
    whose, url = _discord_id(user or server or ""), _database_url()
    _run(_require_current(url))
    if user:
        _confirm(f"Delete all data of user {whose}, and end the matches that they are playing in?", yes)
    else:
        _confirm(f"Delete all data of server {whose}, with its matches and characters?", yes)
    report = _run(_forget(url, whose, is_user=user is not None))
    for line in _told(report) or [f"Nothing is stored of {'user' if user else 'server'} {whose}."]:
        typer.echo(line)
    if file := direct.file_of(url):
        _run(asyncio.to_thread(files.scrub, file))
        typer.echo(f"Rebuilt {file}, so that no trace is left in it.")
    copies = [str(copy) for copy in files.copies_of(file)] if file else []
    typer.echo(f"Backups are not changed{', nor is ' + listing(copies, 'or') if copies else ''}.")


async def _require_current(url: "URL") -> None:
    from bot.store import schema

    if not await schema.is_current(url):
        raise Refusal(
            "The database is empty or from an older release: start the bot on it once, then try again."
        )


async def _forget(url: "URL", whose: int, is_user: bool) -> "Forgotten":
    from bot.referee.referee import Referee
    from bot.referee.upkeep.forget import forget_server, forget_user
    from bot.store.database import Database
    from rules.table import system_die

    database = Database(url.render_as_string(hide_password=False))
    try:
        return await (forget_user if is_user else forget_server)(
            Referee(database, system_die, time.time), whose
        )
    finally:
        await database.close()


def _told(report: "Forgotten") -> list[str]:
    lines = [f"Deleted {_rows(report.deleted)}."] if report.deleted.total() else []
    if report.redacted:
        lines.append(f"Took them out of {counted(report.redacted, 'match', 'matches')} with other people.")
    lines += [
        f"Ended the match in channel {channel}: the bot says so there when it next starts."
        for channel in report.closed
    ]
    return lines


def _rows(counts: Mapping[str, int]) -> str:
    return listing(counted(counts[table], *nouns) for table, nouns in _NOUNS.items() if counts[table])


def _discord_id(typed: str) -> int:
    if not (typed.isascii() and typed.isdigit() and len(typed) < 20 and 0 < int(typed) < 2**63):
        raise Refusal("An ID is a number: turn on Developer Mode in Discord, and use Copy ID.")
    return int(typed)


def _database_url() -> "URL":
    from bot.store.failures import checked_url

    return checked_url(load_settings().database_url)


def _confirm(question: str, yes: bool) -> None:
    try:
        agreed = yes or typer.confirm(question)
    except typer.Abort:
        agreed = False
    if not agreed:
        raise Refusal("Nothing was changed: answer y, or pass --yes.")


def _run(work: Coroutine[Any, Any, T]) -> T:
    from bot.store.failures import explained

    with explained():
        return asyncio.run(work)
