"""What commands outside any match destroyed, while it can be brought back."""

from dataclasses import asdict, dataclass

from sqlalchemy import delete, insert
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import reversals

KEPT_DAYS = 30


@dataclass(slots=True)
class ReversalRow:
    id: int
    guild_id: int
    channel_id: int
    user_id: int | None
    at: float
    change: str


async def add(connection: AsyncConnection, row: ReversalRow) -> int:
    values = asdict(row)
    del values["id"]
    added: int = (await connection.execute(insert(reversals).returning(reversals.c.id), values)).scalar_one()
    return added


async def take(connection: AsyncConnection, guild_id: int, reversal_id: int) -> ReversalRow | None:
    """Remove one, and give it."""
    which = (reversals.c.guild_id == guild_id, reversals.c.id == reversal_id)
    row = (await connection.execute(delete(reversals).where(*which).returning(reversals))).first()
    return ReversalRow(*row) if row else None


async def expire(connection: AsyncConnection, now: float) -> None:
    """Drop the old ones, on every server."""
    await connection.execute(delete(reversals).where(reversals.c.at < now - KEPT_DAYS * 86_400))
