"""`dicewarden import`"""

import json
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.database import database_url, referee_on, run
from bot.cli.inputs import Yes, read_spreadsheet
from bot.services.imports.spreadsheets.cells import MOST_ID
from rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.services.imports.spreadsheets.records import Spreadsheet

app = typer.Typer()


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A roster or catalog, as CSV, TSV or xlsx.")],
    check: Annotated[
        bool, typer.Option("--check", help="Print its records as JSON, and store nothing.")
    ] = False,
    server: Annotated[
        int | None, typer.Option(metavar="ID", min=1, max=MOST_ID, help="The server to import into.")
    ] = None,
    user: Annotated[
        int | None,
        typer.Option(
            metavar="ID",
            min=1,
            max=MOST_ID,
            help="Who is importing. New characters with no player are theirs.",
        ),
    ] = None,
    yes: Yes = False,
) -> None:
    """Import a roster or a catalog, after showing what would change. Safe while the bot runs."""
    spreadsheet = read_spreadsheet(file)
    if check:
        typer.echo(_as_json(spreadsheet))
        _warn(spreadsheet.notices)
        return
    if server is None:
        raise Refusal("Name the server with --server ID, or pass --check to read the file and store nothing.")
    run(_store(spreadsheet, server, user, yes))


def _as_json(spreadsheet: "Spreadsheet") -> str:
    from bot.services.imports.import_plan import read_alone
    from bot.services.imports.spreadsheets.columns import COLUMNS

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
    from bot.services.imports.import_report import NO_CHANGES
    from bot.services.imports.imports import ServerImport
    from bot.store.schema import migrate

    caller, job = Caller(server, 0, user, manages_server=True), ServerImport(spreadsheet)
    async with referee_on(database_url()) as referee:
        await migrate(referee.database)
        async with referee.visit(caller) as visit:
            report = await job.preview(visit)
        typer.echo(report.in_full or NO_CHANGES)
        _warn(report.notices)
        if report.changes and (yes or typer.confirm("Import?", abort=True)):
            async with referee.visit(caller, write=True) as visit:
                await job.carry_out(visit, report.digest)
            typer.echo(f"Imported: {report.tally()}.")


def _warn(notices: list[str]) -> None:
    for notice in notices:
        typer.echo(notice, err=True)
