"""Turn order, as the games that roll for it share it."""

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby

from rules.entries import Entry, Term, Told, Tone
from rules.knacks import NO_KNACK, Knack
from rules.table import Table

#: The exchange that all of the rolls are told in.
INITIATIVE = "initiative"


def roll_initiative(
    seat: str, terms: Iterable[Term], table: Table, *, disadvantage: bool = False, knack: Knack = NO_KNACK
) -> int:
    roll = knack.d20(table, seat, *terms, disadvantage=disadvantage)
    table.say(Entry(seat, "rolls initiative", Tone.ROLL, roll, told=_told(seat)))
    return roll.total


def place_latecomer(seat: str, order: list[str], standing: Callable[[str], tuple[int, ...]]) -> None:
    """Put a seat into the order by its standing, behind those with whom it ties."""
    order.insert(sum(standing(other) >= standing(seat) for other in order), seat)


def turn_order(standing: Mapping[str, tuple[int, ...]], table: Table) -> list[str]:
    """Seats from highest standing to lowest, such as (initiative, Dexterity). Those who tie roll off."""
    order: list[str] = []
    for _, group in groupby(sorted(standing, key=standing.__getitem__, reverse=True), standing.__getitem__):
        tied = list(group)
        order += tied if len(tied) == 1 else _roll_off(tied, table)
    return order


def _roll_off(seats: list[str], table: Table) -> list[str]:
    # A die that never varies must not hang the match: after a few rounds, joining order stands.
    rolls: dict[str, tuple[int, ...]] = dict.fromkeys(seats, ())
    for _ in range(5):
        standings = list(rolls.values())
        for seat in [seat for seat in seats if standings.count(rolls[seat]) > 1]:
            roll = table.d20(seat)
            table.say(Entry(seat, "rolls off a tie", Tone.ROLL, roll, told=_told(f"{seat}’s tie-break")))
            rolls[seat] += (roll.total,)
    return sorted(seats, key=rolls.__getitem__, reverse=True)


def _told(working: str) -> Told:
    return Told(INITIATIVE, "Initiative", working=working)
