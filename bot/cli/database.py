"""How subcommands reach the database. SQLAlchemy is slow to import, so only those that use it do."""

import asyncio
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from bot.settings import load_settings
from rules.table import system_die

if TYPE_CHECKING:
    from sqlalchemy import URL

    from bot.referee.referee import Referee

T = TypeVar("T")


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
