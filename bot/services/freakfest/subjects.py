"""Whom a moderator can name in Freak Fest: a stored character, or an NPC in the channel's encounter."""

import asyncio
from dataclasses import dataclass

from bot.referee.scene import Scene
from bot.referee.transaction import Visit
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


async def on_offer(visit: Visit) -> dict[str, Subject]:
    """Return everyone, by name. Seats in this channel's encounter come first."""
    rows, found = {row.id: row for row in await roster.owned_by(visit, None, FREAK_FEST)}, {}
    if scene := await downtime.encounter_here(visit):
        found = {
            seat.name: Subject(seat.name, rows.get(seat.character_id or 0)) for seat in scene.match.seats
        }
    for row in rows.values():
        found.setdefault(row.name, Subject(row.name, row))
    return found


async def named(visit: Visit, typed: str) -> Subject:
    known = await on_offer(visit)
    return known[await asyncio.to_thread(pick, typed, known, "Freak Fest character")]


async def as_it_stands(visit: Visit, subject: Subject) -> Character:
    if subject.row:
        return downtime.sheet_of(await roster.profile_of(visit, subject.row))
    return npc_in(await downtime.encounter_here(visit), subject.name)


def npc_in(scene: Scene | None, name: str) -> Character:
    if scene is None or name not in scene.progress.state.fighters:
        raise Refusal(f"{name} is just joining or leaving the encounter. Try again in a moment.")
    character: Character = scene.progress.state.fighters[name].character
    return character
