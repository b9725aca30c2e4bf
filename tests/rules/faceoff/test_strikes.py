import pytest

from tests.rules.faceoff.ringside import ana, ben, bout


@pytest.mark.parametrize(
    ("margin", "result", "endurance", "dazed"),
    [
        (-5, "Bad Miss", 5, False),
        (-4, "Miss", 4, False),
        (0, "Miss", 4, False),
        (1, "Hit", 3, False),
        (4, "Hit", 3, False),
        (5, "Good Hit", 2, False),
        (9, "Good Hit", 2, False),
        (10, "Critical Hit", 2, True),
    ],
)
def test_the_contested_check_table(margin, result, endurance, dazed):
    match = bout(ana(), ben()).wound("Ben", 4).strike(10 + margin, 8)
    assert result in [entry.outcome for entry in match.latest]
    assert (match.endurance("Ben"), match.dazed("Ben")) == (endurance, dazed)


def test_both_checks_are_itemised_with_the_strike_first():
    swing, brace, *_ = bout(ana(skills={"athletics": 9}), ben()).strike(14, 6).latest
    assert (swing.seat, swing.roll.faces, swing.roll.total) == ("Ana", (14,), 17)
    assert (brace.seat, brace.roll.faces, brace.roll.total) == ("Ben", (6,), 11)
    assert [(term.value, term.label) for term in swing.roll.terms + brace.roll.terms] == [
        (3, "STR"),
        (5, "CON"),
    ]


@pytest.mark.parametrize(("score", "bonus", "endurance"), [(16, 0, 3), (10, 0, 1), (5, 0, 1), (5, 4, 5)])
def test_endurance_is_the_constitution_modifier_and_at_least_1(score, bonus, endurance):
    assert bout(ana(constitution=score), ben(), bonus_endurance=bonus).endurance("Ana") == endurance


@pytest.mark.parametrize(("cap", "endurance"), [("on", 5), ("off", 6)])
def test_a_bad_miss_at_full_endurance(cap, endurance):
    assert bout(ana(), ben(), endurance_cap=cap).strike(5, 20).endurance("Ben") == endurance


@pytest.mark.parametrize(("strength", "face", "fouls"), [(16, 5, 0), (16, 4, 1), (16, 1, 2), (30, 1, 2)])
def test_the_fouls_table(strength, face, fouls):
    assert bout(ana(strength=strength), ben()).strike(face, 10).fouls("Ana") == fouls


def test_a_natural_20_is_only_a_number():
    assert bout(ana(), ben()).strike(20, 18).endurance("Ben") == 5


def test_a_foul_strike_still_lands_or_heals():
    assert bout(ana(), ben()).strike(4, 1).endurance("Ben") == 4
    assert bout(ana(), ben()).wound("Ben", 3).strike(4, 10).endurance("Ben") == 4


def test_a_critical_hit_gives_disadvantage_on_the_next_strike_only():
    match = bout(ana(), ben()).strike(20, 1).strike(19, 9, 10)
    assert match.total("strikes Ana with disadvantage") == 12
    assert match.trade_misses(2).total("strikes Ana") == 15


def test_a_knockout_ends_the_match_with_no_reply():
    match = bout(ana(), ben(constitution=12)).strike(15, 5)
    assert (match.over, match.winners, match.endurance("Ben")) == (True, ["Ana"], 0)
    assert (match.latest[-1].seat, match.latest[-1].tone) == ("Ana", "result")


def test_a_third_foul_loses():
    match = bout(ana(), ben()).strike(1, 10).trade_misses().strike(4, 10)
    assert (match.winners, match.fouls("Ana")) == (["Ben"], 3)


def test_a_third_foul_loses_even_on_a_knockout():
    match = bout(ana(), ben()).wound("Ben", 1).with_fouls("Ana", 2).strike(4, 1)
    assert (match.winners, match.endurance("Ben")) == (["Ben"], 0)


def test_a_critical_hit_is_told_as_result_then_loss_then_daze():
    slap, daze = bout(ana(), ben()).strike(20, 2).latest[-2:]
    assert (slap.outcome, slap.change.before, slap.change.after) == ("Critical Hit", 5, 3)
    assert daze.text.startswith("is dazed")


def test_a_hit_is_told_before_tough_cookie_softens_it():
    match = bout(ana(), ben("con saves")).strike(20, 2)
    assert match.ask.prompt.startswith("The Critical Hit will cost 2 Endurance.")
    assert match.endurance("Ben") == 5
    cookie, daze = match.answer("tough cookie").latest
    assert (cookie.change.before, cookie.change.after) == (5, 4)
    assert daze.text.startswith("is dazed")


def test_a_slap_taken_in_full_is_told_once():
    told = bout(ana(), ben("con saves")).strike(13, 10).decline().latest
    assert [(entry.text, entry.outcome, entry.change.after) for entry in told] == [
        ("takes the slap", "Hit", 4)
    ]


def test_a_reroll_prompt_tells_each_side_what_it_could_gain():
    striker = bout(ana(wisdom=16), ben()).strike(10, 10).ask
    assert striker.prompt.startswith(
        "Your strike is a Miss. A higher roll could make it a Hit. Strike again?"
    )
    assert striker.option("pass").label == "Keep this roll"
    defender = bout(ana(), ben(wisdom=16)).strike(13, 10).ask
    assert defender.prompt.startswith(
        "Ana's strike is a Hit. A higher roll could make it a Miss. Brace again?"
    )
