"""What is stored of a tournament. Its pairings are not: they follow from this and its matches' outcomes."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.referee.match import Pace
from rules.engine import Position
from rules.tournaments import Format, Outcome

#: The clock's name for a tournament's timer.
TIMER = "tournament"


class Seeding(StrEnum):
    RATING = "rating"
    LOT = "lot"


@dataclass(slots=True)
class Entrant:
    #: Unique in the tournament, and the name of their seat in each match.
    name: str
    #: 0 for an NPC, and for a player who has been forgotten.
    user_id: int = 0
    character_id: int | None = None
    #: The name that an NPC has on its roster, and the JSON of its recruit.
    npc: str = ""
    recruit: str = ""
    disqualified: bool = False
    #: The command that added an NPC, which Discord may send twice.
    interaction_id: int | None = None


@dataclass(slots=True)
class Tournament:
    name: str
    game: str
    format: Format
    starter_id: int
    #: An empty lobby of its matches, or one for each event, so that later house rules change nothing.
    lobbies: list[Position]
    events: list[str] = field(default_factory=list)
    #: The game's options, as they were given.
    options: dict[str, str] = field(default_factory=dict)
    turn_limit: int | None = None
    pace: Pace = Pace.TURNS
    seeding: Seeding = Seeding.RATING
    #: Once it has begun, in the order of their seeds.
    entrants: list[Entrant] = field(default_factory=list)
    begun: bool = False
    #: Seeds, in the order in which they left.
    withdrawn: list[int] = field(default_factory=list)
    #: The last round that the channel has had a picture of. 0 is the draw itself.
    shown: int = -1
    #: Counts the results that were undone, so that work which was planned before one can tell.
    undos: int = 0
    #: The seeds that won, once it has been played to its end.
    champions: list[int] = field(default_factory=list)
    called_off: bool = False
    interaction_id: int | None = None

    def seed_of(self, user_id: int | None) -> int | None:
        return next((seed for seed, it in enumerate(self.entrants) if it.user_id == user_id), None)

    def names(self, seeds: list[int] | tuple[int, ...]) -> list[str]:
        return [self.entrants[seed].name for seed in seeds]


@dataclass(slots=True)
class Fixture:
    """A match that has been opened for a pairing."""

    #: The seed in each seat.
    seats: list[int]
    is_heat: bool = False
    #: A copy of its result, which `forget` may delete with the match.
    outcome: Outcome | None = None
    #: Whether the tournament's channel has heard the outcome.
    told: bool = False
