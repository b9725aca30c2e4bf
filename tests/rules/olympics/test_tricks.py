import pytest

from rules.refusal import Refusal
from tests.rules.olympics.track import COURSE, athlete, race

SWAYS = pytest.mark.parametrize(("total", "sway"), [(10, 0), (11, 3), (16, 4), (21, 5), (29, 5)])


def figures(run, name):
    return [run.meter(name, meter) for meter in ("points", "successes", "failures")]


@SWAYS
def test_an_assist_adds_two_more_than_its_score_to_the_next_check_only(total, sway):
    run = race(athlete("Ana", "bluff +9")).answer("assist", skill="bluff", dice=[total - 9])
    assert figures(run, "Ana") == [0, 0, 0]
    assert run.check("acrobatics", 12).roll.total == 12 + sway
    assert run.check("acrobatics", 12).roll.total == 12
    with pytest.raises(Refusal, match="the one assist"):
        run.answer("assist", skill="bluff")


@SWAYS
def test_a_distraction_takes_as_much_from_the_rivals_next_check(total, sway):
    run = race(athlete("Ana", "bluff +9"), "Ben").answer("distract", skill="bluff", dice=[total - 9])
    assert figures(run, "Ana") == [0, 0, 0]
    assert run.check("acrobatics", 18).roll.total == 18 - sway
    assert "assist" in run.offered
    with pytest.raises(Refusal, match="No rival is left"):
        run.answer("distract", skill="bluff", target="Ben")


def test_distractions_add_up_and_fall_on_a_check_of_any_kind():
    run = race("Ana", "Ben", "Cy")
    run.answer("distract", skill="bluff", target="Cy", dice=[11])
    run.answer("distract", skill="bluff", target="Cy", dice=[16])
    assert "distracted −7" in run.seat("Cy").details
    assert run.answer("assist", skill="perception", dice=[18]).roll.total == 11
    assert run.seat("Cy").details[-1] == "assist +3"


@pytest.mark.parametrize(
    ("target", "reason"), [("Ana", "only distract a rival"), ("Ben", "one try"), ("Cy", "no longer racing")]
)
def test_a_barred_target_is_refused_with_its_reason(target, reason):
    run = race("Cy", "Ana", "Ben", "Dee").run(COURSE[:2], 2, 15, 15, 15).check("bluff", 2)
    run.answer("distract", skill="bluff", target="Ben", dice=[2]).run([("bluff", "no")], 15, 15)
    with pytest.raises(Refusal, match=reason):
        run.answer("distract", skill="bluff", target=target)


def test_a_capped_skill_can_still_assist_and_an_unapproved_one_cannot():
    run = race("Ana").run(COURSE[3:5], 15)
    with pytest.raises(Refusal, match="approval"):
        run.answer("assist", skill="arcana")
    assert run.answer("assist", skill="acrobatics", dice=[16]).said("+4 on the next check")
