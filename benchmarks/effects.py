"""What effects add to a Freak Fest attack, through the referee as in `benchmarks.referee`."""

import asyncio
from pathlib import Path

from benchmarks.figures import Figure, disk_folder
from benchmarks.referee import Bench, side_by_side
from rules.freakfest.catalog import CatalogEntry, Item, Npc, Weapon

#: Five items and their ten effects, all on the attack. Each attack still misses, so the fight lasts.
_EFFECTS = (
    ("attack +1", "damage +1"),
    ("melee -1", "damage +1"),
    ("all +1", "damage +1"),
    ("attack -1", "damage +1"),
    ("attack +1", "damage +1"),
)


def _entries(name: str, with_effects: bool) -> list[CatalogEntry]:
    """Return an NPC and its gear. The plain one has only its weapon."""
    items = [Item(f"Charm {n}", bonus=bonus) for n, bonus in enumerate(_EFFECTS) if with_effects]
    gear = ("Stick", *(item.name for item in items))
    return [Weapon("Stick", damage="4"), *items, Npc(name, gear=gear)]


async def _measure(folder: Path) -> list[Figure]:
    bench = await Bench(folder / "effects.db").prepare()
    await bench.enter([*_entries("Charmed", True), *_entries("Plain", False)[1:]])
    fights = [await bench.encounter(2, npc) for npc in ("Charmed", "Plain")]
    charmed, plain = await side_by_side(*fights, times=500)
    await bench.referee.database.close()
    return [Figure("An attack with ten effects", charmed, plain, "ms", "with none", 1.2)]


def measure() -> list[Figure]:
    with disk_folder() as folder:
        return asyncio.run(_measure(folder))
