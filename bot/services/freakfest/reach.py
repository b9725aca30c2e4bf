"""Changing characters wherever they are: on the stored sheet, or as a ruling in the encounter that has them.

Nothing here asks who the caller is, since a player's roll may set off what a moderator arranged.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from bot.referee.scene import Scene
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.characters.editing import note, save
from bot.services.characters.sheets import character_of
from bot.services.freakfest.encounters import characters_in
from bot.store import characters, matches
from bot.store.characters import CharacterRow
from rules.edits import SeatEdit
from rules.entries import Entry, Tone
from rules.freakfest.character import Character
from rules.freakfest.encounter import Fighter
from rules.refusal import Refusal


@dataclass(slots=True)
class Applied:
    #: What happened on the stored sheets, for the caller to tell.
    entries: list[Entry] = field(default_factory=list)
    #: Committed, and still to be announced once the transaction ends.
    sittings: list[Sitting] = field(default_factory=list)


async def sitting_of(visit: Visit, match_id: int) -> Sitting:
    """One of several that a visit may commit: an interaction's id can be on one step only."""
    stored = await matches.by_id(visit.connection, visit.guild_id, match_id)
    assert stored is not None
    caller = replace(visit.caller, interaction_id=None)
    return Sitting(replace(visit, caller=caller, audited=False), Scene.of(stored))


async def afresh(visit: Visit, rows: Sequence[CharacterRow]) -> list[CharacterRow]:
    """As they are stored now, each once and in the same order."""
    ids = dict.fromkeys(row.id for row in rows)
    found = {row.id: row for row in await characters.find(visit.connection, visit.guild_id, ids=ids)}
    return [found[id_] for id_ in ids if id_ in found]


def fighter_of(scene: Scene, row: CharacterRow) -> Fighter:
    if fighter := characters_in(scene).get(row.id):
        return fighter
    raise Refusal(f"{row.name} is just joining or leaving an encounter. Try again in a moment.")


async def apply(
    visit: Visit,
    rows: Sequence[CharacterRow],
    why: str,
    tone: Tone,
    on_sheet: Callable[[Character], str],
    in_encounter: Callable[[Fighter], tuple[str, Sequence[SeatEdit]]],
) -> Applied:
    """`why` is a sentence for the histories and the encounters. Both functions give an account."""
    applied, held = Applied(), dict[int, list[CharacterRow]]()
    for row in await afresh(visit, rows):
        if row.held_by is not None:
            held.setdefault(row.held_by, []).append(row)
            continue
        character = character_of(row)
        if account := on_sheet(character):
            await save(visit, row, character, f"{account} {why}")
            applied.entries.append(Entry(None, account, tone))
    for match_id, group in held.items():
        sitting, edits = await sitting_of(visit, match_id), list[SeatEdit]()
        for row in group:
            account, own = in_encounter(fighter_of(sitting.scene, row))
            edits += own
            if own:
                await note(visit, row, f"In an encounter: {account} {why}")
            elif account:
                applied.entries.append(Entry(None, account, tone))
        if edits:
            sitting.say(Entry(None, why, Tone.RULING))
            sitting.play(*edits)
            await sitting.commit()
            applied.sittings.append(sitting)
    return applied
