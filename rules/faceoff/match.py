"""The state of a match. A match is one bout, or the best of three or five."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from rules.asks import Choice, Field
from rules.entries import Change
from rules.faceoff.blows import FOULS_TO_LOSE
from rules.faceoff.competitor import Competitor, Trait


class ToughCookie(StrEnum):
    REDUCE = "reduce"
    REROLL = "reroll"
    OFF = "off"


class First(StrEnum):
    TOSS = "toss"
    CHALLENGER = "me"
    OPPONENT = "them"


_COOKIES = (
    Choice("reduce", note="Lose 1 less Endurance to a hit"),
    Choice("reroll", note="Reroll a Constitution check"),
    Choice("off"),
)
OPTIONS = (
    Field.among("best_of", "Best of", ("1", "3", "5"), "1"),
    Field("tough_cookie", Trait.TOUGH_COOKIE.label, _COOKIES, ("reduce",)),
    Field.among("endurance_cap", "Endurance cap", ("on", "off"), "on"),
    Field.among("bonus_endurance", "Bonus Endurance", map(str, range(21)), "0"),
    Field.among("magic", "Magic", ("banned", "allowed"), "banned"),
    Field.among("first", "First strike", (first.value for first in First), "toss"),
    Field.among("size_limit", "Size limit", ("on", "off"), "on"),
)


@dataclass(slots=True)
class Options:
    best_of: int
    tough_cookie: ToughCookie
    endurance_cap: bool
    bonus_endurance: int
    magic: bool
    first: First
    size_limit: bool

    @classmethod
    def read(cls, settled: Mapping[str, str]) -> "Options":
        return cls(
            best_of=int(settled["best_of"]),
            tough_cookie=ToughCookie(settled["tough_cookie"]),
            endurance_cap=settled["endurance_cap"] == "on",
            bonus_endurance=int(settled["bonus_endurance"]),
            magic=settled["magic"] == "allowed",
            first=First(settled["first"]),
            size_limit=settled["size_limit"] == "on",
        )


@dataclass(slots=True)
class Fighter:
    """A competitor in their seat."""

    name: str
    competitor: Competitor
    npc: bool
    starting_endurance: int
    endurance: int = 0
    fouls: int = 0
    #: How often each special trait can still be used in this bout.
    uses: dict[Trait, int] = field(default_factory=dict)
    #: The same for the unique trait, or its points.
    unique_uses: int = 0
    #: Has disadvantage on the next strike, from a Critical Hit.
    dazed: bool = False
    flinching: bool = False
    #: A moderator's grant, added to the next check.
    magic_bonus: int = 0
    bouts_won: int = 0
    withdrawn: bool = False
    #: What this match adds to the memories on their sheet.
    learned: tuple[str, ...] = ()
    #: Has declared a flinch ahead of time. It counts when the strike at them comes.
    will_flinch: bool = False
    #: Has just missed someone who flinched, and may take the strike again or decline it.
    strikes_again: bool = False

    @property
    def fouled_out(self) -> bool:
        return self.fouls >= FOULS_TO_LOSE

    @property
    def beaten(self) -> bool:
        return self.endurance == 0 or self.fouled_out

    @property
    def condition(self) -> str:
        if self.endurance >= self.starting_endurance:
            return "Fresh"
        if self.endurance * 2 > self.starting_endurance:
            return "Smarting"
        return "Reeling" if self.endurance else "Knocked out"

    def can_use(self, trait: Trait) -> bool:
        return self.uses.get(trait, 0) > 0

    def remembers(self, memory: str) -> bool:
        return memory in self.learned or memory in self.competitor.sheet.memories

    def move_endurance(self, by: int) -> Change | None:
        """The change, or None if nothing moved."""
        before, self.endurance = self.endurance, max(0, self.endurance + by)
        if self.endurance == before:
            return None
        # A knockout has its own entry, unless a trait averts it.
        condition = self.condition if self.endurance else ""
        return Change(self.name, "Endurance", before, self.endurance, condition)

    def move_fouls(self, by: int) -> Change | None:
        before, self.fouls = self.fouls, min(max(0, self.fouls + by), FOULS_TO_LOSE)
        return None if self.fouls == before else Change(self.name, "Fouls", before, self.fouls)


class Stage(StrEnum):
    LOBBY = "lobby"
    TOSS = "toss"
    ORDER = "order"
    STRIKES = "strikes"
    OVER = "over"


@dataclass(slots=True)
class Match:
    options: Options
    #: The challenger, then the opponent.
    fighters: list[Fighter] = field(default_factory=list)
    stage: Stage = Stage.LOBBY
    #: Which fighter strikes first in this bout. Until the order is chosen, it is the winner of the toss.
    opener: int = 0
    bout: int = 1
    #: Turns finished in this bout.
    turns: int = 0
    winner: str | None = None
    #: Rounds played in earlier bouts.
    earlier_rounds: int = 0
    #: Strikes begun in the whole match.
    strikes: int = 0

    @property
    def round(self) -> int:
        return self.turns // 2 + 1

    @property
    def striker(self) -> Fighter:
        return self.fighters[(self.opener + self.turns) % 2]

    @property
    def defender(self) -> Fighter:
        return self.opponent(self.striker)

    def fighter(self, seat: str) -> Fighter:
        return next(fighter for fighter in self.fighters if fighter.name == seat)

    def opponent(self, fighter: Fighter) -> Fighter:
        challenger, opponent = self.fighters
        return opponent if fighter is challenger else challenger

    def regainable(self, fighter: Fighter, amount: int) -> int:
        """As much of `amount` as the Endurance cap leaves room for."""
        if not self.options.endurance_cap:
            return amount
        return max(0, min(amount, fighter.starting_endurance - fighter.endurance))
