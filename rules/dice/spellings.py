"""How to write, with the player's own roll, what their words asked for."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction

from rules.dice.attempts import DICE, NUMBERS, Attempt
from rules.dice.errors import Example, Suggestion

Spelling = Callable[[Attempt], list[Suggestion]]

_DROPPING = re.compile(r"\b(?:[dp][hl]?(?![a-z])|drop|discard|remov|ignor|minus|without)")
_LOW = re.compile(r"low|wors|bottom|small|\b(?:[kdp]l|w)(?![a-z])")
_HIGH = re.compile(r"high|be[st]t|top|larg|bigg|\b(?:[kdp]h|b)(?![a-z])")
_OUT_OF = re.compile(r"\bof\s++\w++$")
_ONES_AND_TWOS = re.compile(r"gwf|great|(?:1|one)\D++(?:2|two)")
_TEST = re.compile(r"[<>]=?")
_JOINING = re.compile(r"(?:\b(?:plus|minus)|\+|(?<=\S)-)\s*+$")
_D20 = re.compile(r"(?<![0-9])[12]?d20(?:kh1)?")
_EDGE = re.compile(r"\badv(?:antage)?\b")


def keep(attempt: Attempt) -> list[Suggestion]:
    asking = _OUT_OF.sub("", attempt.asking)
    most = max([2, *(dice.count for dice in attempt.terms)])
    many = attempt.figure(1) if asking == attempt.asking or re.search("[0-9]", asking) else 1
    many = many if many < most else 1
    verb = "drop" if _DROPPING.search(asking) else "keep"
    is_low = _LOW.search(asking) or (verb == "drop" and not _HIGH.search(asking))
    end = "lowest" if is_low else "highest"
    roll = attempt.with_operator(f"{verb[0]}{end[0]}{many}", chooses=True)
    return [Suggestion(roll, f"to {verb} the {end} {many}")]


def explode(attempt: Attempt) -> list[Suggestion]:
    face = attempt.figure(0)
    return [Suggestion(attempt.with_operator(f"e{_test(attempt)}{face}" if face else "!"), "to explode")]


def reroll(attempt: Attempt) -> list[Suggestion]:
    faces = "<=2" if _ONES_AND_TWOS.search(attempt.asking) else f"{_test(attempt)}{attempt.figure(1)}"
    return [
        Suggestion(attempt.with_operator(f"ro{faces}"), "to reroll once"),
        Suggestion(attempt.with_operator(f"rr{faces}"), "to reroll until none is left"),
    ]


def count(attempt: Attempt) -> list[Suggestion]:
    dice = attempt.dice
    target = attempt.figure(dice.sides // 2 + 1)
    test = f"{_test(attempt) or '>='}{target}"
    total = Suggestion(attempt.written(f"{attempt.sum}{test}"), "to test the total")
    if dice.count < 2 or target > dice.sides:
        return [total]
    return [
        Suggestion(attempt.written(f"({attempt.sum}){test}"), total.purpose),
        Suggestion(attempt.with_operator(f"cs{test}", chooses=True), "to count the dice that pass"),
    ]


def multiply(attempt: Attempt) -> list[Suggestion]:
    times = attempt.figure(2)
    product = Suggestion(attempt.written(f"{attempt.factor}*{times}"), "to multiply it")
    if attempt.asking.startswith(("vuln", "doubled", "tripled")):
        return [product]
    return [product, Suggestion(attempt.written(attempt.sum, repeats=times), "for repeats")]


def divide(attempt: Attempt) -> list[Suggestion]:
    by = attempt.figure(4 if "quarter" in attempt.asking else 2)
    return [
        Suggestion(attempt.written(f"{attempt.factor}/{by}"), "to halve it" if by == 2 else "to divide it")
    ]


def scale(attempt: Attempt) -> list[Suggestion]:
    """For `1/2`, `½`, `50%` or `x1.5`."""
    figure = unicodedata.normalize("NFKC", attempt.asking.strip("x ")).replace("⁄", "/")
    share = Fraction(figure.rstrip("% ")) / (100 if "%" in figure else 1)
    times, by = share.as_integer_ratio()
    roll = attempt.factor + (f"*{times}" if times != 1 else "") + (f"/{by}" if by != 1 else "")
    return [Suggestion(attempt.written(roll), "to halve it" if share * 2 == 1 else f"for {figure} of it")]


def critical(attempt: Attempt) -> list[Suggestion]:
    def doubled(term: re.Match[str]) -> str:
        return f"{2 * int(term['count'] or 1)}{term['die']}{term['operators']}" if term["die"] else term[0]

    return [Suggestion(attempt.written(DICE.sub(doubled, attempt.spelt_out)), "to double the dice")]


def best_of_three(attempt: Attempt) -> list[Suggestion]:
    roll = _EDGE.sub("", attempt.written(_D20.sub("3d20kh1", attempt.spelt_out, 1)))
    own = [Suggestion(roll, "for the best of three")] if "3d20kh1" in roll else []
    return [*own, Example("3d20kh1+5", "for the best of three")]


def edge(attempt: Attempt) -> list[Suggestion]:
    word, name = (
        ("dis", "disadvantage")
        if attempt.asking.startswith("d") or " dis" in attempt.asking
        else ("adv", "advantage")
    )
    return [Suggestion(attempt.written(f"{attempt.sum} {word}"), f"for {name}")]


def clamp(attempt: Attempt) -> list[Suggestion]:
    if "ma" in attempt.asking and not attempt.figure(0):
        return [Suggestion(attempt.with_operator(f"mi{attempt.dice.sides}"), "for the highest faces")]
    operator, end = ("ma", "most") if "ma" in attempt.asking else ("mi", "least")
    face = attempt.figure(10 if "reliable" in attempt.asking else 2)
    return [Suggestion(attempt.with_operator(f"{operator}{face}"), f"for at {end} {face} on each die")]


def add(attempt: Attempt) -> list[Suggestion]:
    sign, verb = ("-", "subtract") if re.search("minus|-", attempt.asking) else ("+", "add")
    amount = attempt.asking.split()[-1].lstrip("+-").removeprefix("plus").removeprefix("minus") or "1"
    return [Suggestion(attempt.written(f"{attempt.sum}{sign}{NUMBERS.get(amount, amount)}"), f"to {verb} it")]


def spell_die(attempt: Attempt) -> list[Suggestion]:
    sign = "-" if attempt.asking == "bane" else "+"
    return [Suggestion(attempt.written(f"{attempt.sum}{sign}1d4[{attempt.asking}]"), "to count its d4")]


def second_roll(attempt: Attempt) -> list[Suggestion]:
    roll, second = attempt.sum, attempt.asking
    words = _JOINING.search(attempt.words, 0, attempt.cut[0] - attempt.start)
    sign = "-" if words and words[0].startswith(("minus", "-")) else "+"
    if words:
        attempt = attempt.about(words.start(), attempt.cut[1] - attempt.start)
    both = Suggestion(attempt.written(f"{roll}{sign}{second}"), "for one total")
    if roll.isdecimal():
        return [Suggestion(attempt.written(second, repeats=int(roll)), "for repeats"), both]
    if words or any(it["die"] for it in DICE.finditer(attempt.words, attempt.cut[1] - attempt.start)):
        return [both]
    return [both, Suggestion(attempt.scanner.as_typed(0, attempt.after), f"and then “{second}”")]


def _test(attempt: Attempt) -> str:
    return found[0] if (found := _TEST.search(attempt.asking)) else ""
