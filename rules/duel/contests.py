"""Opposed rolls: skill checks on a d20, and pool against pool."""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from rules.chances import D20_PAIRS
from rules.duel.bout import Bout
from rules.duel.duelist import Duelist
from rules.duel.pools import Dice
from rules.duel.round_state import Edge
from rules.duel.statistics import READING
from rules.duel.telling import scoring_notes
from rules.entries import Entry, Term, Told, Tone
from rules.table import Table

_VALUE = attrgetter("value")


def best_skill(duelist: Duelist, names: Sequence[str]) -> Term:
    return max(map(duelist.skills.__getitem__, names), key=_VALUE)


def feint_chances(feinter: Duelist, foe: Duelist) -> tuple[float, float]:
    """The chances that the foe is fooled, and that they see through it. The rest is a tie."""
    lead = feinter.skills["deception"].value - best_skill(foe, READING).value
    return _wins(lead), _wins(-lead)


@cache
def _wins(lead: int) -> float:
    """The chance that a d20 with this lead beats another. Each gap between two d20s has 20 − |gap| ways."""
    return sum(20 - abs(gap) for gap in range(-19, 20) if gap + lead > 0) / D20_PAIRS


class Contest(NamedTuple):
    """How a roll of pool against pool is told."""

    bout: Bout
    #: The line for a win, and for a tie or a loss.
    won: str
    lost: str
    #: The pool that the dice count as, if either.
    edge: Edge | None = None
    #: What a win does, where its line leaves that unsaid.
    effect: str = ""


def opposed(
    acting: Dice, deed: str, opposing: Dice, table: Table, *, won: str, lost: str, told: Contest
) -> int:
    """Roll pool against pool, and return the acting side's margin. A tie reads as `lost`."""
    ours, theirs = acting.roll(table), opposing.roll(table)
    margin, actor, opponent = ours.net - theirs.net, acting.owner, opposing.owner
    key = told.bout.next_exchange()
    asides = [note for name in (actor, opponent) for note in scoring_notes(told.bout[name], told.edge)]
    rest = "".join(f"; {aside}" for aside in (["a tie is not enough"] if margin == 0 else []) + asides)
    lead, rest = (told.won, told.effect + rest) if margin > 0 else (told.lost, rest)
    result = Told(key, lead, rest, working=f"for {opponent}", joint="against")
    table.say(Entry(actor, deed, Tone.ROLL, pool=ours, told=Told(key, working=f"for {actor}")))
    tone, outcome = (Tone.HIT, won) if margin > 0 else (Tone.MISS, lost)
    table.say(Entry(opponent, "resists", tone, pool=theirs, outcome=outcome, told=result))
    return margin
