import pytest

from rules.refusal import Refusal
from tests.rules.whiff.channel import Channel

ARMED = {"natural_weapons": False}
INNER_DICE = {2: [1], 12: [1], 14: [1], 15: [1], 16: [1], 17: [1]}


def test_only_results_that_assume_weapons_offer_a_reroll():
    offered = [
        face for face in range(1, 21) if "reroll-you" in Channel().roll(face, *INNER_DICE.get(face, [])).open
    ]
    assert offered == [3, 10, 14, 16, 20]
    assert Channel().roll(3, you=ARMED, foe=ARMED).open == []


def test_a_reroll_uses_the_same_die_and_facts():
    channel = Channel().roll(3, sides=6, you={"helm": True}).press("reroll-you", "reroll", 1)
    assert (channel.sides, channel.open) == ([6], ["helm-foe"])


def test_a_reroll_voids_the_effect_and_the_questions():
    channel = Channel().roll(16, 3).press("reroll-you", "reroll", 4)
    assert channel.fight.whiffs == []


def test_an_answer_accepts_the_result():
    channel = Channel().roll(20).press("magic-you", "1", 1)
    assert channel.open == ["magic-foe"]


def test_a_question_is_answered_once_and_only_with_its_own_choices():
    channel = Channel().roll(7)
    with pytest.raises(Refusal, match="Choose Spit it out or Keep it"):
        channel.press("tooth-you", "swallow")
    assert channel.press("tooth-you", "keep").effects == []
    with pytest.raises(Refusal, match="closed"):
        channel.press("tooth-you", "spit")


def test_an_old_button_answers_its_own_whiff_and_never_a_later_fights():
    channel = Channel().roll(7).roll(1)
    assert channel.press("tooth-you", "spit", number=1).said("spits the tooth at Orc")
    with pytest.raises(Refusal, match="closed"):
        channel.end().roll(7).press("tooth-you", "spit", number=1)


def test_unanswered_questions_do_not_pile_up_or_push_out_a_countdown():
    channel = Channel().roll(17, 6)
    for _ in range(30):
        channel.roll(1)
    assert len(channel.fight.whiffs) == 20
    assert channel.effects == ["Ana and Orc glow: AC 4 worse (6 more rounds)"]
    assert channel.press("helm-you", "yes").said("without a helm")
