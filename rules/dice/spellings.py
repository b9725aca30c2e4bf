"""How to write, with the player's own dice, what their words asked for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rules.dice.syntax import Action, Dice

AS_LABEL = "For a label, put # before it."

#: Short, and with no repeats, comparison or leading `adv`, which would be out of place inside a longer roll.
_REUSABLE = re.compile(r"(?![0-9]++\s*+x|(?:adv|dis)\w*+\s)[\w +*/%-]{1,24}")
_FIGURE = re.compile(r"(?<![0-9])[1-9][0-9]{0,2}(?![0-9])")
_DICE = re.compile(r"([0-9]{0,4})(d(?:[0-9]{1,7}|%|f)(?:[-+][0-9]{1,3}(?!\w))?)")
_DROPPING = re.compile(r"\b(?:[dp][hl]?(?![a-z])|drop|discard|remov|ignor|minus|without)")
_FLAG = re.compile(r"(?<!\S)-(b|rr|dc|mc|phrase)\s++([^\s#]{1,12})")


@dataclass(frozen=True, slots=True)
class Attempt:
    """Some words, and the roll that came before them. All is plain and in lower case."""

    before: str
    words: str
    terms: Sequence[Dice]

    @property
    def dice(self) -> Dice:
        """Return the latest dice, without their operators."""
        last = self.terms[-1] if self.terms else Dice(1, 6)
        return Dice(last.count, last.sides, last.shift)

    @property
    def roll(self) -> str:
        before = self.before.strip()
        return before if _REUSABLE.fullmatch(before) else str(self.dice)

    @property
    def is_thinned(self) -> bool:
        return any(op.action in (Action.KEEP, Action.DROP) for dice in self.terms for op in dice.operations)

    def figure(self, default: int) -> int:
        found = _FIGURE.search(self.words)
        return int(found[0]) if found else default


Spelling = Callable[[Attempt], str]


def keep(attempt: Attempt) -> str:
    dice = attempt.dice
    dice.count = max(dice.count, 2)
    many = figure if (figure := attempt.figure(1)) < dice.count else 1
    if _DROPPING.search(attempt.words):
        return f"Try {dice}dl{many} to drop the lowest {many}, or {dice}dh{many} for the highest."
    return f"Try {dice}kh{many} to keep the highest {many}, or {dice}kl{many} for the lowest."


def explode(attempt: Attempt) -> str:
    dice = attempt.dice
    return f"Try {dice}e{attempt.figure(dice.sides)} or {dice}!, with no space, to explode."


def reroll(attempt: Attempt) -> str:
    dice, face = attempt.dice, attempt.figure(1)
    return f"Try {dice}ro{face} to reroll each {face} once, or {dice}rr{face} until none is left."


def count(attempt: Attempt) -> str:
    dice = attempt.dice
    target = attempt.figure(dice.sides // 2 + 1)
    return (
        f"Try {attempt.roll}>={target} to test the total, or {dice}cs>={target} to count the dice that pass."
    )


def multiply(attempt: Attempt) -> str:
    times = attempt.figure(2)
    return f"Try {_whole(attempt)}*{times} to multiply it, or {times}x {attempt.roll} for repeats."


def divide(attempt: Attempt) -> str:
    return f"Try {_whole(attempt)}/2 to halve it."


def critical(attempt: Attempt) -> str:
    dice = attempt.dice
    return f"If the dice are not doubled yet, try {Dice(2 * dice.count, dice.sides, dice.shift)} for {dice}."


def best_of_three(_: Attempt) -> str:
    return "Try 3d20kh1 for the best of three d20s."


def edge(attempt: Attempt) -> str:
    roll = attempt.roll if attempt.dice.sides == 20 else "1d20+5"
    return f"Try {roll} {'dis' if 'dis' in attempt.words else 'adv'} to roll the d20 twice."


def clamp(attempt: Attempt) -> str:
    dice, face = attempt.dice, attempt.figure(2)
    return f"Try {dice}mi{face} or {dice}ma{face} to set each die’s least or most."


def add(attempt: Attempt) -> str:
    if "minus" in attempt.words:
        return f"Try {attempt.roll}-{attempt.figure(1)} to subtract it."
    return f"Try {attempt.roll}+{attempt.figure(1)} to add it."


def second_roll(attempt: Attempt) -> str:
    roll, second = attempt.roll, dice_in(attempt.words)
    if roll.isdecimal():
        return f"Try {roll}x {second} for repeats, or {roll}+{second} for a sum."
    return f"Try one roll at a time, or a sum such as {roll}+{second}."


def bang(attempt: Attempt) -> str:
    """For a `!` that stands apart from its dice."""
    dice = attempt.dice
    rest = attempt.roll.replace(" ", "").partition(f"d{dice.sides}")[2]
    if test := re.search(r"[<>]=?[0-9]{1,7}$", attempt.before.replace(" ", "")):
        rest = f"cs{test[0]}" if dice.count > 1 else test[0]
    return f"{dice}!{rest} to explode the dice, or leave it out"


def avrae_flag(text: str) -> str:
    """What to say of the first of Avrae's arguments in the text, if it has one."""
    flag = _FLAG.search(text)
    if not flag:
        return ""
    name, value = flag.groups()
    ours = {
        "b": f"+{value} after the roll",
        "rr": f"{value}x before the roll",
        "dc": f">={value} after the roll",
        "mc": f"1d20mi{value} as the die",
        "phrase": "# before the words",
    }
    return f"“-{name}” is an argument of Avrae’s. Try {ours[name]}."


def dice_in(words: str) -> str:
    found = _DICE.search(words)
    return f"{found[1] or 1}{found[2]}" if found else "1d6"


def _whole(attempt: Attempt) -> str:
    return attempt.roll if attempt.roll.isalnum() else f"({attempt.roll})"
