"""Opening a pairing's match, playing one that needs nobody, and taking one to a new thread."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from bot.referee import rulings
from bot.referee.match import Auto, Orders, Seat
from bot.referee.scene import Scene
from bot.referee.sitting import Moot, Sitting
from bot.referee.transaction import Visit
from bot.services.tournaments import queries
from bot.services.tournaments.entering import npc_seat, player_seat
from bot.services.tournaments.progress import Progress
from bot.services.tournaments.queries import FixtureRow
from bot.services.tournaments.state import Fixture, Tournament
from rules import engine
from rules.asks import Answer, Ask
from rules.edits import Begin, Edit, End
from rules.entries import Entry, Tone
from rules.game import AnyGame
from rules.table import Die
from rules.tape import News
from rules.tournaments import Pairing

#: Answers that are played before the event loop gets a turn, and after which a match is ended as a draw.
_SLICE, _MOST_ANSWERS = 5, 2000


@dataclass(slots=True)
class PlayedOut:
    seats: list[Seat]
    ending: engine.Progress
    news: News


def title(tournament: Tournament, pairing: Pairing) -> str:
    label = stage(pairing, pairing.next_key)
    if tournament.events:
        # A race's board goes on with the name of its event.
        label = label.replace(tournament.events[pairing.round - 1], f"Event {pairing.round}", 1)
    return f"{tournament.name} · {label}"


def stage(pairing: Pairing, key: str) -> str:
    return pairing.stage if key == pairing.key else f"{pairing.stage}, replay {key.rpartition('/')[2]}"


async def open_pairing(visit: Visit, progress: Progress, pairing: Pairing) -> None:
    """Seat and call its entrants, in the visit's channel."""
    entrants = [progress.tournament.entrants[seed] for seed in progress.draw.starters(pairing)]
    seated = [npc_seat(progress, it) if it.npc else await player_seat(visit, progress, it) for it in entrants]
    async with _lobby(visit, progress, pairing, [seat for seat, _ in seated], aside=False) as sitting:
        sitting.match.starter_id = progress.tournament.starter_id
        sitting.say(Entry(None, _introduction(progress, pairing, sitting.match.seats)))
        sitting.play(*(joining for _, joining in seated), Begin())


async def play_out(progress: Progress, pairing: Pairing, die: Die) -> PlayedOut:
    """A match between NPCs, played in slices and outside any transaction, so that it holds nobody up."""
    tournament, news = progress.tournament, News()
    seated = [npc_seat(progress, tournament.entrants[seed]) for seed in progress.draw.starters(pairing)]
    edits: list[Edit] = [*(joining for _, joining in seated), Begin()]
    played = _play_slice(progress.game, _empty_lobby(tournament, pairing), die, news, edits)
    for _ in range(_MOST_ANSWERS // _SLICE):
        if played.position.over:
            break
        await asyncio.sleep(0)
        played = _play_slice(progress.game, played.position, die, news)
    else:
        played = engine.advance(progress.game, played.position, die, lambda ask: ask.safe, news, [End()])
    return PlayedOut([seat for seat, _ in seated], played, news)


async def record(visit: Visit, progress: Progress, pairing: Pairing, played: PlayedOut) -> None:
    async with _lobby(visit, progress, pairing, played.seats, aside=True) as sitting:
        sitting.news = played.news
        sitting.scene.move_to(played.ending)
        sitting.match.began = sitting.scene.row.posted = sitting.number


async def rehouse(visit: Visit, progress: Progress, row: FixtureRow) -> None:
    """Bring a match whose thread is gone to the visit's channel."""
    async with visit.match(await scene_of(visit, row)) as sitting:
        if sitting.match.position.over or sitting.scene.row.channel_id != row.open_in:
            raise Moot
        await rulings.bring_here(sitting)
        sitting.say(Entry(None, f"This {sitting.game.noun} has moved here from its old thread.", Tone.CLOCK))
    await queries.save_fixture(visit.connection, replace(row, thread_id=_thread(visit, progress)))


async def scene_of(visit: Visit, row: FixtureRow) -> Scene:
    if scene := await visit.scene(row.match_id or 0):
        return scene
    raise Moot


@asynccontextmanager
async def _lobby(
    visit: Visit, progress: Progress, pairing: Pairing, seats: list[Seat], *, aside: bool
) -> AsyncIterator[Sitting]:
    await progress.require_current(visit)
    tournament = progress.tournament
    async with visit.new_match(tournament.game, {}, aside=aside) as sitting:
        match = sitting.match
        match.position, match.options = _empty_lobby(tournament, pairing), tournament.options
        match.title, match.forfeits = title(tournament, pairing), True
        match.turn_limit, match.pace, match.seats = tournament.turn_limit, tournament.pace, seats
        for seat in seats:
            match.orders[seat.name] = (
                Orders(Auto.EVERYTHING, hidden=match.hide_npcs) if seat.npc else Orders()
            )
        sitting.scene.move_to(engine.peek(progress.game, match.position))
        fixture = Fixture(progress.draw.starters(pairing), is_heat=bool(pairing.qualifiers))
        row = FixtureRow(
            progress.row.id, pairing.next_key, _thread(visit, progress), sitting.scene.row.id, fixture
        )
        await queries.save_fixture(visit.connection, row)
        yield sitting


def _thread(visit: Visit, progress: Progress) -> int | None:
    """Return the visit's channel, unless it is the tournament's own."""
    return None if visit.caller.channel_id == progress.row.channel_id else visit.caller.channel_id


def _empty_lobby(tournament: Tournament, pairing: Pairing) -> engine.Position:
    return replace(tournament.lobbies[pairing.round - 1 if tournament.events else 0])


def _introduction(progress: Progress, pairing: Pairing, seats: Sequence[Seat]) -> str:
    entrants = progress.tournament.entrants
    with_sheets = {entrant.name for entrant in entrants if entrant.character_id}
    parts = [f"{progress.tournament.name} · {stage(pairing, pairing.next_key)}."]
    if pairing.qualifiers:
        parts.append(f"The first {pairing.qualifiers} go on to the final, and only its medals count.")
    if progress.tournament.turn_limit:
        parts.append("Whoever does not turn up in time loses.")
    parts += [
        f"{seat.name}'s sheet is deleted or cannot be played, so they have a stock one."
        for seat in seats
        if seat.name in with_sheets and not seat.character_id
    ]
    return " ".join(parts)


def _play_slice(
    game: AnyGame, position: engine.Position, die: Die, news: News, edits: Sequence[Edit] = ()
) -> engine.Progress:
    turns = iter(range(_SLICE))

    def respond(ask: Ask) -> Answer | None:
        return None if next(turns, None) is None else ask.suggested or ask.safe

    return engine.advance(game, position, die, respond, news, edits)
