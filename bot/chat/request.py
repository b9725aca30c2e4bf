"""One interaction from start to finish: who sent it, its transactions, and the answer."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import replace
from enum import StrEnum

import aiohttp
import discord

from bot.chat.audiences import audience_of
from bot.chat.base_bot import BaseBot
from bot.chat.context import name_in_logs
from bot.chat.faults import DISCORD_FAULTS, in_brief
from bot.chat.reply import Reply
from bot.referee import orders
from bot.referee.caller import Caller
from bot.referee.jobs import First, Job
from bot.referee.match import Pace
from bot.referee.match_action import MatchAction, MatchReader
from bot.referee.referee import Uncertain
from bot.referee.transaction import Touched, Transaction
from bot.store.changes import Reversal
from bot.store.database import DATABASE_FAULTS
from bot.store.interactions import AlreadyHandled
from bot.views import panel
from bot.views.cards import Card, cards
from bot.views.entries import story
from bot.views.match import own_result, planned, second_advice, unshown
from bot.views.text import escape, small, unescape
from rules.asks import Answer, Ask
from rules.board import PUBLIC
from rules.refusal import Refusal

log = logging.getLogger(__name__)

_KEPT = "Your post is kept, and goes out with your next move. /match write edits it."

#: The lines of others' news that leave a move's own on a phone's screen, and the most of those to repeat.
_IN_SIGHT, _MOST_OWN = 3, 12

#: What only the caller is told, if anything.
Aside = str | Card | Sequence[Card] | None
Play = Callable[[MatchAction], Aside | Awaitable[Aside]]


class Outcome(StrEnum):
    DONE = "done"
    REFUSED = "refused"
    REPEATED = "repeated"
    FAILED = "failed"


def caller_of(interaction: discord.Interaction[BaseBot]) -> Caller:
    member = interaction.user
    if (
        interaction.guild_id is None
        or interaction.channel_id is None
        or not isinstance(member, discord.Member)
    ):
        raise Refusal("That works only in a server's channel.")
    if interaction.is_user_integration() and not interaction.is_guild_integration():
        raise Refusal("The bot is not in this server, so it cannot post here. Its host has an invite link.")
    rights, is_thread = interaction.permissions, isinstance(interaction.channel, discord.Thread)
    return Caller(
        interaction.guild_id,
        interaction.channel_id,
        member.id,
        member.display_name,
        rights.manage_guild or rights.administrator,
        # `member.roles` leaves out the roles that the cache has yet to hear of.
        frozenset(member._roles),
        interaction.id,
        audience_of(interaction.client.get_channel(interaction.channel_id) or interaction.channel),
        member.name,
        may_speak=rights.administrator
        or (rights.send_messages_in_threads if is_thread else rights.send_messages),
    )


class Request(Reply):
    """Never await Discord inside a `play`, or one of its `async with` blocks: they hold the database."""

    interaction: discord.Interaction[BaseBot]

    def __init__(self, interaction: discord.Interaction[BaseBot], *, in_the_open: bool = True) -> None:
        super().__init__(interaction, in_the_open=in_the_open)
        self.bot = interaction.client
        #: Prose that came with the interaction. If that fails, it is kept as a draft or handed back.
        self.post = ""
        #: Whether the interaction was meant as a move in the channel's match.
        self._is_move = False
        self._saved = False
        #: What its transactions have stored, until the outbox has had it.
        self._unposted: list[Touched] = []
        self._caller: Caller | None = None

    @property
    def caller(self) -> Caller:
        self._caller = self._caller or caller_of(self.interaction)
        return self._caller

    def allow_direct_messages(self) -> None:
        """Let it write from a direct message, which counts as server 0."""
        sent, user = self.interaction, self.interaction.user
        if sent.guild_id is None and sent.channel_id:
            self._caller = Caller(0, sent.channel_id, user.id, user.display_name, interaction_id=sent.id)

    async def act_from_afar(self, channel_id: int) -> None:
        """From here on, act as if in another channel, and leave the pressed message as it is."""
        self.in_the_open, self.keeps_message = False, True
        if channel_id and channel_id != self.caller.channel_id:
            audience = audience_of(self.bot.get_channel(channel_id))
            self._caller = replace(self.caller, channel_id=channel_id, audience=audience)
        await self.defer()

    @property
    def user_id(self) -> int:
        return self.interaction.user.id

    @asynccontextmanager
    async def read_match(self, match_id: int | None = None) -> AsyncIterator[MatchReader]:
        async with self.bot.referee.read_match(self.caller, match_id) as reader:
            name_in_logs(match=reader.loaded.row.id)
            self.bot.flood.looked(self.user_id, reader.loaded.row.id, reader.loaded.row.last_step)
            yield reader

    def read(self) -> AbstractAsyncContextManager[Transaction]:
        return self.bot.referee.read(self.caller)

    @asynccontextmanager
    async def transaction(self, reversal: Reversal | None = None) -> AsyncIterator[Transaction]:
        """Write, and keep the changes under a `reversal` if they can be undone.

        Whatever that has to tell is posted when the handler returns, or on `deliver`.
        """
        async with self.bot.referee.transaction(self.caller) as tx:
            with tx.reversible(reversal):
                yield tx
        self._committed(tx.touched)

    async def run_job(self, job: Job, first: First | None = None) -> None:
        """Like `transaction`, for work that may take several."""
        try:
            await self.bot.jobs.run(self.caller, job, self._committed, first)
        except DATABASE_FAULTS:
            self.bot.resume_jobs_later(self.caller.guild_id)
            raise

    async def deliver(self) -> None:
        """Post what has been stored so far, now and not last."""
        touched, self._unposted = self._unposted, []
        if any(it.log_channel for it in touched):
            self.is_from_moderator = await self._is_moderator()
        await self.bot.outbox.send(*touched, reply=self)

    async def act(self, play: Play, match_id: int | None = None) -> None:
        """One action on a match: who asks, load, play, commit, post. If `play` raises, nothing is kept."""
        self._is_move = True
        async with self.bot.referee.act_on_match(self.caller, match_id) as action:
            name_in_logs(match=action.loaded.row.id)
            played = play(action)
            aside = await played if isinstance(played, Awaitable) else played
        await self._post(action, aside)

    async def moderate(self, play: Play, match_id: int | None = None) -> None:
        """A moderator's action on an unfinished match."""

        def as_moderator(action: MatchAction) -> Aside | Awaitable[Aside]:
            self._is_move = False
            action.tx.require_moderator()
            action.require_unfinished()
            return play(action)

        await self.act(as_moderator, match_id)

    async def play(self, game: str, key: str, answer: Answer, post: str | None = None) -> None:
        """Make a game's move, if that kind of move is what the caller is awaited for."""

        async def move(action: MatchAction) -> Aside:
            action.require_game(game)
            return await self.move(action, orders.ask_to_move(action, key), answer, post)

        await self.act(move)

    async def move(
        self, action: MatchAction, ask: Ask, answer: Answer, post: str | None = None, *, is_plan: bool = False
    ) -> Aside:
        """Play an answer to `orders.ask_to_move`, or queue it. One that `is_plan` is from a plan's panel."""
        # The options of a move that has yet to play are a secret.
        self.in_the_open = self.in_the_open and action.loaded.plays_at_once(ask)
        confirmed = is_plan and self.has_read(ask.warning(answer))
        if not confirmed and (card := self.ask_first(action, ask, answer, post, is_plan=is_plan)):
            return card
        plan = await orders.move(action, ask, answer, post, confirmed)
        if plan and orders.is_waiting(action, plan):
            return planned(action.loaded, ask, plan)
        now = action.loaded.ask if action.loaded.in_round and ask.option(answer.choice).free else None
        is_due = (
            now and now.seat == ask.seat and now.has_second and not action.match.orders[now.seat or ""].second
        )
        return second_advice(action.loaded, action.match.seat(ask.seat or "")) if is_due else None

    def ask_first(
        self, action: MatchAction, ask: Ask, answer: Answer, post: str | None, *, is_plan: bool = False
    ) -> Card | None:
        """Return a panel on which to confirm a move that risks something, where nobody will ask later."""
        is_ahead = is_plan or (action.match.pace is Pace.ROUNDS and not ask.extra)
        if not (is_ahead and ask.warning(answer)):
            return None
        self.in_the_open = False
        orders.keep_post(action, action.match.seat(ask.seat or ""), post)
        return panel.plan_panel(action.loaded, ask, panel.picks_of(ask.settle(answer)))

    def has_read(self, words: str) -> bool:
        """Return whether the message that was pressed shows some words."""
        return bool(words) and any(words in unescape(block) for block in self.pressed_blocks)

    def require_voice(self) -> None:
        if not self.caller.may_speak:
            raise Refusal("You may not send messages in this channel, so the bot posts no prose for you.")

    @asynccontextmanager
    async def new_match(
        self,
        game: str,
        turn_limit: str | None,
        *,
        title: str | None = None,
        pace: str | None = None,
        spar: bool = False,
        **options: str | int | None,
    ) -> AsyncIterator[MatchAction]:
        """Open a lobby and act on it. When the block ends it is stored, and then the channel is told."""
        given = {name: str(value) for name, value in options.items() if value is not None}
        async with (
            self.bot.referee.transaction(self.caller) as tx,
            tx.new_match(game, given, turn_limit, title=title, pace=pace, spar=spar) as action,
        ):
            name_in_logs(match=action.loaded.row.id)
            yield action
        await self._post(action)

    async def require_moderator(self) -> None:
        if not self.caller.manages_server:
            async with self.read() as tx:
                tx.require_moderator()

    async def run(self, work: Callable[[], Awaitable[None]]) -> None:
        """Handle the interaction, and see that it is answered whatever happens."""
        bot, sent = self.bot, self.interaction
        name_in_logs(server=sent.guild_id, channel=sent.channel_id, interaction=sent.id)
        if sent.id in bot.seen:
            # It takes one answer, and that is for its first handler to give.
            bot.outcomes[Outcome.REPEATED] += 1
            return
        bot.seen[sent.id] = None
        bot.in_flight.adopt()
        self.defer_soon()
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
            try:
                await work()
            finally:
                await self.deliver()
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

    async def _is_moderator(self) -> bool:
        if self.caller.manages_server:
            return True
        async with self.read() as tx:
            return tx.is_moderator

    def _committed(self, touched: Touched) -> None:
        self._unposted.append(touched)
        if touched.is_own and not self._saved:
            self._saved, self._caller = True, replace(self.caller, is_recorded=True)

    async def _refuse(self, why: str) -> None:
        """A refused move's prose becomes its player's draft."""
        if self.post and self._is_move and not self._saved and self.caller.may_speak:
            with suppress(Refusal, AlreadyHandled, *DATABASE_FAULTS):
                async with self.bot.referee.act_on_match(self.caller) as action:
                    orders.keep_refused_post(action, self.post)
                await self.private(f"{why}\n{_KEPT}")
                await self._return_replaced(action)
                await self.bot.outbox.send(action.tx.touched)
                return
        await self._hand_back(why)

    async def _hand_back(self, why: str) -> None:
        unsaved = self.post and not self._saved
        await self.private(cards([escape(why)], unshown(self.post)) if unsaved else why)

    def _apology(self, error: Exception) -> str:
        if self._saved:
            advice = ": /match status catches up" if self._is_move else ""
            return f"That is saved, but the bot could not show it. Don't repeat it{advice}."
        if isinstance(error, Uncertain):
            return "The bot cannot tell whether that was saved. Look before you try again, or tell its host."
        if isinstance(error, discord.HTTPException | aiohttp.ClientError):
            return "Discord would not take the bot's answer, and nothing was changed. Try again."
        if isinstance(error, DATABASE_FAULTS):
            return "The bot could not save that, so it did not happen. Try again, or tell the bot's host."
        return "Something went wrong inside the bot, and nothing was changed. Its host has the details."

    async def _post(self, action: MatchAction, aside: Aside = None) -> None:
        """Tell the channel of a committed action, and the caller of their own part in it."""
        self._committed(action.tx.touched)
        if action.match.asked == action.number > 1:
            self.bot.flood.refund(self.user_id)
        pressed = self.interaction.message
        if self.message_id and pressed and pressed.flags.ephemeral and not self.keeps_message:
            shown, aside = (aside, None) if isinstance(aside, Card) else (Card(["Done."]), aside)
            await self.update(shown)
        await self.deliver()
        await self._tell_secrets(action)
        await self._tell_own_result(action, has_more=bool(aside))
        if aside:
            await self.private(aside)
        await self._return_replaced(action)

    async def _tell_own_result(self, action: MatchAction, has_more: bool) -> None:
        """Repeat what came of the caller's move, if nothing else answers them or other news has buried it."""
        match = action.match
        moved = [seat for seat in action.viewer.seats if match.orders[seat].last_move == action.number]
        if not (moved and self._is_move and action.announced):
            return
        public = action.loaded.visible(action.news.entries, PUBLIC)
        theirs, is_answered = own_result(public, moved, match.orders), self.answered or has_more
        if is_answered and theirs == public:
            return
        own = story(theirs)
        if own and (not is_answered or len(story(public)) > len(own) + _IN_SIGHT):
            await self.private(cards([small("Your move"), *own[:_MOST_OWN]]))

    async def _return_replaced(self, action: MatchAction) -> None:
        for post in action.handed_back:
            await self.private(
                cards(unshown(post, "Your new post replaces this one, which is here to copy:"))
            )

    async def _tell_secrets(self, action: MatchAction) -> None:
        """Show the caller whatever their action told them that the channel may not see."""
        private = [entry for entry in action.news.entries if not PUBLIC.among(entry.audience)]
        if secrets := action.loaded.visible(private, action.viewer):
            await self.private(cards(story(secrets)))
