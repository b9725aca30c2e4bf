"""A strike is one line, with its sums beneath."""

from dataclasses import replace

import pytest

from bot.views.entries import story
from rules.asks import Answer
from rules.board import Fate
from rules.faceoff.competitor import Competitor, Trait
from rules.faceoff.telling import EXPLANATIONS
from rules.game import Entrant
from rules.sheet import Ability
from tests.bot.services.imports.dnd.samples import monster, opened
from tests.rules.faceoff.ringside import GAME, ana, ben, bout, lobby, npc
from tests.support.dice import seeded_die


def test_a_hit_is_told_first_and_its_sums_beneath():
    assert story(bout(ana(), ben()).strike(16, 8).latest) == [
        "💥 **Ana hits Ben** hard for **2** Endurance · 5 → 3\n"
        "-# strike d20 16 + 3 STR = 19 · brace d20 8 + 5 CON = 13 · ahead by 6: Good Hit"
    ]


def test_beside_a_foul_every_change_says_whose_it_is():
    match = bout(ana(), ben()).wound("Ben", 3).strike(2, 15)
    assert story(match.latest) == [
        "💨 **Ana fouls, and misses Ben** badly · Ana’s Fouls 0 → 1 · Ben’s Endurance 3 → 4\n"
        "-# strike d20 2 + 3 STR = 5 · brace d20 15 + 5 CON = 20 · 7 or less is a foul"
        " · behind by 15: Bad Miss"
    ]


def test_the_strike_after_a_flinch_has_a_line_of_its_own():
    match = bout(ana(), npc("Trent")).answer("flinch").strike(10, 12).strike(10, 12).strike(10, 12)
    assert sum("Trent misses Ana" in line for line in story(match.entries)) == 2


def test_whoever_fouls_out_is_beaten_and_has_not_merely_left():
    assert bout(ana(), ben()).with_fouls("Ana", 3).seat("Ana").fate is Fate.DOWN


def test_an_npcs_traits_are_in_the_key_without_its_modifiers():
    kuani = npc("Kuani").recruit
    own, renamed = (
        "\n".join(lobby(ana(), Entrant(name, kuani, npc=True)).board().key)
        for name in ("Kuani Koolwave", "The Stranger")
    )
    assert "has Hard Hitter, Graceful Save and Mind Game." in own and "Unruffled: " in own
    assert "Mind Game." in renamed and "Unruffled" not in renamed


@pytest.mark.parametrize(("fouls", "cautious"), [(0, None), (1, Answer("pass"))])
def test_the_bot_does_not_risk_an_absent_players_bout_on_a_reroll(fouls, cautious):
    match = bout(ana(wisdom=13), ben()).with_fouls("Ana", fouls).strike(5, 5)
    assert (match.ask.suggested, match.ask.cautious) == (Answer("sharp instincts"), cautious)


def test_a_monster_qualifies_by_its_listed_saves_and_not_by_natural_weapons():
    sheet, _ = opened(monster("Imp", dexterity=17, wisdom=13, dexterity_save=6, charisma_save=4))
    imp = Competitor.of(replace(sheet, features=(*sheet.features, "claws 1d4")))
    assert imp.traits == (Trait.GRACEFUL_SAVE, Trait.SHARP_INSTINCTS)
    assert sum(term.value for term in imp.save(Ability.CHA)) == 4


def test_every_choice_is_explained():
    keys = set()
    for name, rival in GAME.npcs(lobby().world).items():
        for seed in range(3):
            match = lobby(ana("dex saves", wisdom=13), Entrant(name, rival), first="toss", size_limit="off")
            match.die = seeded_die(seed)
            match.begin()
            while match.ask:
                assert GAME.explain(match.ask), match.ask.key
                keys.add(match.ask.key)
                match.answer(match.ask.suggested)
    assert keys == EXPLANATIONS.keys()


def test_two_fouls_that_move_the_count_by_one_say_why():
    line = story(bout(ana(), ben()).with_fouls("Ana", 2).strike(1, 10).latest)[0]
    assert "Fouls 2 → 3" in line and "a natural 1 is 2 fouls, and the count stops at 3" in line


def test_a_hit_that_tough_cookie_takes_all_of_is_not_for_0():
    (line,) = story(bout(ana(), ben("tough cookie")).strike(12, 8).answer("tough cookie").latest)
    assert "**Ana hits Ben**, who toughs it out and loses no Endurance\n" in line


@pytest.mark.parametrize("option", GAME.options, ids=lambda option: option.name)
def test_a_challenge_shows_every_unusual_term(option):
    keys = {lobby(ana(), **{"first": "toss", option.name: it.value}).board().key for it in option.choices}
    assert len(keys) == len(option.choices)
