"""The state of a race."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from rules.entries import Change, Term
from rules.knacks import NO_KNACK, Knack
from rules.olympics.event import FAILURES, Event
from rules.olympics.skills import skill_bonus, skill_knack
from rules.refusal import Refusal
from rules.sheet import Sheet


class Status(Enum):
    RUNNING = auto()
    FINISHED = auto()
    OUT = auto()
    WITHDRAWN = auto()


@dataclass(frozen=True, slots=True)
class Check:
    """A check toward the finish. A success that a moderator awards may have no skill."""

    skill: str
    required: bool = False

    def __str__(self) -> str:
        return f"{'Required' if self.required else 'Optional'} {self.skill}"


@dataclass(frozen=True, slots=True)
class Assist:
    skill: str


@dataclass(frozen=True, slots=True)
class Distraction:
    skill: str
    target: str


Move = Check | Assist | Distraction


def is_required(move: Move) -> bool:
    return isinstance(move, Check) and move.required


@dataclass(slots=True)
class Pending:
    """What waits for an athlete's next check, of whatever kind."""

    assist: int = 0
    distraction: int = 0
    bonus: int = 0

    @property
    def terms(self) -> list[Term]:
        named = (self.assist, "assist"), (-self.distraction, "distracted"), (self.bonus, "ruling")
        return [Term(value, label) for value, label in named if value]

    @property
    def net(self) -> int:
        return self.assist - self.distraction + self.bonus


@dataclass(slots=True)
class Athlete:
    name: str
    sheet: Sheet
    #: The sheet's bonus for each skill that this race lets the athlete use.
    skills: dict[str, int] = field(default_factory=dict)
    points: int = 0
    successes: list[Check] = field(default_factory=list)
    failures: int = 0
    #: The surge bonus, until it is spent.
    surge: int = 0
    pending: Pending = field(default_factory=Pending)
    has_assisted: bool = False
    has_distracted: list[str] = field(default_factory=list)
    #: Creative skills that a moderator has allowed.
    approved: list[str] = field(default_factory=list)
    #: The round of the finish.
    finished: int | None = None
    last_check: int = 0
    withdrawn: bool = False
    #: Only an NPC's figures can be hidden. None is an athlete stored without it, who may be either.
    npc: bool | None = None

    @property
    def status(self) -> Status:
        if self.withdrawn:
            return Status.WITHDRAWN
        if self.failures >= FAILURES:
            return Status.OUT
        return Status.RUNNING if self.finished is None else Status.FINISHED

    @property
    def running(self) -> bool:
        return self.finished is None and self.failures < FAILURES and not self.withdrawn

    def learn(self, *skills: str) -> None:
        self.skills |= {skill: skill_bonus(self.sheet, skill) for skill in skills}

    def sway_next_check(self, assist: int = 0, distraction: int = 0, bonus: int = 0) -> Change:
        pending, before = self.pending, self.pending.net
        pending.assist += assist
        pending.distraction += distraction
        pending.bonus += bonus
        return Change(self.name, "Next check", before, pending.net)

    def bonus(self, skill: str) -> int:
        return self.skills[skill]

    def knack(self, skill: str) -> Knack:
        return skill_knack(self.sheet, skill) if self.sheet.knacks else NO_KNACK

    def modifier(self, skill: str) -> int:
        """All that would be added to a check of this skill now."""
        return self.bonus(skill) + self.pending.net


@dataclass(slots=True)
class Race:
    event: Event
    #: In joining order until the start, and then in turn order.
    athletes: list[Athlete] = field(default_factory=list)
    #: 0 is the lobby.
    round: int = 0
    turn: int = 0
    over: bool = False

    @property
    def current(self) -> Athlete:
        return self.athletes[self.turn]

    def athlete(self, name: str) -> Athlete:
        for athlete in self.athletes:
            if athlete.name == name:
                return athlete
        raise Refusal(f"{name} is not in this race.")

    def to_go(self, athlete: Athlete) -> int:
        """How many more successes the athlete needs."""
        return self.event.successes - len(athlete.successes)

    def required_left(self, athlete: Athlete) -> list[str]:
        return required_left(self.event, athlete.successes)


def required_left(event: Event, successes: Iterable[Check]) -> list[str]:
    left = list(event.required)
    for success in successes:
        if success.required:
            left.remove(success.skill)
    return left
