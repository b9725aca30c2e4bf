import pytest

from rules.game import World
from rules.olympics import Outline, build_event, events
from rules.refusal import Refusal
from tests.rules.olympics.track import Track, athlete, race, world_with

LOG_ROLL = {"name": "Log roll", "required": "acrobatics, acrobatics, athletics", "suggested": "nature"}


def test_the_default_event_is_the_articles_obstacle_race():
    assert Track("Ana").board().key[1:] == (
        "DCs 11/16/21 · 6 successes before 3 failures",
        "Required: Athletics ×2, Endurance",
        "Successes allowed: Athletics 3, Endurance 2, Acrobatics 2, Bluff 2, Intimidate 2, Perception 2",
    )


def test_the_5e_preset_is_a_labelled_house_rule_with_its_own_dcs_and_skills():
    run = race(athlete("Ana", "bluff +2", constitution=16), event="5e")
    assert run.board().key[0] == "DCs 10/15/20 · 6 successes before 3 failures · 5e (house rule)"
    assert run.said("spends a Hit Die")
    assert run.check("con", 12, "yes").meter("Ana", "points") == 2
    assert run.check("deception", 8).meter("Ana", "points") == 3


def test_a_servers_own_event_is_played_by_its_own_figures():
    event = build_event(**LOG_ROLL, dcs="5, 10, 15")
    run = race("Ana", world=world_with(event), event="LOG-ROLL")
    assert run.check("acrobatics", 20, "yes").meter("Ana", "points") == 4


def test_a_servers_event_replaces_a_shipped_one_of_its_name():
    event = build_event(**LOG_ROLL | {"name": "SWIM"})
    assert Track("Ana", world=world_with(event), event="swim").state.event == event
    assert len(events(world_with(event))) == len(events(World()))


def test_an_unknown_event_is_refused_with_those_on_offer():
    with pytest.raises(Refusal, match=r"no event “luge”.*Obstacle race, Swim"):
        Track(event="luge")


def test_texts_are_read_loosely_and_put_in_the_editions_words():
    event = build_event("Haul", "ENDURANCE; ath ×2", "bluff,, rope use, Deception", successes=7, edition="5E")
    assert event.required == ("Constitution", "Athletics", "Athletics")
    assert event.suggested == ("Deception", "Rope use")
    assert (str(event.dcs), event.cap("Athletics"), event.cap("Constitution")) == ("10/15/20", 3, 2)


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        ({"name": " "}, "A name needs"),
        ({"description": "far " * 60}, "200 characters"),
        ({"dcs": "11/16"}, "not three DCs"),
        ({"dcs": "-1 5 9"}, "not three DCs"),
        ({"dcs": "16/11/21"}, "must rise"),
        ({"edition": "3.5"}, "no edition"),
        ({"successes": 40}, "2 to 12 successes"),
        ({"successes": 8}, "need 4 required checks, not 3"),
        ({"required": ""}, "Name the required checks"),
        ({"required": "atheltics x3"}, "Did you mean Athletics"),
        ({"required": "athletics x3", "main_skill": "nature"}, "required 3 times"),
        ({"main_skill": "arcana"}, "must be a required or a suggested one"),
        ({"suggested": ""}, "only 5 of the 6 successes"),
        ({"suggested": "rope use, rope-use"}, "spelled in two ways"),
        ({"suggested": "nature or arcana"}, "more than one skill"),
        ({"main_skill": "nature and arcana"}, "more than one skill"),
        ({"required": "a," * 3000}, "24 skills at most, not 3000"),
        ({"suggested": "**bold**"}, "no name for a skill"),
        ({"suggested": ", ".join(f"zig{letter}" for letter in "abcdefghijk")}, "12 skills at most"),
    ],
)
def test_a_wrong_event_is_refused(texts, reason):
    with pytest.raises(Refusal, match=reason):
        build_event(**LOG_ROLL | texts)


def test_and_separates_skills_and_none_is_nothing():
    outline = Outline("athletics and endurance", "nature, and heal & track-and-field", "none")
    event = outline.build("Haul")
    assert event.required == ("Athletics", "Endurance")
    assert event.suggested == ("Nature", "Heal", "Track-and-field")
    assert str(event.dcs) == "11/16/21"
    assert build_event(**LOG_ROLL, description="None", main_skill="none") == build_event(**LOG_ROLL)


def test_a_change_keeps_every_part_that_is_left_out():
    parts = {"successes": 7, "main_skill": "nature", "dcs": "5/9/14", "description": "Wet"}
    event = build_event(**LOG_ROLL, **parts)
    required = "acrobatics, athletics x2"
    assert Outline(required).applied_to(event) == build_event(**LOG_ROLL | {"required": required}, **parts)
    cleared = Outline(description="none").applied_to(event)
    assert cleared == build_event(**LOG_ROLL, **parts | {"description": ""})
