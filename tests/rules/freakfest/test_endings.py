"""Hits that are coming when someone leaves, and a fight that is won."""

import pytest

from rules.edits import REMOVED, Act, Damage, End, Remove
from rules.freakfest.character import Condition
from tests.rules.freakfest.fights import ana, ben, cleo, encounter, sheet

LEAVING = [End(), Remove("Ben", "yields")]
BLEEDING = Condition("bleeding", damage=2)


@pytest.mark.parametrize("edit", LEAVING)
@pytest.mark.parametrize(("dodge", "health"), [(10, 20), (9, 17), (8, 15)])
def test_leaving_or_ending_rolls_the_dodge_that_is_due(edit, dodge, health):
    fight = encounter(ana(gear=["Club"]), ben()).attack("Ben", "Club", dice=[12])
    assert fight.edit(edit, dice=[dodge]).health("Ben") == health


@pytest.mark.parametrize("edit", LEAVING)
@pytest.mark.parametrize(("word", "health"), [("cancel", 1), ("land", -11)])
def test_a_last_hit_that_would_kill_is_for_a_moderator(edit, word, health):
    fight = encounter(ana(strength=7, base=30, gear=["Club"]), ben(health=1)).attack("Ben", "Club", dice=[18])
    assert fight.edit(edit, dice=[2]).waiting == (None, "last hit") and not fight.over
    assert (fight.answer(word).health("Ben"), fight.over) == (health, isinstance(edit, End))


def won():
    players = ana(gear=["Salve"], conditions=[BLEEDING]), ben(health=2, conditions=[BLEEDING])
    return encounter(*players, cleo(), sides=["Us", "Us", "Them"], npcs=["Cleo"]).edit(Damage("Cleo", 20))


def test_once_the_last_foe_falls_nobody_is_asked_or_bleeds_and_no_round_is_added():
    fight = won()
    assert fight.ask.resting and fight.waiting == (None, "lull")
    assert (fight.answer("wait").edit(End()).health("Ben"), fight.board().round) == (2, 1)


def test_whoever_acts_then_has_a_turn_of_their_own():
    fight = won().edit(Act("Ana")).answer("use", target="Ben")
    assert (fight.health("Ana"), fight.health("Ben"), fight.ask.resting) == (18, 6, True)


def test_a_foe_who_arrives_starts_the_turns_where_they_stopped():
    assert won().seat_sheet(sheet("Ghoul"), "Them", npc=True, dice=[1]).waiting == ("Ana", "action")


def test_the_last_foes_hit_is_answered_before_anyone_else_is_called():
    fight = encounter(ana(gear=["Club"]), ben(), cleo()).attack("Cleo", "Club", dice=[12])
    assert fight.edit(Damage("Ana", 20)).waiting == ("Cleo", "reaction")
    assert fight.answer("none").ask.resting


def test_nobody_has_beaten_a_foe_whom_a_moderator_removes():
    fight = encounter(ana(), ben(), cleo(), npcs=["Ana"]).edit(Remove("Ana", REMOVED), End())
    assert fight.winners == [] and fight.said("No side has won")


def test_someone_who_has_left_does_not_share_the_win():
    fight = encounter(ana(), ben(), cleo()).edit(Remove("Ben", "yields"), Damage("Ana", 20), End())
    assert fight.winners == ["Cleo"]


def test_the_dodge_is_the_one_likeliest_to_keep_them_up_for_npcs_and_timeouts_too():
    attackers = ana(strength=1, base=30, gear=["Club"]), ben(gear=["Club"])
    fight = encounter(*attackers, cleo(health=8), sides=["Us", "Us", "Them"], npcs=["Cleo"])
    fight.attack("Cleo", "Club", dice=[19]).attack("Cleo", "Club", dice=[12])
    assert fight.coming("Cleo") == [6, 5] and fight.ask.safe == fight.ask.suggested
    assert fight.answer(fight.ask.safe, dice=[12]).health("Cleo") == 2
