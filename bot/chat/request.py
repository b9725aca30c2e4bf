"""One interaction from start to finish: who sent it, the referee's doors, and the answer."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from contextvars import ContextVar

import discord
from sqlalchemy.exc import SQLAlchemyError

from bot.chat.reply import Reply
from bot.chat.warden import Warden
from bot.referee import turns
from bot.referee.caller import Caller
from bot.referee.server import Visit
from bot.referee.sitting import Look, Sitting
from bot.store.matches import AlreadyHandled
from bot.views.cards import Card, cards
from bot.views.entries import story
from rules.asks import Answer
from rules.board import PUBLIC
from rules.refusal import Refusal

log = logging.getLogger(__name__)

#: The server, channel, match and interaction being handled, for every log line written meanwhile.
log_context: ContextVar[str] = ContextVar("log_context", default="")
#: With this many transactions ahead of it, an interaction is deferred before it joins the queue.
_BUSY = 20


def caller_of(interaction: discord.Interaction[Warden]) -> Caller:
    member = interaction.user
    if (
        interaction.guild_id is None
        or interaction.channel_id is None
        or not isinstance(member, discord.Member)
    ):
        raise Refusal("That works only in a server's channel.")
    return Caller(
        interaction.guild_id,
        interaction.channel_id,
        member.id,
        member.display_name,
        interaction.permissions.manage_guild or interaction.permissions.administrator,
        frozenset(role.id for role in member.roles),
        interaction.id,
    )


class Request(Reply):
    """Never await Discord inside one of its `async with` blocks: they hold the database."""

    interaction: discord.Interaction[Warden]

    def __init__(self, interaction: discord.Interaction[Warden]) -> None:
        super().__init__(interaction)
        self.bot = interaction.client
        self._saved = False

    @property
    def caller(self) -> Caller:
        return caller_of(self.interaction)

    @property
    def user_id(self) -> int:
        return self.interaction.user.id

    def look(self, match_id: int | None = None) -> AbstractAsyncContextManager[Look]:
        return self.bot.referee.look(self.caller, match_id)

    @asynccontextmanager
    async def visit(self, *, write: bool = False) -> AsyncIterator[Visit]:
        async with self.bot.referee.visit(self.caller, write=write) as visit:
            yield visit
        self._saved = self._saved or write
        if visit.audited:
            await self.bot.write_log(visit.guild_id, self if visit.is_moderator else None)

    def sitting(self, match_id: int | None = None) -> AbstractAsyncContextManager[Sitting]:
        """Act on a match. When the block ends the action is stored, and then the channel is told."""
        return self._announced(self.bot.referee.sitting(self.caller, match_id))

    @asynccontextmanager
    async def moderating(self, match_id: int | None = None) -> AsyncIterator[Sitting]:
        """A moderator's sitting on an unfinished match."""
        async with self.sitting(match_id) as sitting:
            sitting.visit.require_moderator()
            sitting.require_unfinished()
            yield sitting

    def new_match(
        self, game: str, turn_limit: str | None, **options: str | int | None
    ) -> AbstractAsyncContextManager[Sitting]:
        given: Mapping[str, str] = {name: str(value) for name, value in options.items() if value is not None}
        return self._announced(self.bot.referee.new_match(self.caller, game, given, turn_limit))

    async def play(self, game: str, key: str, answer: Answer, post: str | None = None) -> None:
        """Make a game's move, if that kind of move is what the caller is awaited for."""
        async with self.sitting() as sitting:
            sitting.require_game(game)
            await turns.answer(sitting, turns.own_ask(sitting, key=key), answer, post)

    async def run(self, work: Callable[[], Awaitable[None]]) -> None:
        """Handle the interaction, and see that it is answered whatever happens."""
        task = asyncio.current_task()
        assert task is not None
        self._name_in_logs()
        self.bot.in_flight.add(task)
        self.defer_soon(busy=self.bot.database.queued >= _BUSY)
        try:
            self.bot.outcomes[await self._outcome(work)] += 1
        finally:
            self.stop_timer()
            self.bot.in_flight.discard(task)

    async def _outcome(self, work: Callable[[], Awaitable[None]]) -> str:
        try:
            self.bot.flood.spend(self.user_id, self.bot.referee.now())
            await work()
        except Refusal as refusal:
            await self.private(str(refusal))
            return "refused"
        except AlreadyHandled:
            await self.private("That has already been done, once.")
            return "repeated"
        except Exception as error:
            log.exception("An interaction failed")
            await self.private(self._apology(error))
            return "failed"
        if not self.answered:
            await self.private("Done.")
        return "done"

    def _apology(self, error: Exception) -> str:
        if self._saved:
            return "That is saved, but the bot could not show it. Don't repeat it: /match status catches up."
        if isinstance(error, SQLAlchemyError | OSError):
            return "The bot could not save that, so it did not happen. Try again, or tell the bot's host."
        return "Something went wrong inside the bot, and nothing was changed. Its host has the details."

    @asynccontextmanager
    async def _announced(self, opened: AbstractAsyncContextManager[Sitting]) -> AsyncIterator[Sitting]:
        async with opened as sitting:
            self._name_in_logs(sitting.scene.row.id)
            yield sitting
        self._saved = True
        if sitting.match.asked == sitting.number > 1:
            self.bot.flood.refund(self.user_id)
        pressed = self.interaction.message
        if self.message_id and pressed and pressed.flags.ephemeral:
            await self.update(Card(["Done."]))
        await self.bot.announce(sitting, self)
        await self._tell_secrets(sitting)

    async def _tell_secrets(self, sitting: Sitting) -> None:
        """Show the caller whatever their action told them that the channel may not see."""
        private = [entry for entry in sitting.news.entries if not PUBLIC.among(entry.audience)]
        if secrets := sitting.scene.visible(private, sitting.viewer):
            await self.private(cards(story(secrets)))

    def _name_in_logs(self, match_id: int | None = None) -> None:
        sent = self.interaction
        match = f" match={match_id}" if match_id else ""
        log_context.set(f"server={sent.guild_id} channel={sent.channel_id}{match} interaction={sent.id}")
