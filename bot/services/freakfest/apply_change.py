"""Changing characters wherever they are: on the stored sheet, or as a ruling in the encounter that has them.

An unfinished encounter has its own copies of sheets and catalog entries, which are read here too.
Nothing here asks who the caller is, since a player's roll may set off what a moderator arranged.
"""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

from bot.referee import sheet_record
from bot.referee.jobs import STEP_COST, Part, cost_of, in_parts
from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.services.characters.sheets import character_of
from bot.services.freakfest.alterations import Alteration, Giving, Outcome, Patient
from bot.store import characters, matches, memos
from bot.store.characters import CharacterRow
from bot.store.database import each
from bot.store.facts import Fact
from bot.store.matches import MatchRow
from rules import codec
from rules.board import PUBLIC
from rules.edits import Call
from rules.entries import Entry, Tone
from rules.freakfest import FreakFest
from rules.freakfest.catalog import KINDS, Catalog
from rules.freakfest.character import Character
from rules.freakfest.encounter import Fighter
from rules.freakfest.rulings import parcelled
from rules.game import World
from rules.refusal import Refusal

#: A fight is told this in the place of words that not all its readers may read.
_UNSEEN = "Something happens out of sight."


@dataclass(slots=True)
class Applied:
    row: CharacterRow
    alteration: Alteration
    #: As it leaves them, and their health before.
    character: Character
    health: int
    outcome: Outcome
    #: The encounter that it went into.
    fight: MatchRow | None = None
    refusal: str = ""


def parts(rows: Iterable[CharacterRow]) -> list[Part]:
    """Return characters' ids as the parts of a job. Those of one encounter stay together, for one step."""
    groups: dict[int, list[CharacterRow]] = {}
    for row in rows:
        groups.setdefault(row.held_by or -row.id, []).append(row)
    return in_parts(
        ([row.id for row in group], STEP_COST if group[0].held_by else cost_of(group[0].sheet))
        for group in groups.values()
    )


async def rows_of(tx: Transaction, ids: Iterable[int | str]) -> list[CharacterRow]:
    """Return those that are still stored, each once and in the same order."""
    wanted = dict.fromkeys(map(int, ids))
    found = {row.id: row for row in await characters.find(tx.connection, tx.guild_id, ids=wanted)}
    return [found[id_] for id_ in wanted if id_ in found]


async def apply(
    tx: Transaction,
    changes: Sequence[tuple[CharacterRow, Alteration]],
    why: str,
    *,
    lenient: bool = False,
    at: float = 0,
) -> list[Applied]:
    """Alter each character. `why` is a sentence for those who can read the caller's channel.

    If it is `lenient`, one who would be refused is left as they were, and holds up nobody else. `at`
    dates it back to its cause, so that it belongs to the same event.
    """
    held = await matches.by_ids(tx.connection, tx.guild_id, {it.held_by for it, _ in changes if it.held_by})
    scenes = {stored.row.id: LoadedMatch.of(stored) for stored in held}
    fighters = {id_: it for loaded in scenes.values() for id_, it in characters_in(loaded).items()}
    stored = {row.id: character_of(row) for row, _ in changes}
    sheets = [*stored.values(), *(fighters[id_].character for id_ in stored if id_ in fighters)]
    world = await _world_with(
        tx, {name for it in (*sheets, *(it for _, it in changes)) for name in it.entry_names}
    )
    catalog, applied = Catalog.of(world), []

    def make(row: CharacterRow, alteration: Alteration, fight: MatchRow | None) -> None:
        fighter = fighters.get(row.id) if fight else None
        character = deepcopy(fighter.character) if fighter else stored[row.id]
        done = Applied(row, alteration, character, character.health, Outcome(), fight)
        try:
            if fight and not fighter:
                raise Refusal(f"{row.name} is just joining or leaving an encounter. Try again in a moment.")
            is_private = fight is not None and not tx.is_heard_in(fight.channel_id, fight.audience)
            patient = Patient(character, fighter.name if fighter else "", catalog, world, is_private)
            done.outcome = alteration.make(patient)
        except Refusal as refusal:
            if not lenient:
                raise
            done.refusal = str(refusal)
        applied.append(done)

    for row, alteration in changes:
        inside, outside = alteration.for_a_fighter() if row.held_by else (None, alteration)
        if inside:
            make(row, inside, scenes[row.held_by or 0].row)
        if outside:
            make(row, outside, None)
    changed = (it for it in applied if it.outcome.account and not it.fight)
    writes = [(it.row, replace(it.row, sheet=codec.dump(it.character)), _fact(it, why, at)) for it in changed]
    await sheet_record.write(tx, *writes)
    for loaded in scenes.values():
        if inside_it := [it for it in applied if it.fight is loaded.row and it.outcome.edits]:
            await _rule(tx, loaded, inside_it, why, at)
    return applied


