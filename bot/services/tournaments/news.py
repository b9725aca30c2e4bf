"""What a tournament's channel has yet to hear."""

from dataclasses import dataclass

from bot.referee.server import Visit
from bot.services.tournaments import queries
from bot.services.tournaments.progress import Progress
from bot.services.tournaments.queries import FixtureRow
from bot.services.tournaments.state import TIMER
from rules.tournaments import Format, Pairing


@dataclass(slots=True)
class News:
    results: list[tuple[Pairing, FixtureRow]]
    #: The round that has just been completed, if one has. 0 is the draw.
    round: int | None
    is_last: bool


def news_of(progress: Progress) -> News | None:
    draw, fixtures = progress.draw, progress.fixtures
    played = ((pairing, fixtures[key]) for pairing in draw.pairings for key in pairing.played)
    results = [(pairing, row) for pairing, row in played if not row.fixture.told]
    is_new = draw.rounds_done > progress.tournament.shown or draw.is_over
    return News(results, draw.rounds_done if is_new else None, draw.is_over) if results or is_new else None


def champions(progress: Progress) -> list[int]:
    """An Olympic Games in which nobody won a medal has none."""
    tournament = progress.tournament
    return [
        standing.entrant
        for standing in progress.standings
        if standing.place == 1
        and not tournament.entrants[standing.entrant].disqualified
        and (standing.medals or tournament.format is not Format.GAMES)
    ]


async def mark_told(visit: Visit, progress: Progress, news: News) -> None:
    """In the transaction that stores the messages. The last news finishes the tournament."""
    await progress.require_current(visit)
    for _, row in news.results:
        row.fixture.told = True
    await queries.save_states(visit.connection, [row for _, row in news.results])
    if news.round is not None:
        progress.tournament.shown = news.round
    if news.is_last:
        progress.row.open_in, progress.tournament.champions = None, champions(progress)
        await visit.drop_timer(TIMER, progress.row.id)
    await progress.save(visit)
