import pytest
from pytest import approx

from bot.lab import charts
from bot.lab.charts import Bar, Histogram
from rules.dice.fairness import fairness
from rules.dice.odds import odds
from rules.simulation import Estimate

PNG = b"\x89PNG"
#: As mathtext this would not parse, and the font lacks the last two characters.
AWKWARD = r"$\nope{$ 龍🎲"


def test_a_few_totals_get_a_bar_each_whatever_the_gap():
    bars = Histogram.of(odds("1d6*1000").chances, 3500)
    assert (bars.first, bars.width, bars.chances) == (1000, 1000, approx([1 / 6] * 6))


@pytest.mark.parametrize("target", [2, 333, 1000])
def test_no_range_of_totals_straddles_the_target(target):
    bars = Histogram.of(odds("1d1000").chances, target)
    reaching = sum(chance for bar, chance in enumerate(bars.chances) if bars.start(bar) >= target)
    assert len(bars.chances) <= 61
    assert reaching == approx((1001 - target) / 1000)


@pytest.mark.parametrize("chances", [{5: 1.0}, {-(10**100): 0.5, 1: 0.25, 10**100: 0.25}])
def test_extreme_distributions_and_awkward_titles_are_drawn(chances):
    assert charts.distribution(AWKWARD, chances, 3, AWKWARD).startswith(PNG)


def test_awkward_names_and_large_dice_are_drawn():
    assert charts.win_chances(AWKWARD, "", [Bar(AWKWARD, Estimate(0, 0.5))]).startswith(PNG)
    assert charts.luck(fairness({2: {1: 1}, 100: {7: 600}, 10**6: {5: 1}}).tests).startswith(PNG)
