"""Takes note of a tournament's match as it ends, and takes that back when it is undone.

Without threads its matches take turns in its channel, where an undo may have to make way.
"""

from collections.abc import Iterable
from dataclasses import replace

from bot.referee.delivery import official
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction
from bot.referee.results import result_of
from bot.referee.transaction import Transaction
from bot.services.tournaments import queries
from bot.services.tournaments.matches import match_of, stage
from bot.services.tournaments.progress import Progress, find
from bot.services.tournaments.queries import FixtureRow
from bot.services.tournaments.state import ARCHIVE_TIMER, TIMER, Retraction, Tournament, Undone
from bot.store import matches, results
from bot.store.matches import MatchRow
from rules.edits import End
from rules.entries import Entry, Tone
from rules.names import listing
from rules.refusal import Refusal
from rules.tournaments import Draw, Format, Outcome

#: Seconds. An archived thread takes no edit or command, so a slip needs this long to be undone at once.
ARCHIVE_AFTER = 600


async def watch(action: MatchAction) -> None:
    """One of the referee's `watchers`."""
    tx = action.tx
    row = await queries.fixture_of(tx.connection, action.loaded.row.id)
    if row is None:
        return
    if action.match.position.over:
        row.fixture.outcome = _outcome(action, row)
        await _archive_soon(action, row)
        if row.fixture.is_heat:
            await results.strip_medals(tx.connection, action.loaded.row.id)
        elif row.fixture.outcome.medals:
            held = await queries.by_id(tx.connection, tx.guild_id, row.tournament_id)
            assert held is not None
            await award_medals(tx, held.load(), [row])
    else:
        await _reopen(action, await find(tx, row.tournament_id, about=row.fixture.seats), row)
    await queries.save_states(tx.connection, [row])
    if not action.aside:
        await tx.set_timer(TIMER, row.tournament_id, tx.now)


async def _archive_soon(action: MatchAction, row: FixtureRow) -> None:
    """Have a finished match's thread archived, unless the match has been moved out of it."""
    if action.loaded.row.channel_id == row.thread_id:
        await action.tx.set_timer(ARCHIVE_TIMER, action.loaded.row.id, action.tx.now + ARCHIVE_AFTER)


async def award_medals(tx: Transaction, tournament: Tournament, rows: Iterable[FixtureRow]) -> None:
    """Leave these matches' results with a medal for each who won one, unless they are disqualified."""
    medals = [
        (row.match_id, row.fixture.seats.index(seed), "" if tournament.entrants[seed].disqualified else medal)
        for row in rows
        if row.match_id and row.fixture.outcome and not row.fixture.is_heat
        for seed, medal in row.fixture.outcome.medals.items()
    ]
    await results.set_medals(tx.connection, medals)


def _outcome(action: MatchAction, row: FixtureRow) -> Outcome:
    """Anyone whom a moderator has added to the match is left out."""
    placings = {placing.name: placing for placing in result_of(action.loaded, action.tx.now).placings}
    seated = zip(row.fixture.seats, action.match.seats, strict=False)
    seats = {seed: placings[seat.name] for seed, seat in seated}
    return Outcome(
        {seed: placing.place for seed, placing in seats.items()},
        [seed for seed, placing in seats.items() if placing.won],
        {seed: placing.medal for seed, placing in seats.items() if placing.medal},
        [seed for seed, placing in seats.items() if placing.fate == results.FORFEITED],
    )


async def _reopen(action: MatchAction, progress: Progress, row: FixtureRow) -> None:
    tournament, tx = progress.tournament, action.tx
    if tournament.called_off:
        raise Refusal(f"{tournament.name} has been ended, so its results stand.")
    before = progress.draw_afresh()
    gone = [seed for seed in row.fixture.seats if seed in tournament.withdrawn]
    for departure in tournament.departures:
        if step := departure.steps.get(action.loaded.row.id):
            # A race goes on without them, so its last step may be someone else's.
            if step in action.voids or tournament.format is not Format.GAMES:
                tournament.bring_back(departure, [seed for seed in gone if seed in departure.left])
                await award_medals(tx, tournament, progress.fixtures.values())
            gone = [seed for seed in gone if seed in tournament.withdrawn and seed not in departure.left]
    if gone:
        names = listing(tournament.names(gone))
        raise Refusal(f"That cannot be undone, as {names} left {tournament.name} afterwards.")
    row.fixture.outcome, row.fixture.told = None, False
    progress.fixtures[row.key] = row
    # A match that has since been called off in this channel would otherwise stay its latest.
    action.loaded.row.arrival = await matches.next_arrival(tx.connection, action.loaded.row.channel_id)
    await matches.change(tx.connection, action.loaded.row.id, arrival=action.loaded.row.arrival)
    _note(tournament, Undone.REOPENED, before, row)
    await retract(tx, progress, before, reopened=row)


