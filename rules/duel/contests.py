"""Opposed rolls: skill checks on a d20, and pool against pool."""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter

from rules.chances import D20_PAIRS
from rules.duel.duelist import Duelist
from rules.duel.pools import Dice
from rules.duel.statistics import READING
from rules.entries import Entry, Term, Tone
from rules.table import Table


def best_skill(duelist: Duelist, names: Sequence[str]) -> Term:
    return max([duelist.skills[name] for name in names], key=attrgetter("value"))


def feint_chances(feinter: Duelist, foe: Duelist) -> tuple[float, float]:
    """The chances that the foe is fooled, and that they see through it. The rest is a tie."""
    lead = feinter.skills["deception"].value - best_skill(foe, READING).value
    return _wins(lead), _wins(-lead)


@cache
def _wins(lead: int) -> float:
    """The chance that a d20 with this lead beats another. Each gap between two d20s has 20 − |gap| ways."""
    return sum(20 - abs(gap) for gap in range(-19, 20) if gap + lead > 0) / D20_PAIRS


def opposed(acting: Dice, deed: str, opposing: Dice, table: Table, *, won: str, lost: str) -> int:
    """Roll pool against pool, and return the acting side's margin. A tie reads as `lost`."""
    ours, theirs = acting.roll(table), opposing.roll(table)
    margin = ours.net - theirs.net
    table.say(Entry(acting.owner, deed, Tone.ROLL, pool=ours))
    tone, outcome = (Tone.HIT, won) if margin > 0 else (Tone.MISS, lost)
    table.say(Entry(opposing.owner, "resists", tone, pool=theirs, outcome=outcome))
    return margin
