"""`dicewarden forget`"""

import asyncio
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.database import database_url, referee_on, run
from bot.cli.inputs import Yes, confirm, discord_id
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
    from bot.store import direct, files

    if (user is None) == (server is None):
        raise Refusal("Name either --user ID or --server ID.")
    whose, url = discord_id(user or server or ""), database_url()
    run(_require_current(url))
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


async def _require_current(url: "URL") -> None:
    from bot.store import schema

    if not await schema.is_current(url):
        raise Refusal(
            "The database is empty or from an older release: start the bot on it once, then try again."
        )


async def _forget(url: "URL", whose: int, names: list[str] | None) -> "Forgotten":
    """Forget a user who also has these names or, with None, a server."""
    from bot.services.admin.forget import forget_server, forget_user

    async with referee_on(url) as referee:
        return await (forget_server(referee, whose) if names is None else forget_user(referee, whose, names))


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
