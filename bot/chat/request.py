"""One interaction from start to finish: who sent it, the referee's doors, and the answer."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from enum import StrEnum

import aiohttp
import discord

from bot.chat.context import name_in_logs
from bot.chat.faults import DATABASE_FAULTS, DISCORD_FAULTS, in_brief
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

#: With this many transactions ahead of it, an interaction is deferred before it joins the queue.
_BUSY = 20


class Outcome(StrEnum):
    DONE = "done"
    REFUSED = "refused"
    REPEATED = "repeated"
    FAILED = "failed"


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

    @asynccontextmanager
    async def look(self, match_id: int | None = None) -> AsyncIterator[Look]:
        async with self.bot.referee.look(self.caller, match_id) as look:
            name_in_logs(match=look.scene.row.id)
            self.bot.flood.looked(self.user_id, look.scene.row.id, look.scene.row.last_step)
            yield look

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
        bot, sent = self.bot, self.interaction
        name_in_logs(server=sent.guild_id, channel=sent.channel_id, interaction=sent.id)
        if bot.repeats.seen_before(sent.id):
            # It takes one answer, and that is for its first handler to give.
            bot.outcomes[Outcome.REPEATED] += 1
            return
        bot.in_flight.adopt()
        self.defer_soon(busy=bot.database.queued >= _BUSY)
        try:
            outcome = await self._outcome(work)
        finally:
            self.stop_timer()
        bot.outcomes[outcome] += 1
        log.info("%s: %s", f"/{sent.command.qualified_name}" if sent.command else sent.type.name, outcome)

    async def _outcome(self, work: Callable[[], Awaitable[None]]) -> Outcome:
        try:
            if self.bot.stopping:
                raise Refusal("The bot is shutting down, so that did not happen. Try again once it is back.")
            self.bot.flood.spend(self.user_id, self.bot.referee.now())
            await work()
        except Refusal as refusal:
            await self.private(str(refusal))
            return Outcome.REFUSED
        except AlreadyHandled:
            await self.private("That has already been done, once.")
            return Outcome.REPEATED
        except Exception as error:
            outside = isinstance(error, DATABASE_FAULTS + DISCORD_FAULTS)
            log.error("An interaction failed: %s", in_brief(error), exc_info=not outside)
            await self.private(self._apology(error))
            if isinstance(error, DATABASE_FAULTS):
                await self.bot.clock.check()
            return Outcome.FAILED
        if not self.answered:
            await self.private("Done.")
        return Outcome.DONE

    def _apology(self, error: Exception) -> str:
        if self._saved:
            return "That is saved, but the bot could not show it. Don't repeat it: /match status catches up."
        if isinstance(error, discord.HTTPException | aiohttp.ClientError):
            return "Discord would not take the bot's answer, and nothing was changed. Try again."
        if isinstance(error, DATABASE_FAULTS):
            return "The bot could not save that, so it did not happen. Try again, or tell the bot's host."
        return "Something went wrong inside the bot, and nothing was changed. Its host has the details."

    @asynccontextmanager
    async def _announced(self, opened: AbstractAsyncContextManager[Sitting]) -> AsyncIterator[Sitting]:
        async with opened as sitting:
            name_in_logs(match=sitting.scene.row.id)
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
