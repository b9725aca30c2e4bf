"""The record of what happened: plain typed data, never Markdown.

An entry reads `{seat} {text}: {roll} · {outcome} · {change}`, with any part left out. A seat's own figures
belong in `roll`, `pool` and `change`, not in the words, so that they can be hidden.
"""

from dataclasses import dataclass
from enum import StrEnum


class Tone(StrEnum):
    """What sort of news an entry is."""

    NOTE = "note"
    HEADING = "heading"
    ROLL = "roll"
    HIT = "hit"
    MISS = "miss"
    BOON = "boon"
    MISHAP = "mishap"
    DOWN = "down"
    RESULT = "result"
    PROSE = "prose"
    RULING = "ruling"
    CLOCK = "clock"


@dataclass(slots=True)
class Term:
    """A named modifier, such as −3 untrained."""

    value: int
    label: str


@dataclass(slots=True)
class Sum:
    """Dice and named modifiers: `(faces) × times + terms = total`. There may be no dice."""

    sides: int
    faces: tuple[int, ...]
    terms: tuple[Term, ...]
    total: int
    #: Dice that were rolled and do not count, such as the worse one under advantage.
    dropped: tuple[int, ...] = ()
    times: int = 1

    @classmethod
    def of(
        cls, sides: int, faces: tuple[int, ...], *terms: Term, dropped: tuple[int, ...] = (), times: int = 1
    ) -> "Sum":
        total = sum(faces) * times + sum(term.value for term in terms)
        return cls(sides, faces, terms, total, dropped, times)

    @property
    def natural(self) -> int:
        return sum(self.faces)

    def plus(self, *terms: Term) -> "Sum":
        return Sum.of(self.sides, self.faces, *self.terms, *terms, dropped=self.dropped, times=self.times)


@dataclass(slots=True)
class Pool:
    """Dice counted for successes: how the pool was built, its faces, and what each face scored."""

    sides: int
    built: tuple[Term, ...]
    faces: tuple[int, ...]
    scores: tuple[int, ...]

    @property
    def net(self) -> int:
        return sum(self.scores)


@dataclass(slots=True)
class Change:
    """A seat's meter moved. `condition` is the word that stands in when its figures are hidden."""

    seat: str
    meter: str
    before: int
    after: int
    condition: str = ""


@dataclass(slots=True)
class Entry:
    #: Whom it is about. The text goes on from the name: "Ana", "strikes Ben".
    seat: str | None
    text: str
    tone: Tone = Tone.NOTE
    roll: Sum | None = None
    pool: Pool | None = None
    outcome: str = ""
    change: Change | None = None
    #: None is everyone. Otherwise these seats, and the moderators.
    audience: tuple[str, ...] | None = None
    #: Whether the moderators are called to look at it.
    alert: bool = False