async def retract(
    tx: Transaction, progress: Progress, before: Draw, reopened: FixtureRow | None = None
) -> None:
    """Store a tournament from which a result or a withdrawal has been taken back.

    A match that rested on it goes too, if it is untouched or was among NPCs. Otherwise it is refused.
    One that does not rest on it only makes way, if it is untouched and shares an entrant with `reopened`.
    """
    tournament, now = progress.tournament, progress.draw_afresh()
    still = {key: it for it in now.pairings if None not in it.entrants for key in (*it.played, it.next_key)}
    needed, void = set(reopened.fixture.seats if reopened else ()), []
    for pairing in before.pairings:
        for key in dict.fromkeys((*pairing.played, pairing.next_key)):
            row = progress.fixtures.get(key)
            if row is None or row is reopened or not (row.open_in or row.fixture.outcome):
                continue
            stands = key in still and set(row.fixture.seats) <= set(still[key].known)
            if stands and not (row.open_in and needed & set(row.fixture.seats)):
                continue
            if progress.is_among_npcs(row):
                void.append(row)
                _note(tournament, Undone.VOID, before, row)
            elif not row.fixture.outcome and (await match_of(tx, row)).match.undoable is None:
                await postpone(tx, tournament, before, row)
            elif not stands:
                how = "has been played" if row.fixture.outcome else "is being played"
                later = f"{stage(pairing, key)} ({listing(tournament.names(row.fixture.seats))})"
                raise Refusal(f"That cannot be undone: a later match of {tournament.name} {how}, {later}.")
    await results.void(tx.connection, *(row.match_id for row in void if row.match_id))
    await queries.set_aside(tx.connection, *void)
    tournament.undos += 1
    tournament.shown = min(tournament.shown, now.rounds_done)
    await carry_on(tx, progress)


async def postpone(tx: Transaction, tournament: Tournament, draw: Draw, row: FixtureRow) -> None:
    """Call off a match in which nobody has moved. The caller stores the tournament."""
    why = "An earlier result has been undone, so this is called off for now."
    # In the tournament's own channel its last board would bury the match that goes on.
    await call_off(tx, row, why, quietly=row.thread_id is None)
    _note(tournament, Undone.CALLED_OFF, draw, row)


def _note(tournament: Tournament, how: Undone, draw: Draw, row: FixtureRow) -> None:
    label = stage(draw.pairing(row.key), row.key)
    tournament.retractions.append(Retraction(how, label, row.fixture.seats, row.thread_id))


async def carry_on(tx: Transaction, progress: Progress) -> None:
    """Store it as unfinished."""
    row = progress.row
    latest = await queries.in_channel(tx.connection, tx.guild_id, row.channel_id)
    if latest and latest.id != row.id and latest.open_in is not None:
        raise Refusal(f"That cannot be undone while {latest.load().name} has the channel.")
    row.open_in, progress.tournament.champions, progress.tournament.called_off = row.channel_id, [], False
    await progress.save(tx)
    await tx.set_timer(TIMER, row.id, tx.now)


async def call_off(tx: Transaction, row: FixtureRow, why: str, *, quietly: bool = False) -> None:
    """End a match with no result and no way back."""
    loaded = await match_of(tx, row)
    async with replace(tx, caller=official(loaded.row), watchers=()).match(loaded) as action:
        action.aside, action.match.pause = quietly, None
        action.say(Entry(None, why, Tone.RULING))
        # What is half rolled is dropped: played out, it might find a winner.
        action.match.position.agenda = []
        action.play(End())
        action.match.undoable = None
    await _archive_soon(action, row)
    await results.void(tx.connection, loaded.row.id)
    await queries.set_aside(tx.connection, row)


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
            "thread of its match, which any message reopens. Later matches among NPCs go with it."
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
        await postpone(tx, progress.tournament, progress.draw, row)
        await progress.save(tx)


async def _untouched(tx: Transaction) -> FixtureRow | None:
    """The channel's match, if it is a tournament's in which nobody has moved."""
    stored = await matches.in_channel(tx.connection, tx.guild_id, tx.caller.channel_id)
    if stored is None or LoadedMatch.of(stored).match.undoable is not None:
        return None
    return await queries.fixture_of(tx.connection, stored.row.id)
