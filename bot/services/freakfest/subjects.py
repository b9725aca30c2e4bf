"""Whom a moderator means by a name, a list of names, `all` or `here`."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress

from bot.referee.audience import Visibility
from bot.referee.availability import is_approved
from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest import downtime
from bot.services.whereabouts import company
from bot.services.whereabouts.company import ALL, HERE
from bot.sheet_kinds import FREAK_FEST
from bot.store import facts
from bot.store.characters import CharacterRow
from bot.store.database import each
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.names import few, find, fold, pick, split_names
from rules.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Targets:
    rows: list[CharacterRow]
    #: What to call them together.
    who: str
    #: The seats of NPCs in the channel's encounter.
    npcs: list[str]
    #: For the moderator alone.
    remarks: list[str]


async def targets(tx: Transaction, typed: str, alive: bool = True) -> Targets:
    """Return stored characters. Of a list that must be `alive`, only a known death is refused."""
    found = await among(tx, typed, {row.name: row for row in await roster.owned_by(tx, None, FREAK_FEST)})
    dead = await _dead(tx, found.rows) if alive else []
    if dead and (len(found.rows) > 1 or fold(typed) in (ALL, HERE)):
        dead = await _dead(tx, dead, tx.channel_sight)
    for profile in await roster.profiles(tx, dead[:1]):
        downtime.sheet_of(profile).require_alive()
    return found


async def among(tx: Transaction, typed: str, known: Mapping[str, CharacterRow | None]) -> Targets:
    """Read a list with commas, of names that are `known`. None is an NPC.

    `all` stands for those whom the channel takes to be alive, and `here` for those of them in its room.
    """
    present = await company.here(tx, typed, known)

    def meant(part: str) -> str | None:
        if present and fold(part) == HERE:
            return HERE
        is_all = fold(part) == ALL and fold(find(part, known) or "") != ALL
        if (
            not (is_all or find(part, known))
            and (npc := Catalog.of(world).npcs.get(fold(part)))
            and npc.unique
        ):
            raise Refusal(f"{npc.name} is a unique NPC. Name it by itself, here or in /mod sheet.")
        return None if is_all else pick(part, known, "Freak Fest character")

    world = await tx.world(split_names(typed, known))
    names = await asyncio.to_thread(
        lambda: list(map(meant, dict.fromkeys(split_names(typed, known) or [typed])))
    )
    near = {row.id for row in present or ()}
    wanted = ((name, row) for name, row in known.items() if row and (None in names or row.id in near))
    admitted = {name: row for name, row in wanted if is_approved(tx, row)}
    mourned, revived = await _taken_for_dead(tx, list(admitted.values()))
    living = {name: row for name, row in admitted.items() if row.id not in mourned}
    groups: dict[str | None, list[str]] = {None: list(living)}
    groups |= {HERE: [name for name, row in living.items() if row.id in near]} if near else {}
    found = dict.fromkeys(it for name in dict.fromkeys(names) for it in groups.get(name, [name or ""]))
    if not found:
        raise Refusal(
            "Nobody in this room is alive." if near else "This server has no living Freak Fest character."
        )
    rows, npcs = [row for name in found if (row := known[name])], [it for it in found if not known[it]]
    # A list of the living would tell of a death that the channel has not heard of.
    is_everyone = fold(typed) == ALL and None in names
    left_out = [name for name in revived if name not in found]
    remarks = [f"Left out, as this channel takes them for dead: {few(left_out)}."] if left_out else []
    return Targets(rows, "everyone" if is_everyone else few([row.name for row in rows]), npcs, remarks)


async def _taken_for_dead(tx: Transaction, rows: list[CharacterRow]) -> tuple[set[int], list[str]]:
    """Return the ids of those whom the channel takes for dead, and the names of any of them who are not."""
    if not rows:
        return set(), []
    dead = {row.id for row in await _dead(tx, rows)}
    doubtful = dead | await facts.changed_for_several(tx.connection, tx.guild_id, "health")
    mourned = await _dead(tx, [row for row in rows if row.id in doubtful], tx.channel_sight)
    return {row.id for row in mourned}, [row.name for row in mourned if row.id not in dead]


async def _dead(
    tx: Transaction, rows: list[CharacterRow], sight: Visibility | None = None
) -> list[CharacterRow]:
    profiles = await roster.profiles(tx, rows, sight)
    return list(compress(rows, await each(lambda it: downtime.sheet_of(it).dead, profiles)))


async def is_for_sheets(tx: Transaction, typed: str) -> bool:
    """Return whether the names mean stored characters, and not the seats of the channel's match."""
    names = [row.name for row in await roster.owned_by(tx, None, FREAK_FEST)]
    loaded = await tx.match_here()
    if await company.here(
        tx, typed, [*names, *(seat.name for seat in loaded.match.seats)] if loaded else names
    ):
        return True
    if loaded and loaded.match.spar:
        return _is_for_more_than_copies(typed, names, loaded)
    if loaded is None or not loaded.game.holds_sheets:
        return loaded is None and bool(names)
    seats = [seat.name for seat in loaded.match.seats if not seat.released]
    absent = {*map(fold, names)} - {*map(fold, seats), ALL}
    return any(fold(part) in absent for part in split_names(typed, [*names, *seats]))


def _is_for_more_than_copies(typed: str, names: list[str], spar: LoadedMatch) -> bool:
    """In a spar's channel a name means the stored character. Only a seat that has none is ruled on there."""
    copies = [seat.name for seat in spar.match.seats if seat.character_id is None]
    known = {fold(name): name for name in (*names, *copies)}
    parts = split_names(typed, known.values())
    if ALL in map(fold, parts) and ALL not in known:
        raise Refusal(
            "In a spar’s channel “all” could be its two seats or every character. Name those whose sheets "
            "are to change, or use /mod adjust or /mod call for the spar."
        )
    return any(find(part, known.values()) not in copies for part in parts)


@dataclass(frozen=True, slots=True)
class Subject:
    """Whom a moderator can name: a stored character, or an NPC in the channel's encounter."""

    name: str
    #: None for an NPC.
    row: CharacterRow | None


async def subjects_on_offer(tx: Transaction) -> dict[str, Subject]:
    """Return everyone, by name. Seats in this channel's encounter come first."""
    rows, found = {row.id: row for row in await roster.owned_by(tx, None, FREAK_FEST)}, {}
    if loaded := await downtime.encounter_here(tx):
        found = {it.name: Subject(it.name, rows.get(it.character_id or 0)) for it in loaded.match.seats}
    await each(lambda row: found.setdefault(row.name, Subject(row.name, row)), list(rows.values()))
    return found


async def subject_named(tx: Transaction, typed: str) -> Subject:
    known = await subjects_on_offer(tx)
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
