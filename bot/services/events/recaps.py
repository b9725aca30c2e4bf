"""What happened during an event, as far as its reader may know."""

import asyncio
from dataclasses import dataclass, field, replace

from bot.referee.audience import Visibility
from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.checks.state import Check
from bot.services.events import falls, scenes
from bot.services.events.falls import Fall
from bot.services.events.scenes import Scene
from bot.services.freakfest.apply_change import open_encounters
from bot.services.freakfest.downtime import sheet_of
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, facts, matches, tables
from bot.store.characters import CharacterRow
from bot.store.events import Event
from bot.store.facts import Fact, Kind
from bot.store.passages import Passage
from bot.store.results import Result
from rules import codec
from rules.board import Fate
from rules.entries import Entry, Tone
from rules.freakfest import FreakFest
from rules.freakfest.character import HealthState
from rules.freakfest.encounter import FLED
from rules.freakfest.loot import Gift

_FALLS = {Fate.DOWN.value: HealthState.UNCONSCIOUS, Fate.DEAD.value: HealthState.DEAD}
#: No recap has room for more scenes.
_MOST_LINKED = 100


@dataclass(slots=True)
class Recap:
    event: Event
    scenes: list[Scene]
    #: The checks that are in no scene.
    alone: list[Check]
    opening: str = ""
    #: The worst that befell each character, by name.
    fallen: dict[str, Fall] = field(default_factory=dict)
    #: Those who died, and live again.
    revived: set[str] = field(default_factory=set)
    #: What each character was given, in words.
    finds: dict[str, str] = field(default_factory=dict)
    #: By room and then by what was done there, the names of those who did it.
    rooms: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    #: Each name's character, or 0.
    cast: dict[str, int] = field(default_factory=dict)


async def recap(tx: Transaction, event: Event, sight: Visibility) -> Recap:
    outline = await asyncio.to_thread(scenes.seen, await scenes.outline(tx, event), event, sight)
    found, parts = Recap(event, outline.scenes, outline.alone), [p for it in outline.scenes for p in it.parts]
    if event.opening and sight.sees(event.opening.channel_id, event.opening.audience):
        found.opening = event.opening.text
    await scenes.find_messages(tx, [it.parts[0] for it in found.scenes if not it.left_out][:_MOST_LINKED])
    played = [part.what for part in parts if isinstance(part.what, Result)]
    rolled = [*(part.what for part in parts if isinstance(part.what, Check)), *found.alone]
    await _mark_escapes(tx, played)
    # What came of a check is released with it.
    shown = {check.reversal_id for check in rolled} - {None}
    everyone = await characters.find(tx.connection, tx.guild_id)
    rows = {row.id: row for row in everyone if row.kind == FREAK_FEST}
    told = await asyncio.to_thread(_falls_told, found.scenes)

    def is_told(fact: Fact) -> bool | None:
        """Return None unless a scene that the reader may see has that fall."""
        return (
            told.get((fact.channel_id, fact.at, rows[fact.character_id].name)) if fact.effect.fell else None
        )

    known = [
        it
        for it in await _facts(tx, event)
        if sight.sees(it.channel_id, it.audience) or it.reversal_id in shown or is_told(it) is not None
    ]
    hurting, cut = [check for check in rolled if check.damage], {*event.left_out}
    cut_checks = {check.reversal_id for check in hurting if check.card in cut} - {None}
    fell = []
    felling = (it for it in known if it.effect.fell)
    for fact in sorted(felling, key=lambda it: (it.at, it.reversal_id or 0, rows[it.character_id].name_key)):
        fall = falls.of_wound(fact, rows[fact.character_id].name, hurting)
        is_cut = is_told(fact) is False or fact.reversal_id in cut_checks or f"match:{fact.match_id}" in cut
        fell.append(replace(fall, cause="") if is_cut else fall)
    for result in played:
        some = await _falls_in(tx, result, rows, sight, scenes.released_to(event, sight))
        fell += [replace(it, cause="") for it in some] if f"match:{result.match_id}" in cut else some
    for fall in fell:
        if found.fallen.setdefault(fall.name, fall).state is not HealthState.DEAD:
            found.fallen[fall.name] = fall
    dead = {name for name, fall in found.fallen.items() if fall.state is HealthState.DEAD}
    died = [row for row in rows.values() if row.name in dead]
    let_in = {
        it.character_id for it in known if it.effect.fell and not sight.sees(it.channel_id, it.audience)
    }
    private = (it for it in played if not sight.sees(it.channel_id, it.audience))
    let_in |= {seat.character_id or 0 for it in private for seat in it.placings if seat.fate == Fate.DEAD}
    found.revived = await _revived(tx, died, sight, let_in)
    found.finds = await asyncio.to_thread(_finds, known, rows)
    explored = [it for it in known if it.effect.room]
    found.rooms = await asyncio.to_thread(_rooms, explored, rows)
    _use_present_names(played, rolled, {row.id: row.name for row in everyone})
    cast = {row.name: row.id for row in rows.values() if row.name in found.fallen or row.name in found.finds}
    cast |= {it.name: it.character_id or 0 for result in played for it in result.placings if it.npc is None}
    cast |= {part.name: part.character_id for check in rolled for part in check.everyone if part.roll}
    cast |= {rows[it.character_id].name: it.character_id for it in explored}
    found.cast = {name: cast[name] for name in sorted(cast, key=str.casefold)}
    return found


