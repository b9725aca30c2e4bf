import pytest

from rules.board import Fate
from rules.refusal import Refusal
from tests.rules.freakfest.fights import ana, ben, cleo, encounter


def fleeing(*others):
    return encounter(ana(dexterity=2), ben(gear=["Club", "Gun"]), *others).answer("flee", dice=[10])


def test_a_runner_whom_nobody_pursues_escapes():
    fight = fleeing().answer("none")
    assert (fight.seat("Ana").fate, fight.winners) == (Fate.LEFT, ["Ben"])


def test_every_foe_has_a_chance_to_pursue():
    fight = fleeing(cleo()).answer("none")
    with pytest.raises(Refusal, match="is running"):
        fight.attack("Ana", "Club")
    assert fight.answer("pass").waiting == ("Cleo", "reaction")


def test_a_tie_goes_to_the_runner():
    assert fleeing().answer("pursue", dice=[12]).answer("let go").seat("Ana").fate == Fate.LEFT


def test_a_pursuer_who_wins_has_an_extra_action_against_the_runner():
    fight = fleeing(cleo()).answer("pursue", dice=[13])
    with pytest.raises(Refusal, match="against Ana"):
        fight.attack("Cleo")
    fight.attack("Ana", "Club", dice=[12]).attack("Ana", "Club", dice=[12])
    assert (fight.coming("Ana"), fight.waiting) == ([5, 5], ("Cleo", "action"))


def test_a_chase_ends_after_three_rounds():
    fight = fleeing().answer("pursue", dice=[3]).answer("chase")
    fight.answer("pass", dice=[10, 12]).answer("pass", dice=[10, 2])
    assert fight.seat("Ana").fate == Fate.PLAYING
    assert fight.answer("pass", dice=[10, 2]).seat("Ana").fate == Fate.LEFT


def test_a_chase_is_a_fresh_roll_that_the_chaser_can_win():
    fight = fleeing().answer("pursue", dice=[3]).answer("chase").answer("pass", dice=[2, 5])
    assert "extra action against Ana" in fight.ask.prompt


def test_a_shot_at_a_runner_lands_before_they_escape():
    fight = fleeing(cleo()).answer("none").attack("Ana", "Gun", dice=[17]).answer("none").answer("pass")
    assert (fight.answer("none").health("Ana"), fight.seat("Ana").fate) == (17, Fate.LEFT)
