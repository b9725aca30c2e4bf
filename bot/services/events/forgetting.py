"""Takes one user out of a server's events."""

from dataclasses import replace

from bot.referee.redaction import Renamer
from bot.referee.transaction import Transaction
from bot.store import events


async def forget(tx: Transaction, user_id: int, renamer: Renamer) -> None:
    """An event holds no more than its name and who gave it: its recap is read from other tables."""
    for event in await events.find(tx.connection, tx.guild_id):
        if event.user_id == user_id:
            await events.save(tx.connection, replace(event, name=f"Event {event.id}", user_id=None))
        elif (name := renamer.text(event.name)) != event.name:
            await events.save(tx.connection, replace(event, name=name))
