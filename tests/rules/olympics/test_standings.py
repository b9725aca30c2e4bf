from rules.board import Fate
from rules.edits import Adjust, End, Remove
from tests.rules.olympics.track import COURSE, race


def test_the_most_points_win_even_from_a_later_finish():
    run = race("Ana", "Ben").check("athletics", 12, "yes").answer("assist", skill="bluff", dice=[1])
    for (skill, required), (bens, declared) in zip(COURSE[1:], COURSE, strict=False):
        run.check(skill, 12, required).check(bens, 16, declared)
    assert (run.seat("Ana").condition, run.winners) == ("Finished", [])
    assert run.check("bluff", 16).winners == ["Ben"]
    assert (run.meter("Ben", "points"), run.meter("Ana", "points")) == (12, 6)


def test_level_in_points_and_round_the_higher_last_check_wins():
    run = race("Ana", "Ben").run(COURSE, 12, 13)
    assert run.winners == ["Ben"]
    assert run.said("ahead on the higher last check")


def test_athletes_whom_nothing_separates_share_a_place():
    run = race("Ana", "Ben", "Cy").run(COURSE, 13, 13, 12)
    assert run.winners == ["Ana", "Ben"]
    assert [seat.condition for seat in run.board().seats] == ["Gold", "Gold", "Bronze"]
    assert run.said("Ben wins the race and shares the gold")
    assert run.game.places(run.state) == {"Ana": 1, "Ben": 1, "Cy": 3}


def test_three_failures_rank_below_every_finisher_by_successes_then_points():
    run = race("Ana", "Ben", "Cy", "Dee").run(COURSE[:1], 2, 20, 11, 11)
    run.edit(Adjust("Ana", "points", 30)).run([("bluff", "no")] * 2, 2, 2, 2, 11)
    assert (run.seat("Ana").fate, run.waiting) == (Fate.DOWN, ("Ben", "check"))
    run.check("bluff", 2).check("bluff", 2).run(COURSE[1:4], 11)
    assert run.order == ["Dee", "Ben", "Cy", "Ana"]
    assert run.game.places(run.state) == {"Dee": 1, "Ben": 2, "Cy": 3, "Ana": 4}
    assert [seat.condition for seat in run.board().seats] == ["Gold", *["Did not finish"] * 3]


def test_all_who_withdraw_share_the_last_place_however_far_they_got():
    run = race("Ana", "Ben", "Cy").run(COURSE[:1], 11, 20, 2)
    run.edit(Remove("Ben", "yields"), Remove("Cy", "yields")).run(COURSE[1:], 11)
    assert run.game.places(run.state) == {"Ana": 1, "Ben": 3, "Cy": 3}


def test_with_no_finisher_nobody_wins():
    run = race("Ana").run([("bluff", "no")] * 3, 2)
    assert (run.over, run.winners) == (True, [])
    assert run.said("Nobody finishes")


def test_the_board_is_a_leaderboard():
    run = race("Ana", "Ben", "Cy").run(COURSE[:1], 2, 11, 16)
    assert run.order == ["Cy", "Ben", "Ana"]
    assert run.board().heading == "Obstacle race · Round 2"
    assert [(meter.name, meter.value, meter.maximum) for meter in run.seat("Ana").meters] == [
        ("Points", -1, None),
        ("Successes", 0, 6),
        ("Failures", 1, 3),
    ]


def test_a_race_ended_early_is_won_among_those_who_have_finished():
    run = race("Ana", "Ben").run(COURSE[:5], 11, 20).check("bluff", 11).edit(End())
    assert run.winners == ["Ana"]
    assert run.seat("Ben").condition == "Did not finish"
