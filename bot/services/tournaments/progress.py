"""A tournament at one moment, what its channel has yet to hear, and its record as JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.referee.match_action import NothingToDo
from bot.referee.transaction import Transaction
from bot.services.tournaments import queries
from bot.services.tournaments.queries import FixtureRow, TournamentRow
from bot.services.tournaments.state import TIMER, Retraction
from rules.refusal import Refusal
from rules.registry import GAMES
from rules.tournaments import MEDALS, Draw, Format, Pairing, Standing, draw, standings

_RECORD_FORMAT = 1


class Progress:
    def __init__(self, row: TournamentRow, fixtures: Iterable[FixtureRow] = ()) -> None:
        self.row, self.tournament = row, row.load()
        self.game = GAMES[self.tournament.game].as_a_spar()
        self.fixtures = {fixture.key: fixture for fixture in fixtures}
        #: The seeds to whose pairings a round robin is narrowed, if any. All of its 2,016 would take longer
        #: than a transaction should.
        self.about: Sequence[int] = ()

    @classmethod
    async def of(cls, tx: Transaction, row: TournamentRow, about: Sequence[int] = ()) -> "Progress":
        progress, keys = cls(row), None
        if about and progress.tournament.format is Format.ROUND_ROBIN:
            progress.about = about
            keys = [pairing.key for pairing in progress.draw_afresh().pairings]
        progress.fixtures = {it.key: it for it in await queries.fixtures(tx.connection, row.id, keys)}
        return progress

    async def again(self, tx: Transaction, about: Sequence[int]) -> "Progress":
        """As it stands in a later transaction, to change something for these seeds.

        A finished one changes only through its row, so it keeps all its fixtures for `refresh`.
        """
        row = await queries.by_id(tx.connection, tx.guild_id, self.row.id)
        assert row is not None
        if row.open_in is not None and self.tournament.begun:
            return await Progress.of(tx, row, about)
        if row != self.row or row.open_in is not None:
            return await Progress.of(tx, row)
        self.refresh(about)
        return self

    @property
    def status(self) -> str:
        return "finished" if self.row.open_in is None else "open" if self.tournament.begun else "signup"

    @cached_property
    def draw(self) -> Draw:
        """Of one that has begun."""
        return self.draw_afresh()

    def refresh(self, about: Sequence[int]) -> None:
        """Forget what was worked out before its entrants changed."""
        self.about = about
        for name in ("draw", "standings"):
            vars(self).pop(name, None)

    def draw_afresh(self) -> Draw:
        it = self.tournament
        outcomes = {key: row.fixture.outcome for key, row in self.fixtures.items() if row.fixture.outcome}
        together = (departure.left for departure in it.departures)
        return draw(it.format, len(it.entrants), outcomes, it.withdrawn, it.events, together, self.about)

    @cached_property
    def standings(self) -> list[Standing]:
        entrants = self.tournament.entrants
        if not self.tournament.begun:
            return [Standing(index, place=1) for index in range(len(entrants))]
        return standings(self.draw, [seed for seed, entrant in enumerate(entrants) if entrant.disqualified])

    @property
    def running(self) -> list[FixtureRow]:
        return [row for row in self.fixtures.values() if row.open_in is not None]

    @property
    def busy(self) -> set[int]:
        return {seed for row in self.running for seed in row.fixture.seats}

    def needs_nobody(self, pairing: Pairing) -> bool:
        return all(self.tournament.entrants[seed].npc for seed in self.draw.starters(pairing))

    def is_among_npcs(self, row: FixtureRow) -> bool:
        return all(self.tournament.entrants[seed].npc for seed in row.fixture.seats)

    def require_unfinished(self) -> None:
        if self.row.open_in is None:
            raise Refusal(f"{self.tournament.name} is over. /tournament status shows how it went.")

    def require_signup(self) -> None:
        self.require_unfinished()
        if self.tournament.begun:
            raise Refusal(f"{self.tournament.name} has begun, and takes no more entrants.")

    async def require_current(self, tx: Transaction) -> None:
        """Work that was planned from this moment still holds if nothing but results has been added since."""
        if await queries.by_id(tx.connection, tx.guild_id, self.row.id) != self.row:
            raise NothingToDo

    async def save(self, tx: Transaction) -> None:
        await queries.save(tx.connection, self.row, self.tournament)


async def find(
    tx: Transaction,
    tournament_id: int | None = None,
    parent_id: int | None = None,
    *,
    about: Sequence[int] = (),
) -> Progress:
    """The one named, else that of the caller's channel, else that of the channel's parent."""
    connection, guild_id = tx.connection, tx.guild_id
    if tournament_id is not None:
        row = await queries.by_id(connection, guild_id, tournament_id)
    else:
        row = await queries.in_channel(connection, guild_id, tx.caller.channel_id)
        row = row or (await queries.in_channel(connection, guild_id, parent_id) if parent_id else None)
    if row is None:
        raise Refusal("There is no tournament in this channel. A moderator opens one with /tournament start.")
    return await Progress.of(tx, row, about)


def as_json(progress: Progress) -> str:
    tournament = progress.tournament
    medals = MEDALS if tournament.format is Format.GAMES else ()
    record = {
        "format": _RECORD_FORMAT,
        "name": tournament.name,
        "game": tournament.game,
        "status": progress.status,
        "ended_early": tournament.called_off,
        "champions": tournament.names(tournament.champions),
        "standings": [
            {"name": tournament.entrants[it.entrant].name, "place": it.place, "wins": it.wins}
            | {"losses": it.losses, **{medal: it.medals[medal] for medal in medals}}
            for it in progress.standings
        ],
        "matches": [
            {
                "round": pairing.round,
                "seats": tournament.names(progress.fixtures[key].fixture.seats),
                "winners": tournament.names(outcome.winners),
            }
            | ({"forfeited": tournament.names(outcome.forfeited)} if outcome.forfeited else {})
            for pairing in (progress.draw.pairings if tournament.begun else ())
            for key, outcome in pairing.played.items()
        ],
    }
    return json.dumps(record, ensure_ascii=False, indent=1)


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
    first = [it for it in progress.standings if it.place == 1]
    first = [it for it in first if not tournament.entrants[it.entrant].disqualified]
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
