"""Takes note of a tournament's match as it ends, and takes that back when it is undone."""

from bot.referee.results import result_of
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.tournaments import queries
from bot.services.tournaments.matches import sitting_of, stage
from bot.services.tournaments.progress import Progress, find
from bot.services.tournaments.queries import FixtureRow
from bot.services.tournaments.state import TIMER
from bot.store import results
from rules.edits import End
from rules.entries import Entry, Tone
from rules.names import listing
from rules.refusal import Refusal
from rules.tournaments import Draw, Outcome


async def watch(sitting: Sitting) -> None:
    """One of the referee's `watchers`."""
    visit = sitting.visit
    row = await queries.fixture_of(visit.connection, sitting.scene.row.id)
    if row is None:
        return
    if sitting.match.position.over:
        row.fixture.outcome = _outcome(sitting, row)
        if row.fixture.is_heat:
            await results.strip_medals(visit.connection, sitting.scene.row.id)
    else:
        await _reopen(visit, await find(visit, row.tournament_id), row)
    await queries.save_states(visit.connection, [row])
    if not sitting.aside:
        await visit.set_timer(TIMER, row.tournament_id, visit.now)


def _outcome(sitting: Sitting, row: FixtureRow) -> Outcome:
    """Anyone whom a moderator has added to the match is left out."""
    placings = {placing.name: placing for placing in result_of(sitting.scene, sitting.visit.now).placings}
    seats = {
        seed: placings[seat.name] for seed, seat in zip(row.fixture.seats, sitting.match.seats, strict=False)
    }
    return Outcome(
        {seed: placing.place for seed, placing in seats.items()},
        [seed for seed, placing in seats.items() if placing.won],
        {seed: placing.medal for seed, placing in seats.items() if placing.medal},
    )


async def _reopen(visit: Visit, progress: Progress, row: FixtureRow) -> None:
    tournament = progress.tournament
    if tournament.called_off:
        raise Refusal(f"{tournament.name} has been ended, so its results stand.")
    if gone := tournament.names([seed for seed in row.fixture.seats if seed in tournament.withdrawn]):
        raise Refusal(f"That cannot be undone, as {listing(gone)} has left {tournament.name}.")
    before = progress.draw_afresh()
    row.fixture.outcome, row.fixture.told = None, False
    progress.fixtures[row.key] = row
    await retract(visit, progress, before, reopened=row)


async def retract(visit: Visit, progress: Progress, before: Draw, reopened: FixtureRow | None = None) -> None:
    """Store a tournament from which a result or a withdrawal has been taken back.

    Matches that rested on it are called off if nobody has moved in them. Otherwise it is refused.
    """
    tournament, now = progress.tournament, progress.draw_afresh()
    still = {key: it for it in now.pairings if None not in it.entrants for key in (*it.played, it.next_key)}
    needed = set(reopened.fixture.seats if reopened else ())
    for pairing in before.pairings:
        for key in dict.fromkeys((*pairing.played, pairing.next_key)):
            row = progress.fixtures.get(key)
            if row is None or row is reopened or not (row.open_in or row.fixture.outcome):
                continue
            stands = key in still and set(row.fixture.seats) <= set(still[key].known)
            if stands and not (row.open_in and needed & set(row.fixture.seats)):
                continue
            later = f"{stage(pairing, key)} ({listing(tournament.names(row.fixture.seats))})"
            if row.fixture.outcome or await _has_been_played_in(visit, row):
                how = "has been played" if row.fixture.outcome else "is being played"
                raise Refusal(f"That cannot be undone: a later match of {tournament.name} {how}, {later}.")
            await call_off(visit, row, "An earlier result has been undone, so this is called off for now.")
    tournament.undos += 1
    tournament.shown = min(tournament.shown, now.rounds_done)
    await carry_on(visit, progress)


async def carry_on(visit: Visit, progress: Progress) -> None:
    """Store it as unfinished."""
    row = progress.row
    latest = await queries.in_channel(visit.connection, visit.guild_id, row.channel_id)
    if latest and latest.id != row.id and latest.open_in is not None:
        raise Refusal(f"That cannot be undone while {latest.load().name} has the channel.")
    row.open_in, progress.tournament.champions, progress.tournament.called_off = row.channel_id, [], False
    await progress.save(visit)
    await visit.set_timer(TIMER, row.id, visit.now)


async def call_off(visit: Visit, row: FixtureRow, why: str) -> Sitting:
    """End a match with no result and no way back."""
    sitting = await sitting_of(visit, row)
    sitting.visit.watchers = ()
    sitting.say(Entry(None, why, Tone.RULING))
    sitting.match.pause = None
    position = sitting.match.position
    # What is half rolled is dropped: played out, it might find a winner.
    position.agenda = []
    sitting.play(End())
    sitting.match.undoable = None
    await sitting.commit()
    await results.void(visit.connection, sitting.scene.row.id)
    await queries.set_aside(visit.connection, row)
    return sitting


async def _has_been_played_in(visit: Visit, row: FixtureRow) -> bool:
    return (await sitting_of(visit, row)).match.undoable is not None
