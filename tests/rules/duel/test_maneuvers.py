import pytest

from rules.refusal import Refusal
from tests.rules.duel.ring import duel, move, pair, sheet


@pytest.mark.parametrize(
    ("declared", "offense", "defense"),
    [
        (move("attack"), 4, 4 + 3),
        (move("attack", offense=7), 7, 1 + 3),
        (move("all-out attack"), 8 + 3 + 4, 0),
        (move("all-out defense"), 0, 8 + 3 + 4),
        (move("committed attack"), 6 + 2, 2 + 3),
        (move("committed attack", offense="all"), 8 + 2, 3),
        (move("defensive attack"), 2, 6 + 3 + 2),
        (move("evaluate"), 2, 2 + 3),
    ],
)
def test_each_maneuver_builds_its_pools(declared, offense, defense):
    match = duel().play(Ana=declared, Ben=move())
    assert (match.offense("Ana").get("Ben", 0), match.defense("Ana")) == (offense, [defense])


def test_all_out_defense_converts_attack_dice():
    assert duel(Ana="extra attack").play(Ana=move("all-out defense"), Ben=move()).defense("Ana") == [17]


@pytest.mark.parametrize(
    ("maneuver", "offense", "rule"),
    [
        ("attack", 9, "from 0 to 8"),
        ("attack", -1, "from 0 to 8"),
        ("attack", "lots", "a number of dice"),
        ("committed attack", 5, "quarter of the Dueling pool on defence.*from 6 to 8"),
        ("defensive attack", 3, "quarter of the Dueling pool on offence.*from 0 to 2"),
        ("all-out attack", 4, "every die on offence"),
        ("all-out defense", 1, "every die on defence"),
        ("evaluate", 5, "halves the Dueling pool.*from 0 to 4"),
    ],
)
def test_an_illegal_split_is_refused_with_its_rule(maneuver, offense, rule):
    with pytest.raises(Refusal, match=rule):
        duel().answer(maneuver, offense=offense)


def test_evaluate_returns_the_dice_given_up_plus_two_for_one_round_and_does_not_stack():
    match = duel().play(Ana=move("evaluate")).play(Ana=move("evaluate"))
    assert match.play(Ana=move(offense="all")).offense("Ana") == {"Ben": 8 + 4 + 2}
    assert match.play(Ana=move(offense="all")).offense("Ana") == {"Ben": 8}


def test_a_plan_made_after_evaluating_counts_on_the_bonus():
    assert "Offence on Ana: 14" in duel().answer("evaluate").preview("Ben", offense=14)


@pytest.mark.parametrize(("bluff", "defense", "offense"), [(14, 3, 4), (13, 7, 4), (12, 7, 6)])
def test_a_feint_halves_a_fooled_defence_and_arms_a_foe_who_sees_it(bluff, defense, offense):
    match = duel().play(Ana=move("feint"), Ben=move(), dice=[bluff, 10])  # Ben has Martial +3
    assert (match.defense("Ben"), match.offense("Ben")) == ([defense], {"Ana": offense})
    assert match.play(Ana=move(), Ben=move()).defense("Ben") == [7]


def test_the_dice_for_seeing_a_feint_go_only_to_the_feinter():
    match = duel(Cy="").play(Ana=move("feint"), Ben=move(targets="Cy"), dice=[5, 15, 1])
    assert match.offense("Ben") == {"Cy": 4, "Ana": 2}


@pytest.mark.parametrize(
    ("targets", "dice"),
    [(["Ben", "Cy"], {"Ben": 4, "Cy": 3}), (["ben 2", "Cy"], {"Ben": 2, "Cy": 5}), (["Cy"], {"Cy": 7})],
)
def test_offence_is_divided_among_foes(targets, dice):
    assert duel(Cy="").play(Ana=move(offense=7, targets=targets)).offense("Ana") == dice


def test_a_seat_whose_name_ends_in_a_number_is_not_a_share():
    match = duel(**{"Ben 2": sheet()}).play(Ana=move(targets=["Ben 2 3", "Ben"]))
    assert match.offense("Ana") == {"Ben 2": 3, "Ben": 1}


@pytest.mark.parametrize("maneuver", ["all-out defense", "defensive attack", "evaluate"])
def test_three_maneuvers_lend_defence(maneuver):
    match = pair().play(Cy=move(maneuver, targets="Ana 2"), Ben=move(targets="Ana"))
    assert match.defense("Ana") == [11 + 2]


def test_an_ally_without_a_number_gets_half_and_the_lender_goes_without():
    match = pair().play(Cy=move("all-out defense", targets="Ana"), Ben=move(targets=["Ana", "Cy"]))
    assert (match.defense("Ana"), match.defense("Cy")) == ([11 + 7], [8])


@pytest.mark.parametrize(
    ("maneuver", "targets", "reason"),
    [
        ("attack", ["Ana"], "Only .* lend defence"),
        ("attack", ["Cy"], "yourself"),
        ("attack", ["Zed"], "no duelist “Zed”"),
        ("attack", ["Ben 5"], "take 5 offence dice, and you have 4"),
        ("attack", ["Ben 3"], "only 3 of your 4"),
        ("attack", ["Ben", "ben 1"], "twice"),
        ("evaluate", ["Ana 6"], "lend 6 defence dice, and you have 5"),
    ],
)
def test_illegal_targets_are_refused(maneuver, targets, reason):
    with pytest.raises(Refusal, match=reason):
        pair().answer(maneuver, targets=targets)


def test_the_preview_shows_how_each_pool_is_built():
    assert duel(Ana="rage, extra attack").preview("Ana", "committed attack", using="rage").splitlines() == [
        "This move will be shown openly, to everyone.",
        "Offence on Ben: 10 dice",
        " 6 Dueling + 2 Extra Attack + 2 Committed Attack, succeeding on 5+",
        "Defence: 5 dice",
        " 2 Dueling + 3 armour",
        "Using Rage (offence).",
    ]


@pytest.mark.parametrize(
    ("targets", "offense"),
    [
        ("Cy, the Bold", {"Cy, the Bold": 8}),
        ("cy,the bold 3, Ben", {"Cy, the Bold": 3, "Ben": 5}),
        ("Cy, Cy, the Bold,", {"Cy": 4, "Cy, the Bold": 4}),
        (["Cy", "Ben 1"], {"Cy": 7, "Ben": 1}),
    ],
)
def test_targets_are_a_list_with_commas_and_a_name_may_hold_one(targets, offense):
    match = duel(**{"Cy": "", "Cy, the Bold": ""})
    assert match.play(Ana=move(offense=8, targets=targets)).offense("Ana") == offense


def test_an_endless_list_is_refused():
    with pytest.raises(Refusal, match="600 characters at most"):
        duel(Ben="slots 4").answer("attack", using="spell " + "1 " * 3000)
