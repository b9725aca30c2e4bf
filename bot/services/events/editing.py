"""What moderators add to a story."""

from dataclasses import replace

from bot.referee import passages
from bot.referee.new_matches import checked_title
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.store import events, tables
from bot.store import passages as stored
from bot.store.events import Event
from bot.store.passages import Passage
from rules import codec
from rules.entries import Entry, Tone
from rules.refusal import Refusal


async def by_id(tx: Transaction, event_id: int) -> Event:
    """Return an event that a moderator's control names."""
    tx.require_moderator()
    for event in await events.find(tx.connection, tx.guild_id, tables.events.c.id == event_id):
        return event
    raise Refusal("That event is no longer on record.")


async def note(tx: Transaction, text: str, scene: str | None) -> tuple[Event, Entry, str]:
    """Return the event, its narration, and what shows that. With none going, it is the latest's epilogue."""
    if not (words := checked_post(text)):
        raise Refusal("A note needs some words.")
    event, entry = (await _all(tx))[0], Entry(None, words, Tone.PROSE)
    title = checked_title(scene) if scene else "Epilogue" if event.end else ""
    return event, entry, await _added(tx, event, await passages.tell(tx, [entry], scene=title))


async def take_in(tx: Transaction, message: Passage) -> tuple[Event, Passage]:
    """Add someone's message to the event in which it was written, or else to the latest.

    One that is there already gets the words that it has now, and keeps its speaker.
    """
    tx.require_moderator()
    found = await _all(tx)
    event = next((it for it in found if it.end and it.start.at < message.at < it.end.at), found[0])
    await tx.audit(f"adds a message to the story of “{event.name}”")
    same = tables.passages.c.sequence == message.sequence, tables.passages.c.in_story
    for earlier in await stored.find(tx.connection, tx.guild_id, *same, event.holds_passages()):
        (old,), (new,) = (codec.load_list(Entry, it.entries) for it in (earlier, message))
        if old.struck:
            raise Refusal(
                "That message has been struck from the story. Strike this post offers to undo that."
            )
        earlier.entries = codec.dump_list(Entry, [replace(new, seat=old.seat)])
        await stored.change(tx.connection, earlier.id, entries=earlier.entries)
        return event, earlier
    message.at = max(message.at, event.start.at)
    await _added(tx, event, await passages.keep(tx, message))
    return event, message


async def name_speaker(tx: Transaction, passage_id: int, name: str | None) -> None:
    """Put a message that was added under another name or, with None, make it narration."""
    tx.require_moderator()
    each = tables.passages.c
    for passage in await stored.find(tx.connection, tx.guild_id, each.id == passage_id, each.in_story):
        entries = [replace(it, seat=name) for it in codec.load_list(Entry, passage.entries)]
        return await stored.change(tx.connection, passage_id, entries=codec.dump_list(Entry, entries))
    raise Refusal("That message is no longer in the story.")


async def _all(tx: Transaction) -> list[Event]:
    if found := await events.find(tx.connection, tx.guild_id):
        return found
    raise Refusal("No event is going, so there is no story to add that to. /event start begins one.")


async def _added(tx: Transaction, event: Event, source: str) -> str:
    """Have an event that is over hold a passage, which its span of time may not."""
    if event.end:
        event.added.append(int(source.partition(":")[2]))
        await events.save(tx.connection, event)
    return source