async def _mark_escapes(tx: Transaction, played: list[Result]) -> None:
    """Give the fate `FLED` to those who got away. A result has them as having left, like those who yield."""
    some = {
        it.match_id: it
        for it in played
        if it.game == FreakFest.key and any(seat.fate == Fate.LEFT for seat in it.placings)
    }

    def mark(stored: matches.Stored) -> None:
        fighters = LoadedMatch.of(stored).progress.state.fighters
        for seat in some[stored.row.id].placings:
            if seat.fate == Fate.LEFT and seat.name in fighters and fighters[seat.name].gone == FLED:
                seat.fate = FLED

    stored = await matches.by_ids(tx.connection, tx.guild_id, some) if some else []
    await asyncio.to_thread(lambda: [*map(mark, stored)])


async def _revived(
    tx: Transaction, died: list[CharacterRow], sight: Visibility, let_in: set[int]
) -> set[str]:
    """Return those whom the reader knows to live again.

    The death of one who is `let_in` was only released, so their sheet never showed it to this reader.
    """
    alive = [it.row for it in await roster.profiles(tx, died, sight) if not sheet_of(it).dead]
    doubtful = await roster.profiles(tx, [row for row in alive if row.id in let_in])
    ids = [it.row.id for it in doubtful if not sheet_of(it).dead]
    latest = await facts.last_to_change(tx.connection, tx.guild_id, ids, "health")
    seen = {id_ for id_, it in latest.items() if sight.sees(it.channel_id, it.audience)}
    return {row.name for row in alive if row.id not in let_in or row.id in seen}


def _falls_told(some: list[Scene]) -> dict[tuple[int, float, str], bool]:
    """Return, by channel, time and name, whether each fall that a passage has is left in the story."""
    return {
        (passage.channel_id, passage.at, entry.seat): not scene.left_out
        for scene in some
        for part in scene.parts
        if isinstance(passage := part.what, Passage) and f'"{Tone.DOWN}"' in passage.entries
        for entry in codec.load_list(Entry, passage.entries)
        if entry.tone is Tone.DOWN and entry.seat
    }


async def _falls_in(
    tx: Transaction, result: Result, rows: dict[int, CharacterRow], sight: Visibility, released: set[str]
) -> list[Fall]:
    """Return those whom a fight left down or dead, each with the last blow that felled them."""
    seats = [it for it in result.placings if it.npc is None and it.fate in _FALLS]
    loaded = await tx.load_match(result.match_id) if seats and result.game == FreakFest.key else None
    if loaded is None:
        return []
    blows = {
        fall.name: f"{fall.cause}, in " for fall in await falls.in_fight(tx, loaded, sight, released=released)
    }
    where = f"“{result.title}”" if result.title else "a fight"
    return [
        Fall(
            rows[it.character_id].name if it.character_id in rows else it.name,
            _FALLS[it.fate],
            blows.get(it.name, "in ") + where,
        )
        for it in seats
    ]


async def participants(tx: Transaction, event: Event) -> set[int]:
    """The characters that fought, explored, were rolled for, or were given or dealt something, by id."""
    ids = {seat.character_id or 0 for result in await scenes.fights(tx, event) for seat in result.placings}
    ids |= {
        part.character_id for check in await scenes.checks(tx, event) for part in check.everyone if part.roll
    }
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


def _rooms(known: list[Fact], rows: dict[int, CharacterRow]) -> dict[str, dict[str, list[str]]]:
    rooms: dict[str, dict[str, dict[str, None]]] = {}
    for fact in known:
        deed = f"{fact.effect.thing} {fact.effect.deed}".strip()
        rooms.setdefault(fact.effect.room, {}).setdefault(deed, {})[rows[fact.character_id].name] = None
    return {room: {deed: list(names) for deed, names in deeds.items()} for room, deeds in rooms.items()}


def _use_present_names(played: list[Result], rolled: list[Check], names: dict[int, str]) -> None:
    for part in (part for check in rolled for part in check.everyone):
        part.name = names.get(part.character_id, part.name)
    for result in played:
        seats = [replace(it, name=names.get(it.character_id or 0, it.name)) for it in result.placings]
        # A match tells namesakes apart by their seats' names.
        if len({seat.name for seat in seats}) == len(seats):
            result.placings = seats


async def _facts(tx: Transaction, event: Event) -> list[Fact]:
    """Return the gifts, the wounds, and what was done in rooms."""
    wanted = (
        tables.facts.c.kind.in_([Kind.GIFT, Kind.WOUND, Kind.ROOM]),
        facts.STANDING,
        event.covers(tables.facts),
    )
    return await facts.find(tx.connection, tx.guild_id, *wanted)
