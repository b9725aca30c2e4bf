"""Changes that come from outside a game's own steps: the lobby, and moderators' rulings.

Each is plain data, so that it can wait in the store for a half-rolled step to end.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from rules import codec
from rules.asks import Answer, Ask, Option
from rules.board import MODERATOR, Fate
from rules.entries import Entry, Sum, Term, Tone
from rules.game import AnyGame, Entrant
from rules.knacks import NO_KNACK, Knack
from rules.names import pick
from rules.refusal import Refusal
from rules.table import Table


@dataclass(slots=True)
class Join:
    seat: str
    #: The JSON of the game's recruit.
    recruit: str
    side: str = ""
    npc: bool = False
    kind: Literal["join"] = "join"

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        recruit = codec.load(game.recruit_type, self.recruit)
        game.join(state, Entrant(self.seat, recruit, self.side, self.npc), table)


@dataclass(slots=True)
class Begin:
    kind: Literal["begin"] = "begin"

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        game.begin(state, table)


@dataclass(slots=True)
class Act:
    """A seat is about to make a move while play is at rest."""

    seat: str
    kind: Literal["act"] = "act"

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        game.give_move(state, self.seat)


#: How a seat goes that a moderator takes out of play, and nobody has beaten.
REMOVED = "is removed"
#: How one goes whose player gives up.
YIELDS = "yields"


@dataclass(slots=True)
class Remove:
    seat: str
    how: str
    kind: Literal["remove"] = "remove"

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        game.remove(state, self.seat, self.how, table)


@dataclass(slots=True)
class Adjust:
    seat: str
    meter: str
    by: int
    kind: Literal["adjust"] = "adjust"

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        game.adjust(state, self.seat, pick(self.meter, game.adjustable, "field"), self.by, table)


@dataclass(slots=True)
class Damage:
    seat: str
    amount: int
    kind: Literal["damage"] = "damage"

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        game.damage(state, self.seat, self.amount, table)


@dataclass(slots=True)
class Heal:
    seat: str
    amount: int
    kind: Literal["heal"] = "heal"

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        game.heal(state, self.seat, self.amount, table)


@dataclass(slots=True)
class Condition:
    seat: str
    name: str
    on: bool = True
    source: str = ""
    kind: Literal["condition"] = "condition"

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        name = pick(self.name, game.conditions, f"{game.title} condition")
        game.condition(state, self.seat, name, self.on, self.source, table)


@dataclass(slots=True)
class Call:
    """One of a game's own rulings, such as a foul or a one-off bonus."""

    seat: str
    name: str
    detail: str = ""
    amount: int = 0
    kind: Literal["call"] = "call"
    #: Its account is for the seat's own player and the moderators alone.
    private: bool = False

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        name = pick(self.name, game.calls, f"{game.title} ruling")
        table = _PrivateTable(table, self.seat) if self.private else table
        game.call(state, self.seat, name, self.detail, self.amount, table)


class _PrivateTable(Table):
    """Keeps the words of a ruling for one seat. What follows from it is told as usual."""

    def __init__(self, table: Table, seat: str) -> None:
        self._table, self._seat = table, seat

    @property
    def is_private(self) -> bool:
        return True

    def roll(self, sides: int, by: str | None = None, *, secret: bool = False) -> int:
        return self._table.roll(sides, by, secret=secret)

    def say(self, entry: Entry) -> None:
        if entry.tone is Tone.RULING and entry.audience is None:
            entry.audience = (self._seat,)
        self._table.say(entry)

    def _answer(self, ask: Ask) -> Answer:
        return self._table.ask(ask)


def make_check(
    seat: str,
    text: str,
    terms: Sequence[Term],
    table: Table,
    dc: int | None = None,
    blind: bool = False,
    *,
    disadvantage: bool = False,
    knack: Knack = NO_KNACK,
    rerolls: Callable[[Sum], bool] | None = None,
) -> Sum:
    """Roll and record a d20 check. Only moderators see the DC and, of a blind check, the result."""
    roll = knack.d20(table, seat, *terms, disadvantage=disadvantage, secret=blind)
    if rerolls and not blind and rerolls(roll):
        roll = knack.d20(table, seat, *terms, disadvantage=disadvantage)
    verdict = "" if dc is None else "success" if roll.total >= dc else "failure"
    if blind:
        table.say(Entry(seat, f"{text}, blind: only the moderators see the result", Tone.ROLL))
    else:
        table.say(Entry(seat, text, Tone.ROLL, roll, outcome=verdict))
    if blind or dc is not None:
        against = "" if dc is None else f" against DC {dc}"
        table.say(Entry(seat, text + against, Tone.ROLL, roll, outcome=verdict, audience=()))
    return roll


@dataclass(slots=True)
class Check:
    """Play stops while a seat makes a roll that a moderator has called for."""

    seat: str
    stat: str
    dc: int | None = None
    blind: bool = False
    kind: Literal["check"] = "check"

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        fates = {seat.name: seat.fate for seat in game.view(state, MODERATOR).seats}
        if fates[self.seat] in (Fate.LEFT, Fate.DEAD):
            raise Refusal(f"{self.seat} is out of the {game.noun}, and makes no checks.")
        if fates[self.seat] is Fate.DOWN:
            raise Refusal(f"{self.seat} is down, and makes no checks.")
        terms = game.modifiers(state, self.seat, self.stat)
        roll = Answer("roll")
        prompt = f"The moderator calls for a{' blind' if self.blind else ''} check: {self.stat}."
        options = [Option("roll", "Roll"), Option("decline", "Decline")]
        if (
            table.ask(Ask(self.seat, "roll", prompt, options, roll, roll, reaction=True, unasked=roll))
            == roll
        ):
            text = f"makes a check ({self.stat})"
            hampered = game.has_disadvantage(state, self.seat, self.stat)
            knack = game.knack(state, self.seat, self.stat)
            make_check(
                self.seat,
                text,
                terms,
                table,
                self.dc,
                self.blind,
                disadvantage=hampered,
                knack=knack,
                rerolls=lambda it: game.rerolls(state, self.seat, it, self.dc, table),
            )
        else:
            table.say(Entry(self.seat, f"declines the check ({self.stat})"))


@dataclass(slots=True)
class End:
    kind: Literal["end"] = "end"

    def apply(self, game: AnyGame, state: Any, table: Table) -> None:
        game.end(state, table)


SeatEdit = Remove | Adjust | Damage | Heal | Condition | Call | Check
Edit = Annotated[Join | Begin | Act | End | SeatEdit, Field(discriminator="kind")]
