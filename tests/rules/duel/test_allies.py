"""Nothing goes against a duelist's own side unless they name it."""

import pytest

from rules.edits import Call
from rules.refusal import Refusal
from tests.rules.duel.ring import Ring, duel, move, pair


def test_a_flinch_has_no_ally_for_its_default_target():
    match = Ring(Cy="", red=["Ana", "Ben"]).begin(dice=[15, 10, 5]).answer("none")
    with pytest.raises(Refusal, match="Name the target"):
        match.answer("flinch")
    assert match.type("flinch Ana", dice=[20, 1]).state.order == ["Ben", "Ana", "Cy"]


@pytest.mark.parametrize("details", [{}, {"offense": 0, "using": "spell 1"}, {"targets": "Ben 1"}])
def test_the_charmed_must_name_the_teammate_whom_they_attack(details):
    with pytest.raises(Refusal, match="Name your target: Ana"):
        pair(Cy="slots 2").afflict("Cy", "charmed").answer("evaluate", **details)


def test_an_area_spell_and_a_feint_spare_the_teammates_who_were_not_named():
    match = duel(Cy="", Di="slots 2", red=["Ana", "Cy", "Di"]).afflict("Di", "charmed")
    match.play(Di=move("feint", targets="Cy", using="spell 1 area 2"), dice=[20, 1])
    assert (match.offense("Di"), match.said("Ana reads the feint")) == ({"Cy": 4 + 1}, False)


def test_a_charm_does_not_turn_declared_dice_on_a_teammate():
    assert pair().answer("attack").afflict("Cy", "charmed").play().offense("Cy") == {}


def test_a_stance_asks_before_it_reacts_against_a_teammate():
    match = pair(Ana="ki").afflict("Cy", "charmed").afflict("Ana", "charmed")
    match.play(Ana=move(targets="Cy", using="flurry"), Cy=move(targets="Ana", stance="parry"))
    assert match.waiting == ("Cy", "counter")
    assert match.answer("none").waiting == ("Cy", "reaction")
    assert match.edit(Call("Cy", "reaction attack", "Ana")).waiting == ("Cy", "reaction attack")
