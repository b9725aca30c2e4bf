"""The outbox's source for matches: each channel hears of its match's stored steps, in order."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import discord
from cachetools import LRUCache

from bot.chat import faults
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.locks import Locks
from bot.chat.posting import Posting, kept_of
from bot.chat.reply import Reply
from bot.chat.sending import Backlog, Source
from bot.referee import delivery
from bot.referee.delivery import UnpostedStep
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction, NothingToDo
from bot.referee.transaction import NoMatch
from bot.store import matches, post_messages
from bot.store.database import DATABASE_FAULTS
from bot.store.matches import MatchRow
from bot.store.post_messages import PostMessage
from rules import codec

if TYPE_CHECKING:
    from bot.chat.outbox import Outbox

log = logging.getLogger(__name__)

_UNKNOWN_MEMBER = 10007


class MatchPosts(Source):
    def __init__(self, outbox: "Outbox") -> None:
        self._outbox, self._referee = outbox, outbox.referee
        #: Keeps the edits of a match's messages in the order of their steps.
        self._edits = Locks()
        #: What has been posted, until the database has taken note of it, so that it is not posted again.
        self._unrecorded: dict[int, MatchRow] = {}
        self._shown: dict[int, list[PostMessage]] = {}
        self._recording = Locks()
        #: By message, the `prompt_text` of a prompt that has been reworded. An action may hold an older one.
        self._reworded: LRUCache[int, str] = LRUCache(1000)
        #: Each match's latest action, and the last step that a posting has taken up. An action that is the
        #: next after that is posted without being read back.
        self._latest: WeakValueDictionary[int, MatchAction] = WeakValueDictionary()
        self._taken_up: LRUCache[int, int] = LRUCache(10_000)
        #: A match whose channel has just refused it, as it stood, and why.
        self._refused: dict[int, tuple[LoadedMatch, str]] = {}

    def backlog_of(self, action: MatchAction) -> Backlog:
        row = action.loaded.row
        self._latest[row.id] = action
        return Backlog(self, row.guild_id, row.channel_id, row.id)

    async def post(self, backlog: Backlog, reply: Reply | None) -> Awaitable[None] | None:
        steps = await self._steps(backlog)
        if not steps or steps[0].loaded.row.channel_id != backlog.channel_id:
            return None
        self._taken_up[backlog.match_id] = steps[-1].number
        row = steps[0].loaded.row
        row.prompt_text = row.prompt_text and self._reworded.get(row.prompt_id or 0, row.prompt_text)
        posting = Posting(self._outbox.client, steps, reply)
        if row.fault:
            async with self._referee.transaction(delivery.official(row)) as tx:
                await delivery.clear_fault(tx, steps)
            self._outbox.send_soon(tx.touched)
        posting.start_acknowledging()
        for unposted in steps:
            try:
                await posting.post(unposted)
            except Exception as error:
                fault = faults.describe(error, outside_thread=_is_outside_thread(row, reply))
                # Players cannot see whose turn it is, so the clock stops.
                async with self._referee.database.write(row.guild_id) as connection:
                    is_still_here = await matches.note_fault(connection, row, fault)
                if not is_still_here:
                    return None
                self._refused[row.id] = steps[-1].loaded, fault
                await posting.retire_old_prompt()
                raise
            self._shown[row.id] = posting.shown
            await self._record(row)
        return self._tidy(posting)

    async def failed(self, backlog: Backlog, fault: Exception, reply: Reply | None, is_final: bool) -> None:
        if backlog.match_id not in self._refused:
            return
        loaded, why = self._refused.pop(backlog.match_id)
        if reply:
            await reply.private(f"All is saved, but the bot could not post it. {why}")
        if is_final and (why != loaded.row.fault or why == faults.UNREACHABLE):
            await self._outbox.log.report(loaded, why)

    async def check_presence(self, loaded: LoadedMatch) -> None:
        """Ask after those who are late: without the members intent, Discord does not say who leaves."""
        row = loaded.row
        for user_id in loaded.called_users or filter(None, [loaded.awaited_user]):
            try:
                await self._outbox.client.http.get_member(row.guild_id, user_id)
            except DISCORD_FAULTS as fault:
                if isinstance(fault, discord.NotFound) and fault.code == _UNKNOWN_MEMBER:
                    left = partial(delivery.player_left, user_id=user_id)
                    await self._outbox.officiate(delivery.official(row), row.id, left)

    @asynccontextmanager
    async def rewording(
        self, guild_id: int, match_id: int, message_id: int, reword: Callable[[list[str]], list[str]]
    ) -> AsyncIterator[None]:
        """Hold off a match's own edits of a message, and have its later ones keep the new words."""
        async with self._edits[match_id]:
            if match_id in self._unrecorded:
                await self._record(self._unrecorded[match_id])
            async with self._referee.database.write(guild_id) as connection:
                stored = await matches.by_id(connection, guild_id, match_id)
                if stored and stored.row.prompt_id == message_id and stored.row.prompt_text:
                    kept = kept_of(stored.row.prompt_text)
                    kept.blocks = reword(kept.blocks)
                    self._reworded[message_id] = codec.dump(kept)
                    await matches.change(connection, match_id, prompt_text=self._reworded[message_id])
            yield

    async def _tidy(self, posting: Posting) -> None:
        """Do what nothing depends on, and so the match's next turn does not wait for."""
        async with self._edits[posting.row.id]:
            await posting.retire_old_prompt()
        await posting.tell_of_failed_plan()
        if any(unposted.loaded.match.reminded == unposted.number for unposted in posting.backlog):
            await self.check_presence(posting.backlog[-1].loaded)

    async def _steps(self, backlog: Backlog) -> list[UnpostedStep]:
        match_id = backlog.match_id
        if match_id in self._unrecorded:
            await self._record(self._unrecorded[match_id])
        if (action := self._latest.pop(match_id, None)) and not (action.match.run or action.loaded.row.fault):
            heard = action.loaded.row.posted
            if heard == action.number - 1 >= self._taken_up.get(match_id, heard):
                return [UnpostedStep.of(action)]
        while True:
            steps = await delivery.backlog(self._referee, backlog.guild_id, match_id)
            if not steps or not steps[-1].loaded.match.run:
                return steps
            await self._finish_run(steps[-1].loaded.row)

    async def _finish_run(self, row: MatchRow) -> None:
        """Play the rest of a run, each part in a transaction of its own so that others get in between."""

        async def play(part: Callable[[MatchAction], None]) -> None:
            async with self._referee.act_on_match(delivery.official(row), row.id) as action:
                part(action)
            # The posting that is under way takes its step.
            action.loaded.row.posted = action.number
            self._outbox.send_soon(action.tx.touched)

        try:
            while True:
                await play(delivery.go_on)
        except (NothingToDo, NoMatch):
            return
        except DATABASE_FAULTS:
            raise
        except Exception:
            log.exception("Automatic play failed")
            await play(delivery.stop_run)

    async def _record(self, row: MatchRow) -> None:
        """Store what has been posted, along with the server's other matches that were while it waited."""
        self._unrecorded[row.id] = row
        async with self._recording[row.guild_id]:
            if row.id in self._unrecorded:
                rows = [it for it in self._unrecorded.values() if it.guild_id == row.guild_id]
                async with self._referee.database.write(row.guild_id) as connection:
                    await matches.mark_posted(connection, rows)
                    await post_messages.add(
                        connection, [m for it in rows for m in self._shown.get(it.id, ())]
                    )
                for recorded in rows:
                    self._shown.pop(recorded.id, None)
                    self._unrecorded.pop(recorded.id, None)


def _is_outside_thread(row: MatchRow, reply: Reply | None) -> bool:
    """Commands reach the bot from a private thread that it is not in, and only they tell of the thread."""
    channel = reply.interaction.channel if reply else None
    if channel is None or channel.id != row.channel_id:
        return row.fault == faults.PRIVATE_THREAD
    return isinstance(channel, discord.Thread) and channel.is_private()