async def _world_with(tx: Transaction, names: set[str]) -> World:
    """Return a world that has the entries of these names, and those that they name."""
    catalog = Catalog.of(world := await tx.world(names))
    own = (catalog.shelf(kind)[key] for kind in KINDS for key in world.catalog.get(kind, ()))
    further = {reference.name for entry in own for reference in entry.references()} - names
    return await tx.world(names | further) if further else world


async def _rule(
    tx: Transaction, loaded: LoadedMatch, applied: Sequence[Applied], why: str, at: float
) -> None:
    async with tx.match(loaded) as action:
        may_hear, said = tx.is_heard_in(loaded.row.channel_id, loaded.row.audience), action.news.entries
        start = len(said)
        action.play(*(edit for it in applied for edit in it.outcome.edits))
        action.announced = may_hear or any(PUBLIC.among(entry.audience) for entry in said)
        if action.announced:
            said.insert(start, Entry(None, why if may_hear else _UNSEEN, Tone.RULING))
    if (
        len(applied) == 1
        and isinstance(applied[0].alteration, Giving)
        and tx.caller.channel_id == loaded.row.channel_id
    ):
        # A gift there to one character is the answer to their oldest search.
        seat = characters_in(loaded).get(applied[0].row.id)
        whose = loaded.row.id, seat.name if seat else ""
        await memos.answer_by_gift(tx.connection, tx.guild_id, *whose, action.number, tx.now)
    facts = [replace(_fact(it, why, at), match_id=loaded.row.id, step=action.number) for it in applied]
    if not tx.channel_sight.sees(loaded.row.channel_id, loaded.row.audience):
        # The fight's own result tells its readers of a fall.
        facts = [replace(it, effect=replace(it.effect, fell="")) for it in facts]
    await sheet_record.note(tx, *(replace(it, text=f"In an encounter: {it.text}") for it in facts))


def _fact(done: Applied, why: str, at: float) -> Fact:
    outcome = done.outcome
    return Fact(done.alteration.fact, outcome.account, why, outcome.effect, character_id=done.row.id, at=at)


async def open_encounters(tx: Transaction) -> list[LoadedMatch]:
    """Return those that are no spars."""

    def restored(stored: matches.Stored) -> LoadedMatch:
        loaded = LoadedMatch.of(stored)
        loaded.move_to(loaded.progress)
        return loaded

    rows = await matches.open_on_server(tx.connection, tx.guild_id)
    ids = [row.id for row in rows if row.game == FreakFest.key]
    found = await each(restored, await matches.by_ids(tx.connection, tx.guild_id, ids), few=2)
    return [loaded for loaded in found if not loaded.match.spar]


def characters_in(loaded: LoadedMatch) -> dict[int, Fighter]:
    """The fighters that have a stored sheet, by its id."""
    fighters: dict[str, Fighter] = loaded.progress.state.fighters
    return {
        seat.character_id: fighters[seat.name]
        for seat in loaded.match.seats
        if seat.character_id is not None and seat.name in fighters and not seat.released
    }


def catalogs_in(loaded: LoadedMatch) -> list[Catalog]:
    """All that could come out on a sheet, through a handover, an undo or a gift that is queued."""
    queued = [task.edit for task in loaded.match.position.agenda if isinstance(task.edit, Call)]
    gifts = [parcelled(call.name, call.detail) for call in queued]
    return [*gifts, *(fighter.catalog for fighter in loaded.progress.state.fighters.values())]
