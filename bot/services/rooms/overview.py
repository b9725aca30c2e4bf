"""The whole chapter as its moderators see it: faults, who is where, what is left, and who has each key."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.characters.sheets import character_of
from bot.services.freakfest import lobbies
from bot.services.rooms import foes
from bot.services.whereabouts import marks, sites
from bot.services.whereabouts.marks import Mark, Opened, Pile, Unlocked, among
from bot.services.whereabouts.sites import Site
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, players
from bot.store.characters import CharacterRow
from bot.store.database import each
from rules.freakfest.catalog import Catalog, Find, Room, Trap
from rules.freakfest.character import Character
from rules.freakfest.rooms.faults import Lobbies, faults, keys_given
from rules.names import fold


@dataclass(frozen=True, slots=True)
class Holder:
    row: CharacterRow
    #: "dead", "unconscious" or "away", if they cannot bring it.
    absence: str


@dataclass(slots=True)
class Overview:
    faults: list[str]
    sites: list[Site]
    #: Every Freak Fest character's name, by id.
    names: dict[int, str]
    #: Who has each key, by its name as a lock gives it.
    holders: dict[str, list[Holder]]


async def chapter_faults(tx: Transaction, catalog: Catalog, held: Collection[str] = ()) -> list[str]:
    """Return what is wrong with a catalog's rooms, on this server."""
    cast, opened = await _cast(tx), {it.room: it for it in await marks.every(tx, Opened)}
    lost = (sites.channel_fault(tx, room, opened.get(key)) for key, room in catalog.rooms.items())
    return [*filter(None, lost), *await asyncio.to_thread(faults, catalog, cast, held)]


async def overview(tx: Transaction) -> Overview:
    tx.require_moderator()
    catalog, every = await asyncio.to_thread(Catalog.of, await tx.world()), await marks.find(tx)
    rows = await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST)
    holders = await _holders(tx, catalog.rooms.values(), rows)
    found = _sites(tx, catalog, every)
    held = {
        *(fold(key) for key, some in holders.items() if some),
        *(fold(it.name) for it in among(every, Pile)),
    }
    held |= {fold(site.room.needs) for site in found if site.room.needs and not site.is_locked}
    lost = [f"The {it.needs} to {it.name} has been lost." for it in await _lost(tx, catalog, found, held)]
    wrong = [*lost, *await chapter_faults(tx, catalog, held)]
    return Overview(wrong, found, {it.id: it.name for it in rows}, holders)


async def _cast(tx: Transaction) -> Lobbies:
    saved = lobbies.in_world(await tx.world())
    return {key: [npc.template for npc in lobby.npcs] for key, lobby in saved.items()}


def _sites(tx: Transaction, catalog: Catalog, every: list[Mark]) -> list[Site]:
    within: dict[str, list[Mark | Find | Trap]] = defaultdict(list)
    placed: list[Mark | Find | Trap] = [*every, *catalog.finds.values(), *catalog.traps.values()]
    for thing in placed:
        within[fold(thing.room)].append(thing)
    found = []
    for key, room in catalog.rooms.items():
        its = within[key]
        own = [it for it in its if isinstance(it, Mark)]
        site = Site(
            room,
            [it for it in its if isinstance(it, Find)],
            [it for it in its if isinstance(it, Trap)],
            own,
            None,
        )
        site.channel = sites.channel_of(tx, room, site.mark(Opened))
        found.append(site)
    return found


async def _lost(tx: Transaction, catalog: Catalog, found: list[Site], held: Collection[str]) -> list[Room]:
    """Return the locked rooms whose key has been given out, is not `held`, and cannot be had again."""
    shut = [it.room for it in found if it.is_locked and it.room.needs and fold(it.room.needs) not in held]
    if not shut:
        return []
    rooms, cast = dict(catalog.rooms), await _cast(tx)
    for site in found:
        if left := foes.survivors(site):
            rooms[site.key] = replace(site.room, encounter=tuple(it.template for it in left.foes))
    finds = {fold(it.name): it for site in found for it in site.left(site.finds)}
    remaining = replace(catalog, rooms=rooms, finds=finds)
    gone = await asyncio.to_thread(lambda: keys_given(catalog, cast) - keys_given(remaining, cast))
    return [room for room in shut if fold(room.needs) in gone]


async def stuck_keys(tx: Transaction) -> list[tuple[Room, Holder | None]]:
    """Return each locked, open room whose key nobody can bring, with one who has it unless it is lost."""
    if not (opened := {it.room for it in await marks.every(tx, Opened)}):
        return []
    shut = opened - {it.room for it in await marks.every(tx, Unlocked)}
    if not (locked := [room for key, room in (await sites.rooms(tx)).items() if key in shut and room.needs]):
        return []
    holders = await _holders(tx, locked, await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST))
    lying = {fold(it.name) for it in await marks.every(tx, Pile) if it.room in opened}
    wanted = [(room, holders[room.needs]) for room in locked if fold(room.needs) not in lying]
    stuck: list[tuple[Room, Holder | None]] = [
        (room, some[0]) for room, some in wanted if some and all(it.absence for it in some)
    ]
    if unheld := {fold(room.name) for room, some in wanted if not some}:
        catalog = await asyncio.to_thread(Catalog.of, await tx.world())
        lost = await _lost(tx, catalog, _sites(tx, catalog, await marks.find(tx)), ())
        stuck += [(room, None) for room in lost if fold(room.name) in unheld]
    return stuck


async def _holders(
    tx: Transaction, rooms: Iterable[Room], rows: list[CharacterRow]
) -> dict[str, list[Holder]]:
    if not (keys := [room.needs for room in rooms if room.needs]):
        return {}
    wanted = set(map(fold, keys))

    def keys_of(row: CharacterRow) -> tuple[CharacterRow, Character, set[str]]:
        sheet = character_of(row)
        return row, sheet, wanted & {fold(gear.name) for gear in sheet.inventory if gear.at_hand}

    having = [it for it in await each(keys_of, await roster.as_they_stand(tx, rows)) if it[2]]
    away = await players.away_among(
        tx.connection, tx.guild_id, {row.owner_id for row, _, _ in having}, tx.now
    )
    found: dict[str, list[Holder]] = defaultdict(list)
    for row, sheet, held in having:
        absence = sheet.state.lower() if sheet.health <= 0 else "away" * (row.owner_id in away)
        for key in held:
            found[key].append(Holder(row, absence))
    return {key: found[fold(key)] for key in keys}
