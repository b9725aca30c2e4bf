import pytest

from rules.edits import Condition
from rules.freakfest.catalog import Weapon, WeaponKind
from rules.freakfest.character import Gear, Wear
from rules.refusal import Refusal
from tests.rules.freakfest.fights import ana, ben, cleo, encounter, world_with


@pytest.mark.parametrize(
    ("dice", "self_damage", "damage"),
    [
        ([1, 3], 6, []),
        ([2, 2], 2, []),
        ([9, 2], 2, []),
        ([10, 1, 4], 1, [4]),
        ([17, 1, 4], 1, [4]),
        ([18, 3, 4], 3, [8]),
        ([19, 3, 4], 3, [8]),
        ([20, 2, 4], 2, [12]),
    ],
)
def test_hand_to_hand_table(dice, self_damage, damage):
    fight = encounter(ana(strength=4), ben()).attack("Ben", dice=dice)
    assert (20 - fight.health("Ana"), fight.coming("Ben")) == (self_damage, damage)


def test_unarmed_damage_die_is_strength():
    fight = encounter(ana(strength=7), ben()).attack("Ben", dice=[12, 1, 7])
    assert fight.die.rolled[-3:] == [(20, 12), (3, 1), (7, 7)]


@pytest.mark.parametrize(("face", "damage"), [(12, 1), (18, 2), (20, 3)])
def test_unarmed_damage_is_at_least_one_before_multiplying(face, damage):
    assert encounter(ana(strength=-2), ben()).attack("Ben", dice=[face, 1]).coming("Ben") == [damage]


@pytest.mark.parametrize("weapon", ["Club", "Dart"])
@pytest.mark.parametrize(
    ("face", "health", "remark", "damage"),
    [
        (1, 15, " (broken)", []),
        (2, 20, " (dropped)", []),
        (6, 20, " (dropped)", []),
        (7, 20, "", []),
        (11, 20, "", []),
        (12, 20, "", [5]),
        (19, 20, "", [5]),
    ],
)
def test_melee_table_serves_melee_and_thrown_weapons(weapon, face, health, remark, damage):
    fight = encounter(ana(strength=3, gear=[weapon]), ben()).attack("Ben", weapon, dice=[face])
    assert (fight.health("Ana"), fight.gear("Ana"), fight.coming("Ben")) == (
        health,
        [weapon + remark],
        damage,
    )


@pytest.mark.parametrize(
    ("face", "health", "gear", "damage"),
    [
        (1, 14, "Gun (broken)", []),
        (7, 20, "Gun (jammed)", []),
        (8, 20, "Gun", []),
        (11, 20, "Gun", []),
        (12, 20, "Gun", [1]),
        (16, 20, "Gun", [1]),
        (17, 20, "Gun", [3]),
        (19, 20, "Gun", [3]),
    ],
)
def test_ranged_table(face, health, gear, damage):
    fight = encounter(ana(gear=["Gun"]), ben()).attack("Ben", "Gun", dice=[face])
    assert (fight.health("Ana"), fight.gear("Ana"), fight.coming("Ben")) == (health, [gear], damage)


@pytest.mark.parametrize(("weapon", "damage"), [("Club", 8), ("Gun", 6)])
def test_the_rows_from_17_take_a_bonus(weapon, damage):
    fight = encounter(ana(strength=3, base=25, gear=[weapon]), ben()).attack("Ben", weapon, dice=[18])
    assert fight.coming("Ben") == [damage]
    assert [(term.value, term.label) for term in fight.latest[0].roll.terms] == [
        (-3, "untrained"),
        (2, "Peak"),
    ]


def test_weapon_dice_are_itemised():
    world = world_with(Weapon("Axe", WeaponKind.MELEE, "2d6+1"))
    fight = encounter(ana(gear=["Axe"], world=world), ben(), world=world).attack(
        "Ben", "Axe", dice=[12, 3, 5]
    )
    rolled = fight.latest[1].roll
    assert (rolled.sides, rolled.faces, rolled.total) == (6, (3, 5), 9)


