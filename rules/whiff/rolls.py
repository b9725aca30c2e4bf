"""The small rolls inside the results."""

from rules.entries import Entry, Sum, Term, Tone
from rules.names import counted
from rules.table import Table
from rules.whiff.melee import Fighter
from rules.whiff.state import Whiff


def roll_die(sides: int, by: Fighter, table: Table, *terms: Term) -> Sum:
    return Sum.of(sides, (table.roll(sides, by.name),), *terms)


def one_of_the_two(whiff: Whiff, question: str, table: Table) -> str:
    """The name of either fighter, at even chances."""
    you, foe = whiff.melee.you, whiff.melee.foe
    roll = roll_die(6, you, table)
    name = you.name if roll.total <= 3 else foe.name
    table.say(Entry(None, f"{question} (1–3 {you.name}, 4–6 {foe.name})", Tone.ROLL, roll, outcome=name))
    return name


def duration(whiff: Whiff, sides: int, text: str, table: Table) -> int:
    roll = roll_die(sides, whiff.melee.you, table)
    table.say(Entry(None, text, Tone.CLOCK, roll, outcome=counted(roll.total, "round")))
    return roll.total


def wound(fighter: Fighter, text: str, table: Table) -> None:
    roll = roll_die(6, fighter, table)
    table.say(Entry(fighter.name, text, Tone.HIT, roll, outcome=f"{roll.total} damage"))
