"""A search in a chapter of 200 rooms and 1,500 finds: load, roll, store and commit, as for one action."""

import asyncio
import itertools
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, disk_folder
from benchmarks.referee import Bench, side_by_side
from bot.cogs.rooms.acting import Whose, carry_out
from bot.referee.audience import EVERYONE
from bot.referee.caller import Caller
from bot.services.characters import editing
from bot.services.rooms import searching
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import Opened, Position
from bot.sheet_kinds import FREAK_FEST
from rules.freakfest.catalog import CatalogEntry, Find, Room
from rules.freakfest.character import Character, Gear

ROOMS, FINDS, SEARCHES = 200, 1500, 300
_GUILD, _CHANNEL = 1, 1


def measure() -> list[Figure]:
    with disk_folder() as folder:
        return asyncio.run(_measure(folder))


async def _measure(folder: Path) -> list[Figure]:
    """Every search finds something, which is the costly case."""
    bench, ids = await Bench(folder / "rooms.db").prepare(), itertools.count(10**6)
    entries: list[CatalogEntry] = [
        Room(f"Room {n}", exits=(f"Room {(n + 1) % ROOMS}",)) for n in range(ROOMS)
    ]
    entries += [
        Find(f"Find {n}", f"Room {n % ROOMS}", n // ROOMS, "Rope, 5 coins", "A clue.") for n in range(FINDS)
    ]
    async with bench.referee.transaction(Caller(_GUILD, _CHANNEL, manages_server=True)) as tx:
        await tx.save_entries([(it.word, it.name, it) for it in entries])
        await marks.save(tx, *((None, Opened(f"room{n}")) for n in range(ROOMS)))
        for player in range(SEARCHES):
            sheet = Character(f"Seeker {player}", class_name="Nerd", inventory=[Gear("Brick")])
            row = await editing.create(tx, 100 + player, FREAK_FEST, sheet)
            await marks.save(tx, (None, Position(f"room{player % ROOMS}", row.id)))
    players = itertools.count(100)

    async def search() -> None:
        caller = Caller(_GUILD, _CHANNEL, next(players), interaction_id=next(ids), audience=EVERYONE)
        async with bench.referee.transaction(caller) as tx:
            _, report = await carry_out(tx, Whose(), "search", partial(searching.search, reroll=None))
        assert report.private

    action, searched = await side_by_side(await bench.face_offs(), search, times=SEARCHES)
    await bench.referee.database.close()
    return [
        Figure(f"A search among {ROOMS} rooms and {FINDS:,} finds", searched, action, "ms", "one action", 3)
    ]
