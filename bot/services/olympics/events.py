"""A server's own Olympic events."""

from bot.referee.new_matches import require_playable
from bot.referee.transaction import Visit
from rules.names import fold, pick
from rules.olympics import EVENT_KIND, Event, Outline, events
from rules.refusal import Refusal


async def named(visit: Visit, typed: str) -> Event:
    on_offer = events(await visit.world())
    return on_offer[pick(typed, on_offer, "event")]


async def save(visit: Visit, name: str, outline: Outline) -> Event:
    """Define an event or, under the name of one that is on offer, change the parts given."""
    visit.require_moderator()
    on_offer = events(await visit.world()).values()
    earlier = next((event for event in on_offer if fold(event.name) == fold(name)), None)
    event = outline.applied_to(earlier) if earlier else outline.build(name)
    await visit.save_entries([(EVENT_KIND, event.name, event)])
    await visit.audit(f"saves the Olympic event {event.name}: {event.terms}")
    return event


async def delete(visit: Visit, typed: str) -> Event:
    """Races under way keep their own copy. A shipped event of the same name comes back."""
    visit.require_moderator()
    event = await named(visit, typed)
    if fold(event.name) not in (await visit.world()).catalog.get(EVENT_KIND, {}):
        raise Refusal(f"{event.name} comes with the bot. Only a server's own events can be deleted.")
    if fold(typed) != fold(event.name):
        raise Refusal(f"To delete {event.name}, type its whole name.")
    await visit.write_entries({(EVENT_KIND, fold(event.name)): None})
    try:
        require_playable(await visit.world())
    except Refusal:
        raise Refusal(f"{event.name} is this server's default event. Change that in /setup first.") from None
    await visit.audit(f"deletes the Olympic event {event.name}")
    return event
