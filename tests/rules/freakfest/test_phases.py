"""A boss's phases."""

import pytest

from rules.asks import Answer
from rules.board import MODERATOR
from rules.edits import Call, Condition, Damage, End
from rules.freakfest.catalog import Catalog
from rules.refusal import Refusal
from tests.rules.freakfest.fights import ana, ben, entry, lobby, world_with

MAW = entry("npc", "Maw", "health=5, attacks=Bite 2, then=Unbound, entrance=The floor splits; it rises")
UNBOUND = entry("npc", "Unbound", "health=12, actions=2, gear=Club, armour=1, entrance=Its chains fall")
WORLD = world_with(MAW, UNBOUND)


def boss_fight():
    fight = lobby(ana(gear=["Club"]), ben(gear=["Club"]), sides=["Red", "Red"], world=WORLD)
    return fight.seat_npc("Maw").begin(dice=[20, 13, 1])


def test_nothing_shows_a_phase_before_it_comes():
    fight = boss_fight()
    assert fight.said("arrives: The floor splits; it rises")
    shown = repr((fight.entries, fight.board(MODERATOR), fight.ask.options))
    assert "Unbound" not in shown and "chains" not in shown


def test_the_next_phase_takes_the_seat_with_its_waiting_hits_and_its_turn():
    fight = boss_fight().attack("Maw", "Club", dice=[12]).attack("Maw", "Club", dice=[12]).answer("none")
    assert fight.said("gives way to Unbound: Its chains fall") and not fight.said("left standing")
    assert fight.health("Maw") == 12 - (5 - 1) and "now Unbound" in fight.seat("Maw").notes
    assert fight.answer("observe", dice=[5]).waiting == ("Maw", "action")
    assert fight.answer("pass").ask.settle(Answer.of("attack", target="Unbound")).one("target") == "Maw"


def test_no_blow_skips_a_phase_and_the_summary_tells_of_one_foe():
    fight = boss_fight().edit(Damage("Maw", 99))
    assert fight.health("Maw") == 12 and not fight.board().endable
    assert fight.edit(Damage("Maw", 99)).said("One side is left standing")
    assert [it.text for it in fight.edit(End()).latest if "Maw" in it.text or "Unbound" in it.text] == [
        "Dead: Maw"
    ]


@pytest.mark.parametrize(("then", "ring"), [("Maw", "Maw → Unbound → Maw"), ("Unbound", "Unbound → Unbound")])
def test_a_ring_of_phases_is_refused(then, ring):
    with pytest.raises(Refusal, match=f"{ring} is a ring of phases"):
        Catalog.of(world_with(MAW, entry("npc", "Unbound", f"then={then}"))).check()


@pytest.mark.parametrize("ruling", ["out of reach", "cancel hit"])
@pytest.mark.parametrize("lands_at_once", [False, True])
def test_the_blow_that_ended_a_phase_is_left_to_an_undo(ruling, lands_at_once):
    fight = boss_fight()
    if lands_at_once:
        fight.edit(Condition("Maw", "stunned", True, "")).attack("Maw", "Club", dice=[12])
    else:
        fight.attack("Maw", "Club", dice=[12]).answer("pass").answer("none")
    with pytest.raises(Refusal, match=r"before Maw gave way to Unbound.*/mod undo"):
        fight.edit(Call("Maw", ruling))


def test_a_unique_npc_is_not_in_a_fight_twice_through_its_phases():
    world = world_with(entry("npc", "Maw", "unique=yes, then=Unbound"), UNBOUND)
    fight = lobby(ana(), world=world).seat_npc("Maw").begin(dice=[20, 1]).edit(Damage("Maw", 99))
    with pytest.raises(Refusal, match="only one Unbound"):
        fight.seat_npc("Unbound", dice=[3])
