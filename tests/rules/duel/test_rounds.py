import pytest

from rules.board import Fate
from rules.edits import End, Remove
from tests.rules.duel.ring import CRIT, FUMBLE, HIT, MISS, duel, move, pair


@pytest.mark.parametrize(("fumble", "low"), [(1, -1), (2, -2)])
def test_what_each_face_scores(fumble, low):
    match = duel(options={"fumble": fumble}).play(
        Ana=move("committed attack", offense=8), dice=[*range(1, 11)] * 2
    )
    faces = [low, low, 0, 0, 0, 1, 1, 1, 2, 2]
    assert match.scores("Ana", "attacks") == faces
    assert match.scores("Ben", "defends")[:10] == faces


@pytest.mark.parametrize(
    ("offense", "defense", "lost"),
    [
        ([CRIT, CRIT, HIT, FUMBLE], [HIT], 3),
        ([HIT, MISS, MISS, MISS], [CRIT], 0),
        ([FUMBLE, FUMBLE, MISS, MISS], [FUMBLE], 1),
    ],
)
def test_undodged_hits_cost_vigor_and_a_fumbled_defence_adds_one(offense, defense, lost):
    assert duel().play(Ana=move(), dice=offense + defense).vigor("Ben") == 15 - lost


def test_no_offence_dice_is_no_attack():
    assert not any(entry.pool for entry in duel().play().latest)


def test_the_lowest_declares_first_and_the_highest_strikes_first():
    match = duel()
    assert match.waiting == ("Ben", "maneuver")
    match.play(Ana=move(), Ben=move())
    assert [entry.seat for entry in match.latest if entry.text.startswith("attacks")] == ["Ana", "Ben"]


def test_each_attack_wears_a_die_off_the_defence_until_the_next_round():
    match = pair()
    for _ in range(2):
        assert match.play(Ana=move(), Cy=move()).defense("Ben") == [11, 10]


def test_a_duelist_at_zero_still_strikes_and_a_double_knockout_is_a_draw():
    match = duel().set_vigor("Ana", 1).set_vigor("Ben", 1)
    all_out = move("all-out attack")
    match.play(Ana=all_out, Ben=all_out, dice=[HIT] * 30)
    assert (match.over, match.winners) == (True, [])


@pytest.mark.parametrize(("ending", "fate"), [("defeat", Fate.DOWN), ("death", Fate.DEAD)])
def test_zero_vigor_ends_the_duel(ending, fate):
    match = duel(options={"ending": ending}).play(Ana=move("all-out attack"), dice=[HIT] * 15)
    assert (match.winners, match.seat("Ben").fate) == (["Ana"], fate)


def test_first_blood_ends_the_duel_and_the_result_reports_hit_points():
    match = duel(options={"ending": "first blood"}).play(Ana=move(), dice=[HIT])
    assert match.winners == ["Ana"]
    (lost,) = [entry.change for entry in match.latest if entry.text == "ends the duel wounded"]
    assert (lost.seat, lost.before, lost.after) == ("Ben", 40, 38)  # 40 × 1 ÷ 15, rounded down


def test_a_side_wins_together():
    match = pair().set_vigor("Cy", 0)
    assert not match.over
    assert match.edit(Remove("Ben", "yields")).winners == ["Ana", "Cy"]


def test_fifty_rounds_are_a_draw():
    match = duel()
    for _ in range(50):
        match.play()
    assert (match.over, match.winners) == (True, [])
    assert match.said("(house rule)")


def test_an_ended_duel_has_no_winner_and_reports_hit_points():
    match = duel().set_vigor("Ben", 12).edit(End())
    assert match.winners == []
    assert "Hit points lost: 8 of 40" in match.seat("Ben").details
