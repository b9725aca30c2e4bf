from collections import Counter
from copy import deepcopy

import pytest

from rules.asks import Answer
from rules.olympics.race import Race
from tests.rules.olympics.track import athlete, race
from tests.support.dice import seeded_die
from tests.support.tables import AskingTable


def odds(run, hidden=()):
    return {row.option: row for row in run.game.odds(run.state, run.ask, frozenset(hidden))}


def test_the_chances_of_each_move_at_plus_ten():
    rows = odds(race(athlete("Ana", "athletics +10"), "Ben"))
    assert rows["Required Athletics"].chances == tuple(
        zip(["1 point", "2 points", "3 points", "4 points"], [0.25] * 4, strict=True)
    )
    assert rows["Required Athletics"].note == "2.50 points on average"
    assert dict(rows["Optional Athletics"].chances) == {"1 point": 0.25, "2 points": 0.25, "3 points": 0.5}
    assert dict(rows["Optional Bluff"].chances) == {"fails": 0.5, "1 point": 0.25, "2 points": 0.25}
    assert dict(rows["Assist with Athletics"].chances) == {"+3": 0.25, "+4": 0.25, "+5": 0.5}
    assert dict(rows["Distract with Athletics"].chances) == {"−3": 0.25, "−4": 0.25, "−5": 0.5}
    assert "Required Bluff" not in rows


def test_the_odds_count_a_distraction_and_mention_the_surge_bonus():
    run = race("Ana", "Ben", surge=16).answer("distract", skill="bluff", dice=[16])
    row = odds(run)["Optional Bluff"]
    assert dict(row.chances) == {"fails": 0.7, "1 point": 0.25, "2 points": 0.05}
    assert row.note == "−0.35 points on average. Fails 60% with the surge bonus"


def test_there_are_no_odds_from_hidden_figures_or_for_a_roll_already_made():
    run = race("Ana", surge=16)
    assert not odds(run, hidden={"Ana"})
    assert not odds(run.check("bluff", 10))


class RequiredAthletics(AskingTable):
    def _answer(self, ask):
        return ask.settle(Answer.of("check", skill="Athletics", required="yes"))


def test_the_odds_agree_with_played_checks():
    run, table, scores = race(athlete("Ana", "athletics +7")), RequiredAthletics(seeded_die(1)), Counter()
    for _ in range(2000):
        state = Race(run.state.event, deepcopy(run.state.athletes), round=1)
        run.game.step(state, table)
        scores[state.current.points] += 1
    played = [scores[score] / 2000 for score in sorted(scores)]
    assert played == pytest.approx(
        [chance for _, chance in odds(run)["Required Athletics"].chances], abs=0.03
    )
