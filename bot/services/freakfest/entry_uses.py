"""What keeps catalog entries from being deleted, by a moderator or by an undo."""

import asyncio
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from sqlalchemy import select

from bot.referee.transaction import Transaction
from bot.services.freakfest import lobbies
from bot.services.freakfest.apply_change import catalogs_in, open_encounters
from bot.services.whereabouts import marks, sites
from bot.services.whereabouts.marks import Pile
from bot.store import tables
from rules.freakfest.catalog import Catalog
from rules.freakfest.loot import names_in
from rules.game import World
from rules.names import fold, listing

#: The most that a refusal names.
NAMED = 5
#: What an entry does with another, by the field that names that one.
_USES = {
    "ammo": "uses it as ammo",
    "then": "has it as its next phase",
    "gear": "carries it",
    "needs": "needs it",
    "class_name": "has it as its class",
    **dict.fromkeys(("inflicts", "table", "attacks"), "inflicts it"),
}


@dataclass(frozen=True, slots=True)
class Use:
    #: Neither has a full stop.
    what: str
    advice: str


def naming(going: Catalog, left: Catalog) -> tuple[str, str] | None:
    """Return an entry that those which are `left` cannot do without, and what they do with it."""
    names, uses = {fold(it.name): it.name for it in going}, dict[str, dict[str, str]]()
    for other in left:
        for it in other.references():
            if (name := names.get(fold(it.name))) and not left.find(it):
                uses.setdefault(name, {})[other.name] = _USES.get(it.figure, f"has it under {it.figure}")
    for user, use, needed in _in_chapter(left):
        if entry := going.find_gear(needed) or going.npcs.get(fold(needed)):
            uses.setdefault(entry.name, {})[user] = use
    for name, users in uses.items():
        told = [f"{user} {use}" for user, use in users.items()]
        return name, listing([*told[:NAMED], *(["others name it too"] if told[NAMED:] else [])])
    return None


def _in_chapter(catalog: Catalog) -> Iterator[tuple[str, str, str]]:
    """Yield each room and find that has gear or an NPC which the catalog lacks, with its use and its name."""
    for room in catalog.rooms.values():
        if room.needs and not catalog.find_gear(room.needs):
            yield room.name, "is opened by it", room.needs
        foes = (name for it in room.encounter for name in names_in(it))
        yield from ((room.name, "has it in its encounter", it) for it in foes if fold(it) not in catalog.npcs)
    for find in catalog.finds.values():
        yield from ((find.name, "gives it", it) for it in names_in(find.reward) if not catalog.find_gear(it))


async def in_play(
    tx: Transaction, going: Catalog, left: World, but_matches: Collection[int] = ()
) -> Use | None:
    """Return a use of one of these entries by an encounter, a saved lobby, a check or a room's floor."""
    for loaded in (it for it in await open_encounters(tx) if it.row.id not in but_matches):
        for entry in (it for known in catalogs_in(loaded) for it in known):
            if fold(entry.name) in going.shelf(entry.word):
                return Use(f"{entry.name} is in use in an encounter", "That must wait until it ends")
    for kept in await asyncio.to_thread(lambda: lobbies.in_world(left).values()) if going.npcs else ():
        for npc in filter(None, (going.npcs.get(fold(it.template)) for it in kept.npcs)):
            return Use(
                f"{npc.name} is in the saved lobby {kept.name}", "Delete that first, with /freakfest save"
            )
    if name := await _promised(tx, going):
        return Use(f"{name} is the reward of a check", "That must be closed and revealed first")
    for pile in (it for it in await marks.every(tx, Pile) if going.find_gear(it.name)):
        site = await sites.load(tx, pile.room)
        return Use(
            f"{pile.name} lies in {site.name if site else 'a room'}",
            "Have it taken away, or reset that room, first",
        )
    return None


async def _promised(tx: Transaction, going: Catalog) -> str | None:
    """Once its entry was gone, a check's card would name a secret."""
    checks = tables.checks.c
    promising = select(checks.state).where(checks.guild_id == tx.guild_id, checks.is_open | checks.is_owing)
    states = list(await tx.connection.scalars(promising))

    def rewards() -> Iterator[str]:
        for state in states:
            yield from (json.loads(state).get("reward") or {}).get("gear", ())

    return await asyncio.to_thread(
        lambda: next((it.name for it in map(going.find_gear, rewards()) if it and it.secret), None)
    )
