"""The contract between a game and the referee."""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

from rules import codec
from rules.asks import Ask, Field
from rules.board import MODERATOR, Board, Odds, Viewer
from rules.entries import Sum, Term
from rules.knacks import NO_KNACK, Knack
from rules.refusal import Refusal
from rules.sheet import Sheet
from rules.table import Table

State = TypeVar("State")
Recruit = TypeVar("Recruit")

#: House rules that servers have stored without their game's key, and the game that each belongs to.
_PLAIN_HOUSE_RULES = {
    **dict.fromkeys(("best_of", "tough_cookie", "endurance_cap", "bonus_endurance"), "faceoff"),
    **dict.fromkeys(("magic", "first", "size_limit"), "faceoff"),
    **dict.fromkeys(("whiff", "overheal", "starting_ranks"), "freakfest"),
    **dict.fromkeys(("vigor", "ending", "fumble"), "duel"),
    "event": "olympics",
}


@dataclass(frozen=True, slots=True)
class World:
    """What a server brings to its games. A match copies what it needs and never looks again."""

    #: The server's own entries: kind, then folded name, then JSON.
    catalog: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    #: The server's defaults for the games' options, by `house_rule_name`.
    house_rules: Mapping[str, str] = field(default_factory=dict)
    story_day: int = 0
    #: Real time, in seconds since 1970.
    now: float = 0.0
    #: Whether the examples that come with a game are offered.
    examples: bool = True

    def house_rule(self, game: str, option: str) -> str | None:
        plain = None if option in _PLAIN_HOUSE_RULES else self.house_rules.get(option)
        return self.house_rules.get(house_rule_name(game, option), plain)


def house_rule_name(game: str, option: str) -> str:
    """`chess.best_of`, so that two games can each have an option of one name."""
    return option if _PLAIN_HOUSE_RULES.get(option) == game else f"{game}.{option}"


@dataclass(slots=True)
class Entrant(Generic[Recruit]):
    #: The seat's name, unique in the match.
    name: str
    recruit: Recruit
    #: "" leaves the side to the game.
    side: str = ""
    npc: bool = False


