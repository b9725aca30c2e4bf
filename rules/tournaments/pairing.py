"""One meeting in a tournament, and how it is decided. An entrant is their seed, counted from 0."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

#: How often a drawn knockout match is played again before the better seed goes on.
REPLAYS = 2
MEDALS = ("gold", "silver", "bronze")
#: Stands in a bracket for whoever would have come out of a pairing that neither entrant stayed for.
NOBODY = -1
#: When an entrant left who is still in.
NEVER = math.inf


class Format(StrEnum):
    KNOCKOUT = "knockout"
    DOUBLE_KNOCKOUT = "double knockout"
    ROUND_ROBIN = "round robin"
    GAMES = "Olympic Games"

    @property
    def is_bracket(self) -> bool:
        return self in (Format.KNOCKOUT, Format.DOUBLE_KNOCKOUT)


class Decided(Enum):
    PLAYED = auto()
    WALKOVER = auto()
    #: Every replay was drawn too.
    BY_SEED = auto()


@dataclass(slots=True)
class Outcome:
    """How one match came out."""

    places: dict[int, int] = field(default_factory=dict)
    winners: list[int] = field(default_factory=list)
    medals: dict[int, str] = field(default_factory=dict)
    #: Those who lost it without playing.
    forfeited: list[int] = field(default_factory=list)


@dataclass(slots=True)
class Pairing:
    key: str
    round: int
    #: Such as "Semi-final".
    stage: str
    #: None is whoever comes out of a match that is still undecided.
    entrants: tuple[int | None, ...]
    #: In a bracket, for each entrant, the key of the pairing that they have to win to be here, or "".
    sources: tuple[str, ...] = ()
    #: The matches so far, by their keys. Only replays make it more than one.
    played: dict[str, Outcome] = field(default_factory=dict)
    decided: Decided | None = None
    #: Of a heat, those who go on to the final.
    winners: tuple[int, ...] = ()
    #: Whether its losers are out of the tournament.
    eliminates: bool = False
    #: How many of a heat go on.
    qualifiers: int = 0
    #: It waits for an earlier event, although its entrants are known.
    held: bool = False

    @property
    def known(self) -> list[int]:
        return [entrant for entrant in self.entrants if entrant is not None and entrant != NOBODY]

    @property
    def is_ready(self) -> bool:
        return not (self.decided or self.held or None in self.entrants)

    @property
    def is_unplayed(self) -> bool:
        """Whether a pairing of two was decided by a walkover or a forfeit."""
        return self.decided is Decided.WALKOVER or any(it.forfeited for it in self.played.values())

    @property
    def next_key(self) -> str:
        """Of the match that it needs next."""
        return f"{self.key}/{len(self.played)}" if self.played else self.key


def decide(
    pairing: Pairing, outcomes: Mapping[str, Outcome], left: tuple[float, float], *, replayed: bool
) -> None:
    """Settle a pairing of two, as far as the results allow. `left` is when each of them withdrew."""
    first, second = pairing.entrants
    if first is None or second is None:
        return
    while outcome := outcomes.get(pairing.next_key):
        pairing.played[pairing.next_key] = outcome
        if len(outcome.winners) == 1:
            pairing.decided, pairing.winners = Decided.PLAYED, tuple(outcome.winners)
        elif not replayed:
            pairing.decided = Decided.PLAYED
        elif len(pairing.played) > REPLAYS:
            pairing.decided, pairing.winners = Decided.BY_SEED, (min(first, second),)
        if pairing.decided:
            return
    if min(left) < NEVER:
        # Of two who have withdrawn, the first to do so loses: the other may have played on since.
        later = first if left[0] > left[1] else second if left[1] > left[0] else NOBODY
        pairing.decided, pairing.winners = Decided.WALKOVER, () if later == NOBODY else (later,)
