"""The worker process. It takes pickled jobs on its input, and answers on its output."""

import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import suppress
from queue import SimpleQueue

from rules.refusal import Refusal

_NICENESS = 5
_MOST_MEMORY = 2**30


def main() -> None:
    # Ctrl-C reaches the whole process group, and the bot may still want what is in flight.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        os.nice(_NICENESS)
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    while True:
        answers.write(_answer(jobs.get()))
        answers.flush()


def _listen(jobs: SimpleQueue[bytes]) -> None:
    """The input closes however the bot ends, and that ends the worker even in mid-job."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _answer(job: bytes) -> bytes:
    """A result, and what to raise instead of it."""
    try:
        return pickle.dumps((pickle.loads(job)(), None))
    except Refusal as refusal:
        return pickle.dumps((None, Refusal(str(refusal))))
    except MemoryError:
        return pickle.dumps((None, Refusal("That takes too much memory to work out. Try something smaller.")))
    except BaseException:
        # A panic in a library's Rust is no Exception.
        return pickle.dumps((None, RuntimeError(f"A job failed in the worker:\n{traceback.format_exc()}")))


if __name__ == "__main__":
    main()
