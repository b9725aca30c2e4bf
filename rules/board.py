"""How a match stands, as one viewer may see it."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Viewer:
    """Whose eyes. With no seats and no moderator's sight, it is the channel's."""

    seats: frozenset[str] = frozenset()
    moderator: bool = False

    def among(self, audience: tuple[str, ...] | None) -> bool:
        return audience is None or self.moderator or not self.seats.isdisjoint(audience)


PUBLIC = Viewer()
MODERATOR = Viewer(moderator=True)


class Fate(StrEnum):
    PLAYING = "playing"
    #: Finished, fled, yielded or removed: gone, but not beaten down.
    LEFT = "left"
    DOWN = "down"
    DEAD = "dead"


@dataclass(slots=True)
class Meter:
    """A figure on the board. Lower-cased, its name is the key in exports and for `/mod adjust`."""

    name: str
    value: int
    maximum: int | None = None
    bar: bool = False
    #: Shorter words for the board than its name and figure, such as "6 pts". "" leaves it off the board.
    brief: str | None = None


@dataclass(slots=True)
class SeatView:
    name: str
    meters: tuple[Meter, ...]
    side: str = ""
    fate: Fate = Fate.PLAYING
    #: The seat's state in a word, such as Weakened.
    condition: str = ""
    #: A few words each, for the board. They stay when figures are hidden, so they hold none of the seat's.
    notes: tuple[str, ...] = ()
    #: Longer lines for `/match status`: stats, gear, uses left. They go when figures are hidden.
    details: tuple[str, ...] = ()
    #: An emoji in the place of its fate's, such as a finisher's flag.
    mark: str = ""
    #: Whether it has a move to make before the round is out, as things stand.
    has_move: bool = True


@dataclass(slots=True)
class Board:
    #: Where play stands, such as "Round 3".
    heading: str
    seats: tuple[SeatView, ...]
    round: int = 0
    notes: tuple[str, ...] = ()
    #: The contest is settled, and a moderator is offered the button that ends it.
    endable: bool = False
    #: The seats are in the order of their figures, which would give a hidden seat's away.
    ranked: bool = False
    #: What never changes, such as the DCs. It is said at the start, and stays under Status.
    key: tuple[str, ...] = ()
    #: The label of a button by which a player can object to a move against them, while any can.
    objection: str = ""
    #: One of those players has not acted since.
    objection_is_new: bool = False


@dataclass(slots=True)
class Odds:
    """The exact chances of one option's outcomes, each from 0 to 1."""

    option: str
    chances: tuple[tuple[str, float], ...]
    note: str = ""
