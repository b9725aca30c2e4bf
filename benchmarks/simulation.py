"""A simulated Face Off strike and a duel beside one roll of the `d20` package, and each game's pace."""

import time
import timeit
from collections.abc import Callable
from statistics import median

import d20  # type: ignore[import-untyped]

from benchmarks.figures import Figure
from bot.cli.lineups import STOCK, Pool
from rules.duel import Duel
from rules.faceoff import FaceOff
from rules.faceoff.match import Match, Stage
from rules.registry import GAMES
from rules.simulation import MATCHES, Study, against_each
from rules.table import Table

_TURNS = 20
#: Matches against each NPC in a turn.
_MATCHES = 4
_DUELS = 200


class _CountingStrikes(FaceOff):
    strikes = 0

    def step(self, state: Match, table: Table) -> None:
        self.strikes += state.stage is Stage.STRIKES
        super().step(state, table)


def _cost(function: Callable[[], object], calls: int = 1) -> float:
    """Seconds of this process's own time for a call, which other work on the machine does not add to."""
    return timeit.timeit(function, number=calls, timer=time.process_time) / calls


def _uncached_roll() -> float:
    # d20 skips its parse cache when labels are allowed.
    return _cost(lambda: d20.roll("1d20+5", allow_comments=True), 700)


def _strike() -> Figure:
    """Whole matches against the whole roster, so setting up, the toss and the tally are in the cost."""
    pool, game = Pool(FaceOff.key, None), _CountingStrikes()
    ours, theirs = [], []
    # They take short turns, so that a busy spell slows them alike. Every turn plays the same matches.
    for _ in range(_TURNS):
        studies = against_each(game, pool.lineup([STOCK])[0], pool.opponents(), {}, pool.world)
        game.strikes, started = 0, time.process_time()
        for study in studies:
            study.play(_MATCHES)
        ours.append((time.process_time() - started) / game.strikes)
        theirs.append(_uncached_roll())
    return Figure("Simulated Face Off strike", min(ours) * 1e6, min(theirs) * 1e6, "µs", "d20, uncached", 3)


def _duel() -> Figure:
    """A stock player against the first NPC. No duel is played twice, so caches help only as in real use."""
    pool = Pool(Duel.key, None)
    study, ours, theirs = Study.of(pool.game, pool.lineup([]), {}, pool.world), [], []
    for _ in range(_TURNS):
        ours.append(_cost(lambda: study.play(_DUELS)) / _DUELS)
        theirs.append(_uncached_roll())
    # Duels differ in length, so the quickest turn would flatter them.
    return Figure("Simulated duel", median(ours) * 1e6, median(theirs) * 1e6, "µs", "d20, uncached", 30)


def _pace(key: str) -> Figure:
    """A stock player against the game's first NPC."""
    pool = Pool(key, None)
    study = Study.of(pool.game, pool.lineup([]), {}, pool.world)
    pace = 100 / min(_cost(lambda: study.play(100)) for _ in range(3))
    name = f"Simulating {pool.game.title}"
    return Figure(name, pace, MATCHES / 60, "matches/s", f"{MATCHES:,} in a minute", None)


def measure() -> list[Figure]:
    return [_strike(), _duel(), *map(_pace, GAMES)]
