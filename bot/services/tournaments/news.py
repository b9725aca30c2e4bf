"""What a tournament's channel has yet to hear."""

from dataclasses import dataclass

from bot.referee.transaction import Transaction
from bot.services.tournaments import queries
from bot.services.tournaments.progress import Progress
from bot.services.tournaments.queries import FixtureRow
from bot.services.tournaments.state import TIMER, Retraction
from rules.tournaments import Format, Pairing


@dataclass(slots=True)
class News:
    results: list[tuple[Pairing, FixtureRow]]
    #: The round that has just been completed, if one has. 0 is the draw.
    round: int | None
    is_last: bool
    retractions: list[Retraction]


def news_of(progress: Progress) -> News | None:
    draw, fixtures = progress.draw, progress.fixtures
    played = ((pairing, fixtures[key]) for pairing in draw.pairings for key in pairing.played)
    results = [(pairing, row) for pairing, row in played if not row.fixture.told]
    is_shown = draw.is_over or (draw.rounds_done > progress.tournament.shown and not _rushes_on(progress))
    retractions = progress.tournament.retractions
    if not (results or is_shown or retractions):
        return None
    return News(results, draw.rounds_done if is_shown else None, draw.is_over, retractions)


def _rushes_on(progress: Progress) -> bool:
    """Whether NPCs are about to play on, and the rounds since the last picture were theirs alone."""
    draw, tournament = progress.draw, progress.tournament
    players = {seed for seed, entrant in enumerate(tournament.entrants) if not entrant.npc}
    if players and tournament.shown < 0:
        return False
    unshown = (it for it in draw.pairings if tournament.shown < it.round <= draw.rounds_done)
    if any(not players.isdisjoint(outcome.places) for it in unshown for outcome in it.played.values()):
        return False
    return any(map(progress.needs_nobody, draw.to_open(progress.busy)))


def champions(progress: Progress) -> list[int]:
    """It has none if all have left or, of an Olympic Games, if nobody won a medal."""
    tournament = progress.tournament
    first = [
        it for it in progress.standings if it.place == 1 and not tournament.entrants[it.entrant].disqualified
    ]
    if tournament.format is Format.GAMES:
        return [it.entrant for it in first if it.medals]
    return [it.entrant for it in first if it.entrant not in tournament.withdrawn]


async def mark_told(tx: Transaction, progress: Progress, news: News) -> None:
    """In the transaction that stores the messages. The last news finishes the tournament."""
    await progress.require_current(tx)
    for _, row in news.results:
        row.fixture.told = True
    await queries.save_states(tx.connection, [row for _, row in news.results])
    progress.tournament.retractions = []
    if news.round is not None:
        progress.tournament.shown = news.round
    if news.is_last:
        progress.row.open_in, progress.tournament.champions = None, champions(progress)
        await tx.drop_timer(TIMER, progress.row.id)
    await progress.save(tx)
