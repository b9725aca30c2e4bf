"""The rolls that are saved for a character, which the caller has found through its server."""

from dataclasses import dataclass

from sqlalchemy import delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import saved_rolls
from rules.names import fold

MOST_SAVED = 25


@dataclass(frozen=True, slots=True)
class SavedRoll:
    name: str
    #: As it was typed, so that its stats follow the sheet.
    expression: str


async def of(connection: AsyncConnection, character_id: int) -> list[SavedRoll]:
    """By name."""
    each = saved_rolls.c
    query = select(each.name, each.expression).where(each.character_id == character_id)
    return [SavedRoll(*row) for row in await connection.execute(query.order_by(each.name_key))]


async def put(connection: AsyncConnection, character_id: int, roll: SavedRoll) -> None:
    """In the place of any that has its name."""
    await remove(connection, character_id, roll.name)
    values = {"name_key": fold(roll.name), "name": roll.name, "expression": roll.expression}
    await connection.execute(insert(saved_rolls).values(character_id=character_id, **values))


async def remove(connection: AsyncConnection, character_id: int, name: str) -> None:
    each = saved_rolls.c
    await connection.execute(
        delete(saved_rolls).where(each.character_id == character_id, each.name_key == fold(name))
    )
