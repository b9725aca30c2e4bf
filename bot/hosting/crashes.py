"""Slows a crash loop, since Discord resets the token of a bot that logs in 1,000 times in a day."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

from rules import codec

log = logging.getLogger(__name__)

_DAY = 86_400
_FREE_FRUITLESS = 5
#: For one shard. With the longest wait before each of the others, a day holds fewer than 500 logins.
_FREE_IN_A_DAY = 200
_LONGEST_WAIT = 300


@dataclass(slots=True)
class _Record:
    #: When the process started, each time since it last stopped cleanly.
    starts: list[float] = field(default_factory=list)
    #: How many of them in a row died before they heard from a player.
    fruitless: int = 0


class Crashes:
    """The record is a small file. Where that cannot be kept, the bot runs without it.

    Every shard logs in by itself, and Discord counts them together. So each gets an equal part of the day's
    logins, which holds however the shards are dealt to processes and machines.
    """

    def __init__(self, file: Path, shard_count: int = 1) -> None:
        self._file = file
        self._free_in_a_day = max(1, _FREE_IN_A_DAY // shard_count)
        self._longest_wait = _LONGEST_WAIT * shard_count
        try:
            self._record = codec.load(_Record, file.read_text())
        except (OSError, ValueError):
            self._record = _Record()

    def wait(self, now: float) -> int:
        """Seconds to wait before logging in."""
        if len(self._of_last_day(now)) >= self._free_in_a_day:
            return self._longest_wait
        excess = self._record.fruitless - _FREE_FRUITLESS
        return min(5 << excess, self._longest_wait) if excess >= 0 and self._of_last_day(now) else 0

    def started(self, now: float) -> None:
        self._keep(_Record([*self._of_last_day(now), now], self._record.fruitless + 1))

    def proved_useful(self) -> None:
        self._keep(_Record(self._record.starts))

    def stopped_cleanly(self) -> None:
        self._keep(_Record())

    def _of_last_day(self, now: float) -> list[float]:
        return [start for start in self._record.starts if now - start < _DAY]

    def _keep(self, record: _Record) -> None:
        self._record = record
        try:
            if record.starts:
                self._file.write_text(codec.dump(record))
            else:
                self._file.unlink(missing_ok=True)
        except OSError as fault:
            log.warning("A crash loop would not be slowed, since its record cannot be kept: %s", fault)
