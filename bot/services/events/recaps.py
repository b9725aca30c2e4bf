"""What happened during an event, as far as it is public knowledge."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bot.referee.server import Visit
from bot.services.characters import roster
from bot.services.checks import queries as check_queries
from bot.services.checks.stakes import cause_of
from bot.services.checks.state import Check
from bot.services.events import histories, queries
from bot.services.events.queries import Event, Line
from bot.services.freakfest.encounters import characters_in, open_encounters
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, results
from bot.store.results import Result
from bot.store.tables import checks
from rules.board import Fate
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.health import HealthState
from rules.freakfest.loot import Gift

_FALLS = {Fate.DOWN.value: HealthState.UNCONSCIOUS, Fate.DEAD.value: HealthState.DEAD}


@dataclass(slots=True)
class Recap:
    event: Event
    #: In the order in which they happened.
    happenings: list[Result | Check]
    #: The worst that befell each character, by name.
    fallen: dict[str, HealthState] = field(default_factory=dict)
    #: Those who died, and live again.
    revived: set[str] = field(default_factory=set)
    #: What each character was given, in words.
    finds: dict[str, str] = field(default_factory=dict)
    cast: list[str] = field(default_factory=list)


async def recap(visit: Visit, event: Event, is_hidden: Callable[[int], bool]) -> Recap:
    """`is_hidden` tells the channels whose matches, checks and rulings are left out."""
    played, rolled = await _results(visit, event), await _checks(visit, event)
    played = [result for result in played if not is_hidden(result.channel_id)]
    rolled = [check for check in rolled if not (check.blind or is_hidden(check.channel_id))]
    everyone = await characters.find(visit.connection, visit.guild_id)
    _use_present_names(played, rolled, {row.id: row.name for row in everyone})
    found = Recap(event, sorted([*rolled, *played], key=lambda happening: happening.at))
    rows = [row for row in everyone if row.kind == FREAK_FEST]
    sheets = {
        it.row.id: it.sheet for it in await roster.profiles(visit, rows) if isinstance(it.sheet, Character)
    }
    lines = await _public_lines(visit, event, is_hidden)
    lines = [line for line in lines if line.character_id in sheets]

    falls = [(sheets[line.character_id].name, histories.fall_in(line.text)) for line in lines]
    falls += [
        (sheets[seat.character_id].name if seat.character_id in sheets else seat.name, _FALLS.get(seat.fate))
        for result in played
        for seat in result.placings
        if result.game == FreakFest.key and seat.npc is None
    ]
    for name, fall in falls:
        if fall and found.fallen.get(name) is not HealthState.DEAD:
            found.fallen[name] = fall
    living = {sheet.name for sheet in sheets.values() if not sheet.dead}
    found.revived = {name for name in living if found.fallen.get(name) is HealthState.DEAD}

    catalog = Catalog.of(await visit.world())
    things = {gear.name for sheet in sheets.values() for gear in sheet.inventory}
    reader = histories.GiftReader(things | {entry.name for entry in catalog})
    gifts: dict[int, Gift] = {}
    for line in lines:
        reader.add(line.text, gifts.setdefault(line.character_id, Gift()))
    finds = {sheets[id_].name: str(gift.veiled(catalog)) for id_, gift in gifts.items() if gift}
    found.finds = dict(sorted(finds.items()))

    names = {seat.name for result in played for seat in result.placings if seat.npc is None}
    names |= {part.name for check in rolled for part in check.everyone if part.roll}
    found.cast = sorted({*names, *found.fallen, *found.finds}, key=str.casefold)
    return found


async def participants(visit: Visit, event: Event) -> set[int]:
    """The characters that fought, were rolled for, or were given or dealt something, by id."""
    ids = {seat.character_id or 0 for result in await _results(visit, event) for seat in result.placings}
    ids |= {
        part.character_id for check in await _checks(visit, event) for part in check.everyone if part.roll
    }
    for scene in await open_encounters(visit):
        if scene.match.position.begun and scene.row.updated_at >= event.start.at:
            ids.update(characters_in(scene))
    lines = histories.standing(await queries.history(visit, event))
    return (ids | {line.character_id for line in lines if histories.is_gift_or_wound(line.text)}) - {0}


def _use_present_names(played: list[Result], rolled: list[Check], names: dict[int, str]) -> None:
    for part in (part for check in rolled for part in check.everyone):
        part.name = names.get(part.character_id, part.name)
    for result in played:
        seats = [replace(it, name=names.get(it.character_id or 0, it.name)) for it in result.placings]
        # A match tells namesakes apart by their seats' names.
        if len({seat.name for seat in seats}) == len(seats):
            result.placings = seats


async def _results(visit: Visit, event: Event) -> list[Result]:
    return await results.find(
        visit.connection, visit.guild_id, match_ids=await queries.matches_ended(visit, event)
    )


async def _checks(visit: Visit, event: Event) -> list[Check]:
    made = await check_queries.find(visit, event.covers(checks))
    return [check for check in made if not check.undone and any(part.roll for part in check.everyone)]


async def _public_lines(visit: Visit, event: Event, is_hidden: Callable[[int], bool]) -> list[Line]:
    lines = histories.standing(await queries.history(visit, event))
    unseen = {id_ for channel_id, ids in event.rulings.items() if is_hidden(channel_id) for id_ in ids}
    causes = await check_queries.find(visit, checks.c.id.in_({cause_of(line.text) or 0 for line in lines}))
    public = {None, *(check.id for check in causes if not (check.blind or is_hidden(check.channel_id)))}
    return [line for line in lines if line.id not in unseen and cause_of(line.text) in public]
