"""A moderator cancels one hit, and everything else stands."""

import pytest

from rules.edits import Call
from rules.refusal import Refusal
from tests.rules.freakfest.fights import ana, ben, cleo, encounter


def cancel(fight, attacker="", amount=0):
    return fight.edit(Call("Cleo", "cancel hit", attacker, amount))


def two_hits_on_cleo():
    fight = encounter(ana(gear=["Club"]), ben(gear=["Gun"]), cleo(), sides=["Red", "Red", "Blue"])
    return fight.attack("Cleo", "Club", dice=[12]).attack("Cleo", "Gun", dice=[17])


def test_a_hit_that_is_coming_goes_alone():
    fight = cancel(two_hits_on_cleo(), "ben")
    assert fight.coming("Cleo") == [5] and fight.waiting == ("Cleo", "reaction")
    assert cancel(fight).waiting == ("Cleo", "action") and fight.health("Cleo") == 20


def test_a_hit_that_has_landed_gives_its_health_back_once():
    fight = two_hits_on_cleo().answer("none")
    assert fight.health("Cleo") == 12 and cancel(fight, "Ana").health("Cleo") == 17
    with pytest.raises(Refusal, match="Choose Ben"):
        cancel(fight, "Ana")


@pytest.mark.parametrize(("asked", "cause"), [((), "Ana or Ben"), (("Ana", 4), "for 5, not 4")])
def test_it_is_never_left_to_a_guess_which_hit_is_meant(asked, cause):
    with pytest.raises(Refusal, match=cause):
        cancel(two_hits_on_cleo(), *asked)


@pytest.mark.parametrize("allowed", [False, True])
def test_a_kill_goes_with_its_hit(allowed):
    fight = (
        encounter(ana(gear=["Gun"]), cleo()).attack("Cleo", "Gun", dice=[20]).answer("fatal").answer("none")
    )
    assert fight.waiting == (None, "verdict")
    if allowed:
        assert fight.answer("yes").health("Cleo") == -10
    assert cancel(fight).health("Cleo") == 20 and not fight.state.verdicts
