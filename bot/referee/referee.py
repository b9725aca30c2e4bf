"""The way in: every use case runs inside a transaction that is opened here."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.referee import audience
from bot.referee.caller import Caller
from bot.referee.channels import Directory
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction, MatchReader, NotHere
from bot.referee.server import ServerSettings
from bot.referee.transaction import HOW_TO_START, Follower, NoMatch, Touched, Transaction
from bot.store import interactions, matches, servers
from bot.store.database import DATABASE_FAULTS, Database
from rules.table import Die, system_die

_UNSEEN = "There is no such match, or it is in a channel that you cannot see."


class Uncertain(OSError):
    """A commit got no answer, and the database cannot say whether it has landed."""


class Referee:
    def __init__(self, database: Database, die: Die, now: Callable[[], float]) -> None:
        self.database, self.die, self.now = database, die, now
        #: See `Transaction.watchers`.
        self.watchers: list[Callable[[MatchAction], Awaitable[None]]] = []
        #: See `Transaction.in_parts`.
        self.in_parts = False
        #: By feature.
        self.followers: dict[str, Follower] = {}
        self.channels = Directory()

    @asynccontextmanager
    async def read(self, caller: Caller) -> AsyncIterator[Transaction]:
        """Read a server's data, holding up no writer."""
        async with self.database.read() as connection:
            yield self._transaction_on(
                connection, caller, await servers.settings(connection, caller.guild_id)
            )

    @asynccontextmanager
    async def transaction(self, caller: Caller) -> AsyncIterator[Transaction]:
        """Write to a server's data. It is stored when the block ends, and not at all if the block raises."""
        async with self._writing(caller) as connection:
            yield self._transaction_on(
                connection, caller, await servers.settings(connection, caller.guild_id)
            )

    @asynccontextmanager
    async def rehearsal(self, caller: Caller) -> AsyncIterator[Transaction]:
        """Try a write, on dice that count for nothing, and take it back."""
        async with self.database.write(caller.guild_id) as connection, connection.begin_nested() as savepoint:
            tx = self._transaction_on(connection, caller, await servers.settings(connection, caller.guild_id))
            tx.die = system_die
            yield tx
            await savepoint.rollback()

    @asynccontextmanager
    async def read_match(self, caller: Caller, match_id: int | None = None) -> AsyncIterator[MatchReader]:
        """Read a match: the one named, else the channel's open one, else its latest."""
        async with self.database.read() as connection, self._directing(connection, caller, match_id):
            stored = await _find(connection, caller, match_id)
            reader = MatchReader(
                self._transaction_on(connection, caller, stored.settings), LoadedMatch.of(stored)
            )
            if not (reader.tx.sight.sees(stored.row.channel_id, stored.row.audience) or reader.has_a_part):
                raise NoMatch(_UNSEEN)
            yield reader

    @asynccontextmanager
    async def act_on_match(self, caller: Caller, match_id: int | None = None) -> AsyncIterator[MatchAction]:
        """Act on a match that is found as by `read_match`, in a transaction of its own."""
        async with self._writing(caller) as connection, self._directing(connection, caller, match_id):
            stored = await _find(connection, caller, match_id)
            async with self._transaction_on(connection, caller, stored.settings).match(
                LoadedMatch.of(stored)
            ) as action:
                yield action

    @asynccontextmanager
    async def _directing(
        self, connection: AsyncConnection, caller: Caller, match_id: int | None
    ) -> AsyncIterator[None]:
        """Tell someone who is refused for having no match in this channel where they have one."""
        try:
            yield
        except NotHere as refusal:
            if match_id is None and (where := await self._seat_elsewhere(connection, caller)):
                raise type(refusal)(f"{str(refusal).removesuffix(HOW_TO_START)} {where}") from None
            raise

    async def _seat_elsewhere(self, connection: AsyncConnection, caller: Caller) -> str:
        """Return a sentence that names the channel of the caller's newest open match, or ""."""
        ids = await matches.open_naming(connection, caller.guild_id, caller.user_id) if caller.user_id else []
        for match_id in reversed(ids):
            loaded = LoadedMatch.of(await _find(connection, caller, match_id))
            channel = self.channels.by_id(caller.guild_id, loaded.row.channel_id)
            if channel and channel.id != caller.channel_id and loaded.match.played_by(caller.user_id):
                readers = audience.read(channel.audience)
                if caller.manages_server or readers.admits(caller.user_id, caller.role_ids):
                    noun = "fight" if loaded.game.holds_sheets else loaded.game.noun
                    return f"Your {noun} is in #{channel.name}."
        return ""

    @asynccontextmanager
    async def _writing(self, caller: Caller) -> AsyncIterator[AsyncConnection]:
        sent, is_committing = None if caller.is_recorded else caller.interaction_id, False
        try:
            async with self.database.write(caller.guild_id) as connection:
                if sent:
                    names = f"{caller.name}\n{caller.username}"
                    await interactions.add(connection, sent, caller.guild_id, caller.user_id, names)
                yield connection
                is_committing = True
        except DATABASE_FAULTS as fault:
            if not (sent and is_committing and await self._has_landed(caller.guild_id, sent, fault)):
                raise

    async def _has_landed(self, guild_id: int, interaction_id: int, fault: Exception) -> bool:
        """Look for a commit that got no answer. As a writer, this waits for one that is still under way."""
        has_landed = None
        # The answer stands even if a commit that this shares with others fails.
        with suppress(*DATABASE_FAULTS):
            async with self.database.write(guild_id) as connection:
                has_landed = await interactions.has(connection, interaction_id)
        if has_landed is None:
            raise Uncertain(str(fault)) from fault
        return has_landed

    def _transaction_on(
        self, connection: AsyncConnection, caller: Caller, settings: str | None
    ) -> Transaction:
        loaded, touched = ServerSettings.load(settings), Touched(caller.guild_id)
        bots = self.watchers, self.in_parts, self.followers.values(), self.channels
        return Transaction(connection, caller, loaded, self.now(), self.die, touched, *bots)


async def _find(connection: AsyncConnection, caller: Caller, match_id: int | None) -> matches.Stored:
    if match_id is None:
        stored = await matches.in_channel(connection, caller.guild_id, caller.channel_id)
    else:
        stored = await matches.by_id(connection, caller.guild_id, match_id)
    if stored is None:
        raise NoMatch if match_id is None else NoMatch(_UNSEEN)
    return stored
