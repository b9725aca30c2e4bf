"""How rooms are joined, and what waits in them."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from rules.freakfest.catalog import Catalog, Npc, Room
from rules.freakfest.limits import within
from rules.freakfest.loot import name_and_count
from rules.names import fold

#: An encounter has 30 seats, and players need some.
MOST_FOES = 20


class Layout:
    """Rooms by folded name. An exit goes both ways, whichever of its rooms names it."""

    def __init__(self, rooms: Mapping[str, Room]) -> None:
        self.rooms = rooms
        self._exits: dict[str, dict[str, None]] = {
            key: dict.fromkeys(filter(rooms.__contains__, map(fold, room.exits)))
            for key, room in rooms.items()
        }
        for key, exits in self._exits.items():
            for other in list(exits):
                self._exits[other][key] = None

    def beside(self, key: str) -> list[str]:
        """Return the rooms that one room leads to. From no room, which is "", those are the starts."""
        return list(self._exits[key]) if key else [key for key, room in self.rooms.items() if room.start]

    def reached(self, key: str, lets_in: Callable[[str], bool]) -> Iterator[str]:
        """Yield each room that can be walked to, nearest first."""
        seen, waiting = {key}, [key]
        for here in waiting:
            for other in self.beside(here):
                if other not in seen:
                    seen.add(other)
                    if lets_in(other):
                        waiting.append(other)
                        yield other

    def ways(self, key: str, lets_in: Callable[[str], bool]) -> list[str]:
        """Return a room's exits. Whoever is cut off from every start may go straight to one as well."""
        exits = self.beside(key)
        if not key or self.rooms[key].start or any(self.rooms[it].start for it in self.reached(key, lets_in)):
            return exits
        return list(dict.fromkeys([*exits, *self.beside("")]))


def foes_listed(listed: Iterable[str], catalog: Catalog) -> list[str]:
    """Return a name for each NPC of a list such as `Ghoul x2, The Maw`."""
    names: list[str] = []
    for part in listed:
        name, count = (part, None) if fold(part) in catalog.npcs else name_and_count(part)
        within(f"The count of {name}", count, 1, MOST_FOES)
        singular = name[:-1] if fold(name) not in catalog.npcs and fold(name[:-1]) in catalog.npcs else name
        names += [singular if count and name.lower().endswith("s") else name] * (count or 1)
    within("The number of NPCs in a room", len(names), 0, MOST_FOES)
    return names


def last_phase(npc: Npc, catalog: Catalog) -> Npc:
    """Return the phase in which an NPC falls, and whose gear it leaves."""
    while following := catalog.npcs.get(fold(npc.then)):
        npc = following
    return npc
