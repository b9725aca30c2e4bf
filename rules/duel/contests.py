"""Opposed rolls: skill checks on a d20, as in hiding a maneuver and Feinting, and pool against pool."""

from collections.abc import Sequence
from functools import lru_cache
from math import fsum
from operator import attrgetter
from typing import NamedTuple

from rules.chances import Chances, chance_of_at_least
from rules.duel import hands
from rules.duel.bout import Bout
from rules.duel.duelist import Duelist
from rules.duel.pools import Dice
from rules.duel.round_state import Declaration, Edge
from rules.duel.statistics import HIDING, READING
from rules.duel.telling import scoring_notes
from rules.entries import Entry, Sum, Term, Told, Tone
from rules.knacks import Knack
from rules.names import listing
from rules.table import Table

_VALUE = attrgetter("value")


def best_skill(duelist: Duelist, names: Sequence[str]) -> Term:
    return max(map(duelist.skills.__getitem__, names), key=_VALUE)


def feint_chances(feinter: Duelist, foe: Duelist) -> tuple[float, float]:
    """The chances that the foe is fooled, and that they see through it. The rest is a tie."""
    bluff, look = feinter.skills["deception"], best_skill(foe, READING)
    return _wins(feinter.knack(bluff), bluff.value, foe.knack(look), look.value)


@lru_cache(maxsize=4096)
def _wins(ours: Knack, our_bonus: int, theirs: Knack, their_bonus: int) -> tuple[float, float]:
    """Return the chance that our roll is the higher, and that theirs is."""
    one, other = ours.totals(our_bonus), theirs.totals(their_bonus)
    return _beats(one, other), _beats(other, one)


def _beats(one: Chances, other: Chances) -> float:
    return fsum(chance * chance_of_at_least(total + 1, one) for total, chance in other.items())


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


def hide(bout: Bout, duelist: Duelist, declared: Declaration, table: Table) -> None:
    veil = duelist.roll(best_skill(duelist, HIDING), table)
    looks = {other.name: other.roll(best_skill(other, READING), table) for other in bout.others(duelist)}
    declared.seen_by += [name for name, look in looks.items() if look.total > veil.total]
    key = bout.next_exchange()
    table.narrate(lambda: _tell_hiding(duelist, veil, looks, declared.seen_by, key, table))


def _tell_hiding(
    duelist: Duelist, veil: Sum, looks: dict[str, Sum], seers: list[str], key: str, table: Table
) -> None:
    rest = f", but {_who(seers, 'sees', 'see')} it under My view" if seers else "from everyone"
    told = Told(key, f"{duelist.name} hides their maneuver", rest, working=duelist.name)
    table.say(Entry(duelist.name, "hides their maneuver", Tone.ROLL, veil, told=told))
    for name, look in looks.items():
        tone = Tone.BOON if name in seers else Tone.MISS
        outcome = "sees through it (My view)" if name in seers else "cannot tell"
        told = Told(key, working=name)
        table.say(Entry(name, f"watches {duelist.name}", tone, look, outcome=outcome, told=told))


def feint(bout: Bout, feinter: Duelist, table: Table) -> None:
    bluff, key = feinter.roll(feinter.skills["deception"], table), bout.next_exchange()
    named = feinter.declaration.foes if feinter.declaration else ()
    foes = [foe for foe in bout.foes(feinter) if foe.name in named or not feinter.sides_with(foe)]
    looks = {foe.name: foe.roll(best_skill(foe, READING), table) for foe in foes}
    fooled = [name for name, look in looks.items() if bluff.total > look.total]
    seers = [name for name, look in looks.items() if bluff.total < look.total]
    lead = f"{feinter.name}’s Feint " + (f"fools {listing(fooled)}" if fooled else "fails")
    rest = ", halving their defence" if fooled else ""
    if seers:
        rest += f"; {_who(seers, 'sees', 'see')} through it, for 2 more dice against {feinter.name}"
    told = Told(key, lead, rest or (", on a tie" if foes else ""), working=feinter.name)
    table.say(Entry(feinter.name, "feints", Tone.ROLL, bluff, told=told))
    for name, look in looks.items():
        hands.apply_feint(feinter, bout[name], bluff.total - look.total)
        if name in fooled:
            tone, outcome = Tone.HIT, "fooled: defence halved"
        else:
            tone, outcome = Tone.MISS, "not fooled: +2 dice" if name in seers else "a tie: no effect"
        table.say(Entry(name, "reads the feint", tone, look, outcome=outcome, told=Told(key, working=name)))


def _who(names: list[str], one: str, many: str) -> str:
    return f"{listing(names)} {one if len(names) == 1 else many}"
