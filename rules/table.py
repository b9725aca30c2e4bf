"""The table that a game is played on: it rolls dice, asks for choices and hears what happened."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random
from typing import TypeVar

from rules.asks import Answer, Ask
from rules.entries import Entry, Sum, Term

T = TypeVar("T")
Die = Callable[[int], int]
"""Sides in, face out."""


def system_die(sides: int) -> int:
    """Roll a die from the operating system, with no seed to leak."""
    return secrets.randbelow(sides) + 1


def seeded_die(random: Random) -> Die:
    uniform = random.random
    return lambda sides: int(uniform() * sides) + 1


class Table(ABC):
    @abstractmethod
    def roll(self, sides: int, by: str | None = None, *, secret: bool = False) -> int:
        """One die. `by` is the seat whose luck it is; a secret die stays out of every statistic."""

    @abstractmethod
    def say(self, entry: Entry) -> None:
        """Record what happened."""

    @abstractmethod
    def _answer(self, ask: Ask) -> Answer: ...

    def ask(self, ask: Ask) -> Answer:
        """A legal answer, with its defaults filled in. With nothing to decide, nobody is asked."""
        return ask.settle(Answer(ask.options[0].value)) if ask.forced else self._answer(ask)

    def ask_lazily(self, build: Callable[[], Ask], suggest: Callable[[], Answer | None]) -> Answer:
        """Put an ask that is costly to build. `suggest` gives what it would suggest, if that is quick."""
        return self.ask(build())

    @property
    def is_private(self) -> bool:
        """Whether the ruling that is being made is for its seat and the moderators alone."""
        return False

    def narrate(self, tell: Callable[[], T]) -> T | None:
        """Run something that only puts play into words, unless nobody is listening."""
        return tell()

    def d20(
        self,
        by: str | None,
        *terms: Term,
        advantage: bool = False,
        disadvantage: bool = False,
        secret: bool = False,
    ) -> Sum:
        """A d20 and its modifiers. Advantage and disadvantage cancel."""
        first = self.roll(20, by, secret=secret)
        if advantage == disadvantage:
            return Sum.of(20, (first,), *terms)
        dropped, kept = sorted((first, self.roll(20, by, secret=secret)), reverse=disadvantage)
        return Sum.of(20, (kept,), *terms, dropped=(dropped,))


class Undecided(Exception):
    """A table that plays itself met an ask that is left to a person."""


class SelfPlayingTable(Table):
    """Plays every suggested answer and records nothing: the table of simulations."""

    def __init__(self, die: Die) -> None:
        self._die = die

    def roll(self, sides: int, by: str | None = None, *, secret: bool = False) -> int:
        return self._die(sides)

    def say(self, entry: Entry) -> None:
        pass

    def narrate(self, tell: Callable[[], T]) -> None:
        pass

    def ask_lazily(self, build: Callable[[], Ask], suggest: Callable[[], Answer | None]) -> Answer:
        return suggest() or self.ask(build())

    def _answer(self, ask: Ask) -> Answer:
        if ask.suggested is None:
            raise Undecided
        return ask.settle(ask.suggested)
