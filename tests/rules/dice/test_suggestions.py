"""Every spelling that a refusal can suggest is rolled.

Each line of refused.txt is a roll and, after an arrow, the first spellings that it must be given. The places
that make suggestions are read from the source, so a new one fails here until some line reaches it.
"""

import ast
import inspect
import re
from pathlib import Path

import pytest

from rules.dice import DiceError, Suggestion, habits, labels, roll
from rules.dice.parser import Wanted, parse
from tests.rules.dice.test_meanings import NAMES
from tests.support.dice import seeded_die

SOURCES = sorted(Path(habits.__file__).parent.glob("*.py"))
LINES = Path(__file__).with_name("refused.txt").read_text(encoding="utf-8").splitlines()
REFUSED = dict(line.split(" → ") for line in LINES)
ROLLS = [
    "1d20",
    "2x 2d6+3",
    "adv athletics",
    "sword",
    "hit",
    "4d6kh3",
    "1d8 fire + 1d6",
    "4dF",
    "(d4, d6)",
    "7",
]


def calls(*names):
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in names:
                yield path, node


def suggested(typed):
    """Roll all that is suggested for a roll, and return it."""
    try:
        parse(typed, **NAMES, wanted=Wanted.DICE)
    except DiceError as error:
        spellings = [suggestion.roll for suggestion in error.suggestions]
    else:
        return []
    for spelling in spellings:
        assert roll(spelling, seeded_die(0), **NAMES).results, typed
    return spellings


@pytest.mark.parametrize("typed", REFUSED)
def test_it_is_refused_with_the_roll_that_was_meant(typed):
    meant = REFUSED[typed].split(" | ")
    assert suggested(typed)[: len(meant)] == meant


def test_every_place_that_makes_a_suggestion_has_one_rolled(monkeypatch):
    made, rolled, make = [], set(), Suggestion.__init__

    def recorded(self, *args, **kwargs):
        make(self, *args, **kwargs)
        caller = inspect.currentframe().f_back
        made.append(((Path(caller.f_code.co_filename).name, caller.f_lineno), " ".join(self.roll.split())))

    monkeypatch.setattr(Suggestion, "__init__", recorded)
    for typed in REFUSED:
        made.clear()
        spellings = suggested(typed)
        rolled |= {place for place, spelling in made if spelling in spellings}
    assert {(path.name, call.lineno) for path, call in calls("Suggestion", "LastResort")} - rolled == set()


def test_every_example_rolls():
    examples = [ast.literal_eval(call.args[0]) for _, call in calls("Example")]
    assert examples
    assert all(roll(example).dice for example in examples)


def test_every_habit_has_its_spellings_rolled():
    mended = {next((it for it in habits.HABITS if it.search(typed)), None) for typed in REFUSED}
    assert habits.HABITS.keys() - mended == set()


def test_no_refusal_gives_a_spelling_in_its_own_words():
    advice = re.compile(r"\b(?:try|write)\b|[0-9]d[0-9]", re.IGNORECASE)
    problems = [ast.unparse(call.args[0]) for _, call in calls("DiceError", "UnknownName")]
    assert problems
    assert [problem for problem in problems if advice.search(problem)] == []


@pytest.mark.parametrize("before", ROLLS)
def test_every_word_and_operator_gives_spellings_that_roll_after_any_roll(before):
    endings = {typed.partition(" ")[2] for typed in REFUSED}
    endings |= {f"{token} {number}" for token in labels._OPERATORS for number in ("", 2)}
    assert sum(len(suggested(f"{before} {ending}")) for ending in sorted(endings)) > len(endings)
