import pytest

from rules.asks import Answer, Ask, Choice, Field, Incomplete, Option
from rules.refusal import Refusal
from rules.sheet import read_features, read_skills
from rules.typed_answers import read_answer, spelled_answers

TARGETS = ["Ben", "Ben 2", "Thurais, Rumbling King", "weapon: x"]
ASK = Ask(
    "Ana",
    "action",
    "What do you do?",
    [
        Option(
            "attack",
            "Attack",
            fields=[
                Field("target", "Target", [Choice(name) for name in TARGETS], most=2),
                Field.among("weapon", "Weapon", ["unarmed", "Pocket Knife"], "unarmed"),
            ],
        ),
        Option("break grapple", "Break free"),
    ],
    safe=Answer("break grapple"),
    suggested=None,
    barred={"flee": "You are held."},
)


@pytest.mark.parametrize(
    ("typed", "targets", "weapon"),
    [
        ("attack ben", ("Ben",), "unarmed"),
        ("ATTACK Ben-2, pocketknife", ("Ben 2",), "Pocket Knife"),
        ("attack Thurais, Rumbling King, Ben", ("Thurais, Rumbling King", "Ben"), "unarmed"),
        ("attack weapon: pocket, target: thur", ("Thurais, Rumbling King",), "Pocket Knife"),
        ("attack weapon: x", ("weapon: x",), "unarmed"),
        ("attack Ben with Pocket Knife", ("Ben",), "Pocket Knife"),
    ],
)
def test_a_typed_line_fills_the_fields(typed, targets, weapon):
    assert ASK.settle(read_answer(ASK, typed)) == Answer.of("attack", target=targets, weapon=weapon)


@pytest.mark.parametrize("typed", ["Break-Grapple", "break free", "break"])
def test_an_option_is_known_by_value_label_or_beginning(typed):
    assert read_answer(ASK, typed).choice == "break grapple"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("flee", "You are held"),
        ("dance", "attack or break grapple"),
        ("attack Zed", "Zed"),
        ("break grapple now", "no use"),
    ],
)
def test_a_refusal_names_its_cause(typed, cause):
    with pytest.raises(Refusal, match=cause):
        ASK.settle(read_answer(ASK, typed))


def test_a_missing_detail_is_asked_for():
    with pytest.raises(Incomplete, match="Name the target"):
        ASK.settle(Answer("attack"))


def test_every_spelled_answer_can_be_typed_back():
    assert spelled_answers(ASK) == [*(f"attack {name}" for name in TARGETS), "break grapple"]


def test_skills_and_features_are_read_as_people_type_them():
    assert read_skills("Athletics +10; sleight of hand: 3, bluff −1") == {
        "athletics": 10,
        "sleight of hand": 3,
        "bluff": -1,
    }
    assert read_features("Rage 3,  extra  attack,") == ("rage 3", "extra attack")
    with pytest.raises(Refusal, match="unclear"):
        read_skills("athletics +10 bluff +4")


def test_british_spellings_and_yes_for_on_are_understood():
    assert (
        Field.among("stance", "Stance", ["all-out defense", "attack"]).match("All out defence")
        == "all-out defense"
    )
    assert [Field.among("cap", "Cap", ["on", "off"]).match(word) for word in ("Yes", "false")] == [
        "on",
        "off",
    ]
