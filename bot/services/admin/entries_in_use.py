"""An undo that deletes catalog entries is refused if play has taken them up since, as a deletion is."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import or_

from bot.referee.journal import Undoing, checks_first, step_of
from bot.referee.transaction import ENTRY, STEP, Transaction
from bot.services.characters.sheets import character_of
from bot.services.freakfest import entry_uses
from bot.services.freakfest.apply_change import rows_of
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import Fight, Pile
from bot.sheet_kinds import FREAK_FEST
from bot.store import changes, facts, tables
from bot.store.changes import Change
from bot.store.characters import CharacterRow
from rules.freakfest.catalog import KINDS, Catalog, Room
from rules.game import World
from rules.names import fold


@checks_first(ENTRY)
async def _require_unused(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    world = await tx.world()
    going, after = await asyncio.to_thread(_parted, world, made)
    if not any(going):
        return
    if needed := await asyncio.to_thread(lambda: entry_uses.naming(going, Catalog.of(after))):
        raise undoing.refusal("{} is needed now ({})".format(*needed))
    for mark in [*await marks.every(tx, Pile), *await marks.every(tx, Fight)]:
        if room := going.rooms.get(mark.room):
            raise undoing.refusal(
                f"{room.name} has {'things lying in it' if isinstance(mark, Pile) else 'a fight'}"
            )
    its = tables.changes.c.reversal_id == undoing.reversal_id, tables.changes.c.kind == STEP
    own_matches = {step_of(it)[0] for it in await changes.find(tx.connection, tx.guild_id, *its)}
    if use := await entry_uses.in_play(tx, going, after, own_matches):
        raise undoing.refusal(use.what)
    things = {fold(it.name) for it in going if not isinstance(it, Room)}
    if held := await _gained_since(tx, undoing, things):
        raise undoing.refusal(held)


def _parted(world: World, made: Sequence[Change]) -> tuple[Catalog, World]:
    """Return the entries that an undo deletes, and the world that it leaves."""
    left, new = {kind: dict(shelf) for kind, shelf in world.catalog.items()}, dict[str, dict[str, str]]()
    shipped = Catalog.of(World())
    for change in made:
        kind, _, key = change.key.partition(":")
        if change.before:
            left.setdefault(kind, {})[key] = change.before
        # A shipped entry of the same name comes back in its place.
        elif (body := left.get(kind, {}).pop(key, None)) and kind in KINDS and key not in shipped.shelf(kind):
            new.setdefault(kind, {})[key] = body
    return Catalog.own(World(new)), replace(world, catalog=left)


async def _gained_since(tx: Transaction, undoing: Undoing, things: set[str]) -> str:
    """Return words for someone who has come by one of these since, and still has it, or ""."""
    each = tables.facts.c
    later = or_(
        each.reversal_id > undoing.reversal_id, each.reversal_id.is_(None) & (each.at > undoing.target.at)
    )
    since = await facts.find(tx.connection, tx.guild_id, facts.STANDING, later)
    rows = await rows_of(tx, {it.character_id for it in since})

    def first(rows: list[CharacterRow]) -> str:
        gains = {(it.character_id, name) for it in since for name in it.effect.gained}
        for row in (row for row in rows if row.kind == FREAK_FEST):
            for name in character_of(row).entry_names:
                if fold(name) in things and (row.id, name) in gains:
                    return f"{name} is on the sheet of {row.name} now"
        return ""

    return await asyncio.to_thread(first, rows)
