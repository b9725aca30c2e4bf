"""How things stand on a server: what is open, and who is still on their feet."""

from dataclasses import dataclass

from bot.referee.availability import is_approved
from bot.referee.transaction import Visit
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


async def status(visit: Visit) -> Status:
    """Return as much as the caller may know."""
    rows, sight = await characters.find(visit.connection, visit.guild_id, kind=FREAK_FEST), visit.sight
    profiles = await roster.profiles(visit, [row for row in rows if is_approved(visit, row)], sight)
    return Status(
        await events.current(visit.connection, visit.guild_id),
        [
            it
            for it in await matches.open_on_server(visit.connection, visit.guild_id)
            if sight.sees(it.channel_id, it.audience)
        ],
        [it for it in await check_queries.still_open(visit) if sight.sees(it.channel_id, it.audience)],
        [profile.sheet for profile in profiles if isinstance(profile.sheet, Character)],
    )
