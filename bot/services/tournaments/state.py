"""What is stored of a tournament. Its pairings are not: they follow from this and its matches' outcomes."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum

from bot.referee.match import Pace
from rules.engine import Position
from rules.names import free_name
from rules.refusal import Refusal
from rules.tournaments import Format, Outcome

#: The clock's name for a tournament's timer.
TIMER = "tournament"
#: And for that of a finished match whose thread is to be archived.
ARCHIVE_TIMER = "archive"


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


@dataclass(slots=True)
class Departure:
    """One withdrawal or disqualification, as far as it has not been taken back."""

    #: The seeds that left by it. Someone who is disqualified may have left before.
    left: list[int]
    disqualified: list[int]
    #: By match, the step that took them out of one that they were in.
    steps: dict[int, int] = field(default_factory=dict)

    @property
    def seeds(self) -> list[int]:
        return self.disqualified or self.left


class Undone(StrEnum):
    REOPENED = "reopened"
    CALLED_OFF = "called off"
    VOID = "void"


@dataclass(slots=True)
class Retraction:
    """What an undo did to one match."""

    how: Undone
    stage: str
    seats: list[int]
    thread_id: int | None = None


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
    #: An Undo button names one by its index.
    departures: list[Departure] = field(default_factory=list)
    #: Those that the channel has yet to hear of.
    retractions: list[Retraction] = field(default_factory=list)
    #: The last match, not one of its own, that it has said that it waits for.
    waits_for: int | None = None

    def bring_back(self, departure: Departure, seeds: Collection[int]) -> None:
        """Take a departure back for these of its entrants."""
        for seed in seeds:
            if seed in departure.disqualified:
                departure.disqualified.remove(seed)
                self.entrants[seed].disqualified = False
            entrant = self.entrants[seed]
            if not (entrant.npc or entrant.user_id) or entrant.disqualified:
                why = "is disqualified from" if entrant.disqualified else "can no longer come back into"
                raise Refusal(f"That cannot be undone, as {entrant.name} {why} {self.name}.")
            if seed in departure.left:
                departure.left.remove(seed)
                self.withdrawn.remove(seed)

    def free_name(self, name: str) -> str:
        return free_name(name, (entrant.name for entrant in self.entrants))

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
