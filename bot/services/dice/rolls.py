"""Rolling what somebody typed, and keeping the record of dice rolled outside matches."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.services.dice.names import names_of
from bot.store import prepared, tables
from rules import codec, dice
from rules.entries import Entry, Tone
from rules.names import tidy_name
from rules.refusal import Refusal
from rules.tape import Rolled

#: A direct message counts as this server, which has no sheets, settings or moderators.
NO_SERVER = 0
_ADD = tables.rolls.insert()


@dataclass(slots=True)
class RollRow:
    id: int
    #: None in direct messages.
    guild_id: int | None
    channel_id: int
    user_id: int
    at: float
    #: As it was typed.
    expression: str
    #: The JSON of what was shown.
    result: str
    secret: bool
    dice: str
    audience: str = ""


@dataclass(slots=True)
class Throw:
    """All that is shown of a roll."""

    roller: str
    roll: dice.Roll
    secret: bool = False
    post: str = ""
    #: The character whose stats were added, if any were.
    character: str = ""
    #: The kind of that character's sheet.
    kind: str = ""


async def roll(
    tx: Transaction, typed: str, secret: bool = False, post: str | None = None
) -> tuple[int, Throw]:
    """Roll for the caller. Gives the record's id too."""
    typed, prose = typed.replace("\0", ""), checked_post(post)
    secret = secret and tx.guild_id != NO_SERVER
    names = await names_of(tx, must_be_approved=True)
    names.parse(typed)
    rolled = dice.roll(typed, tx.die, stats=names.stats, saved=names.saved)
    throw = Throw(tidy_name(tx.caller.name), rolled, secret, prose)
    if names.used:
        throw.character, throw.kind = names.used.name, names.used.kind
    faces = [Rolled(sides, face, secret=secret) for sides, face in rolled.dice]
    roll_id = await add(tx, row_for(tx, typed, codec.dump(throw), faces, secret))
    if secret:
        entries = [Entry(throw.roller, prose, Tone.PROSE)] if prose else []
        entries += [Entry(None, line) for line in str(rolled).splitlines()]
        await tx.audit(f"rolls in secret, for a total of {rolled.total}", entries=entries)
    return roll_id, throw


async def roll_again(tx: Transaction, roll_id: int) -> tuple[int, Throw]:
    """The same text as a new roll of the caller's own, so a whole party can use one button."""
    row = await _visible(tx, roll_id)
    return await roll(tx, row.expression, row.secret)


async def recall(tx: Transaction, roll_id: int) -> Throw:
    return codec.load(Throw, (await _visible(tx, roll_id)).result)


async def names_of_roller(tx: Transaction, user_id: int) -> set[str]:
    """Return the names that a user's rolls show for them."""
    its = tables.rolls.c
    shown = await tx.connection.scalars(
        select(its.result).where(its.guild_id == tx.guild_id, its.user_id == user_id)
    )
    return {it["roller"] for it in map(json.loads, shown) if isinstance(it, dict) and "roller" in it}


def row_for(
    tx: Transaction, expression: str, result: str, faces: Iterable[Rolled], secret: bool = False
) -> RollRow:
    return RollRow(
        id=0,
        guild_id=_server(tx),
        channel_id=tx.caller.channel_id,
        user_id=tx.caller.user_id or 0,
        at=tx.now,
        expression=expression,
        result=result,
        secret=secret,
        dice=codec.dump_list(Rolled, faces),
        audience=tx.caller.audience,
    )


async def add(tx: Transaction, row: RollRow) -> int:
    added = await tx.connection.execute(tables.rolls.insert().returning(tables.rolls.c.id), _values(row))
    return int(added.scalar_one())


async def add_many(connection: AsyncConnection, rows: Sequence[RollRow]) -> None:
    await prepared.run_many(connection, _ADD, list(map(_values, rows)))


def _values(row: RollRow) -> dict[str, object]:
    return {name: getattr(row, name) for name in RollRow.__slots__ if name != "id"}


async def _visible(tx: Transaction, roll_id: int) -> Row[Any]:
    its = tables.rolls.c
    here = its.guild_id == _server(tx), its.channel_id == tx.caller.channel_id
    row = (await tx.connection.execute(select(tables.rolls).where(*here, its.id == roll_id))).first()
    if row is None:
        raise Refusal("That roll is no longer on record. /roll makes a new one.")
    if row.secret and row.user_id != tx.caller.user_id and not tx.is_moderator:
        raise Refusal("That roll is secret: only whoever made it and the moderators can see it.")
    return row


def _server(tx: Transaction) -> int | None:
    return None if tx.guild_id == NO_SERVER else tx.guild_id
