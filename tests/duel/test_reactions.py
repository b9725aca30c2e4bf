import pytest

from rules.board import Fate
from rules.edits import Call
from rules.refusal import Refusal
from tests.duel.ring import CRIT, HIT, MISS, duel, move


def attacked(maneuver="attack", features=""):
    return duel(Ben=features).play(Ana=move(), Ben=move(maneuver, stance="ask"))


@pytest.mark.parametrize(
    ("maneuver", "offered"),
    [
        ("attack", ["dodge", "parry", "none"]),
        ("evaluate", ["dodge", "parry", "none"]),
        ("defensive attack", ["dodge", "none"]),
    ],
)
def test_the_maneuver_decides_which_replies_are_offered(maneuver, offered):
    assert attacked(maneuver).offered == offered


@pytest.mark.parametrize("maneuver", ["committed attack", "all-out attack", "all-out defense"])
def test_nobody_is_asked_who_may_not_or_cannot_move_a_die(maneuver):
    assert attacked(maneuver).waiting == ("Ben", "maneuver")


def test_dice_already_rolled_cannot_be_moved():
    assert duel().play(Ana=move(stance="ask"), Ben=move()).waiting == ("Ben", "maneuver")


def test_a_barred_reaction_says_why():
    with pytest.raises(Refusal, match="Defensive Attack does not allow a Parry"):
        attacked("defensive attack").answer("parry")
    with pytest.raises(Refusal, match="All-Out Attack does not allow a Dodge"):
        duel().answer("all-out attack", stance="dodge")
    with pytest.raises(Refusal, match="from 1 to 4"):
        attacked().type("dodge 5")


def test_dodge_gives_two_dice_for_each_one_moved_and_doubles_damage():
    match = attacked().type("dodge 3", dice=[CRIT, HIT, MISS, MISS, HIT])
    assert (match.defense("Ben"), match.vigor("Ben")) == ([7 + 6], 15 - 2 * 2)
    assert match.offense("Ben") == {"Ana": 1}


def test_an_unhurt_parry_ripostes_at_once_with_the_dice_moved():
    match = attacked().type("parry 3", dice=[MISS] * 14 + [HIT] * 3)
    assert (match.defense("Ben"), match.scores("Ben", "ripostes")) == ([7 + 3], [1, 1, 1])
    assert (match.vigor("Ana"), match.defense("Ana")) == (12, [7, 6])


def test_a_parry_that_is_hit_loses_its_riposte():
    match = attacked().type("parry", dice=[HIT])
    assert (match.vigor("Ben"), match.pools("Ben", "ripostes", "attacks")) == (14, [])


@pytest.mark.parametrize(("stance", "defense"), [("dodge", 15), ("parry", 11), ("none", 7), ("counter", 7)])
def test_a_stance_reacts_without_a_wait(stance, defense):
    match = duel().play(Ana=move(), Ben=move(stance=stance))
    assert (match.defense("Ben"), match.board().round) == ([defense], 2)


@pytest.mark.parametrize(("counter", "offense"), [([HIT, HIT], 4), ([HIT, MISS], 6)])
def test_counter_must_beat_the_user_and_the_resource_is_spent_either_way(counter, offense):
    match = duel(Ana="ki 2").play(Ana=move(using="flurry"), Ben=move(offense=0, stance="ask"))
    assert match.waiting == ("Ben", "counter")
    match.answer("counter", dice=[*counter, *[MISS] * 4, HIT])
    assert len(match.scores("Ben", "tries to Counter")) == len(match.scores("Ana", "resists")) == 3 + 3
    assert match.offense("Ana") == {"Ben": offense}
    assert "Left: Ki 1" in match.seat("Ana").details


def test_a_countered_action_surge_shrinks_the_split_in_proportion():
    match = duel(Ana="action surge")
    match.play(Ana=move(offense=9, using="action surge"), Ben=move(stance="counter"), dice=[HIT])
    assert (match.offense("Ana"), match.defense("Ana"), match.vigor("Ana")) == ({"Ben": 6}, [2 + 3], 14)


@pytest.mark.parametrize(
    ("maneuver", "key"),
    [("committed attack", "counter"), ("all-out defense", "maneuver"), ("all-out attack", "maneuver")],
)
def test_counter_is_a_hostile_reaction(maneuver, key):
    assert duel(Ana="ki").play(Ana=move(using="flurry"), Ben=move(maneuver, stance="ask")).ask.key == key


def test_a_reaction_attack_rolls_the_current_pools_and_deals_the_margin():
    match = duel().play(Ana=move(offense=6, stance="ask"), Ben=move())
    match.edit(Call("Ana", "reaction attack", "Ben"))
    match.answer("reaction attack", dice=[CRIT, CRIT, *[MISS] * 4, HIT])
    assert len(match.scores("Ana", "makes a Reaction Attack")) == 6
    assert (match.defense("Ben"), match.vigor("Ben")) == ([7], 12)


def test_a_maneuver_can_forbid_a_reaction_attack():
    with pytest.raises(Refusal, match="All-Out Attack does not allow a Reaction Attack"):
        duel().answer("all-out attack").edit(Call("Ben", "reaction attack", "Ana"))


def test_fleeing_provokes_a_reaction_attack():
    match = duel().edit(Call("Ben", "flee")).answer("reaction attack", dice=[HIT])
    assert (match.vigor("Ben"), match.seat("Ben").fate, match.winners) == (14, Fate.LEFT, ["Ana"])


def test_resolve_rolls_the_defense_statistic_and_needs_two_more_each_time():
    match, blow = duel().set_vigor("Ben", 1), [HIT] + [MISS] * 14
    match.play(Ana=move(), dice=[*blow, HIT, HIT, MISS])
    assert (match.scores("Ben", "calls on Resolve"), match.vigor("Ben")) == ([1, 1, 0], 1)
    assert match.play(Ana=move(), dice=[*blow, CRIT, CRIT, MISS]).vigor("Ben") == 1
    assert match.play(Ana=move(), dice=[*blow, CRIT, CRIT, HIT]).winners == ["Ana"]


def test_committed_attack_allows_no_resolve():
    match = duel().set_vigor("Ben", 1).play(Ana=move(), Ben=move("committed attack"), dice=[HIT])
    assert (match.pools("Ben", "calls on Resolve"), match.winners) == ([], ["Ana"])
