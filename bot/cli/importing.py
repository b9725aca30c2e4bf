"""`dicewarden import`"""

import asyncio
import json
import time
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.settings import load_settings
from rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.spreadsheets.records import Spreadsheet

app = typer.Typer()

_MOST_ID = 2**63 - 1


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A roster or catalog, as CSV, TSV or xlsx.")],
    check: Annotated[
        bool, typer.Option("--check", help="Print its records as JSON, and store nothing.")
    ] = False,
    server: Annotated[
        int | None, typer.Option(metavar="ID", min=1, max=_MOST_ID, help="The server to import into.")
    ] = None,
    user: Annotated[
        int | None,
        typer.Option(
            metavar="ID",
            min=1,
            max=_MOST_ID,
            help="Who is importing. New characters with no player are theirs.",
        ),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Import a roster or a catalog, after showing what would change. Safe while the bot runs."""
    spreadsheet = _read(file)
    if check:
        typer.echo(_as_json(spreadsheet))
        _warn(spreadsheet.notices)
        return
    if server is None:
        raise Refusal("Name the server with --server ID, or pass --check to read the file and store nothing.")
    from bot.store.failures import explained

    with explained():
        asyncio.run(_store(spreadsheet, server, user, yes))


def _read(file: Path) -> "Spreadsheet":
    from bot.spreadsheets.grid import MOST_BYTES
    from bot.spreadsheets.reading import read_file

    try:
        with file.open("rb") as opened:
            data = opened.read(MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{file} cannot be read: {error.strerror}.") from None
    return read_file(data)


def _as_json(spreadsheet: "Spreadsheet") -> str:
    from bot.referee.files.import_check import read_alone
    from bot.spreadsheets.columns import COLUMNS

    records = []
    for record, thing in read_alone(spreadsheet):
        values = {
            field: value.name.lower() if isinstance(value, Enum) else value
            for field, value in asdict(thing).items()
            if field in COLUMNS[record.kind]
        }
        # As text, since many readers of JSON would round an id too.
        player = {"player": str(record.player)} if record.player else {}
        records.append({"type": record.kind} | values | player)
    return json.dumps(records, indent=2, ensure_ascii=False)


async def _store(spreadsheet: "Spreadsheet", server: int, user: int | None, yes: bool) -> None:
    from bot.referee.caller import Caller
    from bot.referee.files.imports import ServerImport
    from bot.referee.referee import Referee
    from bot.store.database import Database
    from bot.store.failures import checked_url
    from bot.store.schema import migrate
    from rules.table import system_die

    caller = Caller(server, 0, user, manages_server=True)
    database = Database(checked_url(load_settings().database_url).render_as_string(hide_password=False))
    try:
        await migrate(database)
        referee, job = Referee(database, system_die, time.time), ServerImport(spreadsheet)
        async with referee.visit(caller) as visit:
            report = await job.preview(visit)
        typer.echo(report.in_full or "Nothing to import: everything in the file is already as it says.")
        _warn(report.notices)
        if report.changes and (yes or typer.confirm("Import?", abort=True)):
            async with referee.visit(caller, write=True) as visit:
                await job.carry_out(visit, report.digest)
            typer.echo(f"Imported: {report.tally()}.")
    finally:
        await database.close()


def _warn(notices: list[str]) -> None:
    for notice in notices:
        typer.echo(notice, err=True)
