import pytest

from rules.edits import Adjust, Condition, Remove
from rules.refusal import Refusal
from tests.rules.duel.ring import duel, move, pair


@pytest.mark.parametrize(
    ("conditions", "offense", "defense"),
    [
        (["blinded"], 4, 6),
        (["stunned"], 2, 3),
        (["paralyzed"], 2, 3),
        (["restrained"], 4, 3),
        (["stunned", "restrained"], 2, 1),
        (["stunned", "blinded"], 2, 3),
    ],
)
def test_conditions_that_shrink_pools(conditions, offense, defense):
    match = duel()
    for condition in conditions:
        match.afflict("Ana", condition)
    match.play(Ana=move(), Ben=move())
    assert (match.offense("Ana"), match.defense("Ana")) == ({"Ben": offense}, [defense])


def test_the_paralyzed_are_hit_on_four_and_critically_on_eight():
    match = duel().afflict("Ben", "paralyzed").play(Ana=move(), dice=[3, 4, 7, 8])
    assert match.scores("Ana", "attacks") == [0, 1, 1, 2]


def test_the_poisoned_need_seven_on_offence_and_defence():
    match = (
        duel().afflict("Ana", "poisoned").afflict("Ben", "poisoned").play(Ana=move(), dice=[6, 7, 8, 9, 6, 7])
    )
    assert (match.scores("Ana", "attacks"), match.scores("Ben", "defends")[:2]) == ([0, 1, 1, 2], [0, 1])


@pytest.mark.parametrize(("target", "scores"), [("Ben", [0, 1]), ("Cy", [1, 1])])
def test_the_frightened_need_seven_only_against_their_fear(target, scores):
    match = (
        duel(Cy="").afflict("Ana", "frightened", "Ben").play(Ana=move(offense=2, targets=target), dice=[6, 7])
    )
    assert match.scores("Ana", "attacks") == scores


def test_thresholds_add_and_poison_and_fear_count_once():
    match = duel(Ana="rage").afflict("Ana", "poisoned").afflict("Ana", "frightened")
    assert match.play(Ana=move(offense=2, using="rage"), dice=[5, 6]).scores("Ana", "attacks") == [0, 1]


@pytest.mark.parametrize("hold", ["grappled", "restrained"])
def test_the_held_can_attack_only_their_holder_until_the_holder_leaves(hold):
    match = duel(Cy="", Di="").afflict("Ana", hold, "Cy")
    with pytest.raises(Refusal, match=f"{hold} by Cy"):
        match.preview("Ana", targets="Ben")
    assert match.play(Ana=move()).offense("Ana") == {"Cy": 4}
    assert match.edit(Remove("Cy", "yields")).play(Ana=move(targets="Di")).offense("Ana") == {"Di": 4}


def test_a_grapple_after_the_declaration_turns_the_attack():
    match = duel(Cy="").answer("attack", targets="Ana").afflict("Cy", "grappled", "Ben")
    assert match.play().offense("Cy") == {"Ben": 4}


def test_the_charmed_turn_on_their_allies_but_still_win_with_them():
    match = pair().afflict("Ana", "charmed", "Ben")
    with pytest.raises(Refusal, match="charmed by Ben"):
        match.preview("Ana", targets="Ben")
    match.play(Ana=move("defensive attack", targets="Cy, Ben 3"), Cy=move())
    assert (match.offense("Ana"), match.defense("Ben")) == ({"Cy": 2}, [11 + 3])
    assert match.edit(Remove("Ben", "yields")).winners == ["Ana", "Cy"]


def test_a_duelist_charmed_by_their_only_foe_attacks_nobody():
    assert duel().afflict("Ana", "charmed", "Ben").play(Ana=move()).offense("Ana") == {}


def test_the_deafened_get_nothing_from_allies():
    match = pair(Ana="sneak attack", Cy="aura, slots 2, lay on hands, bardic inspiration")
    gifts = ["spell 1 friendly Ana", "lay on hands Ana", "bardic inspiration Ana"]
    match.answer("evaluate", using=gifts, stance="none").afflict("Ana", "deafened")
    match.play(Ana=move(), Ben=move(targets="Ana"))
    assert match.said("Ana is deafened, and cannot hear Cy")
    assert (match.defense("Ana"), match.said("Sneak Attack")) == ([7], False)
    assert "Inspired" not in match.seat("Ana").notes


def test_nothing_is_lent_to_a_deafened_ally():
    match = pair(Cy="slots 2").afflict("Ana", "deafened")
    assert "Ana" not in repr(match.ask.option("evaluate").fields)
    with pytest.raises(Refusal, match="Ana is deafened"):
        match.answer("evaluate", targets="Ana 2")


@pytest.mark.parametrize("gift", ["spell 1 friendly Ana", "lay on hands Ana", "bardic inspiration"])
def test_no_ability_is_spent_on_a_deafened_ally(gift):
    match = pair(Cy="slots 2, lay on hands, bardic inspiration").afflict("Ana", "deafened")
    with pytest.raises(Refusal, match="Ana is deafened"):
        match.answer("attack", using=gift)


def test_the_deafened_can_still_help_themselves():
    assert "3 Lay on Hands" in duel(Ben="lay on hands").afflict("Ben", "deafened").preview(
        "Ben", using="lay on hands"
    )


def test_a_moderator_clears_a_condition_and_must_name_an_unclear_source():
    match = duel(Cy="").afflict("Ana", "stunned").edit(Condition("Ana", "stunned", on=False))
    assert match.play(Ana=move()).offense("Ana") == {"Ben": 4}
    with pytest.raises(Refusal, match="by whom Ana is grappled"):
        match.afflict("Ana", "grappled")


def test_a_moderator_adds_and_removes_dice():
    match = duel().edit(Adjust("Ana", "dueling", 2), Adjust("Ana", "attack", 3), Adjust("Ana", "defense", -9))
    match.play(Ana=move(), Ben=move())
    assert (match.offense("Ana"), match.defense("Ana")) == ({"Ben": 5 + 3}, [5])


def test_healing_brings_the_defeated_back():
    assert duel(Cy="").set_vigor("Cy", 0).set_vigor("Cy", 4).waiting == ("Cy", "maneuver")


@pytest.mark.parametrize("condition", ["stunned", "paralyzed", "restrained"])
def test_a_halved_defence_is_halved_when_it_is_lent(condition):
    match = pair().afflict("Cy", condition)
    match.play(Cy=move("all-out defense", targets="Ana 9"), Ben=move(targets="Ana"))
    assert match.defense("Ana") == [11 + 4]
