"""Conditions of a moderator's own naming, in a fight."""

from rules.edits import Act
from rules.freakfest.character import Condition
from tests.rules.freakfest.fights import ana, ben, encounter


def test_a_modifier_is_in_attacks_reactions_and_checks():
    afraid = [Condition("terrified", -2)]
    fight = encounter(ana(gear=["Club"], conditions=afraid), ben(gear=["Club"]))
    assert fight.attack("Ben", "Club", dice=[13]).coming("Ben") == []  # 13 − 3 − 2 misses
    fight.attack("Ana", "Club", dice=[12]).answer("dodge", dice=[10])  # 10 − 2 against 9
    assert fight.health("Ana") == 15
    assert [term.value for term in fight.game.modifiers(fight.state, "Ana", "social")] == [-2]


def test_damage_comes_at_the_end_of_each_turn_until_it_runs_out():
    fight, seen = encounter(ana(conditions=[Condition("bleeding", damage=3, turns=2)]), ben()), []
    for _ in range(3):
        seen.append((fight.health("Ana"), fight.seat("Ana").notes))
        fight.answer("pass").answer("pass")
    assert seen == [(20, ("bleeding (2 turns)",)), (17, ("bleeding (1 turn)",)), (14, ())]
    assert fight.health("Ana") == 14


def test_what_is_left_goes_back_to_the_sheet():
    sheet = ana(
        conditions=[Condition("dazed", -1, turns=1), Condition("burning", 0, 1, 3), Condition("cursed")]
    )
    fight = encounter(sheet, ben()).answer("pass")
    assert fight.carried(sheet).conditions == [Condition("burning", 0, 1, 2), Condition("cursed")]


def test_the_last_one_standing_can_bleed_out_by_acting_and_then_bleeds_no_more():
    fight = encounter(ana(health=2, conditions=[Condition("bleeding", damage=2)]), ben(health=0))
    assert fight.edit(Act("Ana")).answer("pass").waiting == (None, "lull")
    assert fight.answer("wait").health("Ana") == 0
