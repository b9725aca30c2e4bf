"""One loop that sleeps until the next reminder, deadline or other timer is due."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.chat.faults import in_brief
from bot.referee.caller import Caller
from bot.referee.match_action import NothingToDo
from bot.referee.referee import Referee
from bot.referee.transaction import Touched, Transaction
from bot.store import deadlines as store
from bot.store.database import DATABASE_FAULTS
from bot.store.shards import Shards

log = logging.getLogger(__name__)

_BATCH = 50
_RETRY = 5.0
# While a deadline runs, the loop notes now and then that the bot is up: a crash then gives players back
# the time since the last note, which errs in their favour by at most this share of the wait or this long.
_BEAT_SHARE, _SHORTEST_BEAT, _LONGEST_BEAT = 0.25, 60.0, 3600.0
_IDLE = 86_400.0


class Clock:
    def __init__(self, referee: Referee, shards: Shards, committed: Callable[[Touched], None]) -> None:
        """`committed` must not wait: a slow channel would hold up every other deadline."""
        self._referee, self._shards, self._committed = referee, shards, committed
        self._loop: asyncio.Task[None] | None = None
        self._nap: asyncio.Task[None] | None = None
        self._alarm = math.inf
        self._stopping = False
        #: Whether players' time is being counted: the loop runs, and the database takes its writes.
        self.counting = False
        #: What a timer of each kind calls with its key, in the transaction that drops the timer.
        self.timers: dict[str, Callable[[Transaction, int], Awaitable[None]]] = {}

    def start(self) -> None:
        if self._loop is None or self._loop.done():
            self._stopping = False
            self._loop = asyncio.create_task(self._run())

    async def stop(self) -> None:
        # Cancelling the loop could leave a timeout stored and not announced.
        self._stopping = True
        self.wake(-math.inf)
        if self._loop:
            await asyncio.wait([self._loop])

    def wake(self, due: float | None) -> None:
        """Something has become due at this time."""
        if due is not None and due < self._alarm:
            self._alarm = due
            if self._nap:
                self._nap.cancel()

    async def check(self) -> bool:
        """Whether players' time is being counted, as a write to the database shows it now."""
        if self.counting:
            try:
                await self._beat()
            except DATABASE_FAULTS as fault:
                self._hold(fault)
        return self.counting

    async def _run(self) -> None:
        try:
            while not self._stopping:
                self._alarm = math.inf
                await self._do_rounds()
                if not self._stopping:
                    await self._sleep()
        finally:
            await self.check()
            self.counting = False

    async def _do_rounds(self) -> None:
        try:
            if not self.counting:
                await self._forgive_downtime()
                self.counting = True
            await self._serve_due()
        except DATABASE_FAULTS as fault:
            self._alarm = math.inf
            self._hold(fault)

    def _hold(self, fault: Exception) -> None:
        """Nobody can move while nothing can be saved, so that is downtime too."""
        log.warning("The clock could not use the database: %s", in_brief(fault))
        self.counting = False
        self.wake(self._referee.now() + _RETRY)

    async def _sleep(self) -> None:
        wait = self._alarm - self._referee.now()
        beat = min(max(wait * _BEAT_SHARE, _SHORTEST_BEAT), _LONGEST_BEAT)
        self._nap = asyncio.create_task(asyncio.sleep(_IDLE if math.isinf(wait) else min(wait, beat)))
        try:
            await asyncio.wait([self._nap])
        finally:
            self._nap.cancel()

    async def _serve_due(self) -> None:
        async with self._referee.database.read() as connection:
            coming = await store.next_due(connection, self._shards, _BATCH)
        if coming:
            await self._beat()
        for guild_id, kind, key, due in coming:
            if self._stopping or due > self._referee.now():
                self._alarm = min(self._alarm, due)
                return
            await self._ring(guild_id, kind, key, due)
            self._alarm = 0

    async def _ring(self, guild_id: int, kind: str, key: int, due: float) -> None:
        try:
            with suppress(NothingToDo):
                async with self._referee.transaction(Caller(guild_id, 0)) as tx:
                    if kind == store.MATCH or await store.drop_timer(tx.connection, kind, key, due):
                        await self.timers[kind](tx, key)
                self._committed(tx.touched)
        except DATABASE_FAULTS:
            raise
        except Exception:
            log.exception("The clock failed, and is stopped for server=%d %s=%d", guild_id, kind, key)
            async with self._referee.database.write(guild_id) as connection:
                await store.drop_timer(connection, kind, key, due)

    async def _forgive_downtime(self) -> None:
        async with self._referee.database.write() as connection:
            await store.forgive_downtime(connection, self._shards, self._referee.now())

    async def _beat(self) -> None:
        async with self._referee.database.write() as connection:
            await store.beat(connection, self._shards, self._referee.now())
