"""What moderators add to a story, and what they choose of it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.referee import passages
from bot.referee.new_matches import checked_title
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.services.events.scenes import Scene
from bot.store import events, tables
from bot.store import passages as stored
from bot.store.events import Event, Opening, Release
from bot.store.passages import Passage
from rules import codec
from rules.entries import Entry, Tone
from rules.refusal import Refusal

_NO_EVENT = "No event is going, so there is no story to add that to. /event start begins one."


async def by_id(tx: Transaction, event_id: int) -> Event:
    """Return an event that a moderator's control names."""
    tx.require_moderator()
    for event in await events.find(tx.connection, tx.guild_id, tables.events.c.id == event_id):
        return event
    raise Refusal("That event is no longer on record.")


async def note(tx: Transaction, text: str, scene: str | None) -> tuple[Entry, str]:
    """Return narration, and what shows it."""
    if not (words := checked_post(text)):
        raise Refusal("A note needs some words.")
    if await events.current(tx.connection, tx.guild_id) is None:
        raise Refusal(_NO_EVENT)
    entry = Entry(None, words, Tone.PROSE)
    return entry, await passages.tell(tx, [entry], scene=checked_title(scene) if scene else "")


async def take_in(tx: Transaction, message: Passage) -> Event:
    """Add someone's message to the event in which it was written, or else to the one that is going.

    One that is there already gets the words that it has now.
    """
    tx.require_moderator()
    found = await events.find(tx.connection, tx.guild_id)
    then = (it for it in found if it.end and it.start.at < message.at < it.end.at)
    event = next(then, None) or next((it for it in found if it.end is None), None)
    if event is None:
        raise Refusal(_NO_EVENT)
    await tx.audit(f"adds a message to the story of “{event.name}”")
    same = tables.passages.c.sequence == message.sequence, tables.passages.c.in_story
    for earlier in await stored.find(tx.connection, tx.guild_id, *same, event.covers(tables.passages)):
        if any(entry.struck for entry in codec.load_list(Entry, earlier.entries)):
            raise Refusal(
                "That message has been struck from the story. Strike this post offers to undo that."
            )
        await stored.change(tx.connection, earlier.id, entries=message.entries)
        return event
    await passages.keep(tx, replace(message, at=max(message.at, event.start.at)))
    return event


async def write_opening(tx: Transaction, event: Event, text: str) -> None:
    caller, words = tx.caller, checked_post(text)
    event.opening = Opening(words, caller.user_id, caller.channel_id, caller.audience) if words else None
    await events.save(tx.connection, event)


async def choose(tx: Transaction, event: Event, offered: Sequence[Scene], chosen: Collection[str]) -> None:
    """Have the story tell those of the scenes whose keys are chosen, and leave out the others."""
    dropped = {key for scene in offered if scene.key not in chosen for key in scene.keys}
    event.left_out = sorted({*event.left_out}.difference(*(scene.keys for scene in offered)) | dropped)
    await events.save(tx.connection, event)


async def release(tx: Transaction, event: Event, offered: Sequence[Scene], chosen: Collection[str]) -> None:
    """Open the chosen private scenes as they stand, and not the others, to the caller's channel."""
    sight, every = tx.channel_sight, {key for scene in offered for key in scene.keys}
    opened = {key for scene in offered if scene.key in chosen for key in scene.keys}
    for it in event.releases:
        if sight.sees(it.channel_id, it.audience):
            it.keys = [key for key in it.keys if key not in every]
    new = Release(tx.caller.channel_id, tx.caller.audience, sorted(opened))
    event.releases = [it for it in (*event.releases, new) if it.keys]
    event.left_out = [key for key in event.left_out if key not in opened]
    await events.save(tx.connection, event)
    count = sum(scene.key in chosen for scene in offered)
    await tx.audit(f"releases {count} of {len(offered)} private scenes to the story of “{event.name}”")
