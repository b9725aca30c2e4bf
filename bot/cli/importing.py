"""`dicewarden import`"""

import json
from dataclasses import asdict
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.inputs import Yes, database_url, read_spreadsheet, referee_on, run
from bot.services.imports.spreadsheets.cells import MOST_ID
from rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.services.imports.records import Spreadsheet

app = typer.Typer()


def _id(help_: str) -> object:
    return typer.Option(metavar="ID", min=1, max=MOST_ID, help=help_)


@app.command("import")
def import_(
    file: Annotated[
        Path, typer.Argument(help="CSV, TSV or xlsx, a character's or monsters' JSON, or stat blocks.")
    ],
    check: Annotated[
        bool, typer.Option("--check", help="Print its records as JSON, and store nothing.")
    ] = False,
    server: Annotated[int | None, _id("The server to import into.")] = None,
    user: Annotated[int | None, _id("Who is importing. New characters with no player are theirs.")] = None,
    yes: Yes = False,
) -> None:
    """Import characters, monsters or a catalog, after showing what would change. Safe while the bot runs."""
    spreadsheet = read_spreadsheet(file)
    if check:
        _check(spreadsheet)
    elif server is None:
        raise Refusal("Name the server with --server ID, or pass --check to read the file and store nothing.")
    else:
        run(_store(spreadsheet, server, user, yes))


def _check(spreadsheet: "Spreadsheet") -> None:
    from bot.services.imports.import_plan import read_alone
    from bot.services.imports.import_report import doubts, remarks
    from bot.services.imports.records import by_note
    from bot.services.imports.spreadsheets.columns import COLUMNS
    from bot.sheet_kinds import FREAK_FEST
    from rules.characters.build import Build
    from rules.characters.wording import sources
    from rules.freakfest.catalog import Catalog

    records, read = [], read_alone(spreadsheet)
    for record, thing in read:
        sheet = thing.sheet() if isinstance(thing, Build) else None
        values = {
            field: value.name.lower() if isinstance(value, Enum) else value
            for field, value in asdict(sheet or thing).items()
            if field in COLUMNS[record.kind]
        }
        if sheet and isinstance(thing, Build):
            skills = {name: bonus for name, bonus in sheet.skill_bonuses().items() if name != "initiative"}
            values |= {"skills": skills, "saves": sheet.save_bonuses(), "initiative": sheet.initiative}
            values |= {
                "rules": thing.rules.value,
                **{it.replace(" ", "_"): items for it, items in sources(thing).items()},
            }
        # As text, since many readers of JSON would round an id too.
        player = {"player": str(record.player)} if record.player else {}
        records.append({"type": record.kind} | values | player)
    typer.echo(json.dumps(records, indent=2, ensure_ascii=False))
    things = [(record, thing) for record, thing in read if record.kind != FREAK_FEST]
    remarked = [remark for record, thing in things for remark in remarks(record, None, thing, Catalog())]
    _warn([*spreadsheet.warnings, *by_note(remarked), *doubts(thing for _, thing in read)])


async def _store(spreadsheet: "Spreadsheet", server: int, user: int | None, yes: bool) -> None:
    from bot.referee.caller import Caller
    from bot.referee.jobs import Jobs
    from bot.services.imports.import_report import NO_CHANGES
    from bot.services.imports.imports import Importing, ServerImport
    from bot.store.schema import migrate

    caller, job = Caller(server, 0, user, manages_server=True), ServerImport(spreadsheet)
    async with referee_on(database_url()) as referee:
        await migrate(referee.database)
        async with referee.read(caller) as tx:
            plan = await job.plan(tx)
        typer.echo(plan.report.in_full or NO_CHANGES)
        _warn(plan.report.notices)
        if plan.report.changes and (yes or typer.confirm("Import?", abort=True)):
            await Jobs(referee).run(caller, importing := Importing.of(plan, server, user))
            _warn(importing.passed_over)
            typer.echo(f"Imported: {plan.report.tally()}.")


def _warn(notices: list[str]) -> None:
    for notice in notices:
        typer.echo(notice, err=True)
