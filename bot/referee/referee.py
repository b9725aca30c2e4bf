"""The way in: every use case runs inside a visit, a look or a sitting that is opened here."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee import limits
from bot.referee.caller import Caller
from bot.referee.durations import read_limit
from bot.referee.match import Match, Pace
from bot.referee.scene import Scene
from bot.referee.server import ServerSettings, Visit
from bot.referee.sitting import Look, Sitting
from bot.store import matches, servers
from bot.store.database import Database
from rules.engine import opening
from rules.game import AnyGame
from rules.names import pick
from rules.refusal import Refusal
from rules.registry import GAMES
from rules.table import Die


class NoMatch(Refusal):
    def __init__(self) -> None:
        super().__init__("There is no match in this channel. /help shows how to start one.")


class Referee:
    def __init__(self, database: Database, die: Die, now: Callable[[], float]) -> None:
        self.database, self.die, self.now = database, die, now
        #: See `Visit.watchers`.
        self.watchers: list[Callable[[Sitting], Awaitable[None]]] = []
        #: See `Visit.in_parts`.
        self.in_parts = False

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
        self,
        caller: Caller,
        game_key: str,
        options: Mapping[str, str],
        turn_limit: str | None = None,
        *,
        title: str | None = None,
        pace: str | None = None,
    ) -> AsyncIterator[Sitting]:
        """Open a lobby in the caller's channel, and act on it."""
        assert caller.user_id is not None
        async with self.visit(caller, write=True) as visit:
            sitting = await open_match(visit, game_key, options, turn_limit, title=title, pace=pace)
            yield sitting
            await sitting.commit()

    def _visit(self, connection: AsyncConnection, caller: Caller, settings: str | None) -> Visit:
        loaded, now = ServerSettings.load(settings), self.now()
        return Visit(
            connection, caller, loaded, now, self.die, watchers=self.watchers, in_parts=self.in_parts
        )


async def open_match(
    visit: Visit,
    game_key: str,
    options: Mapping[str, str],
    turn_limit: str | None = None,
    *,
    title: str | None = None,
    pace: str | None = None,
    aside: bool = False,
) -> Sitting:
    """A lobby in the visit's channel, for the caller to fill and commit. It takes no person to open one.

    A match that is played `aside` leaves the channel free and tells it nothing. It must end in this sitting.
    """
    caller, game = visit.caller, GAMES[game_key]
    if not aside:
        await require_free_channel(visit)
        if await matches.count_open(visit.connection, caller.guild_id) >= limits.OPEN_MATCHES_PER_SERVER:
            raise Refusal(f"A server can have {limits.OPEN_MATCHES_PER_SERVER:,} open matches at most.")
    match = Match(
        opening(game, options, await visit.world()),
        starter_id=caller.user_id or 0,
        turn_limit=visit.settings.turn_limit if turn_limit is None else read_limit(turn_limit),
        hide_npcs=visit.settings.hide_npcs,
        title=checked_title(title or ""),
        pace=pace_for(visit, game, pace),
        options=dict(options),
    )
    row = await matches.create(
        visit.connection, caller.guild_id, caller.channel_id, game_key, visit.now, aside=aside
    )
    await visit.note_thread()
    sitting = Sitting(visit, Scene(row, match))
    sitting.aside = aside
    sitting.ask_afresh()
    return sitting


def checked_title(typed: str) -> str:
    title = " ".join("".join(c if c.isprintable() else " " for c in typed).split())
    if len(title) > limits.TITLE_LENGTH:
        raise Refusal(
            f"A title can have {limits.TITLE_LENGTH} characters at most, and that has {len(title)}."
        )
    return title


def pace_for(visit: Visit, game: AnyGame, typed: str | None) -> Pace:
    """As typed, else the server's if the game has rounds."""
    return read_pace(typed, game) if typed else visit.settings.pace if game.has_rounds else Pace.TURNS


def read_pace(typed: str, game: AnyGame) -> Pace:
    pace = Pace(pick(typed, Pace, "pace"))
    if pace is Pace.ROUNDS and not game.has_rounds:
        raise Refusal(f"{game.title} is played in turns, as each move answers the one before.")
    return pace


async def require_free_channel(visit: Visit) -> None:
    if stored := await matches.open_in(visit.connection, visit.guild_id, visit.caller.channel_id):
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
