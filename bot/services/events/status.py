"""How things stand on a server: what is open, and who is still on their feet."""

from dataclasses import dataclass

from bot.referee.availability import is_approved
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.checks import queries as check_queries
from bot.services.checks.state import Check
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, events, matches
from bot.store.events import Event
from bot.store.matches import MatchRow
from rules.freakfest.character import Character


@dataclass(slots=True)
class Status:
    event: Event | None
    matches: list[MatchRow]
    checks: list[Check]
    #: The Freak Fest characters in play, as they stand in any fight that has them.
    characters: list[Character]


async def status(tx: Transaction) -> Status:
    """Return as much as the caller may know."""
    rows, sight = await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST), tx.sight
    profiles = await roster.profiles(tx, [row for row in rows if is_approved(tx, row)], sight)
    return Status(
        await events.current(tx.connection, tx.guild_id),
        [
            it
            for it in await matches.open_on_server(tx.connection, tx.guild_id)
            if sight.sees(it.channel_id, it.audience)
        ],
        await check_queries.unfinished(tx),
        [profile.sheet for profile in profiles if isinstance(profile.sheet, Character)],
    )
