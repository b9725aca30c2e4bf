"""A server's Freak Fest catalog, as its moderators keep it."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import ClassVar

from bot.referee.jobs import Job, Part
from bot.referee.transaction import Transaction
from bot.services.characters.sheets import character_of
from bot.services.freakfest import entry_uses
from bot.services.freakfest.entry_uses import NAMED
from bot.services.whereabouts import sites
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from bot.store.changes import Reversal
from bot.store.database import each
from rules import kept_npcs
from rules.freakfest.catalog import KINDS, Catalog, CatalogEntry, Npc, wording
from rules.freakfest.character import Character
from rules.freakfest.enrolment import check_sale
from rules.freakfest.rooms.faults import check_entry
from rules.names import clean_name, fold, listing, pick
from rules.refusal import Refusal


async def on_offer(tx: Transaction) -> Catalog:
    world = await tx.world()
    return await asyncio.to_thread(lambda: Catalog.of(world).on_offer(world))


async def shelf(tx: Transaction, kind: str) -> dict[str, CatalogEntry]:
    """One kind's entries, by folded name. Players see no NPC, and no secret that they do not hold."""
    if not KINDS[kind].for_players:
        tx.require_moderator()
    world = await tx.world()
    whole = await asyncio.to_thread(Catalog.of, world)
    entries = whole.on_offer(world)
    if not tx.is_moderator:
        entries = entries.public([entry for sheet in await _sheets(tx) for entry in sheet.excerpt(whole)])
    return entries.shelf(kind)


async def look_up(tx: Transaction, kind: str, typed: str) -> CatalogEntry:
    entries = await shelf(tx, kind)
    return entries[fold(pick(typed, (entry.name for entry in entries.values()), kind))]


async def revise(tx: Transaction, kind: str, name: str, figures: Mapping[str, str]) -> CatalogEntry:
    """Change some of an entry's figures, making it first if there is none of that name."""
    tx.require_moderator()
    before = (await shelf(tx, kind)).get(fold(name)) or KINDS[kind](clean_name(name))
    entry = wording.revised(before, figures)
    entry.check()
    check_sale(before, entry)
    catalog = Catalog.of(await tx.world())
    catalog.add(entry)
    catalog.check()
    catalog.check_cures(entry)
    catalog.check_charges(entry)
    check_entry(entry, catalog)
    await tx.save_entries([(kind, entry.name, entry)])
    own = any(any(sheet.excerpt(Catalog.holding([entry]))) for sheet in await _sheets(tx))
    await tx.audit(f"sets the catalog’s {kind} {entry.name}: {wording.figures(entry) or 'plain'}", own=own)
    return entry


@dataclass(kw_only=True)
class Deleting(Job):
    """Deletes one of the server's own entries. A shipped one of the same name then comes back."""

    kind: ClassVar[str] = "entry deletion"

    shelf: str
    name: str
    own: bool = False
    is_shipped: bool = False

    async def plan(self, tx: Transaction) -> list[Part]:
        tx.require_moderator()
        entry, key, world = await look_up(tx, self.shelf, self.name), fold(self.name), await tx.world()
        if key not in (stored := world.catalog.get(self.shelf, {})):
            raise Refusal(f"{entry.name} ships with the bot, so it can be changed but not deleted.")
        others = {other: body for other, body in stored.items() if other != key}
        after = replace(world, catalog={**world.catalog, self.shelf: others})
        going, left = Catalog.holding([entry]), await asyncio.to_thread(Catalog.of, after)
        if needed := await asyncio.to_thread(entry_uses.naming, going, left):
            raise Refusal("{} cannot be deleted: {}.".format(*needed))
        left.check()
        users = await _users(tx, entry)
        self.own = any(owner_id == tx.caller.user_id for owner_id, _ in users)
        self.is_shipped = any(type(it) is type(entry) and fold(it.name) == key for it in left)
        if not self.is_shipped and (use := await entry_uses.in_play(tx, going, after)):
            raise Refusal(f"{use.what}. {use.advice}.")
        if users and not self.is_shipped:
            names = [*(name for _, name in users[:NAMED]), *(["others"] if users[NAMED:] else [])]
            raise Refusal(f"{entry.name} is still on the sheet of {listing(names)}. Take it off first.")
        self.reversal = Reversal(f"the deletion of {entry.name}", ruling=True)
        return []

    async def apply(self, tx: Transaction, items: Part) -> None:
        kinds = [self.shelf, *([kept_npcs.KIND] if self.shelf == Npc.word else [])]
        await tx.write_entries(dict.fromkeys((kind, fold(self.name)) for kind in kinds))
        await sites.clear_away(tx, [(self.shelf, fold(self.name))])
        await tx.audit(f"deletes the catalog’s {self.shelf} {self.name}", own=self.own)


async def _sheets(tx: Transaction) -> list[Character]:
    """The caller's own."""
    rows = await characters.find(tx.connection, tx.guild_id, owner_id=tx.caller.user_id or 0, kind=FREAK_FEST)
    return list(map(character_of, rows))


async def _users(tx: Transaction, entry: CatalogEntry) -> list[tuple[int, str]]:
    """The owner and name of each character whose sheet names the entry."""
    alone = Catalog.holding([entry])
    rows = await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST) if entry.for_players else []
    uses = await each(lambda row: any(character_of(row).excerpt(alone)), rows)
    return [(row.owner_id, row.name) for row in compress(rows, uses)]
