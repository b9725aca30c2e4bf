"""A moderator's ruling that a target was out of arm's reach."""

import pytest

from rules.edits import Call
from rules.refusal import Refusal
from tests.rules.freakfest.fights import ana, ben, cleo, encounter, entry, lobby, world_with


def uphold(fight, seat="Ben", whose=""):
    return fight.edit(Call(seat, "out of reach", whose))


def two_on_ben(**figures):
    return encounter(ana(gear=["Club"], **figures), cleo(gear=["Club"]), ben(), sides=["Red", "Red", "Blue"])


def test_it_voids_one_blow_gives_it_back_and_touches_nobody_elses_dice():
    fight = two_on_ben().attack("Ben", "Club", dice=[12]).attack("Ben", "Club", dice=[14])
    with pytest.raises(Refusal, match="Whose"):
        uphold(fight)
    uphold(fight, whose="Ana")
    assert [(hit.attacker, hit.total) for hit in fight.state.fighters["Ben"].pending] == [("Cleo", 11)]
    assert fight.waiting == ("Ana", "action")
    with pytest.raises(Refusal, match="out of your reach"):
        fight.answer("grapple", target="Ben")
    assert fight.answer("observe", dice=[9]).waiting == ("Ben", "reaction")
    assert fight.answer("none").health("Ben") == 15 and fight.waiting == ("Ben", "action")


def test_a_blow_that_has_landed_is_healed_with_the_self_damage_that_it_cost():
    fight = two_on_ben(strength=4).attack("Ben", dice=[12, 2, 3]).answer("pass").answer("none").answer("pass")
    assert (fight.health("Ana"), fight.health("Ben")) == (18, 17)
    assert (uphold(fight).health("Ana"), fight.health("Ben")) == (20, 20)
    assert fight.answer("pass").waiting == ("Ana", "action") and fight.board().round == 2
    with pytest.raises(Refusal, match="no such grapple or blow"):
        uphold(fight)


def test_a_grapple_is_let_go():
    fight = uphold(two_on_ben().answer("grapple", target="Ben", dice=[15]))
    assert fight.seat("Ben").notes == () and fight.answer("pass").waiting == ("Cleo", "action")


def test_what_the_blow_used_up_comes_back():
    world = world_with(entry("weapon", "Bottle", "damage=2, charges=1"), entry("item", "Coin", "rerolls=1"))
    fight = encounter(ana(gear=["Coin", "Bottle"], world=world), ben(), world=world)
    assert fight.attack("Ben", "Bottle", dice=[8]).answer("reroll", dice=[12]).gear("Ana") == ["Coin"]
    assert uphold(fight).gear("Ana") == ["Coin", "Bottle"] and fight.state.fighters["Ana"].has_reroll


def test_an_npc_takes_its_action_again_at_someone_else():
    fight = lobby(ana(), ben(), sides=["Red", "Red"]).seat_npc("Security Guard").begin(dice=[5, 3, 20])
    assert uphold(fight.attack("Ben", "Baseball Bat", dice=[12])).ask.suggested.one("target") == "Ana"


def test_only_a_blow_that_hit_or_a_grapple_that_held_can_be_disputed():
    fight = encounter(ana(gear=["Club", "Dart"]), ben(gear=["Club"]))
    assert (
        not fight.attack("Ben", "Dart", dice=[12])
        .answer("none")
        .attack("Ana", "Club", dice=[8])
        .board()
        .objection
    )
    assert fight.attack("Ben", "Club", dice=[12]).answer("none").board().objection_is_new
    assert not fight.answer("pass").board().objection_is_new and fight.board().objection == "Out of reach?"
