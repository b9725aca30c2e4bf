"""Damage before it is rolled: a number, or dice and modifiers."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from rules.entries import Sum, Term
from rules.freakfest.limits import MOST_HEALTH, within
from rules.names import plain_minus
from rules.refusal import Refusal
from rules.table import Table

_WRITTEN = re.compile(r"\+?([0-9]{1,6})|([0-9]{0,6})d([0-9]{1,6})([+-][0-9]{1,6})?")


@dataclass(slots=True)
class Damage:
    """`count` dice of `sides`, multiplied by `times`, plus the terms. Never below 0."""

    terms: tuple[Term, ...] = ()
    count: int = 0
    sides: int = 0
    times: int = 1

    @classmethod
    def written(cls, text: str, label: str) -> "Damage":
        count, sides, flat = read_damage(text)
        return cls((Term(flat, label),) if flat or not count else (), count, sides)

    def plus(self, value: int, label: str) -> "Damage":
        if not value:
            return self
        return Damage((*self.terms, Term(value, label)), self.count, self.sides, self.times)

    def doubled(self, label: str) -> "Damage":
        return Damage(self.terms, self.count, self.sides, self.times * 2).plus(self._flat, label)

    def roll(self, table: Table, by: str) -> Sum:
        faces = tuple([table.roll(self.sides, by) for _ in range(self.count)])
        rolled = Sum.of(self.sides, faces, *self.terms, times=self.times)
        return rolled if rolled.total >= 0 else rolled.plus(Term(-rolled.total, "never below 0"))

    @property
    def mean(self) -> float:
        if self.count * self.times + self._flat >= 0:
            return self.count * (self.sides + 1) / 2 * self.times + self._flat
        # Some rolls fall below 0 and count as 0, so every total has to be weighed.
        ways = Counter([self._flat])
        for _ in range(self.count):
            before, ways = ways, Counter()
            for total, number in before.items():
                for face in range(1, self.sides + 1):
                    ways[total + face * self.times] += number
        return sum(max(0, total) * number for total, number in ways.items()) / ways.total()

    @property
    def most(self) -> int:
        return max(0, self.count * self.sides * self.times + self._flat)

    @property
    def _flat(self) -> int:
        return sum(term.value for term in self.terms)


@lru_cache(maxsize=512)
def read_damage(text: str) -> tuple[int, int, int]:
    """The number of dice, their sides and the fixed part of `4` or `2d6+1`."""
    tidy = re.sub(" ?([-+d]) ?", r"\1", plain_minus(" ".join(text.lower().split())))
    match = _WRITTEN.fullmatch(tidy)
    if not match:
        raise Refusal(f"Damage is a number or dice, such as 4 or 1d6+1. “{text[:60]}” is neither.")
    if match[1]:
        within("Damage", int(match[1]), 0, 100)
        return 0, 0, int(match[1])
    count, sides, flat = int(match[2] or 1), int(match[3]), int(match[4] or 0)
    within("The number of damage dice", count, 1, 10)
    within("The sides of a damage die", sides, 2, 100)
    within("The number added to damage dice", flat, -100, 100)
    return count, sides, flat


def read_healing(text: str) -> int | str:
    """Return what an item heals: a number, or dice as they were written."""
    if re.fullmatch(r"[-+]?[0-9]{1,9}(\.0+)?", number := plain_minus(text.strip())):
        within("Heals", amount := int(float(number)), 0, MOST_HEALTH)
        return amount
    if not re.search("d ?[0-9]", text.lower()) or not _WRITTEN.fullmatch(
        re.sub(" ", "", plain_minus(text.lower()))
    ):
        raise Refusal(f"The field heals takes a whole number or dice, not “{text[:60]}”.")
    read_damage(text)
    return text


def healing_dice(heals: int | str, label: str = "") -> Damage:
    return Damage.written(heals, label) if isinstance(heals, str) else Damage((Term(heals, label),))
