"""Takes one user out of a server's events."""

from dataclasses import replace

from bot.referee.server import Visit
from bot.services.admin.redaction import Renamer
from bot.services.events import queries


async def forget(visit: Visit, user_id: int, renamer: Renamer) -> None:
    """An event holds no more than its name and who gave it: its recap is read from other tables."""
    for event in await queries.find(visit):
        if event.user_id == user_id:
            await queries.save(visit, replace(event, name=f"Event {event.id}", user_id=None))
        elif (name := renamer.text(event.name)) != event.name:
            await queries.save(visit, replace(event, name=name))
