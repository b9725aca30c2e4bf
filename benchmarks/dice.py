"""Rolling beside the `d20` package, and the costliest legal expressions beside `1000d6`."""

import random
from contextlib import suppress
from functools import partial

import d20  # type: ignore[import-untyped]

from benchmarks.figures import Figure, best_time
from rules.dice import DiceError, roll
from rules.dice.limits import MOST_CHARACTERS, MOST_NESTING
from rules.dice.odds import odds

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
    "repeated ranks": _filled("20x50d6", "kh9"),
    "repeated sum": _filled("20x1", "+1"),
    "repeated set": _filled("20x(", "1,", ")kh1"),
    "repeated small sets": _filled("20x1", "+(1)k0"),
    "repeated parentheses": _filled("20x1", "+" + "(" * MOST_NESTING + "1" + ")" * MOST_NESTING),
    "repeated empty pools": _filled("20x1", "+0d6"),
}


def _ours(expression: str) -> str:
    return str(roll(expression))


def _theirs(expression: str) -> str:
    # d20 skips its parse cache when labels are allowed, as they are in Avrae.
    return str(d20.roll(expression, allow_comments=True))


def _seeded(expression: str) -> None:
    """A quick die, so that the operating system's dice do not flatter the ratio."""
    with suppress(DiceError):
        str(roll(expression, partial(random.Random(0).randint, 1)))


def measure() -> list[Figure]:
    figures = []
    for expression in EVERYDAY:
        ours, theirs = (best_time(partial(side, expression), 3) * 1e6 for side in (_ours, _theirs))
        figures.append(Figure(f"Roll {expression}", ours, theirs, "µs", "d20, uncached", 0.5))
    plain = best_time(partial(_seeded, "1000d6")) * 1e3
    costs = {name: best_time(partial(_seeded, expression), 2) * 1e3 for name, expression in COSTLY.items()}
    figures += [Figure(f"Roll: {name}", cost, plain, "ms", "1000d6", 20) for name, cost in costs.items()]
    slowest = max(
        best_time(partial(odds, text), 1) for text in ("100d6", "1000d6", COSTLY["one die exploding"])
    )
    return [*figures, Figure("Slowest dice odds", slowest, 2, "s", "the time allowed", 1)]
