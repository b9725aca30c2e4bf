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
    """Dice counted for successes: how the pool was built, its faces, and what each face scored.

    A hidden seat's has no faces, and its net as the one score.
    """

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
class Told:
    """An entry's part in the telling of an exchange: one line for the outcome, and small print for its sums.

    The entries of one exchange that reach a message together make one line, where the first of them stood.
    The last that has a `lead` gives its words, so each stage can tell how things stand so far. Every entry
    adds its `change` to the line and, if it has a `working`, its dice to the small print.
    """

    #: The same for all of an exchange, and for no other in the match. "" is an exchange of its own.
    exchange: str = ""
    #: The line reads **lead** rest **amount** unit, as in **Ana hits Ben** with a bat for **4**.
    lead: str = ""
    rest: str = ""
    amount: int | None = None
    unit: str = ""
    #: What the small print calls the entry's dice, such as "dodge". With no dice, these words alone.
    working: str = ""
    #: What joins that to the working before it.
    joint: str = "·"
    #: The referee's words in the place of a change that the reader may not see.
    state: str = ""
    #: The board shows its change well enough, so the line leaves that out.
    quiet: bool = False
    #: The seat and the meter of a change that the reader may not see, which still fixes the line's place.
    moved: tuple[str, str] | None = None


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
    #: How messages tell it. Without this it has a line of its own. Exports leave out this field and the rest.
    told: Told | None = None
    #: Whether the seat's player is called to look at it, as when their character dies.
    notify: bool = False
    #: What to do about it. These are the bot's own words, with no name in them, so commands become links.
    advice: str = ""
    #: The address of the message that already shows this prose.
    link: str = ""
    #: It matters only when it is posted, as a reminder does, so the match's story leaves it out.
    passing: bool = False
    #: Even its total and outcome are the seat's own figures, so all of it goes when those are hidden.
    own_figures: bool = False
    #: It tells of the whole match, so it is kept from a channel whose readers could not follow all of that.
    looks_back: bool = False
    #: Of an `alert`: the seat that it concerns, if not its own, and whether that seat is owed an answer.
    about: str = ""
    owed: bool = False
    #: Of an `alert`: how the match stands shows what is needed, so the inbox keeps no copy of it.
    on_board: bool = False
    #: Of prose that has been struck: its words, for the moderators alone. The `text` then only says so.
    struck: str = ""
