"""A server's own Olympic events."""

from bot.referee.new_matches import require_playable
from bot.referee.transaction import Transaction
from rules.names import fold, pick
from rules.olympics import EVENT_KIND, Event, Outline, events
from rules.refusal import Refusal


async def named(tx: Transaction, typed: str) -> Event:
    on_offer = events(await tx.world())
    return on_offer[pick(typed, on_offer, "event")]


async def save(tx: Transaction, name: str, outline: Outline) -> Event:
    """Define an event or, under the name of one that is on offer, change the parts given."""
    tx.require_moderator()
    on_offer = events(await tx.world()).values()
    earlier = next((event for event in on_offer if fold(event.name) == fold(name)), None)
    event = outline.applied_to(earlier) if earlier else outline.build(name)
    await tx.save_entries([(EVENT_KIND, event.name, event)])
    await tx.audit(f"saves the Olympic event {event.name}: {event.terms}")
    return event


async def delete(tx: Transaction, typed: str) -> Event:
    """Races under way keep their own copy. A shipped event of the same name comes back."""
    tx.require_moderator()
    event = await named(tx, typed)
    if fold(event.name) not in (await tx.world()).catalog.get(EVENT_KIND, {}):
        raise Refusal(f"{event.name} comes with the bot. Only a server's own events can be deleted.")
    if fold(typed) != fold(event.name):
        raise Refusal(f"To delete {event.name}, type its whole name.")
    await tx.write_entries({(EVENT_KIND, fold(event.name)): None})
    try:
        require_playable(await tx.world())
    except Refusal:
        raise Refusal(f"{event.name} is this server's default event. Change that in /setup first.") from None
    await tx.audit(f"deletes the Olympic event {event.name}")
    return event
