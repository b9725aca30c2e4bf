"""Starting and ending the server's event."""

from dataclasses import dataclass, field

from bot.referee.announcements import record
from bot.referee.referee import checked_title
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.admin.reversals import Reversal, reversible
from bot.services.characters import roster
from bot.services.events import queries, recaps
from bot.services.events.queries import Event
from bot.services.freakfest import gifts
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from rules.entries import Entry, Tone
from rules.freakfest import inventory
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.loot import Gift
from rules.names import counted, fold, listing, pick
from rules.refusal import Refusal


@dataclass(slots=True)
class Ending:
    event: Event
    entries: list[Entry]
    reversal: Reversal
    sittings: list[Sitting] = field(default_factory=list)


async def start(visit: Visit, typed: str) -> Entry:
    name = checked_title(typed)
    if not fold(name):
        raise Refusal("An event needs a name, such as Night at the Carnival.")
    if going := await queries.current(visit):
        raise Refusal(f"“{going.name}” is still going, and a server has one event at a time: /event end.")
    await queries.add(visit, Event(name, await queries.mark(visit), user_id=visit.caller.user_id))
    return await record(visit, f"starts the event “{name}”", "", own=False)


async def end(visit: Visit, reward: str | None) -> Ending:
    event = await queries.current(visit)
    if event is None:
        raise Refusal("No event is going on this server. /event start begins one.")
    gift = await gifts.read(visit, reward) if reward else None
    took_part = await recaps.participants(visit, event) if gift else set()
    # Marked first, so that the recap does not take the reward for something found.
    event.end = await queries.mark(visit)
    await queries.save(visit, event)
    what = f"the end of “{event.name}”{', and its reward' if gift else ''}"
    async with reversible(visit, what, character_ids=took_part, public=True, ruling=True) as reversal:
        reversal.event_id = event.id
        ending = Ending(event, [], reversal)
        own = await _reward(visit, ending, took_part, gift) if gift else False
    ending.entries.insert(0, await record(visit, f"ends the event “{event.name}”", "", own))
    return ending


async def named(visit: Visit, typed: str | None) -> Event:
    """Of several by one name, the latest. With no name, the latest of all."""
    found = await queries.find(visit)
    if not found:
        raise Refusal("This server has had no event yet. A moderator begins one with /event start.")
    name = pick(typed, dict.fromkeys(event.name for event in found), "event") if typed else found[0].name
    return next(event for event in found if event.name == name)


async def _reward(visit: Visit, ending: Ending, ids: set[int], gift: Gift) -> bool:
    """Gives whether the moderator is among those rewarded."""
    rows = await characters.find(visit.connection, visit.guild_id, kind=FREAK_FEST, ids=ids)
    if not rows:
        raise Refusal("No Freak Fest character has taken part, so there is nobody to reward.")
    before = await roster.profiles(visit, rows)
    applied = await gifts.give(visit, rows, gift, f"Reward for “{ending.event.name}”.", as_fits=True)
    ending.sittings = applied.sittings
    shown = gift.veiled(Catalog.of(await visit.world()))
    text = f"{shown} for each who took part ({counted(len(rows), 'character')})."
    ending.entries.append(Entry(None, f"Reward: {text}", Tone.BOON))
    full = [
        profile.row.name
        for profile in before
        if isinstance(profile.sheet, Character) and inventory.room(profile.sheet) < sum(gift.gear.values())
    ]
    if full:
        ending.entries.append(Entry(None, f"No room for all of it: {listing(full)}.", Tone.MISHAP))
    return any(row.owner_id == visit.caller.user_id for row in rows)
