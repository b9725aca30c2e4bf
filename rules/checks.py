"""A d20 check outside a game's own tables, with an optional difficulty that only moderators see."""

from collections.abc import Sequence

from rules.entries import Entry, Sum, Term, Tone
from rules.table import Table


def make_check(
    seat: str,
    text: str,
    terms: Sequence[Term],
    table: Table,
    dc: int | None = None,
    blind: bool = False,
    *,
    disadvantage: bool = False,
) -> Sum:
    """Roll and record a check. Of a blind one, players learn only that it was made."""
    roll = table.d20(seat, *terms, disadvantage=disadvantage, secret=blind)
    verdict = "" if dc is None else "success" if roll.total >= dc else "failure"
    if blind:
        table.say(Entry(seat, f"{text}, blind: only the moderators see the result", Tone.ROLL))
    else:
        table.say(Entry(seat, text, Tone.ROLL, roll, outcome=verdict))
    if blind or dc is not None:
        against = "" if dc is None else f" against DC {dc}"
        table.say(Entry(seat, text + against, Tone.ROLL, roll, outcome=verdict, audience=()))
    return roll
