"""What several subcommands take from the host: consent, ids, spreadsheets and the database.

SQLAlchemy is slow to import, so only the subcommands that use it do.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from bot.services.imports.spreadsheets.cells import MOST_ID
from bot.settings import load_settings
from rules.refusal import Refusal
from rules.table import system_die

if TYPE_CHECKING:
    from sqlalchemy import URL

    from bot.referee.referee import Referee
    from bot.services.imports.records import Spreadsheet

Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
T = TypeVar("T")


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


def database_url() -> "URL":
    from bot.store.failures import checked_url

    return checked_url(load_settings().database_url)


def run(work: Coroutine[Any, Any, T]) -> T:
    """Whatever a file or the database raises becomes a Refusal."""
    from bot.store.failures import explained

    with explained():
        return asyncio.run(work)


@asynccontextmanager
async def referee_on(url: "URL") -> AsyncIterator["Referee"]:
    from bot.referee.referee import Referee
    from bot.store.database import Database

    database = Database(url.render_as_string(hide_password=False), gives_way=True)
    try:
        yield Referee(database, system_die, time.time)
    finally:
        await database.close()
