"""NPCs with attacks, actions and armour of their own."""

import pytest

from rules.freakfest.catalog import CharacterClass, Npc, Rank, Weapon, wording
from rules.freakfest.own_attacks import OwnAttack, read_attack
from rules.refusal import Refusal
from tests.rules.freakfest.fights import ana, ben, lobby, world_with


def against(boss, *players, entries=(), boss_first=True):
    world = world_with(boss, *entries)
    fight = lobby(*players, sides=["Players"] * len(players), world=world)
    fight.join(boss.name, fight.game.npcs(world)[boss.name], npc=True)
    return fight.begin(dice=[*[12, 8][: len(players)], 20 if boss_first else 1])


@pytest.mark.parametrize(
    ("text", "attack"),
    [
        ("Claw 2d6+1", OwnAttack("Claw", "2d6+1")),
        ("Tail Swipe: d8 − 1", OwnAttack("Tail Swipe", "d8 - 1")),
        ("Claw 2d6 +3 to hit", OwnAttack("Claw", "2d6", bonus=3)),
        ("Claw 2d6+1 -2 to hit", OwnAttack("Claw", "2d6+1", bonus=-2)),
        ("Tentacle 2 4 damage", OwnAttack("Tentacle 2", "4")),
        ("Off-hand Jab 3 2 targets", OwnAttack("Off-hand Jab", "3", targets=2)),
        ("Spit 1d4 (Ranged) stuns 3 targets", OwnAttack("Spit", "1d4", "ranged", 0, 3, True)),
    ],
)
def test_an_attack_is_read_from_its_words(text, attack):
    assert read_attack(text) == attack


@pytest.mark.parametrize(
    "text",
    [
        *("Claw", "2d6", "Claw +5 2d6", "Claw 1d6 2", "Claw 1d6+1d4", "Claw 1d6 Bite 1d8", "Claw 1d6 fire"),
        *("Claw 1d6 melee ranged", "Claw 99d6", "Claw 1d6 +11 to hit", "Claw 1d6 + 2 + 1", "Claw 1 " * 500),
    ],
    ids=lambda text: text[:24],
)
def test_an_unclear_attack_is_refused(text):
    with pytest.raises(Refusal):
        read_attack(text)


def test_a_boss_is_one_line_of_figures_that_reads_back():
    typed = "hp=60 armor=2, attacks=Claw: 2d6, Spit: 1d4, ranged, stuns, actions: 2"
    boss = wording.revised(Npc("Maw"), wording.read(typed, Npc))
    assert boss == Npc("Maw", health=60, attacks=("Claw: 2d6", "Spit: 1d4 ranged stuns"), actions=2, armour=2)
    assert wording.revised(Npc("Maw"), wording.read(wording.figures(boss), Npc)) == boss


@pytest.mark.parametrize(
    ("figures", "cause"),
    [
        ({"attacks": ("Claw 1", "claw 2")}, "already has"),
        ({"attacks": ("Unarmed 1",)}, "already has"),
        ({"actions": 0}, "Actions"),
        ({"armour": -1}, "Armour"),
        ({"portrait": "maw.png"}, "https://"),
    ],
)
def test_an_impossible_boss_is_refused(figures, cause):
    with pytest.raises(Refusal, match=cause):
        Npc("Maw", **figures).check()


@pytest.mark.parametrize("kind", ["melee", "thrown", "ranged"])
@pytest.mark.parametrize("face", [1, 2, 8])
def test_an_own_attack_only_ever_misses(kind, face):
    fight = against(Npc("Maw", attacks=(f"Claw 2d6 {kind}",), actions=2), ana())
    fight.attack("Ana", "Claw", dice=[face])
    assert fight.health("Maw") == 20 and [entry.outcome for entry in fight.latest] == ["miss"]
    assert fight.attack("Ana", "Claw", dice=[9, 3, 4]).coming("Ana") == [7]


def test_a_boss_has_all_its_actions_and_then_the_turn_passes():
    fight = against(Npc("Maw", strength=2, attacks=("Claw 4 +3 to hit",), actions=3), ana())
    for face in (6, 14, 5):
        assert fight.waiting == ("Maw", "action")
        fight.attack("Ana", "Claw", dice=[face])
    assert fight.coming("Ana") == [4, 4 + 2] and fight.waiting == ("Ana", "reaction")


@pytest.mark.parametrize(("armour", "left"), [(2, 17), (9, 20)])
def test_armour_comes_off_a_hit(armour, left):
    fight = against(Npc("Maw", armour=armour), ana(gear=["Club"]), boss_first=False)
    assert fight.attack("Maw", "Club", dice=[12]).answer("none").health("Maw") == left


def test_left_to_itself_a_boss_tries_every_attack_on_every_foe():
    fight, made = against(Npc("Maw", attacks=("Claw 2d6", "Bite 1d4"), actions=4), ana(), ben()), set()
    for _ in range(4):
        made.add((fight.ask.suggested.one("weapon"), fight.ask.suggested.one("target")))
        fight.answer(fight.ask.suggested, dice=[2])
    assert made == {(attack, foe) for attack in ("Claw", "Bite") for foe in ("Ana", "Ben")}


def test_an_npcs_secrets_are_in_neither_its_sums_nor_its_open_choices():
    entries = [
        CharacterClass("Wraith", damage_reduction=50, secret=True),
        Rank("Dread", covers=("melee",), penalty=2, damage_bonus=1, secret=True),
        Weapon("Reaper", damage="9", secret=True),
    ]
    boss = Npc("Maw", class_name="Wraith", ranks=("Dread",), gear=("Club", "Reaper"))
    fight = against(boss, ana(gear=["Club"]), entries=entries)
    assert fight.ask.secret
    fight.attack("Ana", "Club", dice=[10]).answer("none").attack("Maw", "Club", dice=[14]).answer("none")
    assert fight.health("Maw") == 18
    assert not any(entry.name in repr(fight.entries) for entry in entries)
