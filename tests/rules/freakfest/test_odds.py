from copy import deepcopy

import pytest

from rules.entries import Term
from rules.freakfest.damage_dice import Damage
from rules.freakfest.swing import expected_damage
from rules.table import SelfPlayingTable
from tests.rules.freakfest.fights import ana, ben, encounter
from tests.support.dice import seeded_die


def odds(fight, hidden=()):
    return {found.option: found for found in fight.game.odds(fight.state, fight.ask, frozenset(hidden))}


def test_an_untrained_shot():
    shot = odds(encounter(ana(gear=["Gun"]), ben()))["Attack: Gun"]
    faces = {"backfire": 1, "weapon jams": 6, "miss": 4, "graze": 5, "hit": 3, "critical hit": 1}
    assert dict(shot.chances) == {row: count / 20 for row, count in faces.items()}
    assert "1.10 damage to the target and 0.30 to you" in shot.note


@pytest.mark.parametrize(("strength", "dealt"), [(4, 1.875), (5, 2.25)])
def test_punching_hurts_the_puncher_more_up_to_strength_4(strength, dealt):
    swing, _ = encounter(ana(strength=strength), ben()).state.fighters["Ana"].arms()["unarmed"]
    assert expected_damage(swing) == pytest.approx((dealt, 2.1))


def test_mean_damage_counts_nothing_below_zero():
    assert Damage((Term(-2, "STR"),), 1, 4).mean == 0.75


def test_a_dodge_whose_total_to_beat_is_public():
    fight = encounter(ana(gear=["Club"]), ben(dexterity=2)).attack("Ben", "Club", dice=[12])
    assert dict(odds(fight)["Dodge: Ana"].chances) == {
        "not dodged": 0.3,
        "tie, half damage": 0.05,
        "dodged": 0.65,
    }
    assert odds(fight, hidden=["Ana"])["Dodge: Ana"] == odds(fight)["Dodge: Ana"]


def test_disadvantage_squares_the_chance():
    grapple = odds(encounter(ana(class_name="Nerd"), ben()))["Grapple"]
    assert dict(grapple.chances)["held"] == pytest.approx(0.55**2)


def test_expected_damage_agrees_with_play():
    fight = encounter(ana(strength=3, ranks=("Self Defense",), gear=["Machete"]), ben())
    start, table = deepcopy(fight.state), SelfPlayingTable(seeded_die(1))
    dealt, _ = expected_damage(start.fighters["Ana"].arms()["Machete"][0])
    total = 0
    for _ in range(1500):
        state = deepcopy(start)
        fight.game.step(state, table)
        total += sum(hit.damage for hit in state.fighters["Ben"].pending)
    assert dealt == pytest.approx((8 * 5.5 + 2 * 8.5 + 11.5) / 20)
    assert total / 1500 == pytest.approx(dealt, abs=0.3)
