"""Posts what transactions have stored: matches' steps, other news, and the moderators' log."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress

import discord

from bot.chat import faults
from bot.chat.audit_channel import AuditChannel
from bot.chat.background import BackgroundTasks
from bot.chat.context import name_in_logs
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.locks import Locks
from bot.chat.match_posts import MatchPosts
from bot.chat.notices import Notices
from bot.chat.reply import Reply
from bot.chat.sending import Backlog
from bot.referee.caller import Caller
from bot.referee.match_action import MatchAction, NothingToDo
from bot.referee.referee import Referee
from bot.referee.transaction import NoMatch, Touched
from bot.store import audit, matches, notices
from bot.store.database import DATABASE_FAULTS
from bot.store.matches import MatchRow
from bot.store.shards import Shards

log = logging.getLogger(__name__)

#: How many channels catch up at once.
_ABREAST = 20


class Outbox:
    def __init__(
        self,
        client: discord.Client,
        referee: Referee,
        tasks: BackgroundTasks,
        wake: Callable[[float | None], None],
    ) -> None:
        """`wake` tells the clock of a time at which something is due."""
        self.client, self.referee, self._tasks, self._wake = client, referee, tasks, wake
        self.matches, self.notices, self.log = MatchPosts(self), Notices(self), AuditChannel(self)
        self._locks = Locks()
        self._closed = False

    async def send(self, *touched: Touched, reply: Reply | None = None) -> None:
        """Do all that follows from committed transactions. A match's board comes after any other news."""
        news, steps, logs = (dict[Backlog, Reply | None]() for _ in range(3))
        for it in touched:
            self._wake(it.due)
            own = reply if it.is_own else None
            news |= {Backlog(self.notices, it.guild_id, channel_id): own for channel_id in it.channels}
            steps |= {self.matches.backlog_of(action): own for action in it.actions if not action.is_told}
            logs |= {Backlog(self.log, it.guild_id, it.log_channel): own} if it.log_channel else {}
        for backlog, own in (news | steps | logs).items():
            await self.deliver(backlog, own)
        for action in (action for it in touched for action in it.actions if action.settles):
            self.client.dispatch("match_settled", action)
        if later := [after for it in touched for after in it.later]:
            await self.send(*later)

    def send_soon(self, touched: Touched) -> None:
        """Like `send`, for a caller that must not wait for Discord."""
        self._wake(touched.due)
        if touched.channels or touched.actions or touched.log_channel:
            self._tasks.start(self.send(touched))

    async def deliver(self, backlog: Backlog, reply: Reply | None = None, tries: int = 0) -> None:
        self._tasks.adopt()
        name_in_logs(server=backlog.guild_id, match=backlog.match_id or None)
        try:
            async with self._locks[backlog.channel_id]:
                afterwards = await backlog.source.post(backlog, reply)
            if afterwards:
                await afterwards
        except Exception as fault:
            report = log.warning if isinstance(fault, DISCORD_FAULTS + DATABASE_FAULTS) else log.exception
            report("Something could not be posted: %s", faults.in_brief(fault))
            is_final = not faults.will_pass(fault) or tries >= len(faults.RETRIES)
            if not is_final:
                self._tasks.retry(backlog, tries, lambda: self.deliver(backlog, tries=tries + 1))
            with suppress(*DATABASE_FAULTS):
                await backlog.source.failed(backlog, fault, reply, is_final)

    async def deliver_match(self, row: MatchRow) -> None:
        await self.deliver(Backlog(self.matches, row.guild_id, row.channel_id, row.id))

    async def officiate(
        self, caller: Caller, match_id: int | None, act: Callable[[MatchAction], None]
    ) -> None:
        """Act on a match as the referee, unless that has become needless."""
        self._tasks.adopt()
        with suppress(NothingToDo, NoMatch):
            async with self.referee.act_on_match(caller, match_id) as action:
                act(action)
            await self.send(action.tx.touched)

    async def catch_up(self, servers: Shards | int, wanted: Callable[[MatchRow], bool]) -> None:
        """Post whatever was stored and never told, on some shards or one server."""
        async with self.referee.database.read() as connection:
            behind = await matches.behind(connection, servers)
            channels = await notices.channels_behind(connection, servers)
            unlogged = await audit.servers_behind(connection, servers)
        await self._deliver_all(Backlog(self.notices, *place) for place in channels)
        await self._deliver_all(
            Backlog(self.matches, it.guild_id, it.channel_id, it.id) for it in behind if wanted(it)
        )
        for guild_id in unlogged:
            async with self.referee.read(Caller(guild_id, 0)) as tx:
                channel_id = tx.settings.log_channel
            await self._deliver_all([Backlog(self.log, guild_id, channel_id)] if channel_id else [])

    def close(self) -> None:
        """Leave what is not under way to the next start."""
        self._closed = True
        self._tasks.drop_retries()

    async def _deliver_all(self, backlogs: Iterable[Backlog]) -> None:
        waiting = deque(backlogs)

        async def take_in_turn() -> None:
            while waiting and not self._closed:
                await self.deliver(waiting.popleft())

        await asyncio.gather(*(take_in_turn() for _ in range(min(len(waiting), _ABREAST))))
