"""The work that a shutdown waits for."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Hashable
from contextlib import suppress
from typing import Any

from bot.chat.faults import RETRIES

log = logging.getLogger(__name__)


class BackgroundTasks:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()
        self._retries: dict[Hashable, asyncio.Task[None]] = {}
        self._closed = False

    def __len__(self) -> int:
        return len(self._tasks)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Do something in the background."""
        self._keep(asyncio.create_task(_logged(work)))

    def retry(self, key: Hashable, tries: int, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Start something again after a wait that grows with its `tries`, unless it already waits."""

        async def wait_and_start() -> None:
            await asyncio.sleep(RETRIES[tries])
            del self._retries[key]
            self.start(work())

        if tries < len(RETRIES) and key not in self._retries and not self._closed:
            self._retries[key] = asyncio.create_task(wait_and_start())

    def drop_retries(self) -> None:
        """Leave what is not under way to the next start."""
        self._closed = True
        for task in self._retries.values():
            task.cancel()

    def adopt(self) -> None:
        """Count the current task, until it ends."""
        task = asyncio.current_task()
        if task and task not in self._tasks:
            self._keep(task)

    async def finish(self, seconds: float) -> None:
        """Wait for them all, and cancel those that take too long."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while others := self._others():
                    await asyncio.wait(others)
        if late := self._others():
            log.warning("%d tasks were cut short. What they stored is posted at the next start.", len(late))
            for task in late:
                task.cancel()
            await asyncio.wait(late)

    def _others(self) -> set[asyncio.Task[Any]]:
        return {task for task in self._tasks if not task.done() and task is not asyncio.current_task()}

    def _keep(self, task: asyncio.Task[Any]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)


async def _logged(work: Coroutine[Any, Any, None]) -> None:
    try:
        await work
    except Exception:
        log.exception("Work in the background failed")
