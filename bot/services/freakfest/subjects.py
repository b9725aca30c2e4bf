"""Whom a moderator can name in Freak Fest: a stored character, or an NPC in the channel's encounter."""

import asyncio
from dataclasses import dataclass

from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest import downtime
from bot.sheet_kinds import FREAK_FEST
from bot.store.characters import CharacterRow
from rules.freakfest.character import Character
from rules.names import pick
from rules.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Subject:
    name: str
    #: None for an NPC.
    row: CharacterRow | None


async def on_offer(tx: Transaction) -> dict[str, Subject]:
    """Return everyone, by name. Seats in this channel's encounter come first."""
    rows, found = {row.id: row for row in await roster.owned_by(tx, None, FREAK_FEST)}, {}
    if loaded := await downtime.encounter_here(tx):
        found = {
            seat.name: Subject(seat.name, rows.get(seat.character_id or 0)) for seat in loaded.match.seats
        }
    for row in rows.values():
        found.setdefault(row.name, Subject(row.name, row))
    return found


async def named(tx: Transaction, typed: str) -> Subject:
    known = await on_offer(tx)
    return known[await asyncio.to_thread(pick, typed, known, "Freak Fest character")]


async def as_it_stands(tx: Transaction, subject: Subject) -> Character:
    if subject.row:
        return downtime.sheet_of(await roster.profile_of(tx, subject.row))
    return npc_in(await downtime.encounter_here(tx), subject.name)


def npc_in(loaded: LoadedMatch | None, name: str) -> Character:
    if loaded is None or name not in loaded.progress.state.fighters:
        raise Refusal(f"{name} is just joining or leaving the encounter. Try again in a moment.")
    character: Character = loaded.progress.state.fighters[name].character
    return character
