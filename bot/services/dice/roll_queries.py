"""Dice rolled outside matches."""

from dataclasses import asdict, dataclass

from sqlalchemy import insert, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.matches import AlreadyHandled
from bot.store.tables import rolls


@dataclass(slots=True)
class RollRow:
    id: int
    interaction_id: int | None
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


async def add(connection: AsyncConnection, row: RollRow) -> None:
    """Store a roll, and give the row its id. An interaction has one roll at most."""
    values = asdict(row)
    del values["id"]
    try:
        row.id = (await connection.execute(insert(rolls).returning(rolls.c.id), values)).scalar_one()
    except IntegrityError as error:
        raise AlreadyHandled from error


async def by_id(
    connection: AsyncConnection, guild_id: int | None, channel_id: int, roll_id: int
) -> RollRow | None:
    here = (rolls.c.guild_id == guild_id, rolls.c.channel_id == channel_id)
    row = (await connection.execute(select(rolls).where(*here, rolls.c.id == roll_id))).first()
    return RollRow(*row) if row else None