class Game(ABC, Generic[State, Recruit]):
    """One game's rules. `State` is a whole match, and `Recruit` is what one seat brings to it.

    Both are plain dataclasses that survive a trip through JSON. Methods that take a table change the state in
    place, and may roll and ask. Any method may raise Refusal, and then nothing is kept. Seat names arrive
    spelled exactly.
    """

    key: ClassVar[str]
    title: ClassVar[str]
    #: What one match is called: "match", "encounter", "duel".
    noun: ClassVar[str] = "match"
    #: The same where it could be taken for another game's: "Face Off match".
    full_noun: ClassVar[str] = ""
    #: The format of State. Raise it, and write `upgrade`, when stored states would no longer load.
    version: ClassVar[int] = 1
    state_type: type[State]
    recruit_type: type[Recruit]
    fewest_seats: ClassVar[int]
    most_seats: ClassVar[int]
    #: A full lobby begins without waiting to be told.
    begins_when_full: ClassVar[bool] = False
    #: The options of a match, each with a default. A server's house rules replace the defaults.
    options: ClassVar[Sequence[Field]] = ()
    #: The kind of stored sheet that players bring.
    sheet_kind: ClassVar[str] = "dnd"
    #: The match owns its characters while it runs, so that each can be in only one.
    holds_sheets: ClassVar[bool] = False
    #: Players keep secrets from each other, so a moderator who takes part gets only a player's view.
    keeps_secrets: ClassVar[bool] = False
    #: Everyone has one main move a round, so all can be asked for it at once. Its asks give their `round`.
    has_rounds: ClassVar[bool] = False
    #: The choices that a player can leave as standing orders. See `Field.order`.
    orders: ClassVar[Sequence[Field]] = ()
    #: Roughly what a suggested answer costs to work out, beside one of Freak Fest's.
    effort: ClassVar[int] = 1
    #: Seats can team up.
    has_sides: ClassVar[bool] = False
    #: The sides that a lobby offers, besides those that someone is on.
    sides: ClassVar[Sequence[str]] = ("Red", "Blue", "Green")
    #: Someone who has left in mid-match can `join` again under the same name.
    readmits: ClassVar[bool] = False
    #: What `adjust` can change. Damage and healing go to the first.
    adjustable: ClassVar[Sequence[str]]
    conditions: ClassVar[Sequence[str]] = ()
    #: What `call` can do beyond the common rulings: name, then what it does.
    calls: ClassVar[Mapping[str, str]] = {}
    #: What `modifiers` knows, for suggestions.
    stats: ClassVar[Sequence[str]] = ()
    #: What `explain` says, by the key of the ask.
    explanations: ClassVar[Mapping[str, str]] = {}

    # Setting up

    @abstractmethod
    def new(self, options: Mapping[str, str], world: World) -> State:
        """An empty lobby. `options` has a settled value for each of the game's options."""

    @abstractmethod
    def recruit(self, sheet: str | None, world: World) -> Recruit:
        """A player's recruit from the JSON of a stored sheet, or from none at all."""

    @abstractmethod
    def npcs(self, world: World) -> Mapping[str, Recruit]:
        """The opponents on offer, by name."""

    @abstractmethod
    def join(self, state: State, entrant: Entrant[Recruit], table: Table) -> None:
        """Seat someone, in the lobby or in mid-match."""

    @abstractmethod
    def begin(self, state: State, table: Table) -> None:
        """Close the lobby."""

    # Playing

    @abstractmethod
    def step(self, state: State, table: Table) -> None:
        """Play one short, deterministic piece of the match, such as a strike or a reaction.

        A step may be rerun after a moderator's edit, so it says nothing before its first roll or answer.
        """

    @abstractmethod
    def is_over(self, state: State) -> bool: ...

    @abstractmethod
    def winners(self, state: State) -> Sequence[str]:
        """The seats that won: none in a draw, or while it is undecided."""

    @abstractmethod
    def view(self, state: State, viewer: Viewer) -> Board:
        """Every seat, with only what the viewer may know. It may be called on a state in mid-step."""

    @abstractmethod
    def next_move(self, state: State, seat: str) -> Ask | None:
        """The main ask that the seat would get as things stand, for planning ahead."""

    @abstractmethod
    def odds(self, state: State, ask: Ask, hidden: frozenset[str]) -> Sequence[Odds]:
        """The chances of the open ask's options, from only what its seat may know.

        Nothing in them may rest on the figures of a `hidden` seat.
        """

    def give_move(self, state: State, seat: str) -> None:
        """Let a seat make one move while play is at rest."""
        raise Refusal(f"{seat} has no move to make now.")

    def departed(self, state: State) -> Collection[str]:
        """Return the seats that have left a match which `holds_sheets`, and whose characters are free."""
        return ()

    def places(self, state: State) -> Mapping[str, int]:
        """Where each seat came in a match that has ended, from 1. Seats may share a place."""
        winners, seats = self.winners(state), self.view(state, MODERATOR).seats
        return {seat.name: 1 if not winners or seat.name in winners else 1 + len(winners) for seat in seats}

    def medals(self, state: State) -> Mapping[str, str]:
        """Return the gold, silver or bronze of each seat that won one in a match that has ended."""
        return {}

    def explain(self, ask: Ask) -> str:
        """Return a few plain lines, which anyone may read, on this kind of choice for a newcomer."""
        return self.explanations.get(ask.key, "")

    def portrait(self, recruit: Recruit) -> str:
        """The address of an NPC's picture."""
        return ""

    def difficulty(self, recruit: Recruit) -> str:
        """Return a few words, with no comma, on how hard an opponent an NPC is for a newcomer."""
        return ""

    def portraits(self, state: State) -> Mapping[str, str]:
        """Return the pictures of the seats that have come to look different."""
        return {}

    def is_unique(self, recruit: Recruit) -> bool:
        """Return whether an NPC lasts from match to match. See `rules.kept_npcs`."""
        return False

    def as_a_spar(self) -> "Game[State, Recruit]":
        """Return the game as it is played on copies of the sheets. Only one that `holds_sheets` differs."""
        return self

    def npc_from(self, sheet: str, world: World) -> Recruit:
        """An NPC's recruit from the JSON of a moderator's stored sheet."""
        return self.recruit(sheet, world)

    # Adjudicating

    @abstractmethod
    def remove(self, state: State, seat: str, how: str, table: Table) -> None:
        """Take a seat out of play. `how` goes on from its name: "yields", "is disqualified".

        In the lobby the seat is forgotten. Later it stays on the board.
        """

    @abstractmethod
    def adjust(self, state: State, seat: str, meter: str, by: int, table: Table) -> None:
        """Move one of the `adjustable` figures, with all that follows from it."""

    @abstractmethod
    def modifiers(self, state: State, seat: str, stat: str) -> Sequence[Term]:
        """What the seat adds to a d20 when a moderator calls for a check. `stat` is as typed."""

    def has_disadvantage(self, state: State, seat: str, stat: str) -> bool:
        """Whether the seat makes such a check at a disadvantage."""
        return False

    def knack(self, state: State, seat: str, stat: str) -> Knack:
        """Return what else the seat's features do to such a check."""
        return NO_KNACK

    def rerolls(self, state: State, seat: str, roll: Sum, dc: int | None, table: Table) -> bool:
        """Offer the seat any reroll that it has of such a check, and return whether it is taken."""
        return False

    def damage(self, state: State, seat: str, amount: int, table: Table) -> None:
        self.adjust(state, seat, self.adjustable[0], -amount, table)

    def heal(self, state: State, seat: str, amount: int, table: Table) -> None:
        self.adjust(state, seat, self.adjustable[0], amount, table)

    def condition(self, state: State, seat: str, name: str, on: bool, source: str, table: Table) -> None:
        """Set or clear one of the `conditions`. `source` is the seat that causes it, or ""."""
        raise Refusal(f"{self.title} has no conditions.")

    def call_detail(self, name: str, typed: str, world: World) -> str:
        """A call's detail from what a moderator typed, with whatever it needs from the server's catalog."""
        return typed

    def call(self, state: State, seat: str, name: str, detail: str, amount: int, table: Table) -> None:
        """Make one of the game's own `calls`."""
        raise Refusal(f"{self.title} has no such ruling.")

    def end(self, state: State, table: Table) -> None:
        """Settle what is outstanding when a moderator ends the match. It asks nothing."""

    # Keeping

    def carry(self, state: State, seat: str, sheet: str, world: World) -> str:
        """A stored sheet's JSON with what lasts beyond this finished match."""
        return sheet

    def keep_npc(self, state: State, seat: str, world: World) -> tuple[str, str]:
        """Return what is kept of a unique NPC that leaves the match: its sheet, and that in words."""
        return "", ""

    def carried(self, before: str, after: str) -> Sequence[str]:
        """For a sheet's history: what `carry` has changed besides the board's figures, a few words each."""
        return ()

    def features(self, sheet: Sheet) -> set[str]:
        """Those of a D&D sheet's features, as written there, that this game uses. Refuses a garbled one."""
        return set()

    def upgrade(self, stored: dict[str, Any], version: int) -> dict[str, Any]:
        """A state of format `version` as one of the next format."""
        raise Refusal(f"This {self.noun} is stored in format {version}, which cannot be read.")

    def load(self, text: str, version: int) -> State:
        if version > self.version:
            raise Refusal(f"This {self.noun} was stored by a newer Dicewarden. Ask the host to upgrade.")
        for older in range(version, self.version):
            text = json.dumps(self.upgrade(json.loads(text), older))
        return codec.load(self.state_type, text)

    def settle_options(self, given: Mapping[str, str], world: World) -> dict[str, str]:
        """Every option's value: as given, else the server's house rule, else the default."""
        settled = {}
        for option in self.options:
            chosen = given.get(option.name, world.house_rule(self.key, option.name))
            settled[option.name] = option.settle(None if chosen is None else (chosen,))[0]
        return settled


AnyGame = Game[Any, Any]
