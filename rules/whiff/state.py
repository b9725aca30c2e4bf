"""What a channel remembers of its whiffs: the questions still open and the effects still running."""

from dataclasses import dataclass, field
from enum import StrEnum

from rules.asks import Choice
from rules.names import counted
from rules.refusal import Refusal
from rules.whiff.melee import Melee, Role


class Topic(StrEnum):
    HELM = "helm"
    HIT_DICE = "hitdice"
    TOOTH = "tooth"
    OPENING = "opening"
    DAMAGE_DIE = "damage"
    GRIT = "grit"
    NATURAL_WEAPONS = "natural"
    CEILING = "ceiling"
    MAGIC = "magic"
    REROLL = "reroll"


@dataclass(slots=True)
class Question:
    """A choice, or a fact that only the table knows. It has five choices at most: one row of buttons."""

    topic: Topic
    about: Role
    prompt: str
    choices: tuple[Choice, ...]

    @property
    def key(self) -> str:
        """Tells it from the other questions of its whiff, and holds nobody's text."""
        return f"{self.topic}-{self.about}"


@dataclass(slots=True)
class Effect:
    text: str
    #: How many more rounds it lasts after this one. None does not wear off.
    rounds: int | None = None
    #: What is said when its last round begins.
    ending: str = ""

    def __str__(self) -> str:
        if self.rounds is None:
            return self.text
        return f"{self.text} ({counted(self.rounds, 'more round') if self.rounds else 'ends this round'})"


@dataclass(slots=True)
class Whiff:
    #: Never used twice in a channel, so that an old button cannot answer a newer whiff.
    number: int
    melee: Melee
    sides: int
    face: int
    questions: list[Question] = field(default_factory=list)
    effect: Effect | None = None
    #: How many rounds have begun since it was rolled.
    age: int = 0
    #: How many times the same pair has whiffed since.
    repeats: int = 0

    @property
    def rounds_past(self) -> int:
        """Return how many rounds are known to have begun since. A pair whiffs once a round at most."""
        return max(self.age, self.repeats)

    @property
    def timed(self) -> bool:
        return self.effect is not None and self.effect.rounds is not None

    def leave(self, text: str, rounds: int | None = None, ending: str = "") -> None:
        """Leave an effect behind, in place of any earlier one. The texts may name `{you}` and `{foe}`."""
        self.effect = Effect(self.melee.tell(text), rounds, self.melee.tell(ending))


@dataclass(slots=True)
class Fight:
    """All that is stored for one channel."""

    rolled: int = 0
    #: Goes up with each round and each fight, so that an old button cannot count a newer one down.
    round: int = 0
    #: Those with an open question or a running effect, oldest first.
    whiffs: list[Whiff] = field(default_factory=list)

    @property
    def effects(self) -> list[Effect]:
        return [whiff.effect for whiff in self.whiffs if whiff.effect]

    @property
    def timed(self) -> bool:
        """Whether there is anything for the next round to count down."""
        topics = {question.topic for whiff in self.whiffs for question in whiff.questions}
        return Topic.TOOTH in topics or any(whiff.timed for whiff in self.whiffs)

    def require_open(self) -> None:
        if not self.whiffs:
            raise Refusal("No whiff effect or question is open in this channel.")
