import pickle
from collections import Counter
from itertools import product

import pytest

from rules.dice import DiceError, roll
from rules.dice import odds as odds_module
from rules.dice.odds import odds, simulate
from rules.dice.parser import parse
from tests.support.dice import ScriptedDie


@pytest.fixture(autouse=True)
def short_simulations(monkeypatch):
    monkeypatch.setattr(odds_module, "_BUDGET", 200_000)


@pytest.mark.parametrize(
    ("expression", "mean", "target", "chance"),
    [
        ("1d20+5", 15.5, 15, 11 / 20),
        ("adv", 13.825, 10, 1 - (9 / 20) ** 2),
        ("dis", 7.175, 20, 1 / 400),
        ("6x 4d6kh3", 15869 / 1296, 18, 21 / 1296),
        ("8d6", 28, 48, 6**-8),
        ("100d6", 350, 100, 1),
        ("10d10cs>=6", 5, 9, 11 / 1024),
        ("2d6ro<3", 25 / 3, 12, (2 / 9) ** 2),
        ("1d6rr1", 4, 6, 1 / 5),
        ("1d6mi2rr2", (3 + 4 + 5 + 6) / 6 + (1 + 3 + 4 + 5 + 6) / 5 / 3, 6, 1 / 6 + 1 / 15),
        ("4dF", 0, 4, 1 / 81),
        ("1d20+dex>=15", 0.45, 2, 0),
    ],
)
def test_everyday_rolls_are_exact(expression, mean, target, chance):
    found = odds(expression, stats={"dex": 3}.get)
    assert (found.exact, found.trials, found.margin, found.mean_margin) == (True, None, 0, 0)
    assert found.mean == pytest.approx(mean)
    assert found.at_least(target) == pytest.approx(chance)


@pytest.mark.parametrize(
    "expression",
    [
        *["4d4pl1", "4d4ph1kh2", "3d4kl2", "3d4kh9", "3d4ph9", "3d4k>2", "3d4p1p4", "3d4mi2ma3kh2", "3dFkl1"],
        *[
            "(1d4, 2d3)kh1",
            "(1d4, 3)kl1",
            "(1d4, 1d2)",
            "-1d6/1d4*1.5",
            "1d6%1d3-1d4//2",
            "0d6+()",
            "3d4cs<2",
        ],
    ],
)
def test_exact_chances_match_every_way_that_the_dice_can_fall(expression):
    falls = list(product(*(range(1, sides + 1) for sides, _ in roll(expression).dice)))
    totals = Counter(roll(expression, ScriptedDie(*faces)).total for faces in falls)
    found = odds(expression)
    assert found.exact
    assert found.chances == pytest.approx({total: count / len(falls) for total, count in totals.items()})


@pytest.mark.parametrize("expression", ["1d20+5", "4d6kh3", "adv", "10d10cs>=6", "100d6", "4d6ro1rr2kh3"])
def test_simulation_agrees_with_the_exact_figures_within_its_margin(expression):
    exact, simulated = odds(expression), simulate(parse(expression), seed=0)
    assert exact.exact and not simulated.exact
    worst = max(abs(exact.at_least(total) - simulated.at_least(total)) for total in exact.chances)
    assert worst <= simulated.margin < 0.06
    assert abs(exact.mean - simulated.mean) <= simulated.mean_margin


@pytest.mark.parametrize(
    ("expression", "target", "chance"),
    [("1d6!", 7, 1 / 6), ("1d1000000", 250_001, 0.75), ("1000d6", 3501, 0.4963), ("2d1000kh1", 501, 0.75)],
)
def test_endless_and_costly_rolls_are_simulated(expression, target, chance):
    found = odds(expression)
    assert not found.exact
    assert found.at_least(target) == pytest.approx(chance, abs=found.margin)


def test_a_simulation_is_repeatable_plain_data():
    found = odds("3d6!")
    assert pickle.loads(pickle.dumps(found)) == odds("3d6!") != odds("3d6!", seed=1)
    assert list(found.chances) == sorted(found.chances)


def test_rolls_that_would_be_refused_are_counted_apart():
    found = odds("6/(1d2-1)")
    assert found.chances == {6: 1}
    assert found.refused == pytest.approx(0.5, abs=found.margin)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [("5/0", "zero"), ("1000d6rr1", "1,000 dice"), ("2d", "sides"), ("9" * 400, "too large")],
)
def test_what_cannot_be_rolled_has_no_odds(expression, cause):
    with pytest.raises(DiceError, match=cause):
        odds(expression)
