"""`dicewarden backup`, `restore`, `doctor`, `move-to-postgres` and `forget`"""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.inputs import Yes, confirm, database_url, discord_id, referee_on, run
from bot.settings import load_settings
from rules.names import counted, listing
from rules.refusal import Refusal

if TYPE_CHECKING:
    from sqlalchemy import URL

    from bot.services.admin.forget import Forgotten


app = typer.Typer()
#: What a row of each table is called, in the singular and the plural.
_NOUNS = {
    "matches": ("match", "matches"),
    "characters": ("character", "characters"),
    "facts": ("line of character history", "lines of character history"),
    "rolls": ("roll", "rolls"),
    "audit": ("audit line", "audit lines"),
    "catalog": ("catalog entry", "catalog entries"),
    "whiffs": ("channel's whiffs", "channels' whiffs"),
    "servers": ("server's settings", "servers' settings"),
}


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The SQLite file to write.")], yes: Yes = False) -> None:
    """Copy the database to a file. Safe while the bot runs."""
    from bot.services.admin import backups
    from bot.store import files

    url = database_url()
    run(backups.require_apart(url, file))
    if file.exists():
        run(backups.require_idle(files.url_of(file)))
        confirm(f"Replace {file}?", yes)
    run(backups.back_up(url, file))
    typer.echo(f"Backed up to {file} ({file.stat().st_size:,} bytes).")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="A backup.")], yes: Yes = False) -> None:
    """Replace the database with a backup, keeping a copy of it. Stop the bot first."""
    from bot.services.admin import backups

    url = database_url()
    run(backups.require_apart(url, file))
    run(backups.require_sound(file))
    run(backups.require_idle(url))
    confirm(f"Replace the database with {file}?", yes)
    kept = run(backups.restore(url, file))
    typer.echo(f"Restored {file}." + (f" What it replaced is kept in {kept}." if kept else ""))


@app.command()
def move_to_postgres(
    file: Annotated[Path, typer.Argument(help="The SQLite database, which is kept.")],
) -> None:
    """Copy an SQLite database to the empty PostgreSQL database in DATABASE_URL. Stop the bot first."""
    from bot.services.admin import backups

    counts = run(backups.move(file, database_url()))
    for table, rows in sorted(counts.items()):
        typer.echo(f"{rows:>12,}  {table}")
    typer.echo(f"Moved {file} to PostgreSQL, and counted the same rows on both sides.")


@app.command()
def doctor() -> None:
    """Check the settings, database and open matches, and list servers that left. Changes nothing."""
    from bot.services.admin.checkup import Finding, Verdict, examine

    settings = load_settings()
    shards = f"{', '.join(map(str, settings.shard_ids))} of {settings.shard_count}"
    findings = [Finding(Verdict.OK, f"The settings are well formed. Shards: {shards}.")]
    if settings.discord_token:
        token = Finding(Verdict.OK, "DISCORD_TOKEN is set. Only Discord can say whether it is right.")
    else:
        token = Finding(Verdict.NOTE, "DISCORD_TOKEN is not set, and dicewarden serve needs it.")
    findings += [token, *asyncio.run(examine(settings.database_url))]
    for finding in findings:
        typer.echo(f"{finding.verdict:<8} {finding.text}")
    if any(finding.verdict is Verdict.PROBLEM for finding in findings):
        raise typer.Exit(1)


@app.command()
def forget(
    user: Annotated[str | None, typer.Option(metavar="ID", help="A user, on every server.")] = None,
    server: Annotated[str | None, typer.Option(metavar="ID", help="A server, and all that is in it.")] = None,
    name: Annotated[
        list[str] | None,
        typer.Option(help="A name that others called the user by, and that the bot may not know."),
    ] = None,
    yes: Yes = False,
) -> None:
    """Delete all that is stored of a user or a server."""
    from bot.store import direct, files, schema

    if (user is None) == (server is None):
        raise Refusal("Name either --user ID or --server ID.")
    whose, url = discord_id(user or server or ""), database_url()
    if not run(schema.is_current(url)):
        raise Refusal(
            "The database is empty or from an older release: start the bot on it once, then try again."
        )
    if user:
        confirm(f"Delete all data of user {whose}, and end the matches that they are playing in?", yes)
    else:
        confirm(f"Delete all data of server {whose}, with its matches and characters?", yes)
    report = run(_forget(url, whose, None if user is None else name or []))
    nothing = [] if report.refused else [f"Nothing is stored of {'user' if user else 'server'} {whose}."]
    for line in _told(report) or nothing:
        typer.echo(line)
    if file := direct.file_of(url):
        run(asyncio.to_thread(files.scrub, file))
        typer.echo(f"Rebuilt {file}, so that no trace is left in it.")
    copies = [str(copy) for copy in files.copies_of(file)] if file else []
    typer.echo(f"Backups are not changed{', nor is ' + listing(copies, 'or') if copies else ''}.")
    if report.refused:
        raise Refusal(f"{' '.join(report.refused)} Mend that or end the match, then run this again.")


async def _forget(url: "URL", whose: int, names: list[str] | None) -> "Forgotten":
    """Forget a user who also has these names or, with None, a server."""
    from bot.services.admin.forget import forget_server, forget_user

    async with referee_on(url) as referee:
        return await (forget_server(referee, whose) if names is None else forget_user(referee, whose, names))


def _told(report: "Forgotten") -> list[str]:
    rows = (
        counted(report.deleted[table], *nouns) for table, nouns in _NOUNS.items() if report.deleted[table]
    )
    lines = [f"Deleted {listing(rows)}."] if report.deleted.total() else []
    if report.redacted:
        lines.append(f"Took them out of {counted(report.redacted, 'match', 'matches')} with other people.")
    for channel in report.closed:
        lines.append(f"Ended the match in channel {channel}: the bot says so there when it next starts.")
    return lines
