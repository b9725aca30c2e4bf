import random

import d20
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import DiceError, Face, roll
from rules.dice.parser import parse
from tests.support.dice import ScriptedDie, seeded_die

OPERATORS = ["+", "-", "*", "/", "//", "%", "<", ">", "<=", ">=", "==", "!="]


def operations(rng, actions):
    text = ""
    for _ in range(rng.choice([0, 0, 1, 1, 2, 3, 5])):
        action = rng.choice(actions)
        kind = "" if action in ("mi", "ma") else rng.choice(["", "h", "l", "<", ">"])
        if action == "rr" and kind in "hl":
            kind = ""
        if not kind and action in "kp":
            kind = "="
        text += f"{action}{kind}{rng.randint(0, 6)}".replace("ro<2", "ro1")
    return text


def operand(rng, depth):
    kind = rng.random()
    if kind < 0.55:
        text = f"{rng.choice(['', 0, 1, 2, 3, 4, 8])}d{rng.choice([1, 2, 4, 6, 6, 8, 20])}"
        text += operations(rng, ["k", "k", "p", "rr", "ro", "ra", "e", "mi", "ma"])
    elif kind < 0.75 or not depth:
        text = rng.choice(["0", "1", "2", "3", "10", "0.1", ".5", "2."])
    else:
        members = [expression(rng, depth - 1) for _ in range(rng.choice([0, 1, 1, 1, 2, 3]))]
        comma = rng.choice(["", "", ","]) if members else ""
        text = f"({', '.join(members)}{comma}){operations(rng, ['k', 'p'])}"
    return rng.choice(["", "", "", "", "-", "+", "--"]) + text + rng.choice(["", "", "", "[fire]", " [a][b]"])


def expression(rng, depth):
    text = operand(rng, depth)
    for _ in range(rng.choice([0, 0, 1, 2, 3])):
        space = rng.choice(["", " "])
        text += space + rng.choice(OPERATORS[:3] * 4 + OPERATORS) + space + operand(rng, depth)
    return text


@pytest.mark.parametrize("seed", range(3))
def test_totals_agree_with_the_d20_package(seed, monkeypatch):
    rng = random.Random(seed)
    agreed = 0
    for number in range(500):
        text = f"({expression(rng, 2)})"  # In parentheses, a doubtful sum is taken as it is written.
        theirs = seeded_die(number)
        monkeypatch.setattr(random, "randrange", lambda sides, die=theirs: die(sides) - 1)
        try:
            total = d20.roll(text.replace("k=", "k").replace("p=", "p")).total
        except d20.RollError:
            with pytest.raises(DiceError):
                roll(text, seeded_die(number))
            continue
        result = roll(text, seeded_die(number))
        assert (result.total, list(result.dice)) == (total, theirs.rolled), text
        agreed += 1
    assert agreed > 300


FRAGMENTS = [
    *OPERATORS,
    *[
        "d",
        "D",
        "1d20",
        "4d6",
        "dF",
        "d%",
        "k",
        "p",
        "h",
        "l",
        "rr",
        "ro",
        "ra",
        "e",
        "mi",
        "ma",
        "dl",
        "cs",
        "!",
        "#",
        "x",
        "6x",
        "adv",
        "dis",
        "dex",
        "(",
        ")",
        ",",
        "[",
        "]",
        ".",
        "0",
        "1",
        "2",
        "20",
        "1000",
    ],
    *[
        " ",
        "\n",
        "−",
        "≥",
        "٣",
        "²",
        "½",
        "İ",
        "ß",
        "\u200b",
        "\ud800",
        "{}",
        "9" * 160,
        "9" * 310 + ".",
        "(" * 49,
    ],
]
NEAR_NOTATION = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)


@settings(derandomize=True, max_examples=800, deadline=None, database=None)
@given(st.text() | NEAR_NOTATION | NEAR_NOTATION.map("4d6".__add__))
def test_any_text_gives_a_roll_or_a_dice_error(text):
    stats = {"dex": -2}.get
    try:
        result = roll(text, seeded_die(0), stats=stats)
    except DiceError as error:
        assert 0 < len(error.problem) < 250
        assert len(str(error)) < 2000
        for suggestion in error.suggestions:
            parse(suggestion.roll, stats)
        return
    assert type(result.total) is int
    assert str(result).endswith(str(result.total))
    faces = [piece for each in result.results for piece in each.pieces if isinstance(piece, Face)]
    assert tuple((face.sides, face.face) for face in faces) == result.dice
    if len(result.expression) <= 500:
        again = roll(result.expression, ScriptedDie(*(face.face for face in faces)))
        assert again.results == result.results
