"""An undo that deletes catalog entries is refused if play has taken them up since, as a deletion is."""

import asyncio
import json
from collections.abc import Sequence

from sqlalchemy import or_

from bot.referee.journal import Undoing, checks_first, step_of
from bot.referee.transaction import ENTRY, STEP, Transaction
from bot.services.characters.sheets import character_of
from bot.services.freakfest.apply_change import catalogs_in, open_encounters, rows_of
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import Fight, Pile
from bot.sheet_kinds import FREAK_FEST
from bot.store import changes, facts, tables
from bot.store.changes import Change
from bot.store.characters import CharacterRow
from rules.freakfest.catalog import Catalog, Room
from rules.game import World
from rules.names import fold


@checks_first(ENTRY)
async def _require_unused(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    # A shipped entry of the same name comes back in its place.
    shipped = {f"{it.word}:{fold(it.name)}" for it in Catalog.of(World())}
    new = [it for it in made if it.after and not it.before and it.key not in shipped]
    names = await asyncio.to_thread(lambda: {it.key: json.loads(it.after or "")["name"] for it in new})
    if not names:
        return
    things = {fold(name): name for key, name in names.items() if not key.startswith(f"{Room.word}:")}
    for mark in [*await marks.every(tx, Pile), *await marks.every(tx, Fight)]:
        if room := names.get(f"{Room.word}:{mark.room}"):
            raise undoing.refusal(
                f"{room} has {'things lying in it' if isinstance(mark, Pile) else 'a fight'}"
            )
        if isinstance(mark, Pile) and fold(mark.name) in things:
            raise undoing.refusal(f"{mark.name} lies in a room now")
    its = tables.changes.c.reversal_id == undoing.reversal_id, tables.changes.c.kind == STEP
    own_matches = {step_of(it)[0] for it in await changes.find(tx.connection, tx.guild_id, *its)}
    for loaded in (it for it in await open_encounters(tx) if it.row.id not in own_matches):
        for entry in (it for known in catalogs_in(loaded) for it in known):
            if f"{entry.word}:{fold(entry.name)}" in names:
                raise undoing.refusal(f"{entry.name} is in use in an encounter")
    if held := await _gained_since(tx, undoing, things):
        raise undoing.refusal(held)


async def _gained_since(tx: Transaction, undoing: Undoing, things: dict[str, str]) -> str:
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
