"""The tape of a half-played step, and the table that replays it.

A step is rerun from its start for every answer. Dice and answers come from the tape while it lasts, and
nothing that was already said is said again.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from rules.asks import Answer, Ask
from rules.entries import Entry, Tone
from rules.refusal import Refusal
from rules.table import Die, Table

Responder = Callable[[Ask], Answer | None]
"""Answers an ask, or gives None to stop play there."""

RESTARTED = "This step starts again, as its earlier choices no longer fit. Dice that still fit are kept."


@dataclass(slots=True)
class Rolled:
    sides: int
    face: int
    seat: str | None = None
    secret: bool = False


@dataclass(slots=True)
class Answered:
    seat: str | None
    key: str
    answer: Answer


@dataclass(slots=True)
class Tape:
    marks: list[Rolled | Answered] = field(default_factory=list)
    said: int = 0
    #: Whether the channel has been told that this step started again.
    restarted: bool = False

    @property
    def has_dice(self) -> bool:
        return any(isinstance(mark, Rolled) for mark in self.marks)


@dataclass(slots=True)
class News:
    """All that is new in one run of play."""

    entries: list[Entry] = field(default_factory=list)
    dice: list[Rolled] = field(default_factory=list)


class Paused(Exception):
    def __init__(self, ask: Ask) -> None:
        self.ask = ask


class TapedTable(Table):
    def __init__(self, tape: Tape, die: Die, respond: Responder, news: News) -> None:
        self._die, self._respond, self._news = die, respond, news
        self._unread = tape.marks[::-1]
        self._to_skip = tape.said
        self._spare: list[Rolled] = []
        #: The tape as this run leaves it.
        self.tape = Tape(restarted=tape.restarted)
        #: Whether a Refusal was about an answer just given, and not about the step itself.
        self.refused_answer = False

    def roll(self, sides: int, by: str | None = None, *, secret: bool = False) -> int:
        mark = self._unread[-1] if self._unread else None
        if isinstance(mark, Rolled) and mark.sides == sides:
            self._unread.pop()
        else:
            self._leave_tape()
            mark = next((spare for spare in self._spare if spare.sides == sides), None)
            if mark:
                self._spare.remove(mark)
            else:
                mark = Rolled(sides, self._die(sides), by, secret)
                self._news.dice.append(mark)
        self.tape.marks.append(mark)
        return mark.face

    def say(self, entry: Entry) -> None:
        self.tape.said += 1
        if self._to_skip:
            self._to_skip -= 1
        else:
            self._news.entries.append(entry)

    def _answer(self, ask: Ask) -> Answer:
        answer = self._taped_answer(ask)
        if answer is None:
            self._leave_tape()
            answer = self._new_answer(ask)
        self.tape.marks.append(Answered(ask.seat, ask.key, answer))
        return answer

    def _new_answer(self, ask: Ask) -> Answer:
        try:
            given = self._respond(ask)
            if given is not None:
                return ask.settle(given)
        except Refusal:
            self.refused_answer = True
            raise
        # Spare dice stay on the tape, where the next run finds them.
        self.tape.marks += self._spare
        raise Paused(ask)

    def _taped_answer(self, ask: Ask) -> Answer | None:
        mark = self._unread[-1] if self._unread else None
        if not isinstance(mark, Answered) or (mark.seat, mark.key) != (ask.seat, ask.key):
            return None
        try:
            answer = ask.settle(mark.answer)
        except Refusal:
            return None
        self._unread.pop()
        return answer

    def _leave_tape(self) -> None:
        """From here on all is new. Marks still unread mean that the rules or the state have changed."""
        self._to_skip = 0
        if self._unread:
            self._spare = [mark for mark in reversed(self._unread) if isinstance(mark, Rolled)]
            self._unread = []
            if not self.tape.restarted:
                self._news.entries.append(Entry(None, RESTARTED, Tone.RULING))
            self.tape.restarted = True


def rehearsal_table(die: Die) -> Table:
    """Return a table that gives every ask its safe answer, and keeps nothing."""
    return TapedTable(Tape(), die, lambda ask: ask.safe, News())
