import pytest

from rules.olympics import Olympics
from tests.rules.olympics.track import COURSE, Track, athlete, race


@pytest.mark.parametrize(("skills", "used"), [("heal +20", "Heal"), ("endurance +20, heal +3", "Endurance")])
def test_the_surge_check_takes_the_better_skill_and_scores_as_a_required_one(skills, used):
    run = race(athlete("Ana", skills), surge=16)
    assert run.roll.terms[0].label == used
    assert "surge +6" in run.seat("Ana").details
    assert (run.meter("Ana", "points"), run.meter("Ana", "successes")) == (0, 0)


def test_an_athlete_with_no_surges_rolls_no_check():
    sheet = athlete("Ana", features=("No Surges", "rage"))
    assert Track(sheet).begin(dice=[10]).said("has no healing surge to spend")
    assert Olympics().features(sheet) == {"No Surges"}


def test_the_bonus_is_offered_after_the_roll_and_can_rescue_one_failure():
    run = race("Ana", surge=16).check("bluff", 9)
    assert (run.waiting, run.roll.total, run.ask.reaction) == (("Ana", "surge"), 9, True)
    assert run.answer("spend").roll.total == 11
    assert (run.meter("Ana", "points"), run.meter("Ana", "failures")) == (1, 0)
    assert run.check("bluff", 10).meter("Ana", "failures") == 1


def test_a_kept_bonus_is_offered_again():
    run = race("Ana", surge=16).check("bluff", 9)
    assert run.answer(run.ask.safe).meter("Ana", "failures") == 1
    assert run.check("bluff", 14).waiting == ("Ana", "surge")


@pytest.mark.parametrize(
    ("die", "required", "asked"), [(1, "no", 0), (20, "no", 0), (20, "yes", 1), (6, "yes", 0)]
)
def test_the_bonus_is_offered_only_when_it_lifts_the_score(die, required, asked):
    run = race(athlete("Ana", "athletics +5"), surge=16).check("athletics", die, required)
    assert run.waiting == ("Ana", "surge" if asked else "check")


def test_the_bonus_can_go_on_an_assist():
    run = race("Ana", surge=16).answer("assist", skill="stealth", dice=[19]).answer("spend")
    assert run.seat("Ana").details[-1] == "assist +5"


def test_the_bonus_is_offered_on_a_last_check_where_it_could_break_a_tie():
    run = race("Ana", "Ben", surge=16).run(COURSE[:5], 12, 12)
    assert run.check("bluff", 13).waiting == ("Ana", "surge")
    assert run.answer("keep").check("bluff", 12).waiting == ("Ben", "surge")
    assert run.answer("spend").winners == ["Ben"]


def test_it_is_not_offered_on_a_last_check_with_no_tie_in_sight():
    assert race("Ana", surge=16).run(COURSE, 12).over


@pytest.mark.parametrize(("die", "gain"), [(9, "into a success, for 1 point."), (19, "from 2 points to 3.")])
def test_the_offer_says_what_is_gained_and_the_roll_is_shown_once(die, gain):
    run = race("Ana", surge=16).check("bluff", die)
    assert run.ask.prompt.endswith(gain)
    assert not any(entry.roll for entry in run.answer("keep").latest)
