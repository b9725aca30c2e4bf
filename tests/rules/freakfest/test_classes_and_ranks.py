import pytest

from rules.edits import End
from rules.freakfest.catalog import Rank, Weapon, WeaponKind
from rules.freakfest.character import WEEK, Gear, Wear
from rules.refusal import Refusal
from tests.rules.freakfest.fights import BRAWLER, MARKSMAN, ana, ben, cleo, encounter, lobby, world_with

JAMMED = Gear("Gun", Wear.JAMMED)


def test_a_jock_takes_a_quarter_less_rounded_their_way():
    fight = encounter(ana(gear=["Club"]), ben(class_name="Jock")).attack("Ben", "Club", dice=[12])
    assert fight.answer("none").health("Ben") == 17


def test_final_push_gives_two_actions_every_turn_once_a_story_day():
    jock = ana(class_name="Jock")
    fight = encounter(jock, ben()).answer("final push")
    for _ in range(2):
        fight.answer("other").answer("other")
        assert fight.waiting == ("Ben", "action")
        fight.answer("pass")
    jock = fight.edit(End()).carried(jock)
    with pytest.raises(Refusal, match="spent"):
        encounter(jock, ben()).answer("final push")
    assert "final push" in encounter(jock, ben(), world=world_with(story_day=1)).offered


def test_a_jock_has_disadvantage_on_social_rolls():
    fight = encounter(ana(class_name="Jock"), ben())
    assert fight.game.has_disadvantage(fight.state, "Ana", "Social")
    assert fight.answer("other", stat="social", dice=[17, 4]).latest[0].roll.total == 4


def test_a_nerd_rolls_the_chosen_stat_at_disadvantage():
    fight = lobby(ana(class_name="Nerd", disadvantage="dexterity"), ben()).begin(dice=[19, 3, 10])
    assert fight.waiting == ("Ben", "action")
    assert fight.answer("pass").answer("grapple", target="Ben", dice=[15]).waiting == ("Ben", "reaction")


def test_a_nerd_who_has_not_chosen_has_it_on_strength():
    fight = encounter(ana(class_name="Nerd"), ben()).answer("grapple", target="Ben", dice=[15, 2])
    assert fight.said("no hold")


@pytest.mark.parametrize(("face", "gear"), [(19, "Gun (jammed)"), (20, "Gun")])
def test_a_nerd_repairs_on_a_natural_20(face, gear):
    fight = encounter(ana(class_name="Nerd", intelligence=5, gear=[JAMMED]), ben()).answer(
        "repair", dice=[face]
    )
    assert (fight.gear("Ana"), fight.waiting) == ([gear], ("Ben", "action"))


def test_the_untrained_cannot_repair():
    with pytest.raises(Refusal, match="high enough rank"):
        encounter(ana(gear=[JAMMED]), ben()).answer("repair")


def test_a_servers_own_rank_repairs_and_keeps_a_gun_through_a_backfire():
    world = world_with(Rank("Gunsmith", covers=("firearm",), repairs=True, survives_backfire=True))
    fight = encounter(ana(ranks=("Gunsmith",), gear=["Gun"]), ben(), world=world).attack(
        "Ben", "Gun", dice=[1]
    )
    assert (fight.health("Ana"), fight.gear("Ana")) == (14, ["Gun (jammed)"])
    assert fight.answer("pass").answer("repair").gear("Ana") == ["Gun"]


@pytest.mark.parametrize(
    ("ranks", "dice", "health", "damage"),
    [
        (1, [10, 2, 3], 18, [3]),
        (1, [11, 3], 20, [3]),
        (2, [4, 2], 18, []),
        (2, [5], 20, []),
        (2, [15, 3], 20, [7]),
        (3, [5, 3], 20, [5]),
        (4, [15, 3], 20, [9]),
    ],
)
def test_each_brawler_rank_replaces_the_one_below(ranks, dice, health, damage):
    fight = encounter(ana(strength=4, ranks=BRAWLER[:ranks]), ben()).attack("Ben", dice=dice)
    assert (fight.health("Ana"), fight.coming("Ben")) == (health, damage)


def test_a_brawler_keeps_self_defense_for_weapons():
    fight = encounter(ana(ranks=BRAWLER, gear=["Machete"]), ben()).attack("Ben", "Machete", dice=[10, 4])
    assert (fight.latest[0].roll.total, fight.coming("Ben"), fight.gear("Ana")) == (9, [6], ["Machete"])


def test_each_modifier_is_named_for_the_rank_that_gives_it():
    attack, damage = encounter(ana(strength=4, ranks=BRAWLER), ben()).attack("Ben", dice=[10, 2]).latest[:2]
    assert [term.label for term in attack.roll.terms + damage.roll.terms] == ["Brawler 01", "Brawler 03"]


