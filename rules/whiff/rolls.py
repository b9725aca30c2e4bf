"""The small rolls inside the results."""

from rules.entries import Entry, Sum, Term, Told, Tone
from rules.names import counted
from rules.table import Table
from rules.whiff.melee import Fighter, opening
from rules.whiff.state import Whiff


def roll_die(sides: int, by: Fighter, table: Table, *terms: Term) -> Sum:
    return Sum.of(sides, (table.roll(sides, by.name),), *terms)


def one_of_the_two(whiff: Whiff, question: str, table: Table, news: str) -> str:
    """The name of either fighter, at even chances. `news` goes on from it."""
    you, foe = whiff.melee.you, whiff.melee.foe
    roll = roll_die(6, you, table)
    name = you.name if roll.total <= 3 else foe.name
    faces = f"1–3 {you.name}, 4–6 {foe.name}"
    told = Told(lead=opening(f"{name} {news}"), working=f"{faces}:")
    table.say(Entry(None, f"{question} ({faces})", Tone.ROLL, roll, outcome=name, told=told))
    return name


def duration(whiff: Whiff, sides: int, text: str, table: Table) -> int:
    roll = roll_die(sides, whiff.melee.you, table)
    rounds = counted(roll.total, "round")
    told = Told(lead=f"{text} {rounds}", working="rounds")
    table.say(Entry(None, text, Tone.CLOCK, roll, outcome=rounds, told=told))
    return roll.total


def wound(fighter: Fighter, text: str, table: Table) -> None:
    roll = roll_die(6, fighter, table)
    told = Told(lead=opening(f"{fighter.name} takes {roll.total} damage"), working=f"{fighter.name} {text}:")
    table.say(Entry(fighter.name, text, Tone.HIT, roll, outcome=f"{roll.total} damage", told=told))
