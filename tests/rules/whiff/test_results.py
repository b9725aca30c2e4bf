import pytest

from rules.refusal import Refusal
from rules.tape import News, Tape, TapedTable
from rules.whiff import Fight, Fighter, Melee, narrate_whiff
from rules.whiff.play import roll_whiff
from tests.rules.whiff.channel import Channel
from tests.support.dice import ScriptedDie


@pytest.mark.parametrize("face", range(1, 21))
def test_every_result_names_both_fighters_as_typed_and_shows_every_die(face):
    die, news = ScriptedDie(face, then_seed=face), News()
    melee = Melee(Fighter("{foe}"), Fighter("{0} the %s"))
    whiff = roll_whiff(Fight(), melee, TapedTable(Tape(), die, None, news))
    assert "{foe}" in news.entries[1].text
    assert "{0} the %s" in news.entries[1].text
    assert [(entry.roll.sides, entry.roll.natural) for entry in news.entries if entry.roll] == die.rolled
    assert all(1 <= len(question.choices) <= 5 for question in whiff.questions)


@pytest.mark.parametrize("face", range(1, 21))
def test_a_narrated_whiff_asks_nothing_and_calls_the_moderators_once(face):
    news = News()
    narrate_whiff("Ana", "Orc", TapedTable(Tape(), ScriptedDie(face, then_seed=face), None, news))
    assert (news.entries[0].roll.sides, news.entries[0].roll.total) == (20, face)
    assert sum(entry.alert for entry in news.entries) == 1


@pytest.mark.parametrize("sides", [6, 12, 20])
def test_any_of_the_three_dice_reads_the_same_table(sides):
    channel = Channel().roll(4, sides=sides)
    assert (channel.sides, channel.outcomes) == ([sides], [("Ana", "Cut strap")])
    assert channel.fight.whiffs == []


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ({"sides": 8}, "not a d8"),
        ({"you": {"magic_bonus": 99}}, "from −10 to"),
        ({"foe": {"hit_dice": -1}}, "0 or more"),
        ({"you": {"damage_die": 7}}, "not 7"),
        ({"bystanders": ("Cy",) * 19}, "18 bystanders"),
        ({"between": Melee(Fighter("Ana"), Fighter(" "))}, "A name needs"),
    ],
)
def test_impossible_facts_are_refused_before_any_roll(facts, reason):
    channel = Channel()
    with pytest.raises(Refusal, match=reason):
        channel.roll(**facts)
    assert channel.fight == Fight()


def test_each_bare_head_takes_its_own_d6():
    channel = Channel().roll(1, 2, 5, you={"helm": False}, foe={"helm": False})
    assert channel.outcomes[1:] == [("Ana", "2 damage"), ("Orc", "5 damage")]
    assert (channel.sides, channel.open) == ([20, 6, 6], [])


def test_only_an_unknown_helm_is_asked_about():
    channel = Channel().roll(1, you={"helm": True})
    assert channel.open == ["helm-foe"]
    assert channel.press("helm-foe", "no", 4).outcomes == [("Orc", "4 damage")]


@pytest.mark.parametrize("face", [2, 15])
@pytest.mark.parametrize(("die", "name"), [(3, "Ana"), (4, "Orc")])
def test_a_d6_says_who_is_on_top_or_stepped_on_the_sigil(face, die, name):
    assert Channel().roll(face, die).outcomes[1] == (None, name)


@pytest.mark.parametrize(("yours", "dice", "name"), [(0.5, [], "Ana"), (3, [], "Orc"), (2, [4], "Orc")])
def test_the_fighter_with_fewer_hit_dice_is_knocked_back(yours, dice, name):
    channel = Channel().roll(5, *dice, you={"hit_dice": yours}, foe={"hit_dice": 2})
    assert channel.said(f"{name} is the one sent reeling")


def test_unknown_hit_dice_are_asked_about():
    assert Channel().roll(5, you={"hit_dice": 2}).press("hitdice-you", "foe").said("Orc is the one")


def test_the_opening_keeps_the_higher_of_two_damage_rolls():
    channel = Channel().roll(10, you={"damage_die": 8}).press("opening-you", "swing", 7, 2)
    assert (channel.sides, channel.latest[-1].roll.total, channel.latest[-1].roll.dropped) == (
        [8, 8],
        7,
        (2,),
    )


def test_the_opening_asks_for_an_unknown_damage_die_only_after_a_swing():
    assert Channel().roll(10).press("opening-you", "hold").open == []
    channel = Channel().roll(10).press("opening-you", "swing").press("damage-you", "12", 3, 11)
    assert channel.outcomes == [("Ana", "11 damage, before bonuses")]


@pytest.mark.parametrize(("die", "outcome"), [(1, "something is coming"), (2, "nothing comes")])
def test_the_din_makes_a_wandering_monster_check(die, outcome):
    assert Channel().roll(12, die).outcomes[1] == (None, outcome)


def test_natural_weapons_take_a_d6_instead_of_being_disarmed():
    assert Channel().roll(13, 6, foe={"natural_weapons": True}).outcomes[1] == ("Orc", "6 damage")
    assert Channel().roll(13).press("natural-foe", "no").said("Orc is disarmed")


@pytest.mark.parametrize(("bonus", "die", "fate"), [(1, 2, "breaks"), (1, 3, "holds"), (3, 1, "holds")])
def test_a_magic_weapon_saves_on_four_and_an_ordinary_one_just_breaks(bonus, die, fate):
    channel = Channel().roll(20, die, you={"magic_bonus": bonus}, foe={"magic_bonus": 0})
    assert channel.outcomes[1:] == [("Ana", f"it {fate}")]
    assert channel.said("Orc is left holding a broken weapon")


def test_unknown_magic_is_asked_about_except_of_natural_weapons():
    channel = Channel().roll(20, foe={"natural_weapons": True})
    assert channel.open == ["magic-you", "reroll-you"]
    assert channel.press("magic-you", "0", 4).outcomes == [("Ana", "it holds")]
