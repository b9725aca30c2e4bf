import pytest

from rules.edits import Call
from rules.refusal import Refusal
from tests.rules.duel.ring import CRIT, HIT, MISS, duel, move, pair, sheet


@pytest.mark.parametrize(
    ("features", "using", "offense", "defense", "left"),
    [
        ("action surge", "action surge", 6, 6 + 3, "Action Surge 0"),
        ("aura of protection", None, 4, 7 + 2, None),
        ("channel divinity 2", "channel divinity offense", 4 + 3, 7, "Channel Divinity 1"),
        ("channel divinity 2", "channel divinity defense", 4, 7 + 3, "Channel Divinity 1"),
        ("divine smite, slots 4/2", "divine smite 2", 4 + 2, 7, "slots 4/1"),
        ("improved divine smite, slots 4/2", "smite 2", 4 + 2 + 1, 7, "slots 4/1"),
        ("improved divine smite, slots 4/2", None, 4, 7, "slots 4/2"),
        ("eldritch blast", "eldritch blast", 4 + 2, 7, None),
        ("eldritch blast 4", "eldritch blast", 4 + 6, 7, None),
        ("extra attack", None, 4 + 2, 7, None),
        ("extra attack 2", None, 4 + 4, 7, None),
        ("fighter extra attack, extra attack", None, 5, 5 + 3, None),
        ("fighter extra attack, extra attack 2", None, 6, 6 + 3, None),
        ("favored enemy ben", None, 4 + 2, 7 + 2, None),
        ("favored enemy humanoids", None, 4 + 2, 7 + 2, None),
        ("favored enemy undead", None, 4, 7, None),
        ("ki 2, flurry of blows", "flurry of blows", 4 + 2, 7, "Ki 1"),
        ("ki 2, patient defense", "patient defense", 4, 7 + 2, "Ki 1"),
        ("reckless attack", "reckless attack", 4 + 4, 7 - 2, None),
    ],
)
def test_a_modifier_changes_its_owners_pools(features, using, offense, defense, left):
    match = duel(Ana=features).play(Ana=move(using=using), Ben=move())
    assert (match.offense("Ana"), match.defense("Ana")) == ({"Ben": offense}, [defense])
    assert [line for line in match.seat("Ana").details if "Left" in line] == (
        [f"Left: {left}"] if left else []
    )


def test_action_surge_costs_one_vigor_once_a_duel_and_never_the_last():
    match = duel(Ana="action surge", Ben="action surge").play(Ana=move(using="action surge"))
    assert match.vigor("Ana") == 14
    with pytest.raises(Refusal, match="too little Action Surge"):
        match.preview("Ana", using="action surge")
    with pytest.raises(Refusal, match="last point of Vigor"):
        match.set_vigor("Ben", 1).answer("attack", using="action surge")


@pytest.mark.parametrize(
    ("aura", "using", "covered"),
    [
        ("aura", None, ["Cy", "Di"]),
        ("aura", "aura Ed Di", ["Di", "Ed"]),
        ("aura 30", None, ["Cy", "Di", "Ed"]),
    ],
)
def test_an_aura_covers_two_chosen_allies_or_four_at_the_larger_range(aura, using, covered):
    allies = ["Cy", "Di", "Ed"]
    match = duel(Ana=aura, **dict.fromkeys(allies, ""), red=["Ana", *allies])
    match.play(Ana=move(using=using), Ben=move(targets=allies))
    assert [ally for ally in allies if match.defense(ally) == [11 + 2]] == covered


def test_two_auras_do_not_stack():
    assert pair(Ana="aura", Cy="aura").play(Ben=move(targets="Ana")).defense("Ana") == [11 + 2]


def inspired(die="d8", **others):
    return pair(Cy=f"bardic inspiration 2 {die}", **others).play(Cy=move(using="bardic inspiration Ana"))


@pytest.mark.parametrize(("die", "dice"), [("d6", 1), ("d8", 2), ("d10", 3), ("d12", 4)])
def test_bardic_inspiration_is_held_until_it_is_spent_once(die, dice):
    match = inspired(die).play().play(Ana=move(offense="all", using="inspiration"))
    assert match.offense("Ana") == {"Ben": 8 + dice}
    with pytest.raises(Refusal, match="no Inspiration"):
        match.preview("Ana", using="inspiration")


