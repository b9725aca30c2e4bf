"""Someone who has not read the rules can tell why an exchange went as it did."""

import random

import pytest

from bot.views.entries import story
from rules.duel import Duel
from rules.duel.explanations import EXPLANATIONS
from rules.edits import Call
from tests.rules.duel.ring import CRIT, FUMBLE, HIT, MISS, duel, move, pair
from tests.support.random_play import lobby, random_answer

TWO_DICE = move(offense=2)


def told(match):
    return "\n".join(story(match.latest)).replace("**", "").replace("__", "").replace("~~", "")


def test_an_exchange_is_one_line_with_hits_less_dodges_beneath():
    match = duel().play(Ana=TWO_DICE, dice=[CRIT, HIT, HIT])
    assert (
        "Ana hits Ben for 2 Vigor · 15 → 13\n-# 3 hits (9 6) − 1 dodge (6 3 3 3 3 3 3 3 3 3 3) = 2\n"
        in told(match)
    )


@pytest.mark.parametrize(
    ("dice", "line", "end"),
    [
        ([HIT, MISS, CRIT], "Ben fends off Ana’s attack", "→ no damage"),
        ([MISS, MISS], "Ana’s attack misses Ben", "= 0"),
        ([HIT, MISS, FUMBLE, FUMBLE], "Ana hits Ben for 3 Vigor, 2 from fumbling the defence", "= 3"),
        (
            [FUMBLE, MISS, FUMBLE],
            "Ben fumbles their defence against Ana and loses 1",
            "→ 1, as hits stop at 0",
        ),
    ],
)
def test_fumbles_and_floors_are_spelled_out(dice, line, end):
    words = told(duel().play(Ana=TWO_DICE, dice=dice))
    assert line in words
    assert f") {end}" in words


def test_a_dodge_tells_of_its_doubling_and_of_the_attack_that_it_used_up():
    words = told(duel().play(Ana=TWO_DICE, Ben=move(stance="dodge"), dice=[CRIT]))
    assert "Ana hits Ben through their Dodge for 4 Vigor" in words
    assert "= 2, doubled to 4 by the Dodge" in words
    assert "Ben makes no attack on Ana: those dice went into their Dodge" in words


def test_a_barred_resolve_and_a_blow_at_no_vigor_are_explained():
    dice = [CRIT, MISS, HIT]
    words = told(duel().set_vigor("Ben", 1).play(Ana=TWO_DICE, Ben=move("all-out attack"), dice=dice))
    assert "Ben gets no Resolve roll to stay up, as All-Out Attack allows none" in words
    assert "Ben hits Ana with a last blow for 1 Vigor" in words
    assert "Ben is spent, but fights to the round’s end" in words
    assert "Ben is defeated, with no Vigor left" in words


def test_a_changed_threshold_names_its_cause():
    match = duel(Ana="rage, brutal critical").afflict("Ben", "poisoned")
    words = told(match.play(Ana=move(using="rage offense")))
    assert "Ana’s dice score from 5 (Rage)" in words
    assert "Ben’s dice score from 7 (Poisoned)" in words
    assert "Ana’s criticals score 3" in words


def test_hiding_and_feinting_take_a_line_each_however_many_watch():
    match = duel(Cy="").answer("feint", hide="yes", stance="none", dice=[10, 20, 1])
    assert told(match).splitlines()[0].endswith("Cy hides their maneuver, but Ana sees it under My view")
    assert len(story(match.latest)) == 1
    words = told(match.play(dice=[10, 1, 20]))
    assert (
        "Cy’s Feint fools Ana, halving their defence; Ben sees through it, for 2 more dice against Cy"
        in words
    )


def test_the_key_says_what_faces_score_and_the_board_does_not_repeat_it():
    board = duel(options={"fumble": 2, "ending": "first blood"}).play().board()
    assert "9–10 scores 2" in board.key[0]
    assert "fumble: −2" in board.key[0]
    assert "first blood" in board.key[1]
    assert board.notes == ()


def test_the_split_goes_up_to_every_die_of_a_surged_pool():
    (split, *_) = duel(Ben="action surge").ask.option("attack").fields
    choices = {choice.value: choice for choice in split.choices}
    assert {str(dice) for dice in range(13)} <= set(choices)
    assert "needs Action Surge" in choices["12"].label
    assert choices["6"].note == "Leaves 2 on defence. With Action Surge, 6 on defence"


def test_spells_are_listed_in_plain_words():
    using = pair(Cy="slots 4/3").ask.option("attack").fields[2]
    notes = {choice.label: choice.note for choice in using.choices}
    assert notes["Level 2 friendly spell on Ana"] == "+2 defence dice for Ana"
    assert notes["Level 1 hostile spell"] == "+1 offence die on your target"


def test_every_kind_of_ask_is_explained_and_no_exchange_is_told_twice():
    keys = {duel().edit(Call("Ana", "reaction attack", "Ben")).ask.key}
    for seed in range(25):
        match, rng = lobby(Duel(), seed).begin(), random.Random(seed)
        for _ in range(40):
            if match.ask:
                keys.add(match.ask.key)
                assert match.game.explain(match.ask)
                match.answer(random_answer(match.ask, rng))
        leads = [
            e.told.exchange for e in match.entries if e.told and e.told.lead and e.told.exchange.isdigit()
        ]
        assert len(leads) == len(set(leads))
    assert keys | {"countercharm", "inspiration"} == set(EXPLANATIONS)