def test_melee_natural_20_doubles_strength_and_may_be_lowered():
    fight = encounter(ana(strength=3, gear=["Club"]), ben()).attack("Ben", "Club", dice=[20])
    assert fight.offered == ["11", "less"]
    with pytest.raises(Refusal, match="from 0 to 10"):
        fight.answer("less", damage=11)
    assert fight.type("less 4").coming("Ben") == [4]


def test_ranged_natural_20_defaults_to_8():
    fight = encounter(ana(gear=["Gun"]), ben()).attack("Ben", "Gun", dice=[20])
    assert fight.ask.safe == fight.ask.suggested
    assert fight.answer(fight.ask.safe).answer("none").health("Ben") == 12


def test_a_fatal_shot_kills_an_npc_unless_dodged():
    fight = encounter(ana(gear=["Gun"]), ben(), npcs=["Ben"]).attack("Ben", "Gun", dice=[20]).answer("fatal")
    assert fight.ask.lethal
    assert fight.answer("dodge", dice=[19]).health("Ben") == -10


@pytest.mark.parametrize(("verdict", "health"), [("yes", -10), ("no", 12)])
def test_a_fatal_shot_at_a_player_waits_for_a_moderator(verdict, health):
    fight = encounter(ana(gear=["Gun"]), ben()).attack("Ben", "Gun", dice=[20]).answer("fatal").answer("none")
    assert (fight.ask.seat, fight.ask.safe.choice, fight.ask.suggested) == (None, "no", None)
    assert fight.answer(verdict).health("Ben") == health


def test_firing_a_jammed_gun_backfires_with_no_roll():
    fight = encounter(ana(gear=[Gear("Gun", Wear.JAMMED)]), ben()).attack("Ben", "Gun")
    assert (fight.health("Ana"), fight.gear("Ana")) == (14, ["Gun (broken)"])


def test_a_broken_weapon_is_refused_with_the_reason():
    with pytest.raises(Refusal, match="broken"):
        encounter(ana(gear=[Gear("Gun", Wear.BROKEN)]), ben()).attack("Ben", "Gun")


def test_a_weapon_above_rank_works_once_after_a_warning():
    fight = encounter(ana(gear=["Pistol"]), ben()).attack("Ben", "Pistol")
    assert fight.waiting == ("Ana", "warning")
    assert fight.answer(fight.ask.safe).waiting == ("Ana", "action")
    fight.attack("Ben", "Pistol").answer("yes", dice=[17])
    assert (fight.coming("Ben"), fight.gear("Ana")) == ([3], ["Pistol (broken)"])


def test_a_bb_gun_costs_its_target_one_turn():
    fight = encounter(ana(gear=["BB Gun"]), ben()).attack("Ben", "BB Gun", dice=[12]).answer("none")
    assert (fight.health("Ben"), fight.waiting) == (19, ("Ana", "action"))
    assert fight.answer("pass").waiting == ("Ben", "action")


def test_an_area_weapon_rolls_once_for_each_target():
    fight = encounter(ana(gear=["Firecrackers"]), ben(), cleo())
    with pytest.raises(Refusal, match="1 target, not 2"):
        fight.attack(["Ben", "Cleo"])
    with pytest.raises(Refusal, match="each target once"):
        fight.attack(["Ben", "Ben"], "Firecrackers")
    fight.attack(["Ben", "Cleo"], "Firecrackers", dice=[12, 4, 13, 2])
    assert (fight.coming("Ben"), fight.coming("Cleo")) == ([4], [2])


def test_a_natural_20_that_would_kill_at_once_is_held_back_on_a_timeout():
    fight = encounter(ana(strength=4, gear=["Club"]), ben(health=3)).edit(Condition("Ben", "stunned"))
    assert fight.answer(fight.attack("Ben", "Club", dice=[20]).ask.safe).health("Ben") == -9
