"""A duel as it stands: its options, its duelists and how far the round has come."""

from dataclasses import dataclass, field
from enum import StrEnum

from rules.board import Fate
from rules.duel.duelist import Duelist, off_limits
from rules.duel.round_state import Attack
from rules.refusal import Refusal

_PLAYING = Fate.PLAYING


class Ending(StrEnum):
    DEFEAT = "defeat"
    FIRST_BLOOD = "first blood"
    DEATH = "death"


class Stage(StrEnum):
    LOBBY = "lobby"
    FLINCH = "flinch"
    DECLARE = "declare"
    COUNTER = "counter"
    ATTACK = "attack"
    OVER = "over"


@dataclass(slots=True)
class Clash:
    """An attack that is about to be rolled."""

    attacker: str
    attack: Attack


@dataclass(slots=True)
class Bout:
    #: Vigor counts the Constitution modifier, not the score.
    short: bool
    ending: Ending
    #: How many successes a fumble takes away.
    fumble: int
    #: In joining order.
    duelists: dict[str, Duelist] = field(default_factory=dict)
    #: From the highest initiative to the lowest.
    order: list[str] = field(default_factory=list)
    stage: Stage = Stage.LOBBY
    #: Whose flinch attempt, or whose abilities' Counters, are still to come.
    queue: list[str] = field(default_factory=list)
    #: Set while the defender chooses how to meet it.
    clash: Clash | None = None
    round: int = 0
    winners: list[str] = field(default_factory=list)
    #: How many exchanges have been told.
    exchanges: int = 0

    def __getitem__(self, name: str) -> Duelist:
        try:
            return self.duelists[name]
        except KeyError:
            raise Refusal(f"{name} is not in this duel.") from None

    @property
    def standing(self) -> list[Duelist]:
        """From the highest initiative to the lowest."""
        return [duelist for name in self.order if (duelist := self.duelists[name]).fate is _PLAYING]

    @property
    def undeclared(self) -> list[Duelist]:
        """In the order in which they will declare."""
        return [duelist for duelist in reversed(self.standing) if duelist.declaration is None]

    def next_exchange(self) -> str:
        """A `Told.exchange` that the duel has not used yet."""
        self.exchanges += 1
        return str(self.exchanges)

    def declares_last(self, duelist: Duelist) -> bool:
        """In this round or, for a duelist who has declared, in the next."""
        waiting = self.undeclared if duelist.declaration is None else self.standing[::-1]
        return waiting[-1].name == duelist.name

    def others(self, duelist: Duelist) -> list[Duelist]:
        """Those still in the duel, in joining order."""
        return [it for it in self.duelists.values() if it.fate is _PLAYING and it.name != duelist.name]

    def allies(self, duelist: Duelist) -> list[Duelist]:
        if not duelist.conditions:
            side = duelist.side
            return [other for other in self.others(duelist) if other.side == side] if side else []
        return [other for other in self.others(duelist) if duelist.counts_as_ally(other)]

    def foes(self, duelist: Duelist) -> list[Duelist]:
        return [other for other in self.others(duelist) if not duelist.counts_as_ally(other)]

    def targets(self, duelist: Duelist) -> list[Duelist]:
        """The foes to whom offence dice may go, starting from the duelist's place in the joining order."""
        seated, place = list(self.duelists.values()), list(self.duelists).index(duelist.name)
        return [other for other in seated[place + 1 :] + seated[:place] if not off_limits(duelist, other)]

    def opponents(self, duelist: Duelist) -> list[Duelist]:
        """The targets that need not be named. A charmed duelist's own side must be."""
        return [foe for foe in self.targets(duelist) if not duelist.sides_with(foe)]

    def usual_target(self, duelist: Duelist) -> str | None:
        """Last round's foe, or else the next one."""
        names = [foe.name for foe in self.targets(duelist)]
        earlier = [share.target for share in duelist.previous.shares] if duelist.previous else []
        return next((name for name in earlier + names if name in names), None)
