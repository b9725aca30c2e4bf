import pytest

from rules.edits import Adjust, Call, Check, Damage, Heal
from rules.refusal import Refusal
from tests.rules.faceoff.ringside import ana, ben, bout, lobby, npc

FLINCH = Call("Ben", "flinch")


def test_a_flinch_is_2_fouls_and_a_hit_still_lands():
    match = bout(ana(), ben()).edit(FLINCH).strike(12, 8)
    assert (match.fouls("Ben"), match.endurance("Ben"), match.waiting) == (2, 4, ("Ben", "strike"))


def test_a_miss_at_a_flinch_heals_nothing_and_is_struck_again_once():
    match = bout(ana(), ben()).wound("Ben", 3).edit(FLINCH).strike(5, 20)
    assert (match.endurance("Ben"), match.waiting, match.board().round) == (3, ("Ana", "strike"), 1)
    match.strike(5, 20)
    assert (match.endurance("Ben"), match.waiting) == (4, ("Ben", "strike"))


def test_a_flinch_can_be_the_third_foul():
    assert bout(ana(), ben()).with_fouls("Ben", 1).edit(FLINCH).winners == ["Ana"]


@pytest.mark.parametrize(
    ("match", "call", "reason"),
    [
        (lambda: bout(ana(), npc("Trent")), Call("Trent", "flinch"), "NPCs never flinch"),
        (lambda: bout(ben(), ana()), FLINCH, "not about to be struck"),
        (lambda: bout(ana(), ben(), first="toss"), FLINCH, "not about to be struck"),
        (lambda: bout(ana(), ben()).edit(FLINCH), FLINCH, "already flinching"),
        (lambda: lobby(ben()), FLINCH, "not begun"),
        (lambda: bout(ana(), ben()), Call("Ben", "foul", amount=-1), "from 1 to 3"),
        (lambda: bout(ana(), ben()), Call("Ben", "bonus", amount=2), "Magic is banned"),
        (lambda: bout(ana(), ben(), magic="allowed"), Call("Ben", "bonus"), "needs an amount"),
    ],
)
def test_impossible_calls_are_refused(match, call, reason):
    match = match()
    with pytest.raises(Refusal, match=reason):
        match.edit(call)


def test_a_called_foul_is_one_unless_it_says_more():
    match = bout(ana(), ben()).edit(Call("Ben", "foul"))
    assert match.fouls("Ben") == 1
    assert match.edit(Call("Ben", "foul", amount=2)).winners == ["Ana"]


def test_a_magic_bonus_is_spent_on_the_next_check():
    match = bout(ana(), ben(), magic="allowed").edit(Call("Ben", "bonus", "Guidance", 2))
    assert match.strike(12, 12).total("braces") == 19
    assert match.strike(12, 12).total("strikes Ana") == 15


def test_healing_stops_at_the_cap_and_an_adjustment_does_not():
    match = bout(ana(), ben()).edit(Damage("Ben", 2), Heal("Ben", 9))
    assert match.endurance("Ben") == 5
    assert match.edit(Adjust("Ben", "endurance", 2)).strike(5, 20).endurance("Ben") == 7


def test_meters_stop_at_0():
    match = bout(ana(), ben()).edit(Adjust("Ana", "fouls", -4), Damage("Ben", 40))
    assert (match.fouls("Ana"), match.endurance("Ben"), match.winners) == (0, 0, ["Ana"])


def test_a_bout_lost_before_the_toss_leaves_the_toss_to_do():
    match = bout(ana(), ben(), first="toss", best_of=3).wound("Ben", 0)
    assert (match.waiting, match.seat("Ana").notes) == (("Ana", "coin"), ("1 bout won",))


def test_a_called_check_uses_the_sheet():
    match = bout(ana(), ben(dexterity=14)).edit(Check("Ben", "dex")).answer("roll", dice=[10])
    assert match.total("makes a check") == 12


def test_the_striker_may_decline_the_strike_after_a_flinch():
    match = bout(ana(), ben())
    assert match.offered == ["strike"]
    match.edit(FLINCH).strike(5, 20).answer("decline")
    assert (match.waiting, match.offered, match.endurance("Ben")) == (("Ben", "strike"), ["strike"], 5)
    assert match.trade_misses().offered == ["strike"]


def test_a_flinch_declared_ahead_counts_when_the_strike_comes():
    match = bout(ana(), npc("Trent")).answer("flinch")
    assert (match.fouls("Ana"), match.waiting) == (0, ("Ana", "strike"))
    match.strike(10, 12)
    assert (match.fouls("Ana"), match.seat("Ana").notes) == (2, ("flinching",))


def test_a_flinch_declared_ahead_can_be_taken_back():
    match = bout(ana(), npc("Trent")).answer("flinch").answer("hold still").strike(10, 12)
    assert match.fouls("Ana") == 0


def test_a_flinch_declared_ahead_costs_nothing_if_no_strike_comes():
    match = bout(ana(), npc("Trent")).with_fouls("Ana", 1).answer("flinch").strike(18, 2)
    assert (match.winners, match.fouls("Ana")) == (["Ana"], 1)


def test_a_flinch_declared_at_the_toss_meets_the_opening_strike():
    match = bout(ana(), npc("Trent"), first="toss").edit(Call("Ana", "flinch"))
    match.answer("heads", dice=[1]).answer("second")
    assert (match.fouls("Ana"), match.waiting) == (2, ("Trent", "strike"))
