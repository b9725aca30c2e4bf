"""One loop that sleeps until the next reminder or deadline is due."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

from sqlalchemy.exc import SQLAlchemyError

from bot.referee import deadlines
from bot.referee.caller import Caller
from bot.referee.referee import NoMatch, Referee
from bot.referee.sitting import Moot, Sitting
from bot.store import deadlines as store
from bot.store import matches
from bot.store.shards import Shards

log = logging.getLogger(__name__)

_BATCH = 50
_RETRY = 60.0
# While a deadline runs, the loop notes now and then that the bot is up: a crash then gives players back
# the time since the last note, which errs in their favour by at most this share of the wait or this long.
_BEAT_SHARE, _SHORTEST_BEAT, _LONGEST_BEAT = 0.25, 60.0, 3600.0
_IDLE = 86_400.0


class Clock:
    def __init__(
        self, referee: Referee, shards: Shards, announce: Callable[[Sitting], Awaitable[None]]
    ) -> None:
        self._referee, self._shards, self._announce = referee, shards, announce
        self._loop: asyncio.Task[None] | None = None
        self._nap: asyncio.Task[None] | None = None
        self._alarm = math.inf
        self._posting: set[asyncio.Future[None]] = set()

    @property
    def running(self) -> bool:
        return self._loop is not None and not self._loop.done()

    def start(self) -> None:
        if not self.running:
            self._loop = asyncio.create_task(self._run())

    async def stop(self) -> None:
        if self._loop:
            self._loop.cancel()
            await asyncio.wait([self._loop])

    async def drain(self) -> None:
        """Wait for what the clock has stored to be posted."""
        await asyncio.gather(*self._posting, return_exceptions=True)

    def wake(self, due: float | None) -> None:
        """Something has become due at this time."""
        if due is not None and due < self._alarm:
            self._alarm = due
            if self._nap:
                self._nap.cancel()

    async def _run(self) -> None:
        while not await self._attempt(self._forgive_downtime()):
            await asyncio.sleep(_RETRY)
        try:
            while True:
                self._alarm = math.inf
                if not await self._attempt(self._serve_due()):
                    self._alarm = self._referee.now() + _RETRY
                await self._sleep()
        finally:
            await self._attempt(self._beat())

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
            if due > self._referee.now():
                self._alarm = min(self._alarm, due)
                return
            await self._tick(guild_id, match_id)
            self._alarm = 0

    async def _tick(self, guild_id: int, match_id: int) -> None:
        try:
            with suppress(Moot, NoMatch):
                async with self._referee.sitting(Caller(guild_id, 0), match_id) as sitting:
                    await deadlines.tick(sitting)
                # A slow channel must not hold up the other matches' deadlines.
                posting = asyncio.ensure_future(self._announce(sitting))
                self._posting.add(posting)
                posting.add_done_callback(self._posting.discard)
        except SQLAlchemyError:
            raise
        except Exception:
            log.exception("The clock of match %d of server %d failed, and is stopped", match_id, guild_id)
            async with self._referee.database.write(guild_id) as connection:
                await matches.change(connection, match_id, deadline=None, due=None)

    async def _forgive_downtime(self) -> None:
        async with self._referee.database.write() as connection:
            await store.forgive_downtime(connection, self._shards, self._referee.now())

    async def _beat(self) -> None:
        async with self._referee.database.write() as connection:
            await store.beat(connection, self._shards, self._referee.now())

    async def _attempt(self, work: Awaitable[None]) -> bool:
        try:
            await work
        except (SQLAlchemyError, OSError) as fault:
            log.warning("The clock could not use the database: %s", fault)
            return False
        return True
