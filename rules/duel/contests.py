"""Opposed rolls: skill checks on a d20, and pool against pool."""

from collections.abc import Sequence

from rules.duel.pools import Dice
from rules.duel.state import Duelist
from rules.entries import Entry, Term, Tone
from rules.sheet import Ability, Sheet
from rules.table import Table

FLINCHING = ("deception", "insight", "intimidation")
HIDING = ("deception", "martial")
READING = ("insight", "martial")


def skill(sheet: Sheet, name: str) -> Term:
    if name != "martial":
        return Term(sheet.skill(name), name.title())
    written = sheet.trained(name)
    untrained = sheet.proficiency + sheet.modifier(Ability.INT)
    return Term(untrained if written is None else written, "Martial (house rule)")


def best_skill(duelist: Duelist, names: Sequence[str]) -> Term:
    return max((skill(duelist.sheet, name) for name in names), key=lambda term: term.value)


def feint_chances(feinter: Duelist, foe: Duelist) -> tuple[float, float]:
    """The chances that the foe is fooled, and that they see through it. The rest is a tie."""
    lead = skill(feinter.sheet, "deception").value - best_skill(foe, READING).value
    ways = [(gap + lead, 20 - abs(gap)) for gap in range(-19, 20)]
    return sum(n for margin, n in ways if margin > 0) / 400, sum(n for margin, n in ways if margin < 0) / 400


def opposed(acting: Dice, deed: str, opposing: Dice, table: Table, *, won: str, lost: str) -> int:
    """Roll pool against pool, and return the acting side's margin. A tie reads as `lost`."""
    ours, theirs = acting.roll(table), opposing.roll(table)
    margin = ours.net - theirs.net
    table.say(Entry(acting.owner, deed, Tone.ROLL, pool=ours))
    tone, outcome = (Tone.HIT, won) if margin > 0 else (Tone.MISS, lost)
    table.say(Entry(opposing.owner, "resists", tone, pool=theirs, outcome=outcome))
    return margin
