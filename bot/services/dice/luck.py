"""Counts players' recorded dice. Secret dice and NPCs' dice are never among them."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import dataclass

from bot.referee.audience import Visibility
from bot.referee.match import Match
from bot.services.dice import luck_queries
from bot.store.database import Database
from rules import codec
from rules.dice.fairness import Fairness, fairness
from rules.tape import Rolled

#: About how many dice are read from matches, and as many again from other rolls.
MOST_DICE = 100_000


@dataclass(frozen=True, slots=True)
class Luck:
    fairness: Fairness
    #: Whether the count stopped at MOST_DICE, so that older dice may be missing.
    capped: bool


async def luck_of(database: Database, guild_id: int, user_id: int | None, sight: Visibility) -> Luck:
    """One player's luck in a server, or with None, everyone's."""
    faces: defaultdict[int, Counter[int]] = defaultdict(Counter)
    capped = False
    for source in (luck_queries.in_matches, luck_queries.in_rolls):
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


def _count(
    page: list[luck_queries.Recorded], user_id: int | None, faces: defaultdict[int, Counter[int]]
) -> int:
    """Add a page's dice to `faces`, and say how many were added."""
    dice = [die for recorded in page for die in _open_dice(recorded, user_id)]
    for die in dice:
        faces[die.sides][die.face] += 1
    return len(dice)


def _open_dice(recorded: luck_queries.Recorded, user_id: int | None) -> list[Rolled]:
    dice = [die for listed in recorded.dice for die in codec.load_list(Rolled, listed) if not die.secret]
    if recorded.snapshot is None:
        return dice
    seats = codec.load(Match, recorded.snapshot).seats
    theirs = {seat.name for seat in seats if not seat.npc and user_id in (None, seat.user_id)}
    return [die for die in dice if die.seat in theirs]
