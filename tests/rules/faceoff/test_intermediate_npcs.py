import pytest

from rules import codec
from rules.board import PUBLIC
from rules.game import World
from rules.sheet import Sheet
from tests.rules.faceoff.ringside import GAME, ana, bout, npc, plain_bout


def granny_without_mind_game(striker):
    return bout(npc("Granny"), striker).answer("mind game", dice=[5, 12])


def test_granny_gives_disadvantage_until_the_save_is_passed():
    match = granny_without_mind_game(ana(charisma=12)).strike(13, 18, 9, 12)
    assert match.total("strikes Granny with disadvantage") == 12
    assert match.trade_misses().strike(14, 10, 12).total("strikes Granny") == 13
    assert match.trade_misses().strike(11, 12).total("strikes Granny") == 14


def test_a_proficient_save_adds_the_proficiency_bonus():
    match = granny_without_mind_game(ana("cha saves", level=5)).strike(12, 12, 12)
    assert match.total("Charisma save") == 15


def test_immunity_to_granny_lasts_into_later_matches():
    sheet = codec.dump(Sheet("Ana", memories=("older",)))
    failed = granny_without_mind_game(ana()).strike(1, 12, 12, 12)
    assert GAME.carry(failed.state, "Ana", sheet, World()) == sheet

    passed = granny_without_mind_game(ana()).strike(15, 12, 12)
    memories = codec.load(Sheet, GAME.carry(passed.state, "Ana", sheet, World())).memories
    assert "older" in memories
    assert granny_without_mind_game(ana(memories=memories)).strike(11, 12).total("strikes Granny") == 14


@pytest.mark.parametrize(("name", "bonus"), [("Trent", 0), ("Fabio", 5)])
def test_an_npc_saves_with_its_mind_game_modifier_or_nothing(name, bonus):
    assert bout(npc(name), npc("Granny")).strike(10).total("Charisma save") == 10 + bonus


@pytest.mark.parametrize(("face", "fouls"), [(7, 1), (8, 0)])
def test_strikes_at_mudrok_foul_on_10_or_less_but_hit_as_hard(face, fouls):
    match = plain_bout(ana(), npc("Mudrok")).strike(face, 5)
    assert (match.fouls("Ana"), match.endurance("Mudrok")) == (fouls, 3)


@pytest.mark.parametrize(("face", "key"), [(6, "graceful save"), (5, "strike")])
def test_graceful_save_has_to_beat_mudroks_penalty_too(face, key):
    assert bout(ana("dex saves", dexterity=14), npc("Mudrok")).strike(face, 10).ask.key == key


def test_sir_reginald_uses_his_three_special_traits():
    match = bout(npc("Reginald"), ana()).answer("hard hitter", dice=[10, 12])
    match.strike().answer("mind game", dice=[20, 10]).answer("tough cookie")
    assert (match.total("strikes Ana"), match.total("braces"), match.endurance("Reginald")) == (16, 18, 4)


def test_bolgaddi_has_three_tough_cookies_one_to_a_strike():
    match = bout(ana(), npc("Bolgaddi"))
    for endurance in (5, 4, 3):
        match.strike(18, 10).answer("tough cookie")
        assert (match.endurance("Bolgaddi"), match.waiting) == (endurance, ("Bolgaddi", "strike"))
        match.trade_misses()
    assert match.strike(18, 10).endurance("Bolgaddi") == 1


def test_bolgaddi_rerolls_only_once_to_a_strike():
    match = bout(ana(), npc("Bolgaddi"), tough_cookie="reroll").strike(18, 10)
    assert match.answer("tough cookie", dice=[10]).waiting == ("Bolgaddi", "strike")


def test_ventrys_confounds_with_disadvantage_and_a_penalty_that_can_foul():
    match = bout(ana(), npc("Ventrys")).strike().answer("confound", dice=[14]).decline(19, 7, 10)
    assert (match.total("strikes Ventrys with disadvantage"), match.fouls("Ana")) == (7, 1)


def test_ventrys_spends_her_one_use_on_a_passed_save():
    match = bout(ana(intelligence=12), npc("Ventrys")).strike().answer("confound", dice=[14])
    assert match.decline(12, 12).total("strikes Ventrys") == 15
    assert match.trade_misses().strike().waiting == ("Ventrys", "mind game")


def test_ragjorn_strikes_with_disadvantage_and_is_struck_with_advantage():
    match = bout(npc("Ragjorn"), ana()).strike(20, 10, 12).strike(2, 12, 12)
    assert (match.total("strikes Ana"), match.total("strikes Ragjorn")) == (15, 15)


def test_advantage_on_ragjorn_cancels_being_dazed():
    assert bout(npc("Ragjorn"), ana()).strike(20, 20, 1).strike(12, 12).total("strikes Ragjorn") == 15


def test_ragjorn_turns_one_hit_into_a_plain_miss():
    match = plain_bout(ana(), npc("Ragjorn")).wound("Ragjorn", 3).strike(20, 20, 1).answer("shrug off")
    assert (match.endurance("Ragjorn"), match.dazed("Ragjorn")) == (3, False)
    assert match.strike(12, 12, 12).strike(20, 20, 1).endurance("Ragjorn") == 1


def test_ragjorns_miss_is_no_foul_for_thurais():
    match = bout(npc("Thurais"), npc("Ragjorn"), size_limit="off").strike(20, 20, 1).answer("shrug off")
    assert match.fouls("Thurais") == 0


@pytest.mark.parametrize(
    ("hers", "face", "left", "dazed"),
    [(3, 12, 2, True), (3, 16, 2, True), (3, 11, 4, False), (4, 12, 3, False)],
)
def test_sira_sans_hits_are_critical_while_she_is_behind(hers, face, left, dazed):
    match = bout(npc("Sira"), ana()).wound("Ana", 4).wound("Sira", hers).strike(face, 8)
    assert (match.endurance("Ana"), match.dazed("Ana")) == (left, dazed)


@pytest.mark.parametrize(("sleight", "noticed"), [(7, True), (8, False)])
def test_darrung_takes_7_off_every_strike_and_is_seen_only_if_he_fails(sleight, noticed):
    match = bout(ana(skills={"perception": 4}), npc("Darrung")).strike(sleight, 11, 5)
    assert (match.total("strikes Darrung"), match.fouls("Ana"), match.fouls("Darrung")) == (7, 1, 0)
    assert match.endurance("Darrung") == 2
    public = repr([entry for entry in match.latest if PUBLIC.among(entry.audience)])
    assert ("Sleight of Hand" in public, "cheated" in public) == (noticed, noticed)
