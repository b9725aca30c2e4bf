"""Opening a pairing's match, playing one that needs nobody, and taking one to a new thread."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from bot.referee import rulings
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Auto, Orders, Seat
from bot.referee.match_action import MatchAction, NothingToDo
from bot.referee.transaction import Transaction
from bot.services.tournaments import queries
from bot.services.tournaments.progress import Progress
from bot.services.tournaments.queries import FixtureRow
from bot.services.tournaments.starting import npc_seat, player_seat
from bot.services.tournaments.state import Fixture, Tournament
from bot.store import players
from rules import engine
from rules.asks import Answer, Ask
from rules.edits import Begin, Edit, End
from rules.entries import Entry, Tone
from rules.game import AnyGame
from rules.registry import GAMES
from rules.table import Die
from rules.tape import News
from rules.tournaments import Pairing

#: After this many, a match between NPCs is ended as a draw.
_MOST_ANSWERS = 2000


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
    # The board goes on with the match's own round.
    label = re.sub(r"(?<=' )round \d+", "bracket", label)
    return f"{tournament.name} · {label}"


def stage(pairing: Pairing, key: str) -> str:
    return pairing.stage if key == pairing.key else f"{pairing.stage}, replay {key.rpartition('/')[2]}"


async def open_pairing(tx: Transaction, progress: Progress, pairing: Pairing) -> None:
    """Seat and call its entrants, in the caller's channel."""
    entrants = [progress.tournament.entrants[seed] for seed in progress.draw.starters(pairing)]
    seated = [npc_seat(progress, it) if it.npc else await player_seat(tx, progress, it) for it in entrants]
    async with _lobby(tx, progress, pairing, [seat for seat, _ in seated], aside=False) as action:
        action.match.starter_id = progress.tournament.starter_id
        away = await players.away_among(tx.connection, tx.guild_id, [it.user_id for it in entrants], tx.now)
        for seat in action.match.seats:
            action.match.orders[seat.name].away = not seat.npc and seat.user_id in away
        action.say(Entry(None, _introduction(progress, pairing, action.match.seats)))
        action.play(*(joining for _, joining in seated), Begin())


async def play_out(progress: Progress, pairing: Pairing, die: Die) -> PlayedOut:
    """Play a match between NPCs, in a thread and outside any transaction, so that it holds nobody up."""
    tournament, news = progress.tournament, News()
    seated = [npc_seat(progress, tournament.entrants[seed]) for seed in progress.draw.starters(pairing)]
    edits: list[Edit] = [*(joining for _, joining in seated), Begin()]
    played = await asyncio.to_thread(
        _play, progress.game, _empty_lobby(tournament, pairing), die, news, edits
    )
    if not played.position.over:
        played = engine.advance(progress.game, played.position, die, lambda ask: ask.safe, news, [End()])
    return PlayedOut([seat for seat, _ in seated], played, news)


async def record(tx: Transaction, progress: Progress, pairing: Pairing, played: PlayedOut) -> None:
    async with _lobby(tx, progress, pairing, played.seats, aside=True) as action:
        action.news = played.news
        action.loaded.move_to(played.ending)
        action.match.began = action.loaded.row.posted = action.number


async def rehouse(tx: Transaction, progress: Progress, row: FixtureRow) -> None:
    """Bring a match whose thread is gone to the caller's channel."""
    async with tx.match(await match_of(tx, row)) as action:
        if action.match.position.over or action.loaded.row.channel_id != row.open_in:
            raise NothingToDo
        await rulings.bring_here(action)
        action.say(Entry(None, f"This {action.game.noun} has moved here from its old thread.", Tone.CLOCK))
    await queries.save_fixture(tx.connection, replace(row, thread_id=_thread(tx, progress)))


async def match_of(tx: Transaction, row: FixtureRow) -> LoadedMatch:
    if loaded := await tx.load_match(row.match_id or 0):
        return loaded
    raise NothingToDo


@asynccontextmanager
async def _lobby(
    tx: Transaction, progress: Progress, pairing: Pairing, seats: list[Seat], *, aside: bool
) -> AsyncIterator[MatchAction]:
    await progress.require_current(tx)
    tournament = progress.tournament
    async with tx.new_match(
        tournament.game, {}, aside=aside, spar=GAMES[tournament.game].holds_sheets
    ) as action:
        match = action.match
        match.position, match.options = _empty_lobby(tournament, pairing), tournament.options
        match.title, match.forfeits = title(tournament, pairing), True
        match.turn_limit, match.pace, match.seats = tournament.turn_limit, tournament.pace, seats
        for seat in seats:
            orders = Orders(Auto.EVERYTHING, hidden=match.hide_npcs) if seat.npc else Orders()
            match.orders[seat.name] = orders
        action.loaded.move_to(engine.peek(progress.game, match.position))
        fixture = Fixture(progress.draw.starters(pairing), is_heat=bool(pairing.qualifiers))
        match_id = action.loaded.row.id
        row = FixtureRow(progress.row.id, pairing.next_key, _thread(tx, progress), match_id, fixture)
        await queries.save_fixture(tx.connection, row)
        yield action


def _thread(tx: Transaction, progress: Progress) -> int | None:
    """Return the caller's channel, unless it is the tournament's own."""
    return None if tx.caller.channel_id == progress.row.channel_id else tx.caller.channel_id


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


def _play(
    game: AnyGame, position: engine.Position, die: Die, news: News, edits: Sequence[Edit]
) -> engine.Progress:
    turns = iter(range(_MOST_ANSWERS))

    def respond(ask: Ask) -> Answer | None:
        return None if next(turns, None) is None else ask.suggested or ask.safe

    return engine.advance(game, position, die, respond, news, edits)
