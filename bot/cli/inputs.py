"""What several subcommands take from the host: consent, ids and spreadsheets."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.services.imports.spreadsheets.cells import MOST_ID
from rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.services.imports.records import Spreadsheet

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def confirm(question: str, yes: bool) -> None:
    try:
        agreed = yes or typer.confirm(question)
    except typer.Abort:
        agreed = False
    if not agreed:
        raise Refusal("Nothing was changed: answer y, or pass --yes.")


def discord_id(typed: str) -> int:
    if not (typed.isascii() and typed.isdecimal() and len(typed) < 20 and 0 < int(typed) <= MOST_ID):
        raise Refusal("An ID is a number: turn on Developer Mode in Discord, and use Copy ID.")
    return int(typed)


def read_spreadsheet(file: Path) -> "Spreadsheet":
    from bot.services.imports.grid import MOST_BYTES
    from bot.services.imports.spreadsheets.reading import read_file

    try:
        with file.open("rb") as opened:
            data = opened.read(MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{file} cannot be read: {error.strerror}.") from None
    return read_file(data)
