import pytest

from rules.refusal import Refusal
from tests.rules.olympics.track import COURSE, Track, athlete, race


@pytest.mark.parametrize(
    ("total", "required", "optional"),
    [
        (10, -1, -1), (11, 1, 1), (15, 1, 1), (16, 2, 2), (20, 2, 2), (21, 3, 3), (25, 3, 3),
        (26, 4, 3), (30, 4, 3), (31, 5, 3), (35, 5, 3), (36, 6, 3), (50, 6, 3),
    ],
)  # fmt: skip
def test_the_score_tables(total, required, optional):
    for declared, points in (("yes", required), ("no", optional)):
        run = race(athlete("Ana", f"athletics +{total - 10}")).check("athletics", 10, declared)
        assert run.meter("Ana", "points") == points
        assert (run.meter("Ana", "successes"), run.meter("Ana", "failures")) == (points > 0, points < 0)


def test_natural_ones_and_twenties_are_only_numbers():
    run = race(athlete("Ana", "athletics +10, bluff -10"))
    assert run.check("athletics", 1).meter("Ana", "successes") == 1
    assert run.check("bluff", 20).meter("Ana", "failures") == 1


def test_initiative_is_rolled_in_joining_order_and_dexterity_breaks_a_tie():
    run = Track("Ana", athlete("Ben", dexterity=14), "Cy").begin(dice=[12, 10, 15, 1, 1, 1])
    for name in ["Cy", "Ben", "Ana", "Cy"]:
        assert run.waiting == (name, "check")
        run.check("athletics", 12, "yes")
    assert run.board().round == 2


def test_an_empty_lobby_cannot_begin():
    with pytest.raises(Refusal, match="at least one athlete"):
        Track().begin()


def test_a_failed_required_check_stays_open():
    run = race("Ana").check("endurance", 2, "yes")
    assert "required: Athletics ×2, Endurance" in run.seat("Ana").details
    assert "required: Athletics ×2" in run.check("endurance", 12, "yes").seat("Ana").details


@pytest.mark.parametrize(
    ("made", "skill", "required", "reason"),
    [
        ([], "bluff", "yes", "not one of this event's required checks"),
        ([("endurance", "yes")], "endurance", "yes", "No required Endurance check is left"),
        ([("bluff", "no")] * 2, "bluff", None, "limit of 2 successes"),
        ([*COURSE[:2], ("athletics", "no")], "athletics", None, "limit of 3 successes"),
        ([("athletics", "no")], "athletics", "no", "must be required checks"),
        ([("endurance", "no")], "endurance", "no", "must be required checks"),
        (COURSE[3:], "perception", None, "Only required checks are left to make: Athletics ×2, Endurance"),
        ([], "arcana", None, "needs a moderator's approval"),
        ([], "medicine", None, "Heal needs a moderator's approval in this event: ask for /olympics approve"),
        ([("bluff", "no")] * 2, "deception", None, "Bluff has earned its limit"),
        ([], "moonwalking", None, "is not possible here"),
    ],
)
def test_an_illegal_check_is_refused_with_its_reason(made, skill, required, reason):
    run = race("Ana").run(made, 15)
    with pytest.raises(Refusal, match=reason):
        run.answer("check", skill=skill, required=required)


@pytest.mark.parametrize(
    ("event", "typed", "played"),
    [
        ("Obstacle race", "deception", "Bluff"),
        ("Obstacle race", "Intimidation", "Intimidate"),
        ("Obstacle race", "intim", "Intimidate"),
        ("Obstacle race", "con", "Endurance"),
        ("5e obstacle race", "bluff", "Deception"),
        ("5e obstacle race", "endurance", "Constitution"),
    ],
)
def test_a_skill_goes_by_either_editions_name_when_typed_and_on_the_sheet(event, typed, played):
    run = race(athlete("Ana", "deception +4, intimidate +4, endurance +4"), event=event).check(typed, 12)
    assert run.said(f"an optional {played} check")
    assert run.roll.total == 16


def test_failures_do_not_use_up_a_skill():
    run = race("Ana").run([("bluff", "no")] * 2, 2).run([("bluff", "no")] * 2, 15)
    assert run.meter("Ana", "successes") == 2


def test_only_legal_skills_are_offered():
    run = race("Ana").run(COURSE[3:5], 15)
    assert run.skills == ["Athletics", "Endurance", "Bluff", "Intimidate", "Perception"]
    assert run.check("bluff", 15).skills == ["Athletics", "Endurance"]


def test_an_undeclared_check_is_optional_unless_it_can_only_be_required():
    run = race("Ana")
    assert run.check("athletics", 15).said("an optional Athletics check")
    assert run.check("athletics", 15).said("a required Athletics check")


def test_the_usual_checks_take_one_tap():
    run = race(athlete("Ana", "bluff +3"))
    labels = [option.label for option in run.ask.options]
    assert labels == ["Required Athletics", "Required Endurance", "Optional Bluff", "Check…", "Assist"]
    assert run.answer(run.offered[1], dice=[15]).said("a required Endurance check")
    with pytest.raises(Refusal, match="No required Endurance check is left"):
        run.type("required endurance")
    assert run.type("optional acro", dice=[15]).said("an optional Acrobatics check")
    with pytest.raises(Refusal, match="not one of this event's required checks"):
        run.type("required acro")
    assert run.type("check Perception, no", dice=[15]).said("an optional Perception check")


def test_the_preview_gives_the_whole_modifier():
    run = race(athlete("Ana", "athletics +4")).answer("assist", skill="stealth", dice=[11])
    assert (
        run.ask.preview(run.ask.safe)
        == "Required Athletics: d20 +7 against DCs 11/16/21, for up to 6 points."
    )


def test_ready_made_checks_are_answered_by_their_skill():
    run = race("Ana")
    assert run.offered[:2] == ["required Athletics", "required Endurance"]
    assert run.type("required endurance", dice=[12]).said("makes a required Endurance check")


@pytest.mark.parametrize(
    ("skill", "required", "reminded"),
    [("endurance", None, True), ("endurance", "no", False), ("bluff", None, False)],
)
def test_an_undeclared_check_says_that_the_required_one_is_still_owed(skill, required, reminded):
    assert race("Ana").check(skill, 12, required).said("still owes a required") == reminded
