import functools
import random
from collections import Counter

import pytest
from pytest import approx

from bot.cli.lineups import Pool
from rules import codec, simulation
from rules.freakfest.character import Character
from rules.game import Entrant, World
from rules.refusal import Refusal
from rules.registry import GAMES
from rules.simulation import Estimate, Study
from tests.rules.faceoff.ringside import ana, ben


def played(game, entrants, matches, seed=0, wins_only=False, **options):
    study = Study.of(GAMES[game], entrants, options, World(), seed, wins_only=wins_only)
    study.play(matches)
    return study


def freak(name, side, **sheet):
    return Entrant(name, GAMES["freakfest"].recruit(codec.dump(Character(name, **sheet)), World()), side)


def test_margins_are_those_of_the_textbook():
    assert Estimate.of_chance(5000, 10_000).margin == approx(0.0098, abs=1e-4)
    # Wilson's interval for 0 of 100 is 0 to 3.70%, and for 20 of 100 it is 13.3% to 28.9%.
    assert Estimate.of_chance(0, 100).margin == approx(0.0370, abs=1e-4)
    assert Estimate.of_chance(20, 100).margin == approx(0.0888, abs=1e-4)
    mean = Estimate.of_mean(Counter({1: 50, 3: 50}))
    assert (mean.value, mean.margin) == approx((2, 0.197), abs=1e-3)


def test_a_simulated_chance_agrees_with_one_worked_out_from_the_rules():
    # With STR +10 only a natural 1 fouls, and with 1 Endurance any hit wins. Defence is d20 + 1.
    hit = {face: min(20, face + 8) / 20 for face in range(1, 21)}

    @functools.cache
    def opener_wins(own_fouled, other_fouled, strikes=40):
        if not strikes:
            return 0.5
        clean = 1 - opener_wins(other_fouled, own_fouled, strikes - 1)
        chance = sum(hit[face] + (1 - hit[face]) * clean for face in range(2, 21))
        if not own_fouled:
            chance += hit[1] + (1 - hit[1]) * (1 - opener_wins(other_fouled, True, strikes - 1))
        return chance / 20

    sheet = {"strength": 30, "constitution": 12}
    wins = played("faceoff", [ana(**sheet), ben(**sheet)], 3000, wins_only=True, first="me").wins("Ana")
    assert wins.value == approx(opener_wins(False, False), abs=wins.margin)


@pytest.mark.parametrize("game", GAMES)
def test_a_seed_repeats_its_matches_and_no_other_dice_are_touched(game, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", None)
    before = random.getstate()
    studies = [played(game, Pool(game, None).lineup([]), 25, seed) for seed in (1, 1, 2)]
    same, again, other = ((study.wins(study.first), study.rounds) for study in studies)
    assert same == again != other
    assert random.getstate() == before
    assert studies[0].unfinished == 0


def test_a_side_wins_together_and_every_match_is_counted_once():
    party = [freak(name, "Party", strength=8, health=40, base_health=40) for name in ("Ana", "Ben")]
    study = played("freakfest", [*party, freak("Cy", "Foes", health=1)], 50)
    assert study.wins("Ana") == study.wins("Ben")
    assert (study.wins("Ana").value, study.wins("Cy").value, study.no_winner.value) == (1, 0, 0)
    assert (study.drops("Cy").value, study.drops("Ana").value) == (1, 0)


def test_a_knockout_that_needs_a_moderator_does_not_cut_the_fight_short():
    ranks = ("Self Defense", "Brawler 01", "Brawler 02", "Brawler 03")
    study = played("freakfest", [freak(name, name, strength=5, ranks=ranks) for name in ("Ana", "Ben")], 40)
    assert study.drops("Ana").value + study.drops("Ben").value >= 1


def test_only_a_duel_to_the_death_kills():
    for ending, deadly in (("defeat", False), ("death", True)):
        study = played("duel", Pool("duel", None).lineup([]), 15, ending=ending)
        assert any(study.dies(seat).value for seat in study.sides) == deadly


def test_a_best_of_five_counts_the_rounds_of_every_bout():
    sheet = {"strength": 30, "constitution": 12}
    assert played("faceoff", [ana(**sheet), ben(**sheet)], 30, best_of="5").rounds.value >= 3


def test_a_match_that_will_not_end_is_given_up(monkeypatch):
    monkeypatch.setattr(simulation, "MOST_STEPS", 2)
    study = played("faceoff", [ana(), ben()], 3)
    assert (study.unfinished, study.no_winner.value) == (3, 1)


def test_a_lopsided_chance_is_complete_sooner_and_still_good_to_a_point():
    study = played("faceoff", [ana(strength=30), ben(constitution=1)], 1000, wins_only=True, first="me")
    assert study.complete
    assert study.wins("Ana").margin <= 0.01
    assert not played("faceoff", [ana(constitution=1), ben(constitution=1)], 1000, wins_only=True).complete


def test_a_lobby_with_no_contest_is_refused():
    with pytest.raises(Refusal, match="at least 2 participants"):
        played("faceoff", [ana()], 1)
    with pytest.raises(Refusal, match="one side"):
        played("freakfest", [freak("Ana", "Party"), freak("Ben", "Party")], 1)
