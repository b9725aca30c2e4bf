import pytest

from rules.board import Fate
from rules.edits import Call, Damage
from rules.refusal import Refusal
from tests.rules.duel.ring import CRIT, HIT, MISS, duel, move, pair


def attacked(maneuver="attack", features=""):
    return duel(Ben=features).play(Ana=move(), Ben=move(maneuver, stance="ask"))


@pytest.mark.parametrize(
    ("maneuver", "offered"),
    [
        ("attack", ["none", "dodge", "parry"]),
        ("evaluate", ["none", "dodge", "parry"]),
        ("defensive attack", ["none", "dodge"]),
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


@pytest.mark.parametrize(
    ("declared", "defense"),
    [(move("all-out attack"), 3), (move("all-out defense", targets="Ana 15"), 3), (move(), 7)],
)
def test_a_reaction_attack_meets_at_least_the_base_defense_and_counts_it_once(declared, defense):
    match = pair().answer(declared[0], **declared[1])
    match.edit(Call("Ben", "reaction attack", "Cy")).answer("reaction attack")
    assert match.defense("Cy") == [defense]


@pytest.mark.parametrize(
    ("attacker", "provoker", "pools"), [("Cy", "Ben", (4 + 2, 11)), ("Ben", "Cy", (4, 7 + 2))]
)
def test_held_inspiration_is_offered_on_either_side_of_a_reaction_attack(attacker, provoker, pools):
    match = pair(Ana="bardic inspiration 2 d8").play(Ana=move(using="bardic inspiration Cy"))
    match.answer("attack").answer("attack", offense=4 if attacker == "Ben" else 0)
    match.edit(Call(attacker, "reaction attack", provoker)).answer("reaction attack")
    assert match.waiting == ("Cy", "inspiration")
    match.answer("inspiration")
    assert (len(match.scores(attacker, "makes a Reaction")), *match.defense(provoker)) == pools
    assert "Inspired" not in match.seat("Cy").notes


def test_declared_inspiration_that_a_reaction_attack_takes_is_spent_once():
    match = pair(Ana="bardic inspiration 2 d8", Cy="ki").play(Ana=move(using="bardic inspiration Cy"))
    match.play(Cy=move(using=["inspiration", "flurry"], stance="auto"), Ben=move(offense=0, stance="ask"))
    match.edit(Call("Cy", "reaction attack", "Ben"))
    assert match.answer("none").offense("Cy") == {"Ben": 4 + 2}


def test_a_moderators_damage_meets_resolve_if_the_open_maneuver_allows_it():
    assert duel().edit(Damage("Ben", 20), dice=[HIT, HIT, MISS]).vigor("Ben") == 1
    assert duel().edit(Damage("Ben", 20), dice=[HIT, MISS, MISS]).winners == ["Ana"]
    match = duel().answer("committed attack").edit(Damage("Ben", 20))
    assert (match.said("gets no Resolve roll"), match.winners) == (True, ["Ana"])


SEEN_BY_CY_ALONE = [10, 10, 20]


def test_a_seen_feint_guards_an_all_out_defense_only_against_the_feinter():
    moves = {"Ana": move("feint", targets="Cy"), "Ben": move(targets="Cy"), "Cy": move("all-out defense")}
    assert duel(Cy="").play(**moves, dice=SEEN_BY_CY_ALONE).defense("Cy") == [15 + 2, 15 - 1]


@pytest.mark.parametrize(("attacker", "riposte", "left"), [("Ana", 4 + 2, {}), ("Ben", 4, {"Ana": 2})])
def test_a_seen_feint_joins_a_parry_only_against_the_feinter(attacker, riposte, left):
    match = duel(Cy="").play(
        Ana=move("feint", targets="Cy", offense=4 * (attacker == "Ana")),
        Ben=move(targets="Cy", offense=4 * (attacker == "Ben")),
        Cy=move(targets="Ben", stance="parry"),
        dice=SEEN_BY_CY_ALONE,
    )
    assert (len(match.scores("Cy", "ripostes")), match.offense("Cy")) == (riposte, left)


def test_an_area_spell_is_not_gathered_on_one_foe():
    def cast(stance):
        spell = move(offense=2, targets="Ana", using="spell 3 area 1", stance=stance)
        return duel(Cy="slots 4/3/1").play(Ana=move(targets="Cy"), Cy=spell)

    match = cast("parry")
    assert (len(match.scores("Cy", "ripostes")), match.offense("Cy")) == (2 + 3, {"Ben": 3})
    match = cast("ask").edit(Call("Cy", "reaction attack", "Ben")).answer("reaction attack")
    assert len(match.scores("Cy", "makes a Reaction")) == 2 + 3
