import pytest

from rules.edits import Remove
from rules.game import World
from rules.refusal import Refusal
from tests.rules.faceoff.ringside import GAME, ana, ben, bout, lobby, player


@pytest.mark.parametrize(
    ("call", "face", "winner", "order", "striker"),
    [
        ("heads", 1, "Ana", "first", "Ana"),
        ("heads", 2, "Ben", "first", "Ben"),
        ("tails", 2, "Ana", "second", "Ben"),
        ("tails", 1, "Ben", "second", "Ana"),
    ],
)
def test_the_challenger_calls_and_the_winner_chooses(call, face, winner, order, striker):
    match = bout(ana(), ben(), first="toss")
    assert match.waiting == ("Ana", "coin")
    assert match.answer(call, dice=[face]).waiting == (winner, "order")
    assert match.answer(order).waiting == (striker, "strike")


@pytest.mark.parametrize(("first", "striker"), [("me", "Ana"), ("them", "Ben")])
def test_an_agreed_order_needs_no_toss(first, striker):
    match = bout(ana(), ben(), first=first)
    assert (match.waiting, match.offered) == ((striker, "strike"), ["strike"])


def test_a_round_is_one_strike_each():
    match = bout(ana(), ben())
    assert [match.trade_misses().board().round for _ in range(4)] == [1, 2, 2, 3]


def test_a_draw_after_100_rounds():
    match = bout(ana(), ben()).trade_misses(199)
    assert not match.over
    assert (match.trade_misses().over, match.winners) == (True, [])


def test_each_bout_starts_afresh_with_the_other_side_first():
    match = bout(ana("hard hitter"), ben(), best_of=3).with_fouls("Ana", 2).wound("Ben", 2)
    match.answer("hard hitter", dice=[20, 1])
    assert (match.waiting, match.board().heading) == (("Ben", "strike"), "Bout 2, round 1")
    assert (match.endurance("Ben"), match.dazed("Ben"), match.fouls("Ana")) == (5, False, 0)
    assert match.trade_misses().offered == ["strike", "hard hitter"]


@pytest.mark.parametrize(
    ("best_of", "losers", "winner"),
    [(3, "Ben Ben", "Ana"), (3, "Ben Ana Ana", "Ben"), (5, "Ana Ana Ben Ben Ben", "Ana")],
)
def test_a_majority_of_bouts_wins(best_of, losers, winner):
    match = bout(ana(), ben(), best_of=best_of)
    for loser in losers.split():
        assert not match.over
        match.wound(loser, 0)
    assert match.winners == [winner]


def test_a_drawn_bout_counts_for_neither():
    match = bout(ana(), ben(), best_of=3).wound("Ana", 0).wound("Ben", 0).trade_misses(200)
    assert (match.over, match.winners) == (True, [])


def test_yielding_gives_up_the_whole_match():
    match = bout(ana(), ben(), best_of=5).edit(Remove("Ana", "yields"))
    assert (match.over, match.winners, match.seat("Ana").fate) == (True, ["Ben"], "left")


def test_it_takes_exactly_two():
    with pytest.raises(Refusal, match="needs two"):
        lobby(ana(), ben()).edit(Remove("Ben", "leaves")).begin()
    with pytest.raises(Refusal, match="both seats"):
        bout(ana(), ben()).join("Cy", player("Cy").recruit)


@pytest.mark.parametrize("option", [{"best_of": 2}, {"bonus_endurance": 21}, {"bonus_endurance": -1}])
def test_options_out_of_range_are_refused(option):
    with pytest.raises(Refusal, match="not possible"):
        lobby(**option)


def test_a_player_with_no_sheet_gets_the_stock_one():
    match = lobby(ben()).join("Ana", GAME.recruit(None, World())).begin()
    assert match.endurance("Ana") == 3


def test_the_defender_can_plan_a_strike():
    ask = GAME.next_move(bout(ana(), ben("hard hitter")).state, "Ben")
    assert (ask.seat, [option.value for option in ask.options]) == ("Ben", ["strike", "hard hitter"])
