import pytest

from rules.asks import Answer
from rules.refusal import Refusal
from tests.rules.faceoff.ringside import ana, bout, npc, plain_bout


def test_tofur_stays_up_once_on_a_dc_10_save():
    match = plain_bout(ana(), npc("Tofur")).wound("Tofur", 1).strike(18, 10, 4)
    assert (match.endurance("Tofur"), match.over) == (1, False)
    assert match.strike(10, 12).strike(18, 10).winners == ["Ana"]


def test_tofur_drops_on_a_failed_save():
    assert plain_bout(ana(), npc("Tofur")).wound("Tofur", 1).strike(18, 10, 3).winners == ["Ana"]


def test_tofur_also_saves_against_stoneskin_and_a_moderators_damage():
    assert bout(npc("Tofur"), npc("Pronk")).wound("Tofur", 1).strike(5, 10, 4).endurance("Tofur") == 1
    assert bout(npc("Tofur"), ana()).wound("Tofur", 0, dice=[4]).endurance("Tofur") == 1


def test_tofur_takes_a_tooth_only_by_knockout():
    assert bout(npc("Tofur"), ana()).wound("Ana", 1).strike(15, 10).said("teeth")
    assert not bout(ana(), npc("Tofur")).with_fouls("Ana", 2).strike(1, 10).said("teeth")


@pytest.mark.parametrize(
    ("margin", "left", "dazed"), [(0, 5, False), (1, 3, False), (5, 3, True), (10, 2, True)]
)
def test_falgaps_hits_go_up_one_step(margin, left, dazed):
    match = bout(npc("Falgap"), ana()).strike(6 + margin, 8)
    assert (match.endurance("Ana"), match.dazed("Ana")) == (left, dazed)


@pytest.mark.parametrize(("margin", "left"), [(1, 3), (5, 3), (10, 2)])
def test_only_a_rolled_critical_from_falgap_costs_oliver_3(margin, left):
    match = bout(npc("Falgap"), npc("Oliver"), bonus_endurance=2).strike().decline(4 + margin, 8)
    assert (match.endurance("Oliver"), match.dazed("Oliver")) == (left, True)


@pytest.mark.parametrize(("before", "after"), [(3, 5), (5, 6)])
def test_meldrix_regains_2_from_a_bad_miss_up_to_the_cap(before, after):
    match = bout(ana(), npc("Meldrix")).wound("Meldrix", before).strike().decline(5, 20)
    assert match.endurance("Meldrix") == after


@pytest.mark.parametrize(("face", "left"), [(7, 4), (8, 5)])
def test_a_strike_of_10_or_less_at_pronk_hurts_the_striker(face, left):
    assert bout(ana(), npc("Pronk")).strike(face, 10).endurance("Ana") == left


@pytest.mark.parametrize(("pronks", "winner"), [(2, "Pronk"), (1, "Ana")])
def test_stoneskin_can_knock_out_the_striker_but_the_hit_comes_first(pronks, winner):
    match = plain_bout(ana(), npc("Pronk")).wound("Ana", 1).wound("Pronk", pronks).strike(7, 1)
    assert (match.endurance("Ana"), match.winners) == (0, [winner])


@pytest.mark.parametrize(("defence", "left"), [(8, 4), (9, 5)])
def test_any_miss_at_pronk_but_a_tie_is_a_bad_miss(defence, left):
    assert bout(ana(), npc("Pronk")).wound("Pronk", 4).strike(12, defence).endurance("Pronk") == left


def test_zarderi_strikes_with_advantage_and_never_fouls():
    assert bout(npc("Zarderi"), ana()).strike(3, 12, 12).total("strikes Ana with advantage") == 17
    assert bout(npc("Zarderi"), ana()).strike(1, 1, 12).fouls("Zarderi") == 0


def test_mind_game_is_not_on_offer_against_zarderi():
    match = bout(npc("Zarderi"), ana(charisma=18)).strike(10, 10, 12)
    assert match.offered == ["strike", "flinch"]
    with pytest.raises(Refusal, match="does not work on Zarderi"):
        match.answer("mind game")


def test_rosewilts_10_points_of_luck_go_on_either_check_and_stack_with_mind_game():
    match = bout(npc("Rosewilt"), ana()).answer("mind game", dice=[5, 10]).answer("luck", points=5)
    assert match.endurance("Ana") == 3
    match.strike(18, 10)
    with pytest.raises(Refusal, match="Points"):
        match.answer("luck", points=6)
    assert match.answer("luck", points=5).endurance("Rosewilt") == 4
    assert match.strike(10, 10).waiting == ("Ana", "strike")


@pytest.mark.parametrize(("face", "fouls"), [(2, 0), (1, 2)])
def test_luck_prevents_a_low_foul_but_not_a_natural_1(face, fouls):
    assert bout(npc("Rosewilt"), ana()).strike(face, 5).answer("luck", points=4).fouls("Rosewilt") == fouls


def test_luck_can_rescue_a_save():
    match = bout(npc("Rosewilt"), npc("Granny")).strike(7).answer("luck")
    assert match.said("sees through Granny")
    assert match.seat("Rosewilt").details[-1].endswith("(8 left)")


def test_rosewilt_pays_exactly_what_averts_a_knockout():
    match = bout(ana(), npc("Rosewilt")).wound("Rosewilt", 1).strike().decline(18, 7)
    assert match.ask.suggested == Answer.of("luck", points=9)
