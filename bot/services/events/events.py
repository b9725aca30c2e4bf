"""Starting and ending the server's event."""

from dataclasses import dataclass, field

from bot.referee.announcements import record
from bot.referee.referee import checked_title
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.admin.reversals import Reversal, reversible
from bot.services.characters import roster
from bot.services.characters.roster import Profile
from bot.services.checks.stakes import overflow
from bot.services.events import queries, recaps
from bot.services.events.queries import Event
from bot.services.freakfest import gifts
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from rules.entries import Entry, Tone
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
    paid, passed_over = _one_for_each_player(await roster.profiles(visit, rows))
    if not paid:
        raise Refusal("No living Freak Fest character has taken part, so there is nobody to reward.")
    catalog, short = Catalog.of(await visit.world()), dict[str, list[str]]()
    for profile in paid:
        if left := overflow(gift, profile):
            short.setdefault(str(left.veiled(catalog)), []).append(profile.row.name)
    why = f"Reward for “{ending.event.name}”."
    ending.sittings = (await gifts.give(visit, [it.row for it in paid], gift, why, as_fits=True)).sittings
    text = f"Reward: {gift.veiled(catalog)} for each who took part ({counted(len(paid), 'character')})."
    ending.entries.append(Entry(None, text, Tone.BOON))
    for things, names in short.items():
        text = f"{listing(names)} had no room for {things}. A moderator can give that later."
        ending.entries.append(Entry(None, text, Tone.MISHAP))
    for reason, names in passed_over.items():
        ending.entries.append(Entry(None, f"Not rewarded, as {reason}: {listing(names)}."))
    return any(it.row.owner_id == visit.caller.user_id for it in paid)


def _one_for_each_player(profiles: list[Profile]) -> tuple[list[Profile], dict[str, list[str]]]:
    """And the others' names, by the reason. Sheets cost nothing, so paying each would mint coins."""
    paid, passed_over = dict[int, Profile](), dict[str, list[str]]()
    for profile in sorted(profiles, key=lambda it: not it.row.active):
        if isinstance(profile.sheet, Character) and profile.sheet.dead:
            passed_over.setdefault("they are dead", []).append(profile.row.name)
        elif paid.setdefault(profile.row.owner_id, profile) is not profile:
            passed_over.setdefault("each player is rewarded once", []).append(profile.row.name)
    return list(paid.values()), passed_over