def test_brawler_02_spreads_one_plus_dexterity_hits():
    fight = encounter(ana(dexterity=2, ranks=BRAWLER[:3]), ben(), cleo())
    fight.attack(["Ben", "Cleo"], dice=[10, 10, 15])
    assert (fight.coming("Ben"), fight.coming("Cleo")) == ([3, 4], [3])
    assert fight.answer("dodge", against="Ana #2", dice=[11]).health("Ben") == 16


def test_a_brawler_may_throw_fewer_hits():
    fight = encounter(ana(dexterity=2, ranks=BRAWLER[:3]), ben()).attack("Ben", hits=1, dice=[10])
    assert fight.coming("Ben") == [3]


def test_brawler_02_can_knock_out_from_18():
    fight = (
        encounter(ana(ranks=BRAWLER[:3]), ben()).attack("Ben", dice=[18]).answer("knockout").answer("none")
    )
    assert fight.waiting == (None, "verdict")
    assert fight.answer("yes").health("Ben") == 0


def test_a_tied_dodge_escapes_a_knockout():
    fight = encounter(ana(ranks=BRAWLER[:3]), ben(), npcs=["Ben"]).attack("Ben", dice=[18]).answer("knockout")
    assert fight.answer("dodge", dice=[18]).health("Ben") == 18


@pytest.mark.parametrize(("ranks", "kills"), [(3, False), (4, True)])
def test_only_brawler_03_can_kill_on_a_natural_20(ranks, kills):
    assert ("fatal" in encounter(ana(ranks=BRAWLER[:ranks]), ben()).attack("Ben", dice=[20]).offered) == kills


@pytest.mark.parametrize(("weapon", "total"), [("Hunting Rifle", 10), ("Recurve Bow", 9)])
def test_gun_range_training_covers_firearms_and_not_bows(weapon, total):
    fight = encounter(ana(ranks=MARKSMAN, gear=[weapon]), ben()).attack("Ben", weapon, dice=[10])
    assert (fight.latest[0].roll.total, fight.gear("Ana")) == (total, [weapon])


@pytest.mark.parametrize(("face", "health"), [(1, 19), (4, 19), (8, 19), (9, 18), (14, 14), (17, 8)])
def test_a_trick_shot_always_hits(face, health):
    fight = encounter(ana(ranks=MARKSMAN, gear=["Gun"]), ben()).attack("Ben", "Gun", trick="yes", dice=[face])
    assert (fight.health("Ben"), fight.health("Ana"), fight.gear("Ana")) == (health, 20, ["Gun"])


def test_a_trick_shot_comes_back_after_a_real_week():
    shooter = ana(ranks=MARKSMAN, gear=["Gun"])
    fight = encounter(shooter, ben()).attack("Ben", "Gun", trick="yes", dice=[9]).answer("pass")
    shooter = fight.carried(shooter)
    for spent in (fight, encounter(shooter, ben(), world=world_with(now=WEEK - 1))):
        with pytest.raises(Refusal, match="spent"):
            spent.attack("Ben", "Gun", trick="yes")
    later = encounter(shooter, ben(), world=world_with(now=WEEK))
    assert later.attack("Ben", "Gun", trick="yes", dice=[9]).health("Ben") == 18


@pytest.mark.parametrize(("kind", "total", "left"), [("melee", 12, "Sabre"), ("thrown", 9, "Sabre (broken)")])
def test_arm_yourself_is_for_melee_at_no_penalty_up_to_level_2(kind, total, left):
    world = world_with(Weapon("Sabre", WeaponKind(kind), "5", level=2))
    armed = ana(ranks=("Self Defense", "Arm Yourself"), gear=["Sabre"], world=world)
    fight = encounter(armed, ben(), world=world)
    if kind == "melee":
        fight.attack("Ben", "Sabre", dice=[12])
    else:
        fight.attack("Ben", "Sabre").answer("yes", dice=[12])
    assert (fight.latest[0].roll.total, fight.gear("Ana")) == (total, [left])


@pytest.mark.parametrize(("knockout", "health"), [("yes", 0), ("no", 16)])
def test_a_knockout_chosen_with_the_attack_is_not_asked_again(knockout, health):
    fight = encounter(ana(ranks=BRAWLER[:3]), ben(), npcs=["Ben"]).attack("Ben", knockout=knockout, dice=[18])
    assert fight.waiting == ("Ben", "reaction")
    assert fight.answer("none").health("Ben") == health


def test_a_knockout_chosen_ahead_still_needs_its_18_and_a_moderator_for_a_player():
    low, high = (
        encounter(ana(ranks=BRAWLER[:3]), ben()).attack("Ben", knockout="yes", dice=[face]).answer("none")
        for face in (17, 18)
    )
    assert (low.waiting, high.waiting) == (("Ben", "action"), (None, "verdict"))


def test_a_brawler_cannot_choose_a_knockout_with_a_weapon():
    with pytest.raises(Refusal, match="no knockout with Club"):
        encounter(ana(ranks=BRAWLER, gear=["Club"]), ben()).attack("Ben", "Club", knockout="yes")
