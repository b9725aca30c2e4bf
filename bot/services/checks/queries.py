"""Stored checks."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, delete, false, insert, select, update

from bot.referee.journal import Undoing, puts_back
from bot.referee.redaction import FORGOTTEN, NOBODY, Renamer
from bot.referee.transaction import Transaction
from bot.services.checks.state import CHECK, Check, Part
from bot.store import changes
from bot.store.changes import Change
from bot.store.database import each
from bot.store.tables import checks, timers
from rules import codec


async def add(tx: Transaction, check: Check) -> None:
    """Store a new check, and give it its id."""
    values = _values(check) | {"guild_id": tx.guild_id}
    check.id = (await tx.connection.execute(insert(checks).returning(checks.c.id), values)).scalar_one()


async def save(tx: Transaction, check: Check) -> None:
    which = checks.c.guild_id == tx.guild_id, checks.c.id == check.id
    await tx.connection.execute(update(checks).where(*which).values(_values(check)))


async def save_change(tx: Transaction, check: Check) -> None:
    """Store it, and have its card drawn again."""
    await save(tx, check)
    await tx.add_notice(check.channel_id, "", check.card, as_reply=True)
    if not check.is_open:
        await tx.drop_timer(CHECK, check.id)


@puts_back(CHECK)
async def _void(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    for check in await find(tx, checks.c.id.in_([int(change.key) for change in made])):
        check.is_open, check.undone = False, True
        await save_change(tx.by(replace(tx.caller, interaction_id=None)), check)


async def by_id(tx: Transaction, check_id: int) -> Check | None:
    return next(iter(await find(tx, checks.c.id == check_id)), None)


async def by_card(tx: Transaction, message_ids: set[int]) -> list[Check]:
    """The open checks that have these messages for cards."""
    return await find(tx, checks.c.is_open, checks.c.message_id.in_(message_ids))


async def open_by_user(tx: Transaction) -> list[int | None]:
    """Return who made each open check."""
    query = select(checks.c.user_id).where(checks.c.guild_id == tx.guild_id, checks.c.is_open)
    return list(await tx.connection.scalars(query))


async def still_open(tx: Transaction) -> list[Check]:
    return await find(tx, checks.c.is_open)


async def unfinished(tx: Transaction) -> list[Check]:
    """Return the open checks that the caller may see and, for a moderator, those that wait for a reveal."""
    found = await find(tx, checks.c.is_open | (checks.c.is_owing if tx.is_moderator else false()))
    return [it for it in found if tx.sight.sees(it.channel_id, it.audience)]


async def find(tx: Transaction, *conditions: ColumnElement[bool]) -> list[Check]:
    """The server's checks, oldest first."""
    query = select(checks).where(checks.c.guild_id == tx.guild_id, *conditions).order_by(checks.c.id)
    rows = (await tx.connection.execute(query)).all()
    return await each(
        lambda row: replace(codec.load(Check, row.state), id=row.id, audience=row.audience), rows, few=3
    )


async def deadline(tx: Transaction, check: Check) -> float | None:
    """Read from its timer, which the clock puts back by any downtime."""
    query = select(timers.c.due).where(timers.c.kind == CHECK, timers.c.key == check.id)
    return await tx.connection.scalar(query) if check.is_open else None


def _values(check: Check) -> dict[str, object]:
    columns = ("channel_id", "user_id", "at", "is_open", "is_owing", "message_id", "audience")
    state = codec.dump(replace(check, audience=""))
    return {name: getattr(check, name) for name in columns} | {"state": state}


async def forget(tx: Transaction, user_id: int, renamer: Renamer, ids: Sequence[int]) -> None:
    """Delete the checks that were a user's alone. In others, their place stays as nobody's, with no roll."""
    for check in await find(tx, checks.c.id.in_(ids)):
        before, which = codec.dump(check), checks.c.id == check.id
        people = {check.user_id, *(part.user_id for part in check.everyone)} - {None, NOBODY}
        _take_out(check, user_id, renamer)
        if codec.dump(check) == before:
            continue
        # What would undo it names them too.
        await changes.remove(tx.connection, check.reversal_id or 0)
        if people == {user_id} and not check.for_anyone:
            await tx.connection.execute(delete(checks).where(which))
            await tx.drop_timer(CHECK, check.id)
        else:
            await save(tx, check)


def _take_out(check: Check, user_id: int, renamer: Renamer) -> None:
    def without(part: Part) -> Part:
        return Part(FORGOTTEN, NOBODY, 0, part.kind, excuse="gone") if part.user_id == user_id else part

    check.parts, check.opponent = list(map(without, check.parts)), check.opponent and without(check.opponent)
    if check.user_id == user_id:
        check.user_id, check.post, check.author = None, "", check.author and FORGOTTEN
        check.struck = ""
    check.struck = renamer.text(check.struck)
    check.post, check.damage = renamer.text(check.post), renamer.text(check.damage)
    check.is_open = check.is_open and (check.for_anyone or bool(check.awaited))
