"""One loop that sleeps until the next reminder or deadline is due."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.chat.faults import DATABASE_FAULTS, in_brief
from bot.referee import deadlines
from bot.referee.caller import Caller
from bot.referee.referee import NoMatch, Referee
from bot.referee.sitting import Moot, Sitting
from bot.store import deadlines as store
from bot.store import matches
from bot.store.shards import Shards

log = logging.getLogger(__name__)

_BATCH = 50
_RETRY = 5.0
# While a deadline runs, the loop notes now and then that the bot is up: a crash then gives players back
# the time since the last note, which errs in their favour by at most this share of the wait or this long.
_BEAT_SHARE, _SHORTEST_BEAT, _LONGEST_BEAT = 0.25, 60.0, 3600.0
_IDLE = 86_400.0


class Clock:
    def __init__(self, referee: Referee, shards: Shards, announce: Callable[[Sitting], None]) -> None:
        """`announce` must not wait: a slow channel would hold up the other matches' deadlines."""
        self._referee, self._shards, self._announce = referee, shards, announce
        self._loop: asyncio.Task[None] | None = None
        self._nap: asyncio.Task[None] | None = None
        self._alarm = math.inf
        self._stopping = False
        #: Whether players' time is being counted: the loop runs, and the database takes its writes.
        self.counting = False
        #: Told of a match with no turn limit that has long been silent. It must not wait either.
        self.on_silence: Callable[[Sitting], None] = lambda sitting: None
        #: What a timer of each kind calls, with its server and key. It must not wait for Discord. The timer
        #: is then dropped, unless it has been set again, so after a crash the call may come twice.
        self.timers: dict[str, Callable[[int, int], Awaitable[None]]] = {}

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
            await self._serve_timers()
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
        for guild_id, match_id, due in coming:
            if self._stopping or due > self._referee.now():
                self._alarm = min(self._alarm, due)
                return
            await self._tick(guild_id, match_id)
            self._alarm = 0

    async def _serve_timers(self) -> None:
        async with self._referee.database.read() as connection:
            coming = await store.next_timers(connection, self._shards, _BATCH)
        if coming:
            await self._beat()
        for guild_id, kind, key, due in coming:
            if self._stopping or due > self._referee.now():
                self._alarm = min(self._alarm, due)
                return
            try:
                await self.timers[kind](guild_id, key)
            except DATABASE_FAULTS:
                raise
            except Exception:
                log.exception("A timer failed, and is dropped: server=%d %s=%d", guild_id, kind, key)
            async with self._referee.database.write(guild_id) as connection:
                await store.drop_timer(connection, kind, key, due)
            self._alarm = 0

    async def _tick(self, guild_id: int, match_id: int) -> None:
        try:
            with suppress(Moot, NoMatch):
                async with self._referee.database.write(guild_id) as connection:
                    sitting = await self._referee.load(connection, Caller(guild_id, 0), match_id)
                    if is_silent := deadlines.is_silent(sitting):
                        await matches.change(connection, match_id, due=None)
                    else:
                        await deadlines.tick(sitting)
                        await sitting.commit()
                (self.on_silence if is_silent else self._announce)(sitting)
        except DATABASE_FAULTS:
            raise
        except Exception:
            log.exception("The clock failed, and is stopped for server=%d match=%d", guild_id, match_id)
            async with self._referee.database.write(guild_id) as connection:
                await matches.change(connection, match_id, deadline=None, due=None)

    async def _forgive_downtime(self) -> None:
        async with self._referee.database.write() as connection:
            await store.forgive_downtime(connection, self._shards, self._referee.now())

    async def _beat(self) -> None:
        async with self._referee.database.write() as connection:
            await store.beat(connection, self._shards, self._referee.now())
