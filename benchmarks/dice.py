"""Rolling beside the `d20` package, and the costliest legal expressions beside `1000d6`."""

import random
import timeit
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import d20  # type: ignore[import-untyped]

from benchmarks.figures import Figure, best_time
from rules.dice import DiceError, roll
from rules.dice.limits import MOST_CHARACTERS, MOST_NESTING
from rules.dice.odds import odds
from rules.table import Die, system_die

EVERYDAY = ("1d20+5", "4d6kh3", "8d6[fire]+2d8ro<3", "100d6")


def _filled(start: str, repeated: str, end: str = "") -> str:
    return start + repeated * ((MOST_CHARACTERS - len(start) - len(end)) // len(repeated)) + end


COSTLY = {
    "keep all of 999": "999d6k>0",
    "keep and drop chain": _filled("1000d1000", "kh999pl1"),
    "clamp chain": _filled("1000d6", "mi9ma0"),
    "reroll chain": _filled("500d6", "rol4p0"),
    "one die exploding": "1d999e>1eh999el999",
    "one die rerolled": "1d999rr>1",
    "nested sets": "(" * MOST_NESTING + "1000d6" + ",1)kl1" * MOST_NESTING,
    "repeated drops and explosions": _filled("20x50d6", "p0e0"),
    "repeated keeps": _filled("20x50d6", "kh49p0"),
    "repeated selectors": _filled("20x50d6", "k1"),
    "repeated bangs": _filled("20x40d6", "!"),
    "repeated ranks": _filled("20x50d6", "kh9"),
    "repeated sum": _filled("20x1", "+1"),
    "repeated set": _filled("20x(", "1,", ")kh1"),
    "repeated small sets": _filled("20x1", "+(1)k0"),
    "repeated parentheses": _filled("20x1", "+" + "(" * MOST_NESTING + "1" + ")" * MOST_NESTING),
    "repeated single dice": _filled("20x1" + "+d1k0" * 50, "+0d6k0"),
    "long spaces": _filled("1+", " ", "1"),
    "almost operators": _filled("1d6 kh1", "k 1", "x"),
    "repeated empty pools": _filled("20x1", "+0d6"),
}
SLOW_ODDS = ("1000d2cs1", "100d6+100d6+100d6+100d6!")

_TURNS = 40
#: The generator that d20 uses. It is also quick enough not to hide the cost of a costly expression.
_PYTHON_DIE = partial(random.Random(0).randint, 1)


def _ours(expression: str, die: Die = _PYTHON_DIE) -> None:
    # A refusal at the thousandth die is among the costly cases.
    with suppress(DiceError):
        str(roll(expression, die))


def _theirs(expression: str) -> None:
    # d20 skips its parse cache when labels are allowed, as they are in Avrae.
    str(d20.roll(expression, allow_comments=True))


def _in_turns(functions: list[Callable[[], None]], calls: int) -> list[float]:
    """Each one's best seconds per call. They take short turns, so that a busy spell slows them alike."""
    rounds = [[timeit.timeit(function, number=calls) for function in functions] for _ in range(_TURNS)]
    return [min(times) / calls for times in zip(*rounds, strict=True)]


def _beside_d20(name: str, expression: str, die: Die, limit: float | None) -> Figure:
    ours, theirs = _in_turns([partial(_ours, expression, die), partial(_theirs, expression)], 50)
    return Figure(name, ours * 1e6, theirs * 1e6, "µs", "d20, uncached", limit)


def measure() -> list[Figure]:
    plain, *costs = _in_turns([partial(_ours, expression) for expression in ("1000d6", *COSTLY.values())], 1)
    cost, costliest = max(zip(costs, COSTLY, strict=True))
    slowest_odds = max(best_time(partial(odds, expression), 2) for expression in SLOW_ODDS)
    return [
        *(_beside_d20(f"Roll {expression}", expression, _PYTHON_DIE, 0.5) for expression in EVERYDAY),
        _beside_d20("Roll 1d20+5, system dice", "1d20+5", system_die, 0.5),
        _beside_d20("Roll 100d6, system dice", "100d6", system_die, 1),
        Figure(f"Costliest roll ({costliest})", cost * 1e3, plain * 1e3, "ms", "1000d6", 20),
        Figure("Slowest dice odds", slowest_odds, 2, "s", "the time allowed", 1),
    ]
