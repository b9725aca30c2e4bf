"""Counts players' recorded dice. Secret dice and NPCs' dice are never among them."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee.audience import Visibility
from bot.referee.match import Match
from bot.store.database import Database
from bot.store.tables import matches, rolls, steps
from rules import codec
from rules.dice.fairness import Fairness, fairness
from rules.tape import Rolled

#: About how many dice are read from matches, and as many again from other rolls.
MOST_DICE = 100_000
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
        .join_from(matches, steps)
        .where(matches.c.guild_id == guild_id, steps.c.number == matches.c.last_step)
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


@dataclass(frozen=True, slots=True)
class Luck:
    fairness: Fairness
    #: Whether the count stopped at MOST_DICE, so that older dice may be missing.
    capped: bool


async def luck_of(database: Database, guild_id: int, user_id: int | None, sight: Visibility) -> Luck:
    """One player's luck in a server, or with None, everyone's."""
    faces: defaultdict[int, Counter[int]] = defaultdict(Counter)
    capped = False
    for source in (in_matches, in_rolls):
        before, read = None, 0
        while read < MOST_DICE:
            # There are few read connections, so none is held while counting.
            async with database.read() as connection:
                page = await source(connection, guild_id, user_id, before)
            if not page:
                break
            seen = [it for it in page if sight.sees(it.channel_id, it.audience)]
            read += await asyncio.to_thread(_count, seen, user_id, faces)
            before = page[-1].id
        else:
            capped = True
    return Luck(await asyncio.to_thread(fairness, faces), capped)


def _count(page: list[Recorded], user_id: int | None, faces: defaultdict[int, Counter[int]]) -> int:
    """Add a page's dice to `faces`, and say how many were added."""
    dice = [die for recorded in page for die in _open_dice(recorded, user_id)]
    for die in dice:
        faces[die.sides][die.face] += 1
    return len(dice)


def _open_dice(recorded: Recorded, user_id: int | None) -> list[Rolled]:
    dice = [die for listed in recorded.dice for die in codec.load_list(Rolled, listed) if not die.secret]
    if recorded.snapshot is None:
        return dice
    seats = codec.load(Match, recorded.snapshot).seats
    theirs = {seat.name for seat in seats if not seat.npc and user_id in (None, seat.user_id)}
    return [die for die in dice if die.seat in theirs]
