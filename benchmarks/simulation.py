"""A simulated Face Off strike and a duel beside one roll of the `d20` package, and each game's pace."""

import time
import timeit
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


def _uncached_roll() -> float:
    # d20 skips its parse cache when labels are allowed.
    return timeit.timeit(lambda: d20.roll("1d20+5", allow_comments=True), number=700) / 700


def _strike() -> Figure:
    """Whole matches against the whole roster, so setting up, the toss and the tally are in the cost."""
    pool, game = Pool(FaceOff.key, None), _CountingStrikes()
    ours, theirs = [], []
    # They take short turns, so that a busy spell slows them alike. Every turn plays the same matches.
    for _ in range(_TURNS):
        studies = against_each(game, pool.lineup([STOCK])[0], pool.opponents(), {}, pool.world)
        game.strikes, started = 0, time.perf_counter()
        for study in studies:
            study.play(_MATCHES)
        ours.append((time.perf_counter() - started) / game.strikes)
        theirs.append(_uncached_roll())
    return Figure("Simulated Face Off strike", min(ours) * 1e6, min(theirs) * 1e6, "µs", "d20, uncached", 3)


def _duel() -> Figure:
    """A stock player against the first NPC. No duel is played twice, so caches help only as in real use."""
    pool = Pool(Duel.key, None)
    study, ours, theirs = Study.of(pool.game, pool.lineup([]), {}, pool.world), [], []
    for _ in range(_TURNS):
        ours.append(timeit.timeit(lambda: study.play(_DUELS), number=1) / _DUELS)
        theirs.append(_uncached_roll())
    # Duels differ in length, so the quickest turn would flatter them.
    return Figure("Simulated duel", median(ours) * 1e6, median(theirs) * 1e6, "µs", "d20, uncached", 35)


def _pace(key: str) -> Figure:
    """A stock player against the game's first NPC."""
    pool = Pool(key, None)
    study = Study.of(pool.game, pool.lineup([]), {}, pool.world)
    pace = 100 / min(timeit.repeat(lambda: study.play(100), number=1, repeat=3))
    name = f"Simulating {pool.game.title}"
    return Figure(name, pace, MATCHES / 60, "matches/s", f"{MATCHES:,} in a minute", None)


def measure() -> list[Figure]:
    return [_strike(), _duel(), *map(_pace, GAMES)]
