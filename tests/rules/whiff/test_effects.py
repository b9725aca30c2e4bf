import pytest

from rules.refusal import Refusal
from rules.whiff import Fighter, Melee
from tests.rules.whiff.channel import Channel

LAST_SPIT = "Ana has +4 to hit Orc (ends this round)"


@pytest.mark.parametrize(
    ("dice", "sides", "rounds", "ending"),
    [
        ([14, 3], [20, 3], 3, "Ana tears free"),
        ([15, 5], [20, 6], 1, "Orc floats 10 feet up for this round"),
        ([16, 4], [20, 6], 4, "Ana's weapon falls"),
        ([17, 6], [20, 6], 6, "The glow fades from Ana and Orc"),
        ([19], [20], 1, "Ana roams the Dead Realm for this round"),
    ],
)
def test_a_timed_effect_ends_in_its_last_round(dice, sides, rounds, ending):
    channel = Channel().roll(*dice)
    assert channel.sides == sides
    assert [len(channel.next_round()) for _ in range(rounds)] == [0] * (rounds - 1) + [1]
    assert channel.said(ending)
    assert [effect.endswith("(ends this round)") for effect in channel.effects] == [True]
    assert (channel.next_round(), channel.fight.whiffs) == ([], [])


def test_effects_count_down_side_by_side():
    channel = Channel().roll(17, 2).roll(7).press("tooth-you", "spit")
    assert channel.next_round() == ["Ana has +4 to hit Orc this round, and then it ends."]
    assert channel.effects == ["Ana and Orc glow: AC 4 worse (1 more round)", LAST_SPIT]


def test_under_open_sky_the_weapon_falls_at_someone_nearby_after_the_same_delay():
    channel = Channel().roll(16, 2, bystanders=("Cy",)).press("ceiling-you", "no", 3)
    assert (channel.sides, channel.next_round()) == ([3], [])
    assert channel.next_round() == ["Ana's weapon falls at Cy. The moderator rules on whether it hits."]
    assert Channel().roll(16, 2, 1, ceiling=False).outcomes[-1] == (None, "Ana")


def test_grit_stays_until_a_round_is_spent_on_it():
    channel = Channel().roll(17, 1).roll(11)
    channel.next_round()
    channel.next_round()
    assert channel.effects == ["Ana is half blind with grit: AC 4 worse"]
    channel.press("grit-you", "wipe").next_round()
    channel.next_round()
    assert channel.effects == []


def test_sparks_after_oil_call_the_moderator_until_the_fight_ends():
    channel = Channel().roll(9).roll(4).roll(8)
    assert channel.latest[-1].alert
    assert channel.said("Ana, Orc and the ground are soaked in oil")
    assert not any(entry.alert for entry in channel.end().roll(8).latest)


def test_with_nothing_running_there_is_nothing_to_count_or_clear():
    with pytest.raises(Refusal, match="No whiff effect is counting down"):
        Channel().roll(9).next_round()
    with pytest.raises(Refusal, match="No whiff effect or question"):
        Channel().end()


def test_a_result_cannot_be_rerolled_once_the_next_round_has_begun():
    channel = Channel().roll(14, 3)
    channel.next_round()
    with pytest.raises(Refusal, match="closed"):
        channel.press("reroll-you", "reroll")


def test_a_tooth_spat_in_the_next_round_counts_in_that_round_only():
    channel = Channel().roll(7)
    channel.next_round()
    channel.press("tooth-you", "spit")
    assert (channel.outcomes, channel.effects) == ([("Ana", "+4 to hit this round")], [LAST_SPIT])


@pytest.mark.parametrize(
    ("face", "rounds", "key", "choice", "news"),
    [(7, 2, "tooth-you", "spit", "too late"), (10, 1, "opening-you", "swing", "has passed")],
)
def test_a_chance_passes_with_its_round(face, rounds, key, choice, news):
    channel = Channel().roll(17, 6).roll(face)
    for _ in range(rounds):
        channel.next_round()
    assert channel.said(news)
    with pytest.raises(Refusal, match="closed"):
        channel.press(key, choice)


def test_the_wandering_monster_check_is_a_labelled_house_rule():
    assert Channel().roll(12, 1).said("1 in 6, house rule")


@pytest.mark.parametrize("pair", [("Ana", "Orc"), ("orc", "ANA")])
@pytest.mark.parametrize(("key", "choice"), [("opening-you", "swing"), ("reroll-you", "reroll")])
def test_an_opening_has_passed_once_the_pair_whiffs_again(pair, key, choice):
    channel = Channel().roll(10).roll(4, between=Melee(*map(Fighter, pair)))
    assert channel.said("The opening has passed")
    with pytest.raises(Refusal, match="closed"):
        channel.press(key, choice, number=1)


def test_an_opening_outlasts_another_pairs_whiff():
    channel = Channel().roll(10).roll(4, between=Melee(Fighter("Ben"), Fighter("Orc")))
    assert channel.press("opening-you", "swing", number=1).said("buries the weapon")


def test_a_round_counts_once_for_a_tooth_though_it_has_a_press_a_whiff_and_a_reroll():
    channel = Channel().roll(7)
    channel.next_round()
    channel.roll(3).press("reroll-you", "reroll", 4).press("tooth-you", "spit", number=1)
    assert channel.effects == [LAST_SPIT]
    assert Channel().roll(7).roll(4).roll(4).said("too late")
