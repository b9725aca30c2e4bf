"""Sees that each channel hears of its match's stored steps, in order, and copes when it cannot."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from weakref import WeakValueDictionary

import discord

from bot.chat import faults
from bot.chat.background import Errands
from bot.chat.context import name_in_logs
from bot.chat.faults import DATABASE_FAULTS, DISCORD_FAULTS
from bot.chat.locks import Locks
from bot.chat.logbook import Logbook
from bot.chat.posting import Posting
from bot.chat.presses import Presses
from bot.chat.reply import Reply
from bot.referee import delivery
from bot.referee.caller import Caller
from bot.referee.delivery import Bulletin
from bot.referee.referee import NoMatch, Referee
from bot.referee.scene import Scene
from bot.referee.sitting import Moot, Sitting
from bot.store.matches import MatchRow

log = logging.getLogger(__name__)

#: How many matches catch up at once.
_ABREAST = 20
_UNKNOWN_MEMBER = 10007


class Courier:
    def __init__(
        self,
        client: discord.Client,
        referee: Referee,
        logbook: Logbook,
        errands: Errands,
        wake: Callable[[float | None], None],
    ) -> None:
        """`wake` tells the clock of a time at which something is due."""
        self._client, self._referee, self._logbook = client, referee, logbook
        self._errands, self._wake = errands, wake
        self._locks = Locks()
        #: Keeps the edits of a match's messages in the order of their steps.
        self._edits = Locks()
        #: What has been posted, until the database has taken note of it, so that it is not posted again.
        self._unrecorded: dict[int, MatchRow] = {}
        self._recording = Locks()
        #: The sitting that made each match's one unposted step, until a posting of that match begins.
        self._expected: WeakValueDictionary[int, Sitting] = WeakValueDictionary()
        self.presses = Presses()
        #: Told of each step that the courier itself has stored, to finish a run of automatic play.
        self.after_step: Callable[[Sitting], None] = lambda sitting: None
        self._closed = False

    def expect(self, sitting: Sitting) -> None:
        """Inside its transaction. If nothing comes between, it is then posted without being read back."""
        row = sitting.scene.row
        if row.posted == sitting.number - 1 and row.fault is None:
            self._expected[row.id] = sitting

    async def announce(self, sitting: Sitting, reply: Reply | None = None) -> None:
        """Do all that follows from a committed sitting."""
        self._wake(sitting.scene.row.due)
        await self.deliver(sitting.caller.guild_id, sitting.scene.row.id, reply, after=sitting)

    async def officiate(self, caller: Caller, match_id: int | None, act: Callable[[Sitting], None]) -> None:
        """Act on a match as the referee, unless that has become needless."""
        self._errands.adopt()
        with suppress(Moot, NoMatch):
            async with self._referee.sitting(caller, match_id) as sitting:
                act(sitting)
            await self.announce(sitting)

    async def deliver(
        self,
        guild_id: int,
        match_id: int,
        reply: Reply | None = None,
        tries: int = 0,
        *,
        after: Sitting | None = None,
    ) -> None:
        """Post whatever the match's channel has yet to hear."""
        self._errands.adopt()
        name_in_logs(server=guild_id, match=match_id)
        try:
            async with self._locks[match_id]:
                backlog = await self._backlog(guild_id, match_id, after)
                posting = await self._post(backlog, reply, tries) if backlog else None
            if posting:
                # Nothing depends on these, so the match's next turn does not wait for them.
                async with self._edits[match_id]:
                    await posting.retire_old_prompt(self.presses)
                if posting.complete:
                    await posting.tell_of_failed_plan()
                    if any(bulletin.scene.match.reminded == bulletin.number for bulletin in backlog):
                        await self.check_presence(backlog[-1].scene)
        except DATABASE_FAULTS as fault:
            log.warning("The database failed while a match was posted: %s", faults.in_brief(fault))
            self._try_later(guild_id, match_id, tries)

    async def check_presence(self, scene: Scene) -> None:
        """Without the members intent Discord does not say who leaves, so ask after those who are late."""
        row = scene.row
        for user_id in scene.called_users or filter(None, [scene.awaited_user]):
            try:
                await self._client.http.get_member(row.guild_id, user_id)
            except DISCORD_FAULTS as fault:
                if isinstance(fault, discord.NotFound) and fault.code == _UNKNOWN_MEMBER:
                    left = partial(delivery.player_left, user_id=user_id)
                    await self.officiate(delivery.official(row), row.id, left)

    async def catch_up(self, rows: Iterable[MatchRow]) -> None:
        waiting = iter(rows)

        async def take_in_turn() -> None:
            while not self._closed and (row := next(waiting, None)):
                try:
                    await self.deliver(row.guild_id, row.id)
                except Exception:
                    log.exception("A match could not catch up")

        await asyncio.gather(*(take_in_turn() for _ in range(_ABREAST)))

    def close(self) -> None:
        """Leave what is not under way to the next start."""
        self._closed = True
        self._errands.drop_retries()

    async def _backlog(self, guild_id: int, match_id: int, after: Sitting | None) -> list[Bulletin]:
        if match_id in self._unrecorded:
            await self._record(self._unrecorded[match_id])
        if after and self._expected.pop(match_id, None) is after and not after.match.run:
            return [Bulletin.of(after)]
        while True:
            backlog = await delivery.backlog(self._referee, guild_id, match_id)
            # It may hold a step that was stored meanwhile.
            self._expected.pop(match_id, None)
            if not backlog or not backlog[-1].scene.match.run:
                return backlog
            await self._finish_run(backlog[-1].scene.row)

    async def _finish_run(self, row: MatchRow) -> None:
        """Each part is a transaction of its own, so other matches get their turns in between."""

        async def play(part: Callable[[Sitting], None]) -> None:
            async with self._referee.sitting(delivery.official(row), row.id) as sitting:
                part(sitting)
            self._wake(sitting.scene.row.due)
            self.after_step(sitting)

        try:
            while True:
                await play(delivery.go_on)
        except (Moot, NoMatch):
            return
        except DATABASE_FAULTS:
            raise
        except Exception:
            log.exception("Automatic play failed")
            await play(delivery.stop_run)

    async def _post(self, backlog: list[Bulletin], reply: Reply | None, tries: int) -> Posting:
        posting = Posting(self._client, backlog, reply)
        if posting.row.fault:
            self._wake(await delivery.clear_fault(self._referee, backlog))
        posting.start_acknowledging()
        for bulletin in backlog:
            try:
                await posting.post(bulletin)
            except Exception as error:
                await self._give_up(backlog[-1], error, reply, tries)
                break
            await self._record(posting.row)
        return posting

    async def _record(self, row: MatchRow) -> None:
        """Along with whichever of the server's matches have been posted while it waited."""
        self._unrecorded[row.id] = row
        async with self._recording[row.guild_id]:
            if row.id in self._unrecorded:
                rows = [it for it in self._unrecorded.values() if it.guild_id == row.guild_id]
                await delivery.mark_posted(self._referee, *rows)
                for recorded in rows:
                    del self._unrecorded[recorded.id]

    async def _give_up(self, bulletin: Bulletin, error: Exception, reply: Reply | None, tries: int) -> None:
        row = bulletin.scene.row
        fault = faults.describe(error, outside_thread=_is_outside_thread(row, reply))
        log.warning("A match could not be posted: %s", faults.in_brief(error))
        await delivery.mark_fault(self._referee, row, fault)
        if reply:
            await reply.private(f"All is saved, but the bot could not post it. {fault}")
        if fault == faults.UNREACHABLE and tries < len(faults.RETRIES):
            self._try_later(row.guild_id, row.id, tries)
        elif fault != row.fault or tries:
            await self._logbook.report(bulletin.scene, fault)

    def _try_later(self, guild_id: int, match_id: int, tries: int) -> None:
        self._errands.retry(match_id, tries, lambda: self.deliver(guild_id, match_id, tries=tries + 1))


def _is_outside_thread(row: MatchRow, reply: Reply | None) -> bool:
    """Commands reach the bot from a private thread that it is not in, and only they tell of the thread."""
    channel = reply.interaction.channel if reply else None
    if channel is None or channel.id != row.channel_id:
        return row.fault == faults.PRIVATE_THREAD
    return isinstance(channel, discord.Thread) and channel.is_private()
