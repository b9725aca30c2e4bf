"""The dice on record in a server, a page at a time from the newest."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import matches, rolls, steps

_MATCHES_PER_PAGE = 25
_ROLLS_PER_PAGE = 200


@dataclass(slots=True)
class Recorded:
    """A match's dice, or one roll's."""

    id: int
    #: The JSON lists of dice: one for each step, voided ones too.
    dice: list[str]
    #: A match's latest snapshot, which says whose each seat is.
    snapshot: str | None
    channel_id: int
    audience: str


async def in_matches(
    connection: AsyncConnection, guild_id: int, user_id: int | None, before: int | None
) -> list[Recorded]:
    """Matches that name the user somewhere, or all of them."""
    query = (
        select(matches.c.id, steps.c.snapshot, matches.c.channel_id, matches.c.audience)
        .join_from(
            matches, steps, (steps.c.match_id == matches.c.id) & (steps.c.number == matches.c.last_step)
        )
        .where(matches.c.guild_id == guild_id)
        .order_by(matches.c.id.desc())
        .limit(_MATCHES_PER_PAGE)
    )
    if user_id is not None:
        query = query.where(steps.c.snapshot.contains(str(user_id)))
    if before is not None:
        query = query.where(matches.c.id < before)
    page = {row.id: Recorded(row.id, [], *row[1:]) for row in await connection.execute(query)}
    rolled = select(steps.c.match_id, steps.c.dice).where(steps.c.match_id.in_(page), steps.c.dice != "[]")
    for match_id, dice in await connection.execute(rolled):
        page[match_id].dice.append(dice)
    return list(page.values())


async def in_rolls(
    connection: AsyncConnection, guild_id: int, user_id: int | None, before: int | None
) -> list[Recorded]:
    """Rolls that were made in the open, by the user or by anyone."""
    query = (
        select(rolls.c.id, rolls.c.dice, rolls.c.channel_id, rolls.c.audience)
        .where(rolls.c.guild_id == guild_id, ~rolls.c.secret)
        .order_by(rolls.c.id.desc())
        .limit(_ROLLS_PER_PAGE)
    )
    if user_id is not None:
        query = query.where(rolls.c.user_id == user_id)
    if before is not None:
        query = query.where(rolls.c.id < before)
    return [Recorded(row.id, [row.dice], None, *row[2:]) for row in await connection.execute(query)]
