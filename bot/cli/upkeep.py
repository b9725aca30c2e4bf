"""`dicewarden backup`, `restore`, `doctor` and `move-to-postgres`"""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.database import database_url, run
from bot.cli.inputs import Yes, confirm
from bot.settings import load_settings

app = typer.Typer()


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
        findings.append(
            Finding(Verdict.OK, "DISCORD_TOKEN is set. Only Discord can say whether it is right.")
        )
    else:
        findings.append(Finding(Verdict.NOTE, "DISCORD_TOKEN is not set, and dicewarden serve needs it."))
    findings += asyncio.run(examine(settings.database_url))
    for finding in findings:
        typer.echo(f"{finding.verdict:<8} {finding.text}")
    if any(finding.verdict is Verdict.PROBLEM for finding in findings):
        raise typer.Exit(1)
