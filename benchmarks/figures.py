"""What a benchmark reports, and how it times."""

import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    baseline: float
    unit: str
    baseline_name: str
    #: The most that value / baseline may be. None is a figure that is only reported.
    limit: float | None

    @property
    def ratio(self) -> float:
        return self.value / self.baseline


def best_time(function: Callable[[], object], repeats: int = 5) -> float:
    """Seconds per call in the best of several runs, since noise only ever adds time."""
    timer = timeit.Timer(function)
    calls, _ = timer.autorange()
    return min(timer.repeat(repeats, calls)) / calls


@contextmanager
def disk_folder() -> Iterator[Path]:
    """Beside the checkout, because the system's temporary folder may be in memory, where a sync is free."""
    with TemporaryDirectory(dir=".", prefix=".bench-") as folder:
        yield Path(folder).resolve()
