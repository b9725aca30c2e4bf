"""The bot's side of the worker: a bounded queue, a time limit, and a new worker when one is lost."""

import asyncio
import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

from cachetools import LRUCache

from bot.lab import charts
from bot.lab.jobs import play_for
from rules.refusal import Refusal
from rules.simulation import Study

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

#: Seconds after which a job is stopped.
TIME_LIMIT = 30.0
#: People who may be waiting for the worker at once.
PLACES = 8
#: A simulation is played in slices of this many seconds, so that others' jobs get in between.
_SLICE = 1.0
_REMEMBERED = 256


class _Lost(Exception):
    """The worker died."""


class Lab:
    """It starts its worker on first use.

    The worker is a plain subprocess, as `multiprocessing` would import the host's main script again.
    """

    def __init__(self, time_limit: float = TIME_LIMIT, places: int = PLACES) -> None:
        self._time_limit, self._places = time_limit, places
        self._waiting: set[Hashable] = set()
        # Its one thread takes jobs in order, and does all the waiting on the worker's pipes.
        self._queue = ThreadPoolExecutor(1, "lab")
        self._worker: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._recent: LRUCache[Hashable, Study] = LRUCache(_REMEMBERED)

    @contextmanager
    def place(self, holder: Hashable) -> Iterator[None]:
        """A place in the queue, to hold for all the jobs of one request."""
        if holder in self._waiting:
            raise Refusal("The bot is still working out your last request. Try again when it has answered.")
        if len(self._waiting) >= self._places:
            raise Refusal("The bot has too many odds to work out just now. Try again in a minute.")
        self._waiting.add(holder)
        try:
            yield
        finally:
            self._waiting.remove(holder)

    async def run(self, function: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
        """Call a module's function in the worker. It may be called twice, if a worker dies on it."""
        result, _ = await self._timed(partial(function, *args, **options))
        return result

    async def simulate(self, studies: list[Study], seconds: float, *, charted: bool = False) -> list[Study]:
        """The studies played until they are complete, or for `seconds` of the worker's time.

        One that was asked for lately goes on from where it stopped. If they are to be `charted`, a new
        worker's time to get ready for that comes out of the same seconds.
        """
        if charted:
            _, spent = await self._timed(charts.prepare)
            seconds = max(seconds - spent, seconds / 3)
        studies = [self._recent.get(study.question, study) for study in studies]
        while seconds > 0 and not all(study.complete for study in studies):
            studies, spent = await self._timed(partial(play_for, studies, min(seconds, _SLICE)))
            seconds -= spent
        self._recent.update((study.question, study) for study in studies)
        return studies

    async def close(self) -> None:
        """End the worker, and refuse whatever was waiting for it."""
        if self._closed:
            return
        self._closed = True
        if worker := self._worker:
            worker.kill()
        await asyncio.get_running_loop().run_in_executor(self._queue, self._dismiss)
        self._queue.shutdown(wait=False)

    async def _timed(self, job: Callable[[], T]) -> tuple[T, float]:
        self._require_open()
        return await asyncio.get_running_loop().run_in_executor(self._queue, self._work, job)

    def _require_open(self) -> None:
        if self._closed:
            raise Refusal("The bot is shutting down. Try again when it is back.")

    def _work(self, job: Callable[[], T]) -> tuple[T, float]:
        for _ in range(2):
            self._require_open()
            started = time.perf_counter()
            with suppress(_Lost):
                return self._exchange(pickle.dumps(job)), time.perf_counter() - started
        raise Refusal("The bot's worker stopped while working that out. Try again.")

    def _exchange(self, job: bytes) -> Any:
        worker = self._worker = self._worker or _start_worker()
        assert worker.stdin and worker.stdout
        timer = threading.Timer(self._time_limit, worker.kill)
        timer.daemon = True
        overdue = time.perf_counter() + self._time_limit
        timer.start()
        try:
            # Pickled twice, so that the worker's listener has nothing to import.
            pickle.dump(job, worker.stdin)
            worker.stdin.flush()
            result, error = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._dismiss()
            self._require_open()
            if time.perf_counter() >= overdue:
                log.warning("The worker overran its time limit, and will be replaced")
                raise Refusal("That took too long to work out. Try something smaller.") from None
            log.warning("The worker died with status %s, and will be replaced", worker.returncode)
            raise _Lost from None
        finally:
            timer.cancel()
        if error:
            raise error
        return result

    def _dismiss(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            # Leaving the block closes its pipes and reaps it.
            with suppress(OSError), worker:
                worker.kill()


def _start_worker() -> subprocess.Popen[bytes]:
    # One thread is all that charts need, and starting numpy's pool of them is slow.
    settings = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "bot.lab.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | settings,
    )
