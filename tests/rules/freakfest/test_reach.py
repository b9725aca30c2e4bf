"""A moderator's ruling that a target was out of arm's reach."""

import pytest

from rules.edits import Call
from rules.freakfest.character import Condition
from rules.freakfest.rulings import cancel_hit
from rules.freakfest.wounds import land_pending
from rules.refusal import Refusal
from rules.table import SelfPlayingTable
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


VENOM = world_with(
    entry("condition", "poisoned", "damage=3, turns=3"),
    entry("weapon", "Fang", "damage=2, inflicts=poisoned"),
    entry("weapon", "Cosh", "damage=1, stuns=yes"),
    entry("item", "Antidote", "cures=poisoned"),
)


def bitten(**bens):
    """Ana's bite lands, and it is Ben's move."""
    pair = ana(gear=["Fang"], world=VENOM), ben(gear=["Antidote"], world=VENOM, **bens)
    return encounter(*pair, world=VENOM).attack("Ben", "Fang", dice=[12]).answer("none")


def conditions(fight):
    return [(it.name, it.turns) for it in fight.state.fighters["Ben"].character.conditions]


@pytest.mark.parametrize("ruling", ["out of reach", "cancel hit"])
def test_the_damage_of_a_blows_poison_is_taken_back_with_it(ruling):
    fight = bitten().answer("pass").answer("pass").answer("pass")
    assert fight.health("Ben") == 20 - 2 - 3 - 3
    assert fight.edit(Call("Ben", ruling)).health("Ben") == 20 and conditions(fight) == []


def test_so_is_that_of_a_poison_which_has_been_cured():
    fight = bitten().answer("pass").answer("pass").answer("use", item="Antidote")
    assert uphold(fight).health("Ben") == 20 and conditions(fight) == []


def test_the_poison_that_they_had_before_goes_on_as_it_would_have():
    fight = bitten(conditions=[Condition("poisoned", damage=1, turns=5)]).answer("pass")
    assert uphold(fight).health("Ben") == 20 - 1 and conditions(fight) == [("poisoned", 4)]


def test_of_two_poisoned_blows_each_answers_for_its_own():
    fight = bitten().answer("pass").attack("Ben", "Fang", dice=[12]).answer("none").answer("pass")
    assert uphold(fight).health("Ben") == 20 - 2 - 3 - 3 and conditions(fight) == [("poisoned", 1)]
    assert uphold(fight).health("Ben") == 20 and conditions(fight) == []


@pytest.mark.parametrize("order", [("Ana", "Cleo"), ("Cleo", "Ana")])
def test_a_stun_lasts_while_any_blow_that_stuns_stands(order):
    pair = (it(gear=["Cosh"], world=VENOM) for it in (ana, cleo))
    fight = encounter(*pair, ben(), sides=["Red", "Red", "Blue"], world=VENOM)
    target = fight.attack("Ben", "Cosh", dice=[12]).attack("Ben", "Cosh", dice=[12]).state
    land_pending(target, target.fighters["Ben"], table := SelfPlayingTable(lambda sides: 1))
    for whose, is_stunned in zip(order, (True, False), strict=True):
        cancel_hit(target, target.fighters["Ben"], whose, 0, table)
        assert target.fighters["Ben"].stunned == is_stunned


def test_an_action_that_is_given_back_leaves_the_button_for_a_blow_that_is_coming():
    fight = encounter(ana(gear=["Club"]), ben(gear=["Club"])).attack("Ben", "Club", dice=[12]).answer("none")
    uphold(fight.attack("Ana", "Club", dice=[12])).answer("pass")
    assert fight.waiting == ("Ana", "reaction") and fight.board().objection_is_new
