"""What is broken or out of reach in a chapter."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from rules.freakfest.catalog import Catalog, CatalogEntry, Find, Room, Trap
from rules.freakfest.loot import read_gift
from rules.freakfest.rooms.layout import Layout, foes_listed, last_phase
from rules.names import fold, listing
from rules.refusal import Refusal

_NAMED = 10
#: A search is d20 − 3 + INT. These are its best total with no INT, and with an ordinary one.
_BEST_ROLL, _BEST_SEARCH = 17, 20
#: The saved lobbies' NPCs, by folded name of the lobby.
Lobbies = Mapping[str, list[str]]


def check_entry(entry: CatalogEntry, catalog: Catalog) -> None:
    """Refuse a reward or an encounter that cannot be read, or that looks like a slip."""
    try:
        if isinstance(entry, Find) and entry.reward:
            read_gift(entry.reward, catalog)
        elif isinstance(entry, Room):
            foes_listed(entry.encounter, catalog)
    except Refusal as refusal:
        raise Refusal(f"{entry.name}: {refusal}") from None


def lobby_of(room: Room, lobbies: Collection[str]) -> str:
    """Return the folded name of the saved lobby that is a room's encounter, if it is one."""
    key = fold(", ".join(room.encounter))
    return key if key in lobbies else ""


def faults(catalog: Catalog, lobbies: Lobbies, held: Collection[str] = ()) -> list[str]:
    """Return a sentence for each fault. `held` is the folded names of what characters have or can pick up."""
    found = [*_missing(catalog, lobbies)]
    if catalog.rooms and not any(room.start for room in catalog.rooms.values()):
        return [*found, "No room has start=yes, so players have no way in."]
    sources = _sources(catalog, lobbies)
    return [*found, *_out_of_reach(catalog, sources, held), *_too_well_hidden(catalog, lobbies, held)]


def keys_given(catalog: Catalog, lobbies: Lobbies) -> set[str]:
    """Return the folded names of the keys that a find or an NPC gives, or the shop sells."""
    sources, keys = _sources(catalog, lobbies), {it.needs for it in catalog.rooms.values() if it.needs}
    return {fold(key) for key in keys if sources[fold(key)] or _is_sold(key, catalog)}


def _is_sold(name: str, catalog: Catalog) -> bool:
    ware = catalog.find_gear(name)
    return bool(ware and ware.price is not None and not ware.secret)


def _too_well_hidden(catalog: Catalog, lobbies: Lobbies, held: Collection[str]) -> Iterator[str]:
    easy = {key: it for key, it in catalog.finds.items() if it.dc <= _BEST_SEARCH}
    if len(easy) == len(catalog.finds):
        return
    hidden = keys_given(catalog, lobbies) - keys_given(replace(catalog, finds=easy), lobbies) - {*held}
    for room in catalog.rooms.values():
        if fold(room.needs) in hidden and not room.answer:
            yield (
                f"{room.name} needs {room.needs}, which only a find above DC {_BEST_SEARCH} gives. "
                f"The best search is {_BEST_ROLL} + INT."
            )


def _foes(room: Room, catalog: Catalog, lobbies: Lobbies) -> list[str]:
    with suppress(Refusal):
        return lobbies.get(lobby_of(room, lobbies)) or foes_listed(room.encounter, catalog)
    return []


def _missing(catalog: Catalog, lobbies: Lobbies) -> Iterator[str]:
    for room in catalog.rooms.values():
        for name in room.exits:
            if fold(name) not in catalog.rooms:
                yield f"{room.name} has an exit to nowhere: there is no room “{name}”."
        for name in dict.fromkeys(_foes(room, catalog, lobbies)):
            if fold(name) not in catalog.npcs and not lobby_of(room, lobbies):
                yield f"{room.name} has an encounter with “{name}”, which is no NPC and no saved lobby."
    within: list[Find | Trap] = [*catalog.finds.values(), *catalog.traps.values()]
    for entry in within:
        if fold(entry.room) not in catalog.rooms:
            yield f"The {entry.word} {entry.name} is nowhere: there is no room “{entry.room}”."


def _sources(catalog: Catalog, lobbies: Lobbies) -> dict[str, set[str]]:
    """Return the rooms in which each key can be had, by its folded name."""
    sources: dict[str, set[str]] = defaultdict(set)
    keys = {fold(room.needs) for room in catalog.rooms.values() if room.needs}
    for find in catalog.finds.values():
        if fold(find.room) in catalog.rooms and any(key in fold(find.reward) for key in keys):
            with suppress(Refusal):
                for name in read_gift(find.reward, catalog, trusting=True).gear:
                    sources[fold(name)].add(fold(find.room))
    for key, room in catalog.rooms.items():
        for npc in filter(None, (catalog.npcs.get(fold(it)) for it in _foes(room, catalog, lobbies))):
            for name in last_phase(npc, catalog).gear:
                sources[fold(name)].add(key)
    return sources


def _out_of_reach(catalog: Catalog, sources: dict[str, set[str]], held: Collection[str]) -> Iterator[str]:
    layout, rooms, reached = Layout(catalog.rooms), catalog.rooms, set[str]()

    def is_at_hand(name: str) -> bool:
        return fold(name) in held or _is_sold(name, catalog)

    def opens(key: str) -> bool:
        room = rooms[key]
        return bool(
            room.answer or not room.needs or is_at_hand(room.needs) or sources[fold(room.needs)] & reached
        )

    while further := {*layout.reached("", opens)} - reached:
        reached |= further
    joined = set(layout.reached("", lambda _: True))
    for key, room in rooms.items():
        if not room.needs or is_at_hand(room.needs):
            continue
        if not (where := sources[fold(room.needs)]):
            yield f"{room.name} needs {room.needs}, which nothing gives."
        elif not opens(key) and where & joined and where.isdisjoint(layout.reached("", key.__ne__)):
            yield f"{room.needs} is behind its own door: it can be had only by way of {room.name}."
    if cut_off := [room.name for key, room in rooms.items() if key not in reached]:
        names = [*cut_off[:_NAMED], f"{len(cut_off) - _NAMED} more"] if cut_off[_NAMED:] else cut_off
        yield f"Nobody can reach {listing(names)} from a start."
