"""How things stand on a server: what is open, and who is still on their feet."""

from dataclasses import dataclass

from bot.referee.availability import is_approved
from bot.referee.server import Visit
from bot.services.characters import roster
from bot.services.checks import queries as check_queries
from bot.services.checks.state import Check
from bot.services.events import queries
from bot.services.events.queries import Event
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, matches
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
    rows = await characters.find(visit.connection, visit.guild_id, kind=FREAK_FEST)
    profiles = await roster.profiles(visit, [row for row in rows if is_approved(visit, row)])
    return Status(
        await queries.current(visit),
        await matches.open_on_server(visit.connection, visit.guild_id),
        await check_queries.still_open(visit),
        [profile.sheet for profile in profiles if isinstance(profile.sheet, Character)],
    )
