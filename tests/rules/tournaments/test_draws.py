"""Every size and format, played out at random with matches ending in any order."""

import random
from collections import Counter
from itertools import combinations

import pytest

from rules.tournaments import MEDALS, Decided, Format, Outcome, draw, standings
from rules.tournaments.draw import seeding
from rules.tournaments.standings import TieBreak

SIZES = range(2, 65)
EVENTS = ("Swim", "Climb")
KNOCKOUT, DOUBLE, ROBIN, GAMES = Format


def won(winner, loser):
    return Outcome({winner: 1, loser: 2}, [winner])


def drawn(*entrants):
    return Outcome(dict.fromkeys(entrants, 1))


def play_out(format, size, *, draws=0.0, withdrawals=0.0):
    """The final draw, and each match's entrants and outcome."""
    chance, outcomes, running, withdrawn = random.Random(size), {}, {}, []
    together = []
    for _ in range(1000):
        now = draw(format, size, outcomes, withdrawn, EVENTS, together)
        played = {key: pairing for pairing in now.pairings for key in pairing.played}
        assert played.keys() == outcomes.keys(), "a result no longer belongs to any pairing"
        assert all(set(outcomes[key].places) <= set(pairing.known) for key, pairing in played.items())
        if now.is_over:
            assert not running
            return now, list(outcomes.values())
        for pairing in now.to_open({entrant for seats in running.values() for entrant in seats}):
            assert pairing.next_key not in outcomes and pairing.next_key not in running
            running[pairing.next_key] = now.starters(pairing)
        seated = [entrant for seats in running.values() for entrant in seats]
        assert seated and len(seated) == len(set(seated)) and set(seated).isdisjoint(withdrawn)
        for key in chance.sample(sorted(running), max(1, len(running) * 3 // 4)):
            order = chance.sample(running[key], len(running.pop(key)))
            places = {entrant: place for place, entrant in enumerate(order, 1)}
            medals = dict(zip(order, MEDALS, strict=False)) if format is GAMES else {}
            outcomes[key] = drawn(*order) if chance.random() < draws else Outcome(places, order[:1], medals)
        free = (
            set(range(size)) - set(withdrawn) - {entrant for seats in running.values() for entrant in seats}
        )
        if free and chance.random() < withdrawals:
            together.append(chance.sample(sorted(free), chance.randint(1, min(4, len(free)))))
            withdrawn += together[-1]
    pytest.fail("it never ended")


def losses(outcomes):
    return Counter(entrant for it in outcomes for entrant in it.places if entrant not in it.winners)


def test_a_knockout_of_n_has_n_minus_1_matches_and_one_winner():
    for size in SIZES:
        final, outcomes = play_out(KNOCKOUT, size)
        first, second, *_ = standings(final)
        assert len(outcomes) == size - 1 and (first.place, second.place) == (1, 2)
        assert losses(outcomes) == dict.fromkeys(set(range(size)) - {first.entrant}, 1)


def test_in_a_double_knockout_everyone_but_the_winner_loses_twice():
    for size in SIZES:
        final, outcomes = play_out(DOUBLE, size)
        first, second, *_ = standings(final)
        lost = losses(outcomes)
        assert lost.pop(first.entrant, 0) <= 1 and (first.place, second.place) == (1, 2)
        assert lost == dict.fromkeys(set(range(size)) - {first.entrant}, 2)


def test_in_a_round_robin_each_pair_meets_once_and_nobody_twice_in_a_round():
    for size in SIZES:
        pairings = draw(ROBIN, size, {}).pairings
        assert sorted(pairing.entrants for pairing in pairings) == list(combinations(range(size), 2))
        assert set(Counter((it.round, entrant) for it in pairings for entrant in it.entrants).values()) == {1}


def test_a_round_robin_ends_with_every_match_played():
    for size in (*range(2, 25), 64):
        final, outcomes = play_out(ROBIN, size)
        assert sorted(tuple(sorted(it.places)) for it in outcomes) == list(combinations(range(size), 2))
        assert [standing.place for standing in standings(final)] == list(range(1, size + 1))


def test_an_olympic_games_has_heats_above_twelve_and_one_set_of_medals_an_event():
    for size in SIZES:
        final, outcomes = play_out(GAMES, size)
        heats = [pairing for pairing in final.pairings if pairing.qualifiers]
        assert bool(heats) == (size > 12) and max(len(it.places) for it in outcomes) <= 12
        assert not heats or Counter(e for heat in heats for e in heat.entrants) == dict.fromkeys(
            range(size), 2
        )
        assert sum((it.medals for it in standings(final)), Counter()) == dict.fromkeys(MEDALS[:size], 2)


@pytest.mark.parametrize("format", Format)
def test_each_ends_in_spite_of_draws_and_withdrawals(format):
    for size in SIZES[:20] if format is ROBIN else SIZES:
        final, _ = play_out(format, size, draws=0.4, withdrawals=0.5)
        assert standings(final)[0].place == 1


def test_the_best_seeds_get_the_byes_and_meet_last():
    assert [pairing.entrants for pairing in draw(KNOCKOUT, 5, {}).pairings] == [
        (3, 4),
        (0, None),
        (1, 2),
        (None, None),
    ]


def test_a_draw_is_replayed_twice_and_then_the_better_seed_goes_on():
    outcomes = {}
    for _ in range(3):
        (final,) = draw(KNOCKOUT, 2, outcomes).to_open(set())
        outcomes[final.next_key] = drawn(0, 1)
    (final,) = draw(KNOCKOUT, 2, outcomes).pairings
    assert (final.decided, final.winners) == (Decided.BY_SEED, (0,))


def test_a_round_robin_breaks_a_tie_by_the_match_between_them():
    beats = {(0, 1): 1, (0, 2): 0, (0, 3): 0, (1, 2): 1, (1, 3): 3, (2, 3): 2}
    outcomes = {
        it.key: won(beats[it.entrants], sum(it.entrants) - beats[it.entrants])
        for it in draw(ROBIN, 4, {}).pairings
    }
    assert [(it.entrant, it.wins) for it in standings(draw(ROBIN, 4, outcomes))] == [
        (1, 2),
        (0, 2),
        (2, 1),
        (3, 1),
    ]


def test_the_disqualified_lose_their_medals_and_come_last():
    race = Outcome({0: 1, 1: 2, 2: 3}, [0], {0: "gold", 1: "silver"})
    table = standings(draw(GAMES, 3, {"E1": race}, [0], ["Swim"]), disqualified=[0])
    assert [(it.entrant, it.medals.total()) for it in table] == [(1, 1), (2, 0), (0, 0)]


def test_of_two_who_leave_together_neither_wins():
    assert [
        (it.entrant, it.place, it.wins) for it in standings(draw(KNOCKOUT, 3, {}, [1, 2], (), [[1, 2]]))
    ] == [
        (0, 1, 1),
        (1, 2, 0),
        (2, 2, 0),
    ]
    assert [it.points for it in standings(draw(ROBIN, 3, {}, [1, 2], (), [[1, 2]]))] == [2, 0, 0]


def test_an_athlete_who_withdrew_ranks_below_one_with_the_same_medals_who_stayed():
    table = standings(draw(GAMES, 3, {"E1": Outcome({0: 1, 1: 2, 2: 2}, [0], {0: "gold"})}, [1], ["Swim"]))
    assert [(it.entrant, it.place) for it in table] == [(0, 1), (2, 2), (1, 3)]


def test_the_losers_rounds_are_counted_from_one_in_spite_of_byes():
    for size in SIZES[3:]:
        assert (
            next(it.stage for it in draw(DOUBLE, size, {}).pairings if it.key[0] == "L") == "Losers' round 1"
        )


def test_seeding_is_by_rating_and_then_by_lot():
    orders = {tuple(seeding([0, 5, 0, -1], lambda sides, n=n: n % sides + 1)) for n in range(12)}
    assert orders == {(1, 0, 2, 3), (1, 2, 0, 3)}


def test_a_beaten_semi_finalist_is_third_while_a_quarter_final_is_open():
    outcomes = {"W1.1": won(0, 7), "W1.2": won(3, 4), "W1.3": won(1, 6), "W2.1": won(0, 3)}
    places = {it.entrant: it.place for it in standings(draw(KNOCKOUT, 8, outcomes))}
    assert places == {0: 1, 1: 1, 2: 1, 5: 1, 3: 3, 4: 5, 6: 5, 7: 5}


@pytest.mark.parametrize("format", [KNOCKOUT, DOUBLE])
def test_whoever_is_out_of_a_bracket_has_at_once_the_place_that_they_end_with(format):
    for size in SIZES[:16]:
        chance, outcomes, given = random.Random(size), {}, set()
        while not (now := draw(format, size, outcomes)).is_over:
            given |= {(it.entrant, it.place) for it in standings(now) if it.place > 1}
            pairing = chance.choice(now.to_open(set()))
            outcomes[pairing.next_key] = won(*chance.sample(pairing.known, 2))
        assert given <= {(it.entrant, it.place) for it in standings(now)}


def round_robin_of(size, beats):
    """Played out. `beats` has each match's winner and loser, and the rest are drawn."""
    decided = {tuple(sorted(pair)): won(*pair) for pair in beats}
    pairings = draw(ROBIN, size, {}).pairings
    return draw(ROBIN, size, {it.key: decided.get(it.entrants, drawn(*it.entrants)) for it in pairings})


@pytest.mark.parametrize(
    ("beats", "first", "tie_break"),
    [
        ([(1, 0), (0, 2), (0, 3), (1, 2), (3, 1), (2, 3)], 1, TieBreak.AMONG_LEVEL),
        # Both have 2 points and drew. 1 beat 2, who has 1½, and 0 beat 3, who has ½.
        ([(1, 2), (0, 3), (2, 3)], 1, TieBreak.STRENGTH),
        ([], 0, TieBreak.SEED),
        ([(3, 0), (3, 1)], 3, None),
    ],
)
def test_a_round_robin_says_which_tie_break_decided(beats, first, tie_break):
    leader = standings(round_robin_of(4, beats))[0]
    assert (leader.entrant, leader.tie_break) == (first, tie_break)


@pytest.mark.parametrize("format", [KNOCKOUT, DOUBLE, ROBIN])
def test_of_two_who_leave_one_by_one_without_playing_neither_has_a_win(format):
    key = next(it.key for it in draw(format, 3, {}).pairings if it.entrants == (1, 2))
    forfeit = Outcome({2: 1, 1: 2}, [2], forfeited=[1])
    for outcomes in ({}, {key: forfeit}):
        assert {it.entrant: it.wins for it in standings(draw(format, 3, outcomes, [1]))}[2] >= 1
        assert {it.entrant: it.wins for it in standings(draw(format, 3, outcomes, [1, 2]))}[2] == 0
