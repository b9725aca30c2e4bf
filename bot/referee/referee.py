"""The way in: every use case runs inside a visit, a look or a sitting that is opened here."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee import limits
from bot.referee.caller import Caller
from bot.referee.durations import read_limit
from bot.referee.match import Match
from bot.referee.scene import Scene
from bot.referee.server import ServerSettings, Visit
from bot.referee.sitting import Look, Sitting
from bot.store import matches, servers
from bot.store.database import Database
from rules.engine import opening
from rules.refusal import Refusal
from rules.registry import GAMES
from rules.table import Die


class NoMatch(Refusal):
    def __init__(self) -> None:
        super().__init__("There is no match in this channel. /help shows how to start one.")


class Referee:
    def __init__(self, database: Database, die: Die, now: Callable[[], float]) -> None:
        self.database, self.die, self.now = database, die, now

    @asynccontextmanager
    async def visit(self, caller: Caller, *, write: bool = False) -> AsyncIterator[Visit]:
        """The server's data outside any match."""
        async with self.database.write(caller.guild_id) if write else self.database.read() as connection:
            yield self._visit(connection, caller, await servers.settings(connection, caller.guild_id))

    @asynccontextmanager
    async def look(self, caller: Caller, match_id: int | None = None) -> AsyncIterator[Look]:
        """Read a match: the one named, else the channel's open one, else its latest."""
        async with self.database.read() as connection:
            stored = await _find(connection, caller, match_id)
            yield Look(self._visit(connection, caller, stored.settings), Scene.of(stored))

    @asynccontextmanager
    async def sitting(self, caller: Caller, match_id: int | None = None) -> AsyncIterator[Sitting]:
        """Act on a match. It is stored when the block ends, and not at all if the block raises."""
        async with self.database.write(caller.guild_id) as connection:
            sitting = await self.load(connection, caller, match_id)
            yield sitting
            await sitting.commit()

    async def load(self, connection: AsyncConnection, caller: Caller, match_id: int | None) -> Sitting:
        """A sitting inside a transaction that the caller has opened, and must commit."""
        stored = await _find(connection, caller, match_id)
        # The clock speaks from no channel, and what it does happens in the match's.
        caller = caller if caller.channel_id else replace(caller, channel_id=stored.row.channel_id)
        return Sitting(self._visit(connection, caller, stored.settings), Scene.of(stored))

    @asynccontextmanager
    async def new_match(
        self, caller: Caller, game_key: str, options: Mapping[str, str], turn_limit: str | None = None
    ) -> AsyncIterator[Sitting]:
        """Open a lobby in the caller's channel, and act on it."""
        assert caller.user_id is not None
        async with self.visit(caller, write=True) as visit:
            await require_free_channel(visit)
            if await matches.count_open(visit.connection, caller.guild_id) >= limits.OPEN_MATCHES_PER_SERVER:
                raise Refusal(f"A server can have {limits.OPEN_MATCHES_PER_SERVER:,} open matches at most.")
            match = Match(
                opening(GAMES[game_key], options, await visit.world()),
                starter_id=caller.user_id,
                turn_limit=visit.settings.turn_limit if turn_limit is None else read_limit(turn_limit),
                hide_npcs=visit.settings.hide_npcs,
            )
            row = await matches.create(
                visit.connection, caller.guild_id, caller.channel_id, game_key, visit.now
            )
            sitting = Sitting(visit, Scene(row, match))
            sitting.ask_afresh()
            yield sitting
            await sitting.commit()

    def _visit(self, connection: AsyncConnection, caller: Caller, settings: str | None) -> Visit:
        return Visit(connection, caller, ServerSettings.load(settings), self.now(), self.die)


async def require_free_channel(visit: Visit) -> None:
    stored = await matches.in_channel(visit.connection, visit.guild_id, visit.caller.channel_id)
    if stored and stored.row.open_in is not None:
        raise Refusal(
            f"This channel already has a {Scene.of(stored).title} going: see /match status. "
            "Finish it first, or use another channel or a thread."
        )


async def _find(connection: AsyncConnection, caller: Caller, match_id: int | None) -> matches.Stored:
    if match_id is None:
        stored = await matches.in_channel(connection, caller.guild_id, caller.channel_id)
    else:
        stored = await matches.by_id(connection, caller.guild_id, match_id)
    if stored is None:
        raise NoMatch
    return stored
