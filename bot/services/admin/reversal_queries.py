"""What commands outside any match destroyed, while it can be brought back."""

from collections.abc import Collection
from dataclasses import asdict, dataclass

from sqlalchemy import delete, func, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import character_history, characters, matches, reversals

KEPT_DAYS = 30
#: Ends a line of a sheet's history that has been taken back.
UNDONE = " (undone)"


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


async def change_of(connection: AsyncConnection, guild_id: int, reversal_id: int) -> str | None:
    which = (reversals.c.guild_id == guild_id, reversals.c.id == reversal_id)
    change: str | None = await connection.scalar(select(reversals.c.change).where(*which))
    return change


async def rewrite(connection: AsyncConnection, reversal_id: int, change: str) -> None:
    await connection.execute(update(reversals).where(reversals.c.id == reversal_id).values(change=change))


async def take(connection: AsyncConnection, guild_id: int, reversal_id: int) -> ReversalRow | None:
    """Remove one, and give it."""
    which = (reversals.c.guild_id == guild_id, reversals.c.id == reversal_id)
    row = (await connection.execute(delete(reversals).where(*which).returning(reversals))).first()
    return ReversalRow(*row) if row else None


async def expire(connection: AsyncConnection, now: float) -> None:
    """Drop the old ones, on every server."""
    await connection.execute(delete(reversals).where(reversals.c.at < now - KEPT_DAYS * 86_400))


async def latest_in(
    connection: AsyncConnection, guild_id: int, channel_id: int, now: float, below: int | None
) -> ReversalRow | None:
    each = reversals.c
    query = select(reversals).where(
        each.guild_id == guild_id, each.channel_id == channel_id, each.at >= now - KEPT_DAYS * 86_400
    )
    query = query.where(each.id < below) if below else query
    row = (await connection.execute(query.order_by(each.id.desc()).limit(1))).first()
    return ReversalRow(*row) if row else None


async def since(connection: AsyncConnection, guild_id: int, at: float) -> list[ReversalRow]:
    query = select(reversals).where(reversals.c.guild_id == guild_id, reversals.c.at >= at)
    return [ReversalRow(*row) for row in await connection.execute(query)]


async def last_steps(
    connection: AsyncConnection, guild_id: int, also: Collection[int] = ()
) -> dict[int, int]:
    """Of the server's open matches, and of those given, by match."""
    wanted = or_(matches.c.open_in.is_not(None), matches.c.id.in_(also))
    query = select(matches.c.id, matches.c.last_step).where(matches.c.guild_id == guild_id, wanted)
    return {id_: number for id_, number in await connection.execute(query)}  # noqa: C416


async def last_line(connection: AsyncConnection) -> int:
    """The id of the latest line of any sheet's history."""
    return await connection.scalar(select(func.max(character_history.c.id))) or 0


async def lines_after(connection: AsyncConnection, guild_id: int, line_id: int) -> list[int]:
    query = select(character_history.c.id).join_from(character_history, characters)
    return list(
        await connection.scalars(
            query.where(characters.c.guild_id == guild_id, character_history.c.id > line_id)
        )
    )


async def mark_undone(connection: AsyncConnection, line_ids: Collection[int], until: float) -> None:
    """SQLite gives a deleted line's id to a new one, which its time tells apart."""
    lines = character_history.c
    await connection.execute(
        update(character_history)
        .where(lines.id.in_(line_ids), lines.at <= until)
        .values(text=lines.text + UNDONE)
    )
