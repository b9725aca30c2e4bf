import random
from collections import Counter

import pytest

from rules.dice.fairness import Verdict, chi_square_tail, fairness


def counts(sides, rolls, seed=0, weights=None):
    return Counter(random.Random(seed).choices(range(1, sides + 1), weights, k=rolls))


@pytest.mark.parametrize(
    ("freedom", "statistic", "chance"),
    [
        *[(1, 3.841, 0.05), (1, 10.828, 0.001), (2, 5.991, 0.05), (3, 11.345, 0.01), (5, 11.070, 0.05)],
        *[(5, 1.145, 0.95), (9, 21.666, 0.01), (10, 18.307, 0.05), (19, 30.144, 0.05), (19, 43.820, 0.001)],
        *[(100, 124.342, 0.05), (19, 0, 1), (99, 1e9, 0)],
    ],
)
def test_p_values_match_the_table_of_critical_values(freedom, statistic, chance):
    assert chi_square_tail(statistic, freedom) == pytest.approx(chance, rel=1e-3)


def test_a_worked_example():
    (test,) = fairness({6: {1: 5, 2: 8, 3: 9, 4: 8, 5: 10, 6: 20}}).tests
    assert test.chi_square == pytest.approx((25 + 4 + 1 + 4 + 0 + 100) / 10)
    assert 0.01 < test.p_value < 0.025


def test_fair_dice_pass_however_many_sizes_are_tested():
    sizes = (4, 6, 8, 10, 12, 20, 100)
    verdicts = Counter(
        fairness({sides: counts(sides, 300, f"{seed} {sides}") for sides in sizes}).verdict
        for seed in range(500)
    )
    assert verdicts[Verdict.FAIR] >= 488
    assert not verdicts[Verdict.SUSPECT]


@pytest.mark.parametrize(
    ("sides", "weights"),
    [(6, [1] * 5 + [1.5]), (20, [1] * 19 + [2]), (100, [1, 2] * 50), (1000, range(1000))],
)
def test_a_loaded_die_is_caught_among_fair_ones(sides, weights):
    found = fairness({4: counts(4, 3000), sides: counts(sides, 3000, weights=weights)})
    assert [test.verdict for test in found.tests] == [Verdict.FAIR, Verdict.SUSPECT]
    assert f"the d{sides} do not look fair" in found.summary


def test_one_odd_size_among_many_is_allowed_for():
    odd = {2: {1: 64, 2: 36}}
    even = {sides: dict.fromkeys(range(1, sides + 1), 10) for sides in (4, 6, 8)}
    assert fairness(odd).verdict is Verdict.UNUSUAL
    assert fairness(odd | even).verdict is Verdict.FAIR
    assert "4 die sizes" in fairness(odd | even).summary


def test_a_small_sample_gets_no_verdict():
    found = fairness({20: {1: 99}})
    assert (found.verdict, found.tests[0].p_value) == (Verdict.TOO_FEW, None)
    assert str(found.tests[0]) == "d20, 99 rolls: too few to judge. The test needs 100."
    assert fairness({20: {1: 100}}).verdict is Verdict.SUSPECT


def test_a_pass_on_few_rolls_says_how_little_it_shows():
    assert "only a strong bias" in str(fairness({6: counts(6, 40)}).tests[0])
    assert "only a strong bias" not in str(fairness({6: counts(6, 4000)}).tests[0])


@pytest.mark.parametrize("sides", [21, 37, 100, 1234])
def test_a_large_die_is_tested_in_ranges_that_hold_each_face_once(sides):
    (test,) = fairness({sides: dict.fromkeys(range(1, sides + 1), 3)}).tests
    assert len(test.bins) == 10
    assert [face for bar in test.bins for face in range(bar.first, bar.last + 1)] == list(range(1, sides + 1))
    assert all(bar.observed == bar.expected == 3 * (bar.last - bar.first + 1) for bar in test.bins)


def test_nothing_to_test():
    found = fairness({1: {1: 50}, 6: {}})
    assert (found.tests, found.verdict, found.summary) == ((), Verdict.TOO_FEW, "No dice are on record yet.")
