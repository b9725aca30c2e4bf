"""What a player has arranged on a server: an absence, and a daily message."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import players


@dataclass(slots=True)
class PlayerRow:
    #: The key of their timers. 0 is a row that is not stored.
    id: int
    guild_id: int
    user_id: int
    away_until: float | None = None
    daily: bool = False


async def of(connection: AsyncConnection, guild_id: int, user_id: int) -> PlayerRow:
    query = select(players).where(players.c.guild_id == guild_id, players.c.user_id == user_id)
    found = (await connection.execute(query)).first()
    return PlayerRow(*found) if found else PlayerRow(0, guild_id, user_id)


async def by_id(connection: AsyncConnection, guild_id: int, row_id: int) -> PlayerRow | None:
    query = select(players).where(players.c.guild_id == guild_id, players.c.id == row_id)
    found = (await connection.execute(query)).first()
    return PlayerRow(*found) if found else None


async def away_among(
    connection: AsyncConnection, guild_id: int, user_ids: Collection[int], now: float
) -> set[int]:
    its = players.c
    query = select(its.user_id).where(
        its.guild_id == guild_id, its.user_id.in_(user_ids), its.away_until > now
    )
    return set(await connection.scalars(query))


async def save(connection: AsyncConnection, row: PlayerRow) -> None:
    """Store a row. A new one is given its id."""
    values = {name: getattr(row, name) for name in PlayerRow.__slots__ if name != "id"}
    if row.id:
        await connection.execute(update(players).where(players.c.id == row.id).values(values))
    else:
        row.id = (await connection.execute(insert(players).returning(players.c.id), values)).scalar_one()
