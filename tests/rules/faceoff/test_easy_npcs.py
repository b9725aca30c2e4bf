import pytest

from rules.sheet import Size
from tests.rules.faceoff.ringside import ana, bout, npc, plain_bout


def test_trent_doubles_his_opponents_mind_game_in_either_role():
    match = bout(ana(charisma=16), npc("Trent")).answer("mind game", dice=[5, 12])
    assert match.total("strikes Trent") == 5 + 3 + 6
    match = bout(npc("Trent"), ana(charisma=16)).strike().answer("mind game", dice=[10, 5])
    assert match.total("braces") == 5 + 5 + 6


def test_lonaghan_has_three_rerolls_for_either_check():
    match = bout(npc("Lonaghan"), ana()).strike(1, 10)
    match.answer("lucky break", dice=[2]).answer("lucky break", dice=[14]).decline()
    assert (match.fouls("Lonaghan"), match.endurance("Ana")) == (0, 4)
    match.strike(15, 2).answer("lucky break", dice=[14])
    assert (match.endurance("Lonaghan"), match.waiting) == (2, ("Lonaghan", "strike"))


def test_lonaghan_rerolls_after_his_opponents_traits():
    match = bout(npc("Lonaghan"), ana(wisdom=13)).strike(12, 8)
    assert match.waiting == ("Ana", "reroll")
    assert match.answer("sharp instincts", dice=[12]).waiting == ("Lonaghan", "reroll")


def test_a_defender_may_reroll_against_a_third_foul_only_if_the_striker_could_escape_it():
    lonaghan = bout(npc("Lonaghan"), ana(wisdom=13)).with_fouls("Lonaghan", 2).strike(4, 1)
    assert lonaghan.waiting == ("Ana", "reroll")
    assert bout(npc("Rebak"), ana(wisdom=13)).with_fouls("Rebak", 2).strike(5, 1).winners == ["Ana"]


@pytest.mark.parametrize(("face", "dazed"), [(12, False), (16, True)])
def test_rebak_raises_one_hit_by_a_step(face, dazed):
    match = bout(npc("Rebak"), ana()).strike(face, 8).answer("giant slapper")
    assert (match.endurance("Ana"), match.dazed("Ana")) == (3, dazed)
    assert match.strike(*[12] * (2 + dazed)).strike(12, 8).endurance("Ana") == 2


def test_rebak_cannot_raise_a_hit_on_someone_small():
    assert bout(npc("Rebak"), ana(size=Size.SMALL)).strike(12, 8).endurance("Ana") == 4


def test_yzura_rerolls_a_natural_1():
    assert bout(npc("Yzura"), ana()).strike(1, 12, 8).endurance("Ana") == 4


@pytest.mark.parametrize("dice", [(1, 1, 10), (2, 10)])
def test_yzura_never_fouls_and_rerolls_only_once(dice):
    assert bout(npc("Yzura"), ana()).strike(*dice).fouls("Yzura") == 0


def test_kuani_strikes_with_one_die_after_a_critical_hit():
    match = bout(ana(), npc("Kuani")).strike().decline(20, 1)
    assert match.endurance("Kuani") == 1
    assert match.strike(12, 12).total("strikes Ana") == 15


def test_kuani_ignores_ventryss_disadvantage_but_not_her_penalty():
    match = bout(npc("Kuani"), npc("Ventrys")).strike().answer("confound", dice=[1]).decline(12, 10)
    assert match.total("strikes Ventrys") == 12 + 3 - 3


@pytest.mark.parametrize(("defence", "regained"), [(11, True), (12, False)])
def test_fabio_regains_mind_game_when_his_strike_is_higher(defence, regained):
    match = bout(npc("Fabio"), ana()).answer("mind game", dice=[10, defence])
    assert match.strike(*(() if regained else (12, 12))).ask.key == ("mind game" if regained else "strike")


@pytest.mark.parametrize(("defence", "regained"), [(8, True), (7, False)])
def test_fabio_regains_mind_game_when_his_defence_is_higher(defence, regained):
    match = bout(ana(), npc("Fabio")).strike().answer("mind game", dice=[12, defence])
    assert ("mind game" in match.offered) == regained


@pytest.mark.parametrize("striker", [ana(), npc("Falgap")], ids=lambda entrant: entrant.name)
@pytest.mark.parametrize("defence", [1, 14])
def test_harry_takes_every_hit_as_a_plain_one(striker, defence):
    match = plain_bout(striker, npc("Harry")).strike(20, defence)
    assert (match.endurance("Harry"), match.dazed("Harry")) == (2, False)


def test_gerthri_is_drunk_from_round_4():
    match = bout(ana(), npc("Gerthri")).trade_misses(6)
    assert match.said("is drunk")
    assert match.strike(2, 12, 12).total("strikes Gerthri with advantage") == 15
    assert match.strike(12, 2, 12).total("strikes Ana with advantage") == 15


@pytest.mark.parametrize(("face", "fouls"), [(8, 1), (9, 0)])
def test_sandwich_fouls_on_11_or_less_but_hits_as_hard(face, fouls):
    match = bout(npc("Sandwich"), ana()).strike(face, 5)
    assert (match.fouls("Sandwich"), match.endurance("Ana")) == (fouls, 4)


@pytest.mark.parametrize(("face", "dazed"), [(6, False), (10, True), (20, True)])
def test_hits_on_oliver_go_up_a_step_as_far_as_critical(face, dazed):
    match = bout(ana(), npc("Oliver")).strike().decline(face, 5)
    assert (match.endurance("Oliver"), match.dazed("Oliver")) == (1, dazed)


@pytest.mark.parametrize(("defence", "regained"), [(20, True), (7, True), (6, False)])
def test_oliver_regains_mind_game_when_missed(defence, regained):
    match = bout(ana(), npc("Oliver")).strike().answer("mind game", dice=[12, defence])
    assert ("mind game" in match.offered) == regained


def test_oliver_holds_one_mind_game_at_most():
    match = bout(ana(), npc("Oliver")).strike().decline(5, 20).answer("mind game", dice=[10, 12])
    assert match.strike(12, 12).waiting == ("Oliver", "strike")
