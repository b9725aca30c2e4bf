"""Unique NPCs in a match's keeping: in one match at a time, and written back when they come out."""

from typing import TYPE_CHECKING

from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Carried, Match, Seat
from bot.store import matches, servers
from bot.store.database import each
from bot.store.matches import MatchRow
from rules import codec
from rules.board import MODERATOR
from rules.kept_npcs import KIND, KeptNpc
from rules.names import fold
from rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.referee.transaction import Transaction


def in_play(match: Match) -> dict[str, Seat]:
    """Return the seats of the unique NPCs that the match has just now, by folded template."""
    seats = [] if match.position.over else match.seats
    return {fold(seat.template): seat for seat in seats if seat.unique and not seat.released}


async def match_with(tx: "Transaction", game: str, name: str, other_than: int = 0) -> MatchRow | None:
    """Return the unfinished match that has a unique NPC."""
    rows = await matches.open_on_server(tx.connection, tx.guild_id)
    ids = [row.id for row in rows if row.game == game and row.id != other_than]
    stored = [
        it for it in await matches.by_ids(tx.connection, tx.guild_id, ids) if '"unique":true' in it.snapshot
    ]
    return next(
        (it.row for it in await each(LoadedMatch.of, stored) if fold(name) in in_play(it.match)), None
    )


async def settle(tx: "Transaction", before: LoadedMatch, after: LoadedMatch, is_undo: bool) -> None:
    """Bring what is kept of them into line with what an action did to the match."""
    was_in, is_in = in_play(before.match), in_play(after.match)
    for seat in (seat for key, seat in is_in.items() if key not in was_in):
        if await match_with(tx, after.row.game, seat.template, other_than=after.row.id):
            raise Refusal(f"{seat.template} is in another {after.game.noun}, and can be in only one.")
        if is_undo:
            await _take_back(tx, after, seat.template)
    for seat in [] if is_undo else (seat for key, seat in was_in.items() if key not in is_in):
        # Whoever is taken out of a lobby is forgotten by the game, and so is kept from the moment before.
        source = after if after.match.position.over or after.match.position.begun else before
        if any(view.name == seat.name for view in source.board(MODERATOR).seats):
            after.match.carried.append(await _write_back(tx, source, seat))


async def store(tx: "Transaction", kept: KeptNpc) -> None:
    """Store it outside the journal. What a match leaves is taken back by that match's own undo."""
    await servers.save_entries(tx.connection, tx.guild_id, {(KIND, fold(kept.name)): codec.dump(kept)})
    tx.touched.catalog = None


async def _write_back(tx: "Transaction", loaded: LoadedMatch, seat: Seat) -> Carried:
    was = KeptNpc.of(seat.template, world := await tx.world([seat.template]))
    sheet, standing = loaded.game.keep_npc(loaded.progress.state, seat.name, world)
    where = f"{loaded.game.noun} {loaded.row.id}" if loaded.match.position.begun else "a lobby"
    await store(tx, kept := was.after(sheet, tx.now, f"Came out of {where}: {standing}"))
    return Carried(0, codec.dump(was), codec.dump(kept), seat.template)


async def _take_back(tx: "Transaction", loaded: LoadedMatch, name: str) -> None:
    carried = next((it for it in reversed(loaded.match.carried) if it.npc == name), None)
    if carried is None:
        return
    if codec.dump(KeptNpc.of(name, await tx.world([name]))) != carried.after:
        raise Refusal(f"{name} has changed since leaving the {loaded.game.noun}, and cannot go back in.")
    loaded.match.carried = [it for it in loaded.match.carried if it is not carried]
    await store(tx, codec.load(KeptNpc, carried.before))