def test_inspiration_can_be_spent_in_mid_round():
    match = inspired().play(Ana=move(offense=0, stance="ask"), Ben=move(targets="Ana"))
    assert match.waiting == ("Ana", "inspiration")
    assert match.answer("inspiration").defense("Ana") == [11 + 2]


@pytest.mark.parametrize(
    ("charm", "offense", "uses"), [([HIT], 8, 2), ([MISS], 10, 2), ([MISS, MISS, MISS, HIT], 10, 1)]
)
def test_countercharm_undoes_inspiration_and_costs_a_use_only_on_a_loss(charm, offense, uses):
    match = inspired(Ben="countercharm, bardic inspiration 2")
    match.play(Ana=move(offense="all", using="inspiration"), Ben=move(offense=0, stance="ask"))
    match.answer("countercharm", dice=charm)
    assert len(match.scores("Ben", "tries a Countercharm")) == len(match.scores("Cy", "resists")) == 3
    assert match.offense("Ana") == {"Ben": offense}
    assert f"Left: Bardic Inspiration {uses}" in match.seat("Ben").details


def test_brutal_critical_scores_three_on_offence_only():
    match = duel(Ana="brutal critical", Ben="brutal critical").play(
        Ana=move(), dice=[CRIT, *[MISS] * 3, CRIT]
    )
    assert match.vigor("Ben") == 15 - (3 - 2)


@pytest.mark.parametrize(
    ("maneuver", "dice", "pool"), [("evaluate", [], 6), ("feint", [13, 10], 10), ("attack", [], 8)]
)
def test_flash_of_genius_adds_two_to_evaluate_and_feint(maneuver, dice, pool):
    assert duel(Ana="flash of genius").play(Ana=move(maneuver, offense="all"), dice=dice).offense("Ana") == {
        "Ben": pool
    }


@pytest.mark.parametrize(
    ("feature", "stance", "defense"),
    [
        ("flash of genius", "parry", 11 + 2),
        ("flash of genius", "dodge", 15),
        ("step of the wind", "parry", 11 + 2),
        ("step of the wind", "dodge", 15 + 2),
    ],
)
def test_flash_of_genius_and_step_of_the_wind_help_reactions(feature, stance, defense):
    assert duel(Ben=feature).play(Ana=move(), Ben=move(stance=stance)).defense("Ben") == [defense]


def test_lay_on_hands_gives_proficiency_dice_that_last_until_rolled():
    match = pair(Cy="lay on hands 9").play(Cy=move(using="lay on hands on Ana")).play()
    assert match.play(Ben=move(targets="Ana")).defense("Ana") == [11 + 3]
    assert match.play(Ben=move(targets="Ana")).defense("Ana") == [11]
    with pytest.raises(Refusal, match="too little Lay on Hands"):
        match.answer("attack", using="lay on hands")


@pytest.mark.parametrize(("edge", "hits", "dodges"), [("offense", 4, 0), ("defense", 0, 7)])
def test_rage_makes_fives_succeed_in_one_pool_for_the_round(edge, hits, dodges):
    match = duel(Ana="rage 2").play(Ana=move(using=f"rage {edge}"), Ben=move(), dice=[5] * 22)
    assert (sum(match.scores("Ana", "attacks")), sum(match.scores("Ana", "defends"))) == (hits, dodges)
    assert "Left: Rage 1" in match.seat("Ana").details
    assert match.play(Ana=move(), dice=[5] * 4).scores("Ana", "attacks") == [0] * 4


def test_reckless_attack_must_be_paid_for():
    match = duel(Ben=sheet("reckless attack", ac=7))
    for maneuver in ("all-out attack", "attack"):
        with pytest.raises(Refusal, match="costs 2 defence dice"):
            match.answer(maneuver, offense="all", using="reckless")


def test_relentless_rage_adds_four_dice_to_resolve():
    match = duel(Ben="relentless rage").set_vigor("Ben", 1).play(Ana=move(), dice=[HIT])
    assert len(match.scores("Ben", "calls on Resolve")) == 3 + 4


@pytest.mark.parametrize(("test", "offense"), [(HIT, 4 + 3), (MISS, 4)])
def test_sneak_attack_needs_an_ally_on_the_target_and_a_won_dueling_test(test, offense):
    match = pair(Ana="sneak attack").play(Ana=move(), Cy=move(), dice=[test])
    assert len(match.scores("Ana", "tries a Sneak Attack")) == len(match.scores("Ben", "resists")) == 8
    assert match.offense("Ana") == {"Ben": offense}
    assert not match.play(Ana=move()).said("Sneak Attack")


