"""A server's unfinished encounters, which have their own copies of sheets and catalog entries."""

from bot.referee.loaded_match import LoadedMatch
from bot.referee.transaction import Transaction
from bot.store import matches
from bot.store.database import each
from rules.edits import Call
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.encounter import Fighter
from rules.freakfest.rulings import parcelled


async def open_encounters(tx: Transaction) -> list[LoadedMatch]:
    def restored(stored: matches.Stored) -> LoadedMatch:
        loaded = LoadedMatch.of(stored)
        loaded.move_to(loaded.progress)
        return loaded

    rows = await matches.open_on_server(tx.connection, tx.guild_id)
    ids = [row.id for row in rows if row.game == FreakFest.key]
    return await each(restored, await matches.by_ids(tx.connection, tx.guild_id, ids), few=2)


def characters_in(loaded: LoadedMatch) -> dict[int, Fighter]:
    """The fighters that have a stored sheet, by its id."""
    fighters: dict[str, Fighter] = loaded.progress.state.fighters
    return {
        seat.character_id: fighters[seat.name]
        for seat in loaded.match.seats
        if seat.character_id is not None and seat.name in fighters
    }


def catalogs_in(loaded: LoadedMatch) -> list[Catalog]:
    """All that could come out on a sheet, through a handover, an undo or a gift that is queued."""
    queued = [task.edit for task in loaded.match.position.agenda if isinstance(task.edit, Call)]
    gifts = [parcelled(call.name, call.detail) for call in queued]
    return [*gifts, *(fighter.catalog for fighter in loaded.progress.state.fighters.values())]
