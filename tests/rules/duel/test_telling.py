"""Someone who has not read the rules can tell why an exchange went as it did."""

import random

import pytest

from bot.views.entries import story
from rules.board import MODERATOR, PUBLIC
from rules.duel import Duel
from rules.duel.round_state import at_least, itemised
from rules.duel.telling import EXPLANATIONS
from rules.edits import Call, Remove
from rules.entries import Term
from tests.rules.duel.ring import CRIT, FUMBLE, HIT, MISS, Ring, duel, move, pair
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
        (
            [HIT, MISS, FUMBLE, FUMBLE],
            "Ana hits Ben for 3 Vigor, 2 from fumbling the defence",
            "→ 1 hit + 2 for a fumbled defence = 3",
        ),
        (
            [FUMBLE, MISS, FUMBLE],
            "Ben fumbles their defence against Ana and loses 1",
            "→ 0 hits + 1 for a fumbled defence = 1",
        ),
    ],
)
def test_fumbles_and_floors_are_spelled_out(dice, line, end):
    words = told(duel().play(Ana=TWO_DICE, dice=dice))
    assert line in words
    assert f") {end}" in words
    assert "− −" not in words


def test_a_reaction_attack_counts_the_fumbles_of_both():
    match = duel().edit(Call("Ana", "reaction attack", "Ben"))
    match.answer("reaction attack", dice=[FUMBLE, MISS, MISS, MISS, FUMBLE, FUMBLE, FUMBLE])
    assert "→ 0 hits + 3 for a fumbled defence − 1 for a fumbled attack = 2" in told(match)


def test_a_counter_says_what_it_did_and_the_ability_leaves_the_board():
    match = duel(Ben="rage, reckless attack").answer("attack", using=["rage", "reckless attack"])
    match.answer("attack").answer("counter", dice=([HIT] * 6 + [MISS] * 6) * 2)
    assert "Ana counters Ben’s Rage: it does nothing" in told(match)
    assert "Reckless Attack: it loses its 4 dice, but still costs 2 defence" in told(match)
    assert [seat.notes for seat in match.board(MODERATOR).seats] == [("Attack on Ben",), ("Attack on Ana",)]


def test_while_blows_fall_the_channels_board_has_only_the_two_pools():
    match = duel().answer("attack").answer("all-out attack")
    board = match.board(PUBLIC)
    assert [seat.meters[1].brief for seat in board.seats] == ["attacks with 15 dice", "defends with 7"]
    assert (board.notes, [seat.notes for seat in board.seats], match.ask.routine) == ((), [(), ()], True)


def test_a_duelist_at_no_vigor_is_told_so_at_once_and_loses_no_more():
    match = duel(Cy="").set_vigor("Cy", 1).answer("attack").answer("attack", targets="Cy", stance="none")
    match.answer("attack", targets="Cy").answer("none", dice=[CRIT])
    assert told(match).endswith("Cy is spent, but fights to the round’s end")
    assert (match.waiting, match.seat("Cy").notes[-1]) == (("Cy", "reaction"), "Out at the round’s end")
    words = told(match.answer("none", dice=[CRIT]))
    assert "Ben hits Cy, who has no Vigor left to lose\n" in words
    assert "0 → 0" not in words


def test_the_hit_points_at_the_end_come_with_their_sum():
    words = told(duel().set_vigor("Ben", 9).edit(Remove("Ana", "yields")))
    assert "Ben’s hit points after the duel · 40 → 24\n" in words
    assert "-# in proportion: 40 HP − 16 for losing 6 of 15 Vigor = 24" in words


def test_a_dodge_tells_of_its_doubling_and_of_the_attack_that_it_used_up():
    words = told(duel().play(Ana=TWO_DICE, Ben=move(stance="dodge"), dice=[CRIT]))
    assert "Ana hits Ben through their Dodge for 4 Vigor" in words
    assert "= 2, doubled to 4 by the Dodge" in words
    assert "Ben gave up their attack to Dodge" in words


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


@pytest.mark.parametrize("option", Duel.options, ids=lambda option: option.name)
def test_a_lobby_shows_every_unusual_term(option):
    keys = {Ring(options={option.name: it.value}).board().key for it in option.choices}
    assert len(keys) == len(option.choices)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("stunned", "after halving for being stunned, dice: 2 offence + 3 defence = 5"),
        ("restrained", "after halving for being restrained, dice: 4 offence + 3 defence = 7"),
        ("blinded", "dice: 4 offence + 6 defence = 10"),
    ],
)
def test_a_declaration_counts_the_dice_that_will_be_rolled(condition, words):
    assert told(duel().afflict("Ben", condition).answer("attack")).endswith(f"-# {words}")


def test_a_halved_pool_says_so():
    assert "2d10 = 4 Dueling − 2 stunned (halved)" in told(duel().afflict("Ana", "stunned").play(Ana=move()))


def test_a_defence_of_no_dice_is_not_worn_down():
    words = told(duel(Cy="").play(Ana=move(targets="Cy"), Ben=move(targets="Cy"), Cy=move("all-out attack")))
    assert words.count("0 dodges (no dice)") == 2 and "worn down" not in words and "minimum" not in words


@pytest.mark.parametrize(
    ("least", "terms", "words"),
    [
        (0, [(1, "AC"), (-3, "worn down"), (-1, "blinded")], "0 (1 AC − 1 worn down (all there is))"),
        (0, [(1, "AC"), (-1, "worn down"), (-1, "blinded")], "0 (1 AC − 1 worn down)"),
        (1, [(2, "proficiency"), (-3, "CON")], "1 (2 proficiency − 3 CON + 2 to reach the minimum of 1)"),
    ],
)
def test_a_sum_that_meets_its_floor_adds_up(least, terms, words):
    assert itemised(at_least(least, [Term(*term) for term in terms])) == words
