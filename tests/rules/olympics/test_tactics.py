from rules.asks import Answer
from rules.edits import Adjust
from tests.rules.olympics.track import COURSE, athlete, race


def test_an_npc_assists_with_its_best_skill_and_spends_the_edge_on_a_required_check():
    run = race(athlete("Ana", "stealth +9, endurance +2, acrobatics +5"))
    assert run.ask.suggested == Answer.of("assist", skill="Stealth")
    run.answer(run.ask.suggested, dice=[10])
    assert run.ask.suggested == Answer.of("check", skill="Endurance", required="yes")


def test_a_distracted_athlete_saves_the_required_checks_for_later():
    run = race("Ana", athlete("Ben", "acrobatics +5")).answer("distract", skill="bluff", dice=[15])
    assert run.ask.safe == Answer.of("check", skill="Acrobatics", required="no")


def test_an_npc_distracts_the_leader_once_past_halfway():
    run = race("Ana", "Ben", "Cy").run(COURSE[:3], 11, 12, 16)
    assert run.ask.suggested == Answer.of("distract", skill="Bluff", target="Cy")
    run.answer(run.ask.suggested, dice=[2]).run(COURSE[3:4], 12, 12)
    assert run.ask.suggested.choice == "check"


def test_an_npc_spends_the_surge_bonus_to_stay_in_the_race():
    run = race("Ana", surge=16).edit(Adjust("Ana", "failures", 2)).check("bluff", 10)
    assert (run.ask.suggested, run.ask.safe) == (Answer("spend"), Answer("keep"))
