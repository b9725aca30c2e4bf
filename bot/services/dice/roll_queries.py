"""Dice rolled outside matches."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import rolls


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


_ADD = insert(rolls).returning(rolls.c.id)


async def add(connection: AsyncConnection, row: RollRow) -> int:
    added: int = (await connection.execute(_ADD, _values(row))).scalar_one()
    return added


async def add_many(connection: AsyncConnection, rows: Sequence[RollRow]) -> None:
    if rows:
        await connection.execute(insert(rolls), list(map(_values, rows)))


def _values(row: RollRow) -> dict[str, object]:
    return {name: getattr(row, name) for name in RollRow.__slots__ if name != "id"}


async def by_id(
    connection: AsyncConnection, guild_id: int | None, channel_id: int, roll_id: int
) -> RollRow | None:
    here = (rolls.c.guild_id == guild_id, rolls.c.channel_id == channel_id)
    row = (await connection.execute(select(rolls).where(*here, rolls.c.id == roll_id))).first()
    return RollRow(*row) if row else None
