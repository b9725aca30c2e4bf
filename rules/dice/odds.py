"""The distribution of an expression's total: exact where that is cheap, otherwise simulated."""

import math
import random
from collections import Counter
from dataclasses import dataclass, replace

from rules.chances import chance_of_at_least, mean
from rules.dice import limits
from rules.dice.errors import DiceError
from rules.dice.parser import Saved, Stats, parse
from rules.dice.rolling import Roller
from rules.dice.syntax import Expression, is_comparison
from rules.table import seeded_die

_MOST_TRIALS = 100_000
#: Work is counted and not timed, so that an answer can be repeated. This much takes under a second.
_BUDGET = 1_200_000
#: The mean and its margin are floats, and the margin squares a total.
_LARGEST_TOTAL = 10**100


@dataclass(frozen=True, slots=True)
class Odds:
    #: As it was understood. Of `6x 4d6kh3` these are the odds of one repeat, `4d6kh3`.
    expression: str
    #: From 0 to 1, by total in ascending order.
    chances: dict[int, float]
    #: How many simulated rolls gave a total. None if the chances are exact.
    trials: int | None = None
    #: The share of simulated rolls that divided by zero or passed a limit. The chances leave them out.
    refused: float = 0.0
    #: Whether it is one comparison, whose total is 1 for a success and 0 for a failure.
    is_comparison: bool = False

    @property
    def exact(self) -> bool:
        return self.trials is None

    @property
    def mean(self) -> float:
        return mean(self.chances)

    def at_least(self, target: int) -> float:
        return chance_of_at_least(target, self.chances)

    @property
    def margin(self) -> float:
        """With 95% confidence, `at_least` is this close to the truth for every target at once.

        It is the Dvoretzky–Kiefer–Wolfowitz bound.
        """
        return math.sqrt(math.log(2 / 0.05) / (2 * self.trials)) if self.trials else 0.0

    @property
    def mean_margin(self) -> float:
        """The 95% margin of the mean."""
        if not self.trials:
            return 0.0
        centre = self.mean
        variance = math.fsum((total - centre) ** 2 * chance for total, chance in self.chances.items())
        return 1.96 * math.sqrt(variance / self.trials)


def odds(expression: str, *, stats: Stats | None = None, seed: int = 0, saved: Saved | None = None) -> Odds:
    """Raises `DiceError` for what cannot be rolled. No real die is used."""
    parsed = parse(expression, stats, saved)
    # Only the worker process needs icepool, while the bot itself needs this module's `Odds`.
    from rules.dice.exact import exact_chances

    chances = exact_chances(parsed.root)
    found = simulate(parsed, seed) if chances is None else Odds(str(parsed.root), chances)
    if max(map(abs, found.chances)) > _LARGEST_TOTAL:
        raise limits.too_large()
    return replace(found, is_comparison=is_comparison(parsed.root))


def simulate(parsed: Expression, seed: int) -> Odds:
    """Rolls one repeat, through the same code as a real roll, until the budget is spent."""
    die = seeded_die(random.Random(seed))
    expression = str(parsed.root)
    totals: Counter[int] = Counter()
    refusal = None
    attempts = work = 0
    while work < _BUDGET and attempts < _MOST_TRIALS:
        roller = Roller(die)
        try:
            totals[roller.total(parsed.root)] += 1
        except DiceError as error:
            refusal = error
        attempts += 1
        work += _work(len(expression), len(roller.faces), parsed.dice)
    trials = totals.total()
    if refusal and not trials:
        raise refusal
    chances = {total: totals[total] / trials for total in sorted(totals)}
    return Odds(expression, chances, trials, 1 - trials / attempts)


def _work(characters: int, rolled: int, written: int) -> int:
    """A trial's cost, in plain dice. Extra dice cost more, and each operator may visit every die."""
    extra = max(rolled - written, 0)
    return 3 + 2 * characters + rolled + 8 * extra + characters * rolled // 70
