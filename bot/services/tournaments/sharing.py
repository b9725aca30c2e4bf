"""A tournament without threads, whose matches take turns in its channel."""

from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.services.tournaments import outcomes, queries
from bot.services.tournaments.progress import Progress, find
from bot.services.tournaments.queries import FixtureRow
from bot.store import matches
from bot.store.matches import MatchRow
from rules.refusal import Refusal


async def intruder(tx: Transaction, progress: Progress) -> LoadedMatch | None:
    """The match that has the tournament's channel, if it is not one of its own."""
    stored = await matches.open_in(tx.connection, tx.guild_id, progress.row.channel_id)
    if stored is None or await queries.fixture_of(tx.connection, stored.row.id):
        return None
    return LoadedMatch.of(stored)


async def earlier_match(tx: Transaction) -> MatchRow | None:
    """Where /mod undo goes if the channel's match is a tournament's with nothing to undo: the one before."""
    row = await _untouched(tx)
    if row is None or row.thread_id:
        return None
    progress = await find(tx, row.tournament_id)
    played = (it for it in progress.fixtures.values() if it.fixture.outcome and it.thread_id is None)
    latest = max((it.match_id or 0 for it in played if not progress.is_among_npcs(it)), default=0)
    stored = await matches.by_id(tx.connection, tx.guild_id, latest)
    return stored.row if stored else None


async def refuse_for_a_thread(tx: Transaction) -> None:
    """For /mod undo in a tournament's channel that has seen only the matches among its NPCs."""
    row = await _untouched(tx)
    if row and row.fixture.outcome and row.thread_id is None:
        raise Refusal(
            "There is nothing to undo in this channel. To undo a tournament's result, use /mod undo in the "
            "thread of its match. Later matches among NPCs go with it."
        )


async def make_way(action: MatchAction) -> None:
    """Before a finished match is reopened, call off the untouched one that has followed it in its channel."""
    tx = action.tx
    if not action.match.position.over or action.loaded.row.channel_id != tx.caller.channel_id:
        return
    own = await queries.fixture_of(tx.connection, action.loaded.row.id)
    row = await _untouched(tx) if own and own.thread_id is None else None
    if own and row and row.open_in and row.tournament_id == own.tournament_id:
        progress = await find(tx, row.tournament_id, about=row.fixture.seats)
        await outcomes.postpone(tx, progress.tournament, progress.draw, row)
        await progress.save(tx)


async def _untouched(tx: Transaction) -> FixtureRow | None:
    """The channel's match, if it is a tournament's in which nobody has moved."""
    stored = await matches.in_channel(tx.connection, tx.guild_id, tx.caller.channel_id)
    if stored is None or LoadedMatch.of(stored).match.undoable is not None:
        return None
    return await queries.fixture_of(tx.connection, stored.row.id)
