"""One interaction from start to finish: who sent it, the referee's doors, and the answer."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from enum import StrEnum

import aiohttp
import discord

from bot.chat.context import name_in_logs
from bot.chat.faults import DATABASE_FAULTS, DISCORD_FAULTS, in_brief
from bot.chat.notices import keep_notice
from bot.chat.reply import Files, Reply
from bot.chat.warden import Warden
from bot.referee import orders
from bot.referee.caller import Caller
from bot.referee.server import Visit
from bot.referee.sitting import Look, Sitting
from bot.store.matches import AlreadyHandled
from bot.views.cards import Card, cards
from bot.views.entries import story
from bot.views.match import planned, unshown
from bot.views.text import escape
from rules.asks import Answer, Ask
from rules.board import PUBLIC
from rules.refusal import Refusal

log = logging.getLogger(__name__)

#: With this many transactions ahead of it, an interaction is deferred before it joins the queue.
_BUSY = 20
_KEPT = "Your post is kept, and goes out with your next move. /match write edits it."

#: What only the caller is told, if anything.
Aside = str | Card | Sequence[Card] | None
Play = Callable[[Sitting], Aside | Awaitable[Aside]]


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
    if interaction.is_user_integration() and not interaction.is_guild_integration():
        raise Refusal("The bot is not in this server, so it cannot post here. Its host has an invite link.")
    thread = interaction.channel if isinstance(interaction.channel, discord.Thread) else None
    return Caller(
        interaction.guild_id,
        interaction.channel_id,
        member.id,
        member.display_name,
        interaction.permissions.manage_guild or interaction.permissions.administrator,
        # `member.roles` leaves out the roles that the cache has yet to hear of.
        frozenset(member._roles),
        interaction.id,
        thread is not None,
        thread.parent_id if thread and not thread.is_private() else None,
    )


class Request(Reply):
    """Never await Discord inside a `play`, or one of its `async with` blocks: they hold the database."""

    interaction: discord.Interaction[Warden]

    def __init__(self, interaction: discord.Interaction[Warden], *, in_the_open: bool = True) -> None:
        super().__init__(interaction, in_the_open=in_the_open)
        self.bot = interaction.client
        #: Prose that came with the interaction. If that fails, it is kept as a draft or handed back.
        self.post = ""
        #: Whether the interaction was meant as a move in the channel's match.
        self._is_move = False
        self._saved = self._has_news = False
        self._audited: Visit | None = None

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
        self.bot.clock.wake(visit.due)
        if visit.audited:
            self._audited = visit

    async def tell(
        self,
        visit: Visit,
        pages: Sequence[Card],
        files: Files | None = None,
        *,
        users: Sequence[int] = (),
        roles: Sequence[int] = (),
        about: str = "",
    ) -> None:
        """Store news with what a visit writes. The channel gets it last, even after a crash."""
        await keep_notice(visit, pages, files, users=users, roles=roles, about=about)
        self._has_news = True

    async def act(self, play: Play, match_id: int | None = None) -> None:
        """One action on a match: who asks, load, play, commit, post. If `play` raises, nothing is kept."""
        caller, self._is_move = self.caller, True
        async with self.bot.database.write(caller.guild_id) as connection:
            sitting = await self.bot.referee.load(connection, caller, match_id)
            name_in_logs(match=sitting.scene.row.id)
            played = play(sitting)
            aside = await played if isinstance(played, Awaitable) else played
            await sitting.commit()
            self.bot.courier.expect(sitting)
        await self._post(sitting, aside)

    async def moderate(self, play: Play, match_id: int | None = None) -> None:
        """A moderator's action on an unfinished match."""

        def as_moderator(sitting: Sitting) -> Aside | Awaitable[Aside]:
            self._is_move = False
            sitting.visit.require_moderator()
            sitting.require_unfinished()
            return play(sitting)

        await self.act(as_moderator, match_id)

    async def play(self, game: str, key: str, answer: Answer, post: str | None = None) -> None:
        """Make a game's move, if that kind of move is what the caller is awaited for."""

        async def move(sitting: Sitting) -> Aside:
            sitting.require_game(game)
            return await self.move(sitting, orders.ask_to_move(sitting, key), answer, post)

        await self.act(move)

    async def move(self, sitting: Sitting, ask: Ask, answer: Answer, post: str | None = None) -> Aside:
        """Play an answer to `orders.ask_to_move`, or in rounds queue it."""
        # The options of a move that has yet to play are a secret.
        self.in_the_open = self.in_the_open and ask is sitting.scene.ask
        plan = await orders.move(sitting, ask, answer, post)
        return planned(sitting.scene, ask, plan) if plan and orders.is_waiting(sitting, plan) else None

    def new_match(
        self,
        game: str,
        turn_limit: str | None,
        *,
        title: str | None = None,
        pace: str | None = None,
        **options: str | int | None,
    ) -> AbstractAsyncContextManager[Sitting]:
        """Open a lobby and act on it. When the block ends it is stored, and then the channel is told."""
        given: Mapping[str, str] = {name: str(value) for name, value in options.items() if value is not None}
        return self._announced(
            self.bot.referee.new_match(self.caller, game, given, turn_limit, title=title, pace=pace)
        )

    async def require_moderator(self) -> None:
        if not self.caller.manages_server:
            async with self.visit() as visit:
                visit.require_moderator()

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
            await self.deliver_news()
            await self._write_log()
        except Refusal as refusal:
            await self._refuse(str(refusal))
            return Outcome.REFUSED
        except AlreadyHandled:
            await self.private("That has already been done, once.")
            return Outcome.REPEATED
        except Exception as error:
            outside = isinstance(error, DATABASE_FAULTS + DISCORD_FAULTS)
            log.error("An interaction failed: %s", in_brief(error), exc_info=not outside)
            await self._hand_back(self._apology(error))
            if isinstance(error, DATABASE_FAULTS):
                await self.bot.clock.check()
            return Outcome.FAILED
        if self.refused:
            await self.private(self._apology(self.refused))
            return Outcome.FAILED
        if not self.answered:
            await self.private("Done.")
        return Outcome.DONE

    async def deliver_news(self) -> None:
        """Post what `tell` stored, now and not last."""
        sent = self.interaction
        if self._has_news and sent.channel_id:
            self._saved, self._has_news = True, False
            await self.bot.notices.deliver(sent.guild_id or 0, sent.channel_id, self)

    async def announce(self, sittings: Sequence[Sitting]) -> None:
        """After a visit: its news first, and then what it did inside matches."""
        await self.deliver_news()
        for sitting in sittings:
            await self.bot.announce(sitting)

    async def _write_log(self) -> None:
        if visit := self._audited:
            await self.bot.write_log(visit.guild_id, self if visit.is_moderator else None)

    async def _refuse(self, why: str) -> None:
        """A refused move's prose becomes its player's draft."""
        if self.post and self._is_move and not self._saved:
            with suppress(Refusal, AlreadyHandled, *DATABASE_FAULTS):
                async with self.bot.referee.sitting(self.caller) as sitting:
                    orders.add_to_draft(sitting, self.post)
                await self.private(f"{why}\n{_KEPT}")
                await self.bot.announce(sitting)
                return
        await self._hand_back(why)

    async def _hand_back(self, why: str) -> None:
        unsaved = self.post and not self._saved
        await self.private(cards([escape(why)], unshown(self.post)) if unsaved else why)

    def _apology(self, error: Exception) -> str:
        if self._saved:
            advice = ": /match status catches up" if self._is_move else ""
            return f"That is saved, but the bot could not show it. Don't repeat it{advice}."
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
        await self._post(sitting)

    async def _post(self, sitting: Sitting, aside: Aside = None) -> None:
        """Tell the channel of a committed action, and the caller of their own part in it."""
        self._saved = True
        if sitting.match.asked == sitting.number > 1:
            self.bot.flood.refund(self.user_id)
        pressed = self.interaction.message
        if self.message_id and pressed and pressed.flags.ephemeral:
            shown, aside = (aside, None) if isinstance(aside, Card) else (Card(["Done."]), aside)
            await self.update(shown)
        await self.bot.announce(sitting, self)
        await self._tell_secrets(sitting)
        if aside:
            await self.private(aside)

    async def _tell_secrets(self, sitting: Sitting) -> None:
        """Show the caller whatever their action told them that the channel may not see."""
        private = [entry for entry in sitting.news.entries if not PUBLIC.among(entry.audience)]
        if secrets := sitting.scene.visible(private, sitting.viewer):
            await self.private(cards(story(secrets)))
