"""A tournament at one moment."""

from collections.abc import Iterable
from functools import cached_property

from bot.referee.server import Visit
from bot.referee.sitting import Moot
from bot.services.tournaments import queries
from bot.services.tournaments.queries import FixtureRow, TournamentRow
from rules.refusal import Refusal
from rules.registry import GAMES
from rules.tournaments import Draw, Pairing, Standing, draw, standings


class Progress:
    def __init__(self, row: TournamentRow, fixtures: Iterable[FixtureRow] = ()) -> None:
        self.row, self.tournament = row, row.load()
        self.game = GAMES[self.tournament.game]
        self.fixtures = {fixture.key: fixture for fixture in fixtures}

    @classmethod
    async def of(cls, visit: Visit, row: TournamentRow) -> "Progress":
        return cls(row, await queries.fixtures(visit.connection, row.id))

    @property
    def status(self) -> str:
        return "finished" if self.row.open_in is None else "open" if self.tournament.begun else "signup"

    @cached_property
    def draw(self) -> Draw:
        """Of one that has begun."""
        return self.draw_afresh()

    def refresh(self) -> None:
        """Forget what was worked out before its entrants changed."""
        for name in ("draw", "standings"):
            vars(self).pop(name, None)

    def draw_afresh(self) -> Draw:
        it = self.tournament
        outcomes = {key: row.fixture.outcome for key, row in self.fixtures.items() if row.fixture.outcome}
        together = (departure.left for departure in it.departures)
        return draw(it.format, len(it.entrants), outcomes, it.withdrawn, it.events, together)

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

    async def require_current(self, visit: Visit) -> None:
        """Work that was planned from this moment still holds if nothing but results has been added since."""
        if await queries.by_id(visit.connection, visit.guild_id, self.row.id) != self.row:
            raise Moot

    async def save(self, visit: Visit) -> None:
        await queries.save(visit.connection, self.row, self.tournament)


async def find(visit: Visit, tournament_id: int | None = None, parent_id: int | None = None) -> Progress:
    """The one named, else that of the caller's channel, else that of the channel's parent."""
    connection, guild_id = visit.connection, visit.guild_id
    if tournament_id is not None:
        row = await queries.by_id(connection, guild_id, tournament_id)
    else:
        row = await queries.in_channel(connection, guild_id, visit.caller.channel_id)
        row = row or (await queries.in_channel(connection, guild_id, parent_id) if parent_id else None)
    if row is None:
        raise Refusal("There is no tournament in this channel. A moderator opens one with /tournament start.")
    return await Progress.of(visit, row)
