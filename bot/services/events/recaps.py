"""What happened during an event, as far as its reader may know."""

import asyncio
from dataclasses import dataclass, field, replace

from bot.referee.audience import Visibility
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.checks import queries as check_queries
from bot.services.checks.state import Check
from bot.services.freakfest.apply_change import open_encounters
from bot.services.freakfest.downtime import sheet_of
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, facts, results, tables
from bot.store.characters import CharacterRow
from bot.store.events import Event
from bot.store.facts import Fact, Kind
from bot.store.results import Result
from bot.store.tables import checks
from rules.board import Fate
from rules.freakfest import FreakFest
from rules.freakfest.character import HealthState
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


async def recap(tx: Transaction, event: Event, sight: Visibility) -> Recap:
    played = [it for it in await _results(tx, event) if sight.sees(it.channel_id, it.audience)]
    rolled = [it for it in await _checks(tx, event) if sight.sees(it.channel_id, it.audience)]
    rolled = [check for check in rolled if not check.blind]
    known = [it for it in await _facts(tx, event) if sight.sees(it.channel_id, it.audience)]
    everyone = await characters.find(tx.connection, tx.guild_id)
    _use_present_names(played, rolled, {row.id: row.name for row in everyone})
    found = Recap(event, sorted([*rolled, *played], key=lambda happening: happening.at))
    rows = {row.id: row for row in everyone if row.kind == FREAK_FEST}
    falls = [(rows[it.character_id].name, HealthState(it.effect.fell)) for it in known if it.effect.fell]
    for result in (it for it in played if it.game == FreakFest.key):
        for seat in (it for it in result.placings if it.npc is None and it.fate in _FALLS):
            name = rows[seat.character_id].name if seat.character_id in rows else seat.name
            falls.append((name, _FALLS[seat.fate]))
    for name, fall in falls:
        if found.fallen.get(name) is not HealthState.DEAD:
            found.fallen[name] = fall
    died = [row for row in rows.values() if found.fallen.get(row.name) is HealthState.DEAD]
    found.revived = {it.row.name for it in await roster.profiles(tx, died, sight) if not sheet_of(it).dead}
    found.finds = await asyncio.to_thread(_finds, known, rows)
    names = {seat.name for result in played for seat in result.placings if seat.npc is None}
    names |= {part.name for check in rolled for part in check.everyone if part.roll}
    found.cast = sorted({*names, *found.fallen, *found.finds}, key=str.casefold)
    return found


async def participants(tx: Transaction, event: Event) -> set[int]:
    """The characters that fought, were rolled for, or were given or dealt something, by id."""
    ids = {seat.character_id or 0 for result in await _results(tx, event) for seat in result.placings}
    ids |= {part.character_id for check in await _checks(tx, event) for part in check.everyone if part.roll}
    for loaded in await open_encounters(tx):
        if loaded.match.position.begun and loaded.row.updated_at >= event.start.at:
            ids.update(seat.character_id or 0 for seat in loaded.match.seats)
    return (ids | {fact.character_id for fact in await _facts(tx, event)}) - {0}


def _finds(known: list[Fact], rows: dict[int, CharacterRow]) -> dict[str, str]:
    gifts: dict[str, Gift] = {}
    for fact in (fact for fact in known if fact.effect.gear or fact.effect.coins):
        gift = gifts.setdefault(rows[fact.character_id].name, Gift())
        for name, count in fact.effect.gear.items():
            gift.gear[name] = gift.gear.get(name, 0) + count
        gift.coins += fact.effect.coins
    return {name: str(gifts[name]) for name in sorted(gifts)}


def _use_present_names(played: list[Result], rolled: list[Check], names: dict[int, str]) -> None:
    for part in (part for check in rolled for part in check.everyone):
        part.name = names.get(part.character_id, part.name)
    for result in played:
        seats = [replace(it, name=names.get(it.character_id or 0, it.name)) for it in result.placings]
        # A match tells namesakes apart by their seats' names.
        if len({seat.name for seat in seats}) == len(seats):
            result.placings = seats


async def _results(tx: Transaction, event: Event) -> list[Result]:
    during = event.covers(tables.results) | tables.results.c.match_id.in_(event.unfinished)
    return await results.find(tx.connection, tx.guild_id, during=during)


async def _checks(tx: Transaction, event: Event) -> list[Check]:
    made = await check_queries.find(tx, event.covers(checks))
    return [check for check in made if not check.undone and any(part.roll for part in check.everyone)]


async def _facts(tx: Transaction, event: Event) -> list[Fact]:
    """Return the gifts and the wounds."""
    wanted = tables.facts.c.kind.in_([Kind.GIFT, Kind.WOUND]), facts.STANDING, event.covers(tables.facts)
    return await facts.find(tx.connection, tx.guild_id, *wanted)
