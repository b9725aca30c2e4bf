from collections import Counter

import pytest
from pytest import approx

from rules import codec
from rules.faceoff.match import Match
from tests.rules.faceoff.ringside import GAME, ana, ben, bout, npc
from tests.support.dice import seeded_die
from tests.support.tables import AskingTable


def odds(match, *hidden):
    return {each.option: dict(each.chances) for each in GAME.odds(match.state, match.ask, frozenset(hidden))}


def test_an_even_contest_worked_by_hand():
    # Of the 400 pairs of d20s, 20 − |n| differ by n.
    pairs = {"Critical Hit": 55, "Good Hit": 65, "Hit": 70, "Miss": 90, "Bad Miss": 120, "1 foul": 60}
    expected = {name: count / 400 for name, count in pairs.items()} | {"2 fouls": 0.05}
    assert odds(bout(ana(), ben(constitution=16))) == {"Strike": approx(expected)}


def test_each_boost_has_its_own_odds():
    chances = odds(bout(ana("monk", charisma=14), ben()))
    fouls = {option: each["1 foul"] for option, each in chances.items()}
    assert fouls == approx({"Strike": 3 / 20, "Hard Hitter": 0, "Mind Game": 1 / 20})


def test_being_dazed_nearly_doubles_the_chance_of_a_natural_1():
    assert odds(bout(ben(), ana()).strike(20, 1))["Strike"]["2 fouls"] == approx(39 / 400)


def test_grannys_save_is_weighed_in():
    assert odds(bout(ana(), npc("Granny")))["Strike"]["2 fouls"] == approx(0.3 / 20 + 0.7 * 39 / 400)


def test_nothing_rests_on_a_hidden_seats_figures():
    rivals = [ben(constitution=3), npc("Mudrok"), npc("Darrung"), npc("Granny")]
    for rival in rivals:
        assert odds(bout(ana(), rival), rival.name) == {"Strike": approx({"1 foul": 0.15, "2 fouls": 0.05})}
    assert odds(bout(ana(), ben()), "Ana") == {}


class Tally(AskingTable):
    """Spends nothing, and counts the outcomes."""

    def __init__(self):
        super().__init__(seeded_die(1))
        self.outcomes = Counter()

    def say(self, entry):
        self.outcomes[entry.outcome] += 1

    def _answer(self, ask):
        return ask.safe


@pytest.mark.parametrize(
    "pair", ["Yzura Granny", "Falgap Oliver", "Thurais Pronk", "Zarderi Harry", "Ragjorn Darrung"]
)
def test_exact_odds_agree_with_played_strikes(pair):
    match, table, strikes = bout(*map(npc, pair.split()), size_limit="off"), Tally(), 2500
    start = codec.dump(match.state)
    for _ in range(strikes):
        GAME.step(codec.load(Match, start), table)
    exact = odds(match)["Strike"]
    assert {name: table.outcomes[name] / strikes for name in exact} == approx(exact, abs=0.03)
