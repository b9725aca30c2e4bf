"""Stored checks."""

from dataclasses import replace

from sqlalchemy import ColumnElement, insert, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee.server import Visit
from bot.services.checks.state import REDRAW, TIME_LIMIT, Check
from bot.store.matches import AlreadyHandled
from bot.store.shards import Shards
from bot.store.tables import checks, timers
from rules import codec

#: A card is drawn once more this long after a change, and at any start before then, in case of a crash.
_SECOND_LOOK = 1800


async def add(visit: Visit, check: Check) -> None:
    """Store a new check, and give it its id. An interaction has one check at most."""
    values = _values(check) | {"guild_id": visit.guild_id, "interaction_id": visit.caller.interaction_id}
    try:
        added = await visit.connection.execute(insert(checks).returning(checks.c.id), values)
    except IntegrityError as error:
        raise AlreadyHandled from error
    check.id = added.scalar_one()


async def save(visit: Visit, check: Check) -> None:
    which = checks.c.guild_id == visit.guild_id, checks.c.id == check.id
    await visit.connection.execute(update(checks).where(*which).values(_values(check)))


async def save_change(visit: Visit, check: Check) -> None:
    """Store what its card has yet to show."""
    check.revision += 1
    await save(visit, check)
    await visit.set_timer(REDRAW, check.id, visit.now + _SECOND_LOOK)
    if not check.is_open:
        await visit.drop_timer(TIME_LIMIT, check.id)


async def void(visit: Visit, check_id: int) -> None:
    if check := await by_id(visit, check_id):
        check.is_open, check.undone = False, True
        await save_change(visit, check)


async def by_id(visit: Visit, check_id: int) -> Check | None:
    return next(iter(await find(visit, checks.c.id == check_id)), None)


async def by_card(visit: Visit, message_ids: set[int]) -> list[Check]:
    """The open checks that have these messages for cards."""
    return await find(visit, checks.c.is_open, checks.c.message_id.in_(message_ids))


async def still_open(visit: Visit) -> list[Check]:
    return await find(visit, checks.c.is_open)


async def find(visit: Visit, *conditions: ColumnElement[bool]) -> list[Check]:
    """The server's checks, oldest first."""
    query = select(checks).where(checks.c.guild_id == visit.guild_id, *conditions).order_by(checks.c.id)
    return [replace(codec.load(Check, row.state), id=row.id) for row in await visit.connection.execute(query)]


async def deadline(visit: Visit, check: Check) -> float | None:
    """Read from its timer, which the clock puts back by any downtime."""
    query = select(timers.c.due).where(timers.c.kind == TIME_LIMIT, timers.c.key == check.id)
    return await visit.connection.scalar(query) if check.is_open else None


async def lately_changed(connection: AsyncConnection, shards: Shards) -> list[tuple[int, int]]:
    """Server and id of each check whose card is due its second look."""
    query = select(timers.c.guild_id, timers.c.key).where(
        timers.c.kind == REDRAW, shards.cover(timers.c.guild_id)
    )
    return [(guild_id, check_id) for guild_id, check_id in await connection.execute(query)]


def _values(check: Check) -> dict[str, object]:
    columns = ("channel_id", "user_id", "at", "is_open", "message_id")
    return {name: getattr(check, name) for name in columns} | {"state": codec.dump(check)}