def test_a_moderator_allows_one_sneak_attack_without_an_ally():
    match = duel(Ana="sneak attack").edit(Call("Ana", "sneak attack"))
    assert match.play(Ana=move(), dice=[HIT]).offense("Ana") == {"Ben": 4 + 3}
    assert not match.play(Ana=move()).said("Sneak Attack")


def test_stunning_strike_stuns_for_this_round_and_the_next():
    match = duel(Ana="stunning strike, ki 1").play(Ana=move(using="stunning strike"), Ben=move(), dice=[HIT])
    assert (match.offense("Ben"), match.defense("Ben")) == ({"Ana": 2}, [3])
    assert "Left: Ki 0" in match.seat("Ana").details
    assert [match.play(Ben=move()).offense("Ben")["Ana"] for _ in range(2)] == [2, 4]


def test_a_tied_stunning_strike_fails():
    assert duel(Ana="stunning strike").play(Ana=move(using="stun"), Ben=move()).offense("Ben") == {"Ana": 4}


@pytest.mark.parametrize(
    ("rating", "extra"),
    [("1/4", 1), ("1/2", 1), ("1", 2), ("2", 2), ("3", 3), ("4", 4), ("5", 4), ("6", 5), ("9", 5)],
)
def test_wild_shape_adds_vigor_by_challenge_rating(rating, extra):
    assert duel(Ana=f"wild shape cr {rating}").play(Ana=move(using="wild shape")).vigor("Ana") == 15 + extra


def test_wild_shape_absorbs_damage_first_and_spares_hit_points():
    match = duel(Ben="wild shape 1").play(Ana=move(), Ben=move(using="wild shape"), dice=[CRIT, HIT])
    assert match.vigor("Ben") == 14
    assert "Hit points lost: 2 of 40" in match.seat("Ben").details


@pytest.mark.parametrize(
    ("features", "declared", "reason"),
    [
        ("", move(using="rage"), "Rage is not on your sheet"),
        ("rage", move(using="moonwalk"), "not an ability.*You can use Rage"),
        ("rage", move(using=["rage offense", "rage defense"]), "only once a round"),
        ("rage", move(using="rage 7"), "says more than Rage can use"),
        ("evasion", move(using="evasion"), "applies by itself"),
        ("ki 1", move(using=["flurry", "patient defense"]), "takes 2 Ki"),
        ("wild shape 1/8", move(using="wild shape"), "no more Vigor"),
        ("divine smite", move(offense=0, using="smite"), "no dice on Ana"),
        ("divine smite", move("all-out defense", using="smite"), "nothing offensive"),
        ("bardic inspiration", move(using="bardic inspiration Ben"), "only to an ally"),
    ],
)
def test_an_ability_that_cannot_be_used_is_refused(features, declared, reason):
    with pytest.raises(Refusal, match=reason):
        duel(Ben=features).answer(declared[0], **declared[1])


@pytest.mark.parametrize(
    ("favored", "kind", "bonus"),
    [
        ("monstrosities", "monstrosity", 2),
        ("elves", "elf", 2),
        ("elves", "humanoid (elf)", 2),
        ("dwarf", "dwarves", 2),
        ("zombies", "zombie", 2),
        ("liches", "lich", 2),
        ("oozes", "ooze", 2),
        ("undead and beasts", "beast", 2),
        ("undead and beasts", "undead", 2),
        ("undead & beasts", "beast", 2),
        ("fey/fiends", "fey", 2),
        ("undead and beasts", "fiend", 0),
        ("fire giants", "frost giant", 0),
    ],
)
def test_a_favored_enemy_is_known_in_the_plural_and_in_a_list(favored, kind, bonus):
    match = duel(Ana=f"favored enemy {favored}", Ben=f"type {kind}").play(Ana=move())
    assert match.offense("Ana") == {"Ben": 4 + bonus}


@pytest.mark.parametrize(
    ("field", "text", "reason"),
    [
        ("targets", "a," * 12, "11 targets at most"),
        ("using", "a," * 18, "17 abilities at most"),
        ("using", "a " * 3000, "600 characters at most"),
    ],
)
def test_too_long_a_list_is_refused_before_its_items_are_read(field, text, reason):
    with pytest.raises(Refusal, match=reason):
        duel().answer("attack", **{field: text})
