"""Whether recorded dice look fair: Pearson's chi-square test, put in plain words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from rules.names import counted, listing

#: The chi-square approximation needs each bin to expect this many rolls.
_LEAST_EXPECTED = 5
_ALWAYS_BY_FACE = 20
_NEVER_BY_FACE = 101
_RANGES = 10
_UNUSUAL = 0.01
_SUSPECT = 0.0001
#: With fewer rolls a bin than this, a pass says little about a slight bias.
_AMPLE_EXPECTED = 50


class Verdict(IntEnum):
    """In order of concern."""

    TOO_FEW = 0
    FAIR = 1
    UNUSUAL = 2
    SUSPECT = 3


@dataclass(frozen=True, slots=True)
class Bin:
    """One bar of a histogram: a face, or a range of a large die's faces."""

    first: int
    last: int
    observed: int
    expected: float


@dataclass(frozen=True, slots=True)
class DieTest:
    sides: int
    rolls: int
    bins: tuple[Bin, ...]
    #: The fewest rolls that can be tested.
    needed: int
    #: How many die sizes were tested together: the more, the likelier that one looks odd by chance.
    sizes_tested: int

    @property
    def chi_square(self) -> float:
        return math.fsum((bar.observed - bar.expected) ** 2 / bar.expected for bar in self.bins)

    @property
    def p_value(self) -> float | None:
        """How often a fair die is at least this uneven. None with too few rolls to say."""
        return chi_square_tail(self.chi_square, len(self.bins) - 1) if self.rolls >= self.needed else None

    @property
    def verdict(self) -> Verdict:
        p_value = self.p_value
        if p_value is None:
            return Verdict.TOO_FEW
        # Bonferroni's correction, so that a false alarm is no likelier for those who roll many sizes.
        corrected = p_value * self.sizes_tested
        if corrected < _SUSPECT:
            return Verdict.SUSPECT
        return Verdict.UNUSUAL if corrected < _UNUSUAL else Verdict.FAIR

    def __str__(self) -> str:
        heading = f"d{self.sides}, {self.rolls:,} {'roll' if self.rolls == 1 else 'rolls'}"
        if (p_value := self.p_value) is None:
            return f"{heading}: too few to judge. The test needs {self.needed}."
        if len(self.bins) < self.sides:
            heading += f" in {len(self.bins)} ranges"
        words = f"{heading}: {_FINDINGS[self.verdict]}. A fair die is at least this uneven {_often(p_value)}."
        if self.verdict is Verdict.FAIR and self.rolls < _AMPLE_EXPECTED * len(self.bins):
            words += " With so few rolls, only a strong bias would show."
        return words


_FINDINGS = {
    Verdict.FAIR: "consistent with a fair die",
    Verdict.UNUSUAL: "unusually uneven",
    Verdict.SUSPECT: "too uneven to put down to luck",
}


@dataclass(frozen=True, slots=True)
class Fairness:
    #: By die size, smallest first.
    tests: tuple[DieTest, ...]

    @property
    def verdict(self) -> Verdict:
        return max((test.verdict for test in self.tests), default=Verdict.TOO_FEW)

    @property
    def summary(self) -> str:
        if not self.tests:
            return "No dice are on record yet."
        verdict = self.verdict
        names = [f"d{test.sides}" for test in self.tests if test.verdict is verdict]
        dice = listing(names if len(names) <= 8 else [*names[:6], counted(len(names) - 6, "other size")])
        words = _SUMMARIES[verdict].format(dice)
        tested = self.tests[0].sizes_tested
        return f"{words} This allows for testing {tested} die sizes at once." if tested > 1 else words


_SUMMARIES = {
    Verdict.TOO_FEW: "There are too few rolls to judge yet. In a small sample, streaks are normal.",
    Verdict.FAIR: "The rolls of the {} are consistent with fair dice.",
    Verdict.UNUSUAL: (
        "The rolls of the {} are unusually uneven. Fair dice get this verdict about 1 time in 100, "
        "so look again after more rolls."
    ),
    Verdict.SUSPECT: "The rolls of the {} do not look fair. Fair dice get this verdict 1 time in 10,000.",
}


def fairness(counts: Mapping[int, Mapping[int, int]]) -> Fairness:
    """Test each die size. `counts[sides][face]` is how often that face fell, and may be left out if never."""
    rolled = [sides for sides in sorted(counts) if sides > 1 and any(counts[sides].values())]
    binned = {sides: _bins(sides, counts[sides]) for sides in rolled}
    rolls = {sides: sum(counts[sides].values()) for sides in binned}
    needed = {sides: _needed(sides, len(bins)) for sides, bins in binned.items()}
    tested = sum(rolls[sides] >= needed[sides] for sides in binned)
    return Fairness(
        tuple(DieTest(sides, rolls[sides], bins, needed[sides], tested) for sides, bins in binned.items())
    )


def chi_square_tail(statistic: float, freedom: int) -> float:
    """The chance of a chi-square statistic at least this large, by the finite series for whole degrees."""
    if statistic <= 0:
        return 1.0
    half = statistic / 2
    powers = [freedom / 2 - step for step in range(1, freedom // 2 + 1)]
    series = math.fsum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, series + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0))


def _bins(sides: int, faces: Mapping[int, int]) -> tuple[Bin, ...]:
    rolls = sum(faces.values())
    by_face = sides <= _ALWAYS_BY_FACE or (sides < _NEVER_BY_FACE and rolls >= _needed(sides, sides))
    size = sides if by_face else _RANGES
    observed = [0] * size
    for face, count in faces.items():
        if not 1 <= face <= sides:
            raise ValueError(f"A d{sides} has no face {face}.")
        observed[(face * size - 1) // sides] += count
    edges = [index * sides // size for index in range(size + 1)]
    return tuple(
        Bin(before + 1, last, count, rolls * (last - before) / sides)
        for before, last, count in zip(edges, edges[1:], observed, strict=False)
    )


def _needed(sides: int, bins: int) -> int:
    narrowest = sides // bins
    return math.ceil(_LEAST_EXPECTED * sides / narrowest)


def _often(chance: float) -> str:
    if chance > 0.99:
        return "nearly every time"
    if chance >= 0.02:
        return f"{chance:.0%} of the time"
    if chance >= 1e-6:
        return f"about 1 time in {float(f'{1 / chance:.2g}'):,.0f}"
    return "less than 1 time in a million"
