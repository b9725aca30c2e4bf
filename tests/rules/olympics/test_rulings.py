import pytest

from rules.edits import Adjust, Call, Remove
from rules.refusal import Refusal
from tests.rules.olympics.track import COURSE, Track, athlete, race


def test_an_approved_skill_is_that_athletes_alone_and_has_the_usual_cap():
    run = race(athlete("Ana", "juggling +5"), "Ben").edit(Call("Ana", "approve", "JUGGLING"))
    assert run.check("juggling", 10).roll.total == 15
    assert "Juggling" not in run.skills
    assert "Juggling" not in run.check("bluff", 15).check("juggling", 10).check("bluff", 15).skills


def test_a_bonus_goes_on_the_next_check_only_and_not_on_the_surge_check():
    run = Track("Ana").edit(Call("Ana", "bonus", amount=4)).begin(dice=[10, 10])
    assert run.roll.total == 10
    assert [run.check("bluff", 12).roll.total for _ in range(2)] == [16, 12]


@pytest.mark.parametrize(
    ("ruling", "reason"),
    [
        (Call("Ana", "approve"), "Name the skill"),
        (Call("Ana", "approve", "deception"), "can already use Bluff"),
        (Call("Ana", "approve", "arcanna"), "Did you mean Arcana"),
        (Call("Ana", "approve", "@everyone"), "no name for a skill"),
        (Call("Ana", "bonus"), "from 1 to 20"),
        (Call("Ana", "bonus", amount=21), "from 1 to 20"),
        (Call("Ben", "bonus", amount=2), "no longer racing"),
        (Adjust("Ben", "points", 2), "has left the race"),
        (Remove("Ben", "yields"), "already left"),
    ],
)
def test_a_wrong_ruling_is_refused(ruling, reason):
    run = race("Ana", "Ben").edit(Remove("Ben", "yields"))
    with pytest.raises(Refusal, match=reason):
        run.edit(ruling)


def test_awarded_successes_fill_the_required_checks_last():
    run = race("Ana").edit(Adjust("Ana", "successes", 4))
    assert "required: Athletics, Endurance" in run.seat("Ana").details
    assert run.edit(Adjust("Ana", "successes", 9)).winners == ["Ana"]


def test_a_success_taken_back_reopens_its_check_and_the_race():
    run = race("Ana", "Ben").run(COURSE[:0:-1], 15, 15).check("athletics", 15)
    assert run.edit(Adjust("Ana", "successes", -1)).said("back in the race")
    assert run.check("athletics", 15).skills == ["Athletics"]


def test_a_third_failure_by_ruling_passes_the_turn_and_can_be_taken_back():
    run = race("Ana", "Ben").edit(Adjust("Ana", "failures", 5))
    assert (run.meter("Ana", "failures"), run.waiting) == (3, ("Ben", "check"))
    assert run.edit(Adjust("Ana", "failures", -1)).check("bluff", 15).waiting == ("Ana", "check")


def test_the_surge_bonus_can_be_adjusted():
    run = race("Ana", surge=16).edit(Adjust("Ana", "surge", -2))
    assert run.check("bluff", 10).waiting == ("Ana", "check")


def test_removing_the_last_in_the_order_on_their_turn_opens_the_next_round():
    run = race("Ana", "Ben").check("bluff", 2).edit(Remove("Ben", "is disqualified"))
    assert (run.board().round, run.waiting, run.order) == (2, ("Ana", "check"), ["Ana", "Ben"])


def test_the_lobby_forgets_one_who_leaves_and_has_nothing_to_adjust():
    lobby = Track("Ana", "Ben").edit(Remove("Ben", "leaves"))
    assert lobby.order == ["Ana"]
    with pytest.raises(Refusal, match="has not begun"):
        lobby.edit(Adjust("Ana", "points", 1))


def test_a_late_athlete_makes_a_surge_check_and_goes_last():
    run = race("Ana").join("Ben", athlete("Ben"), dice=[16])
    assert "surge +2" in run.seat("Ben").details
    assert run.check("bluff", 15).waiting == ("Ben", "check")
