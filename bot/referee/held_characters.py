"""Stored characters in a match's keeping: held while they are in it, and written back when they come out."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bot.referee import sheet_record, unique_npcs
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Carried
from bot.store import characters, facts, tables
from bot.store.facts import Fact, Kind
from rules.board import MODERATOR
from rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.referee.transaction import Transaction


async def settle(tx: "Transaction", before: LoadedMatch, after: LoadedMatch, voided: range) -> None:
    """Bring the stored characters into line with what an action did to the match."""
    if after.game.holds_sheets and after.match.position.begun:
        gone = after.game.departed(after.progress.state)
        after.match.seats = [
            replace(seat, released=seat.name in gone and (seat.unique or not seat.npc))
            for seat in after.match.seats
        ]
    if after.match.position.begun and (portraits := after.game.portraits(after.progress.state)):
        seats = after.match.seats
        after.match.seats = [replace(it, portrait=portraits.get(it.name) or it.portrait) for it in seats]
    await unique_npcs.settle(tx, before, after, bool(voided))
    was_in, is_in = in_play(before), in_play(after)
    if voided:
        its = tables.facts.c
        # What the match left on a sheet stands until `_take_back` has restored that sheet.
        rulings = its.match_id == after.row.id, its.step.in_(voided), its.kind != Kind.FIGHT
        await facts.mark_undone(tx.connection, *rulings)
    if was_in == is_in:
        return
    if voided:
        await _take_back(tx, after, is_in - was_in, voided)
    else:
        # Whoever steps out of a lobby is forgotten by the game, and so is carried from the moment before.
        source = after if after.match.position.over or after.match.position.begun else before
        after.match.carried += await write_back(tx, source, was_in - is_in)
    if after.game.holds_sheets:
        await _hold(tx, after, was_in, is_in, bool(voided))


def in_play(loaded: LoadedMatch) -> set[int]:
    """Return the ids of the characters that a match has just now."""
    seats = [] if loaded.match.position.over else loaded.match.seats
    return {seat.character_id for seat in seats if seat.character_id is not None and not seat.released}


async def _hold(
    tx: "Transaction", loaded: LoadedMatch, was_in: set[int], is_in: set[int], is_undo: bool
) -> None:
    rows = await characters.find(tx.connection, tx.guild_id, ids=was_in ^ is_in)
    if is_in - was_in - {row.id for row in rows}:
        raise Refusal(f"A character of that {loaded.game.noun} has since been deleted.")
    for row in rows:
        if row.id in is_in and row.held_by not in (None, loaded.row.id):
            since = "has since joined" if is_undo else "is already in"
            raise Refusal(f"{row.name} {since} another {loaded.game.noun}, and can be in only one.")
    for ids, match_id in ((is_in - was_in, loaded.row.id), (was_in - is_in, None)):
        await characters.hold(tx.connection, ids, match_id)


async def write_back(tx: "Transaction", loaded: LoadedMatch, ids: set[int]) -> list[Carried]:
    """Store what the match has made of these characters so far."""
    board = {seat.name: seat for seat in loaded.board(MODERATOR).seats}
    seats = {s.character_id: s.name for s in loaded.match.seats if s.character_id in ids and s.name in board}
    if not seats:
        return []
    world, where, carried, writes = await tx.world(()), loaded.row, [], []
    for row in await characters.find(tx.connection, tx.guild_id, ids=ids & seats.keys()):
        sheet = loaded.game.carry(loaded.progress.state, seats[row.id], row.sheet, world)
        if sheet != row.sheet or loaded.game.holds_sheets:
            carried.append(Carried(row.id, row.sheet, sheet))
        if sheet != row.sheet:
            meters = ", ".join(f"{meter.name} {meter.value}" for meter in board[seats[row.id]].meters)
            text = (
                f"Came out of a {loaded.title}: {'; '.join([meters, *loaded.game.carried(row.sheet, sheet)])}"
            )
            fact = Fact(Kind.FIGHT, text, audience=where.audience, channel_id=where.channel_id)
            fact.match_id, fact.step = where.id, where.last_step + 1
            writes.append((row, replace(row, sheet=sheet), fact))
    await sheet_record.write(tx, *writes)
    return carried


async def _take_back(tx: "Transaction", loaded: LoadedMatch, ids: set[int], voided: range) -> None:
    latest = {item.character_id: item for item in loaded.match.carried if item.character_id in ids}
    loaded.match.carried = [
        item for item in loaded.match.carried if latest.get(item.character_id) is not item
    ]
    for row in await characters.find(tx.connection, tx.guild_id, ids=latest):
        carried = latest[row.id]
        if row.sheet != carried.after and loaded.game.holds_sheets:
            raise Refusal(
                f"{row.name} has changed since leaving the {loaded.game.noun}, and cannot go back in."
            )
        if row.sheet == carried.after != carried.before:
            await characters.change(tx.connection, row, sheet=carried.before)
            its = tables.facts.c
            left = its.character_id == row.id, its.match_id == loaded.row.id, its.step.in_(voided)
            await facts.mark_undone(tx.connection, *left)
