"""What every registered game promises the referee, under seeded random play."""

import random
from contextlib import suppress
from copy import copy
from itertools import product

import pytest

from rules import codec
from rules.asks import Answer
from rules.board import MODERATOR, PUBLIC, Viewer
from rules.edits import Begin, End
from rules.engine import advance, peek
from rules.game import World
from rules.refusal import Refusal
from rules.registry import GAMES
from rules.table import SelfPlayingTable, Undecided
from rules.tape import News
from rules.typed_answers import read_answer, spelled_answers
from tests.support.dice import seeded_die
from tests.support.random_play import lobby, random_answer, random_edit

ANSWERS = 60


@pytest.fixture(scope="module", params=[*product(GAMES, range(12))], ids=lambda it: f"{it[0]}-{it[1]}")
def case(request):
    return request.param


@pytest.fixture(scope="module")
def game(case):
    return GAMES[case[0]]


@pytest.fixture(scope="module")
def seed(case):
    return case[1]


@pytest.fixture(scope="module")
def played(game, seed):
    """One match for all the tests that change nothing: a copy at each pause, its answers, and its end."""
    match, rng, pauses, answers = lobby(game, seed).begin(), random.Random(seed), [], []
    while not match.over and len(answers) < ANSWERS:
        pauses.append(copy(match))
        answers.append(random_answer(match.ask, rng))
        match.answer(answers[-1])
    return pauses, answers, match


@pytest.fixture
def pauses(played):
    return played[0]


def test_a_match_restored_at_every_pause_equals_the_uninterrupted_one(game, seed, played):
    _, answers, restored = played
    unbroken, news, script = lobby(game, seed), News(), iter(answers)
    end = advance(game, unbroken.position, unbroken.die, lambda ask: next(script, None), news, [Begin()])

    assert end.position == restored.position
    assert unbroken.entries + news.entries == restored.entries


def test_a_match_ends_or_waits_whatever_the_moderator_does(game, seed):
    match, rng, answering = lobby(game, seed).begin(), random.Random(seed), random.Random(seed)
    for _ in range(0 if match.over else ANSWERS):
        assert match.ask is not None
        while rng.random() < 0.15 and not match.over:
            with suppress(Refusal):
                match.edit(random_edit(game, match.state, rng))
        assert match.over != (match.ask is not None)
        if match.over or match.answer(random_answer(match.ask, answering)).over:
            break


def test_a_moderator_can_end_a_match_at_any_pause(game, seed, pauses):
    for match in pauses:
        end = advance(game, match.position, seeded_die(seed), lambda ask: ask.safe, News(), [End()])
        assert end.position.over


def test_no_illegal_answer_changes_state(pauses):
    for match in pauses:
        before, rolled = codec.dump(match.position), len(match.die.rolled)
        first = match.ask.options[0]
        wrong = [Answer("moonwalk"), Answer(""), Answer.of(first.value, colour="red")]
        wrong += [
            Answer(first.value, {field.name: ("¿nobody?",) * (field.most + 1)}) for field in first.fields
        ]
        for answer in wrong:
            with pytest.raises(Refusal, match=r"\w"):
                match.answer(answer)
        assert (codec.dump(match.position), len(match.die.rolled)) == (before, rolled)


def test_every_ask_is_well_formed(pauses):
    for match in pauses:
        ask = match.ask
        for answer in filter(None, [ask.safe, ask.suggested]):
            assert ask.settle(read_answer(ask, str(answer))) == ask.settle(answer)
        assert spelled_answers(ask)
        assert len({option.value for option in ask.options}) == len(ask.options) <= 25
        assert all(len(option.value) <= 50 and len(option.fields) <= 6 for option in ask.options)
        assert ask.seat in {None, *(seat.name for seat in match.board().seats)}


def test_a_step_says_nothing_before_its_first_roll_or_answer(pauses):
    for match in pauses:
        tape = match.position.agenda[0].tape
        assert tape.marks or not tape.said


def test_looking_changes_nothing(game, pauses):
    for number, match in enumerate(pauses):
        before = codec.dump(match.state)
        for seat in match.board(MODERATOR).seats:
            assert game.view(match.state, Viewer(frozenset({seat.name}))).seats
            game.next_move(match.state, seat.name)
        if number % 10 == 0:
            for odds in game.odds(match.state, match.ask, frozenset()):
                assert all(0 <= chance <= 1 + 1e-9 for _, chance in odds.chances)
        assert codec.dump(match.state) == before
        assert game.view(peek(game, match.position).state, PUBLIC) == match.board()


def test_suggested_answers_decide_a_match(game, seed):
    state, table = lobby(game, seed).state, SelfPlayingTable(seeded_die(seed))
    game.begin(state, table)
    with suppress(Undecided):
        for _ in range(20_000):
            if game.is_over(state):
                break
            game.step(state, table)
    assert game.is_over(state) or game.view(state, PUBLIC).endable


def test_every_stock_opponent_can_be_seated(game, seed):
    name, recruit = random.Random(seed).choice(list(game.npcs(World()).items()))
    assert len(name) <= 32
    assert codec.load(game.recruit_type, codec.dump(recruit)) == recruit
