"""Charts as PNG files, drawn to be read on a phone."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from typing import TYPE_CHECKING

from bot.lab.canvas import BLUE, FAINT, GOLD, GREEN, INK, PINK, canvas, clipped, heading, png
from rules.dice.fairness import DieTest
from rules.simulation import Estimate

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_BARS = 60
#: The chance that may be left off each end of a distribution.
_TAIL = 0.0001


@dataclass(frozen=True, slots=True)
class Bar:
    name: str
    chance: Estimate
    #: Bars of one group share a colour and a heading.
    group: str = ""


@dataclass(frozen=True, slots=True)
class Histogram:
    """Bar `n` holds the totals from `first + n × width`, up to where the next begins."""

    first: int
    width: int
    #: The gap between totals that can be rolled.
    step: int
    chances: list[float]

    @classmethod
    def of(cls, chances: Mapping[int, float], target: int | None) -> "Histogram":
        """With too many totals for a bar each, no bar has totals on both sides of the target."""
        totals = list(chances)
        if len(totals) > _MOST_BARS:
            below = zip(totals, accumulate(chances.values()), strict=True)
            totals = [total for total, share in below if share > _TAIL and share - chances[total] < 1 - _TAIL]
        first, last = totals[0], totals[-1]
        step = math.gcd(*(total - first for total in totals)) or 1
        width = step * _round_step((last - first) // step // _MOST_BARS + 1)
        first -= (first - (target or 0)) % width // step * step
        bars = [0.0] * ((last - first) // width + 1)
        for total in totals:
            bars[(total - first) // width] += chances[total]
        return cls(first, width, step, bars)

    def start(self, bar: int) -> int:
        return self.first + bar * self.width


def prepare() -> None:
    """Import all that drawing needs."""
    with canvas(0.1) as figure:
        png(figure)


def distribution(title: str, chances: Mapping[int, float], target: int | None, caption: str) -> bytes:
    """The chance of each total, with those that reach the target picked out."""
    bars = Histogram.of(chances, target)
    places = range(len(bars.chances))
    reached = [target is not None and bars.start(place) >= target for place in places]
    with canvas(3.0) as figure:
        heading(figure, title, caption, GOLD if target is not None else FAINT)
        axes = figure.add_axes((0.15, 0.18, 0.79, 0.6))
        axes.bar(places, bars.chances, 0.85, color=[GOLD if each else BLUE for each in reached])
        axes.set_xlim(-1, len(places))
        longest = max(len(_short(bars.start(place))) for place in places)
        every = _round_step(len(places) / min(10, 26 // (longest + 1)))
        ticks = [place for place in places if bars.start(place) // bars.width % every == 0]
        axes.set_xticks(ticks, [_short(bars.start(place)) for place in ticks])
        axes.yaxis.set_major_formatter(lambda chance, _: f"{100 * chance:.3g}%")
        _level_lines(axes, 4)
        grouped = f", in ranges of {_short(bars.width)}" if bars.width > bars.step else ""
        figure.text(0.55, 0.03, f"Total{grouped}", color=FAINT, ha="center")
        return png(figure)


def luck(tests: Sequence[DieTest]) -> bytes:
    """A histogram for each die size, under a line where a fair die would put it."""
    height = 0.4 + 1.6 * len(tests)
    with canvas(height) as figure:
        figure.text(0.04, 1 - 0.25 / height, "■ Rolled", color=BLUE)
        figure.text(0.30, 1 - 0.25 / height, "━ Expected of a fair die", color=GOLD)
        for row, test in enumerate(reversed(tests)):
            axes = figure.add_axes((0.15, (0.35 + 1.6 * row) / height, 0.81, 0.95 / height))
            places = range(len(test.bins))
            axes.bar(places, [bar.observed for bar in test.bins], 0.85, color=BLUE)
            edges = [place - 0.5 for place in range(len(places) + 1)]
            axes.stairs([bar.expected for bar in test.bins], edges, baseline=None, color=GOLD, linewidth=2)
            ranged = "≤" if len(places) < test.sides else ""
            every = _round_step(len(places) / min(12, 32 // len(f"{ranged}{test.sides} ")))
            ticks = places[every - 1 :: every]
            axes.set_xticks(ticks, [ranged + _short(test.bins[place].last) for place in ticks])
            axes.set_title(f"d{test.sides} · {test.rolls:,} {'roll' if test.rolls == 1 else 'rolls'}")
            _level_lines(axes, 3, whole=True)
        return png(figure)


def win_chances(title: str, caption: str, bars: Sequence[Bar]) -> bytes:
    """A bar for each opponent, likeliest win first within each group, with a whisker for its margin."""
    groups = list(dict.fromkeys(bar.group for bar in bars))
    rows = len(bars) + sum(map(bool, groups))
    height = 0.95 + 0.185 * rows
    with canvas(height) as figure:
        heading(figure, title, caption, FAINT)
        axes = figure.add_axes((0.49, 0.3 / height, 0.37, 1 - 0.95 / height))
        axes.set(xlim=(0, 1), ylim=(rows - 0.3, -0.5), yticks=[])
        axes.set_xticks([0, 0.5, 1], ["0", "50%", "100%"])
        axes.grid(axis="x")
        row = 0
        for index, group in enumerate(groups):
            colour = (GREEN, BLUE, GOLD, PINK)[index % 4]
            if group:
                axes.text(-1.22, row, group, color=colour, weight="bold", va="center")
                row += 1
            for bar in sorted((bar for bar in bars if bar.group == group), key=lambda bar: -bar.chance.value):
                chance, margin = bar.chance.value, bar.chance.margin
                axes.barh(row, chance, 0.72, color=colour)
                axes.plot([chance - margin, chance + margin], [row, row], color=INK, linewidth=1)
                axes.text(-1.22, row, clipped(bar.name, 24), size=9.5, va="center")
                axes.text(1.31, row, f"{chance:.0%}", size=9.5, ha="right", va="center")
                row += 1
        return png(figure)


def _level_lines(axes: "Axes", most: int, whole: bool = False) -> None:
    axes.locator_params(axis="y", nbins=most, integer=whole)
    axes.grid(axis="y")


def _round_step(least: float) -> int:
    """The first of 1, 2, 5, 10, 20 and so on that is large enough."""
    steps: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)


def _short(number: int) -> str:
    return (str(number) if abs(number) < 10**7 else f"{number:.3g}").replace("-", "−")
