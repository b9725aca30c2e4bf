"""The vocabulary of effects, in fights and on sheets."""

import random
from dataclasses import dataclass
from typing import Annotated

import pytest

from rules import codec
from rules.edits import Call, Check, Damage
from rules.freakfest import FreakFest, healing, shop
from rules.freakfest.advancement import take_rank
from rules.freakfest.catalog import KINDS, Catalog, CatalogEntry, wording
from rules.freakfest.catalog.entry import Figure, Reference
from rules.freakfest.character import Condition, Gear, Place
from rules.freakfest.checks import d20_of
from rules.freakfest.effects import effects_of
from rules.freakfest.recruit import Recruit
from rules.game import Entrant
from rules.refusal import Refusal
from rules.simulation import Study
from tests.rules.freakfest.fights import BRAWLER, ana, ben, cleo, encounter, entry, lobby, world_with
from tests.support.dice import seeded_die
from tests.support.random_play import lineup, random_answer
from tests.support.tabletop import Tabletop

ENTRIES = [
    entry(*typed)
    for typed in (
        ("condition", "poisoned", "damage=1, turns=2, disadvantage=attack"),
        ("condition", "bleeding", "damage=2"),
        ("item", "Torch", "bonus=search +2, dodge -1"),
        ("item", "Charm", "bonus=all +1, damage +2"),
        ("item", "Idol", "bonus=attack +1, secret=yes"),
        ("item", "Skates", "advantage=dexterity"),
        ("item", "Vest", "armour=2, note=It itches"),
        ("item", "Plate", "armor=3"),
        ("item", "Coin", "rerolls=1"),
        ("item", "Gauze", "heals=1d4+1, cures=Bleeding"),
        ("item", "Antidote", "cures=poisoned"),
        ("item", "Rounds", "charges=2"),
        ("item", "Key", "price=1, stock=2"),
        ("rank", "Thick Skin", "armour=1, price=0, stock=1"),
        ("rank", "Boxer", "covers=unarmed, table=8 miss; 9+ 5"),
        ("rank", "Fanning", "covers=ranged, hits=3"),
        ("weapon", "Rapier", "damage=4, bonus=attack +3, rerolls=1"),
        ("weapon", "Fang", "damage=1, inflicts=Poisoned"),
        ("weapon", "Revolver", "kind=ranged, ammo=Rounds"),
        ("weapon", "Grenade", "kind=thrown, damage=3, targets=2, charges=1"),
        ("weapon", "Shotgun", "kind=ranged, table=5 jams; 11 miss; 16 4; 17+ 2d8 bleeding, bonus=ranged +3"),
        ("npc", "Snake", "armour=1, bonus=attack +2, rerolls=1, attacks=Bite 0 inflicts=poisoned"),
        ("npc", "Gunman", "gear=Revolver, Antidote"),
    )
]
WORLD = world_with(*ENTRIES)
CATALOG = Catalog.of(WORLD)


def duel(mine=(), theirs=(), **figures):
    first, second = ana(gear=mine, world=WORLD, **figures), ben(gear=theirs, world=WORLD)
    return encounter(first, second, world=WORLD)


def terms(roll):
    return [(term.value, term.label) for term in roll.terms]


def first_roll(fight):
    return next(it.roll for it in fight.latest if it.roll)


def conditions(fight, name):
    return [it.name for it in fight.state.fighters[name].character.conditions]


def chances(fight, option):
    return dict(
        next(it for it in fight.game.odds(fight.state, fight.ask, frozenset()) if it.option == option).chances
    )


def test_a_bonus_is_a_named_term_in_the_rolls_that_it_names():
    fight = duel(["Torch", "Torch", "Charm"]).answer("observe", dice=[10])
    assert terms(first_roll(fight)) == [(-3, "Observe"), (0, "INT"), (2, "Torch"), (1, "Charm")]
    sheet = ana(gear=["Torch"], world=WORLD)
    assert terms(d20_of(sheet, "search", CATALOG))[-1] == (2, "Torch")
    assert terms(d20_of(sheet, "dexterity", CATALOG)) == [(0, "DEX")]


def test_all_is_every_d20_and_damage_has_a_bonus_of_its_own():
    fight = duel(["Club", "Charm"]).attack("Ben", "Club", dice=[11])
    assert first_roll(fight).total == 11 - 3 + 1
    assert fight.coming("Ben") == [5 + 2]


def test_an_item_works_only_while_carried_and_a_weapon_only_while_used():
    fight = duel([Gear("Charm", place=Place.CONFISCATED), "Rapier", "Club"])
    assert terms(first_roll(fight.attack("Ben", "Club", dice=[8]))) == [(-3, "untrained")]
    fight = duel(["Rapier"]).attack("Ben", "Rapier", dice=[9])
    assert terms(first_roll(fight)) == [(-3, "untrained"), (3, "Rapier")]


def test_a_secret_is_not_named_in_a_sum():
    assert terms(first_roll(duel(["Club", "Idol"]).attack("Ben", "Club", dice=[8])))[-1] == (1, "gear")


def test_advantage_keeps_the_higher_die_and_cancels_a_nerds_disadvantage():
    fight = lobby(ana(gear=["Skates"], world=WORLD), ben(), world=WORLD).begin(dice=[3, 19, 10])
    assert fight.state.fighters["Ana"].initiative == 19
    fight.edit(Check("Ana", "dexterity")).answer("roll", dice=[2, 14])
    assert first_roll(fight).total == 14
    nerd = ana(gear=["Skates"], class_name="Nerd", disadvantage="dexterity", world=WORLD)
    assert lobby(nerd, ben(), world=WORLD).begin(dice=[3, 10]).state.fighters["Ana"].initiative == 3


def test_only_the_best_item_is_armour_and_a_class_reduces_what_is_left():
    jock = ben(gear=["Vest", "Plate"], ranks=("Thick Skin",), class_name="Jock", world=WORLD)
    spared = effects_of(jock, CATALOG).spared(12, is_hit=True)
    assert [(it.value, it.label) for it in spared] == [(-1, "Thick Skin"), (-3, "Plate"), (-2, "Jock")]
    fight = duel(["Club"], ["Vest"]).attack("Ben", "Club", dice=[12]).answer("none")
    assert fight.health("Ben") == 20 - (5 - 2)
    assert fight.edit(Damage("Ben", 4)).health("Ben") == 13


def test_an_npc_that_an_earlier_release_seated_keeps_its_armour():
    fight = lobby(ana(gear=["Club"]), sides=["Red"]).join(
        "Maw", Recruit(ben(), Catalog(), armour=2), npc=True
    )
    assert fight.begin(dice=[20, 1]).attack("Maw", "Club", dice=[12]).answer("none").health("Maw") == 17


def test_a_reroll_is_offered_after_a_failure_once_a_story_day_and_stands():
    fight = duel(["Club", "Coin"]).attack("Ben", "Club", dice=[9])
    assert fight.waiting == ("Ana", "reroll") and fight.ask.safe.choice == "keep"
    assert fight.answer("reroll", dice=[4]).gear("Ana") == ["Club (dropped)", "Coin"]
    assert fight.answer("pass").answer("grapple", target="Ben", dice=[2]).waiting == ("Ben", "action")
    after = codec.dump(fight.carried(ana()))
    for day, left in (0, False), (1, True):
        sheet = fight.game.recruit(after, world_with(*ENTRIES, story_day=day)).character
        assert bool(effects_of(sheet, CATALOG).rerolls(sheet.rerolled)) == left


def test_a_success_is_not_asked_about_and_keeping_a_failure_spends_nothing():
    assert duel(["Club", "Coin"]).attack("Ben", "Club", dice=[12]).waiting == ("Ben", "reaction")
    fight = duel(["Club"], ["Coin"]).attack("Ben", "Club", dice=[12]).answer("dodge", dice=[3]).answer("keep")
    assert fight.health("Ben") == 15 and fight.state.fighters["Ben"].has_reroll


def test_a_weapons_reroll_is_for_its_attacks_and_goes_first():
    assert duel(["Rapier"]).answer("grapple", target="Ben", dice=[2]).waiting == ("Ben", "action")
    fight = duel(["Rapier", "Coin"]).attack("Ben", "Rapier", dice=[5]).answer("reroll", dice=[12])
    assert fight.coming("Ben") == [4] and fight.state.fighters["Ana"].has_reroll


def test_a_moderators_check_can_be_rerolled_unless_it_is_blind():
    fight = duel(["Coin"]).edit(Check("Ana", "social", 12, blind=True)).answer("roll", dice=[3])
    assert fight.waiting == ("Ana", "action")
    fight.edit(Check("Ana", "social", 12)).answer("roll", dice=[11]).answer("reroll", dice=[12])
    assert fight.said("success")


def test_odds_count_bonuses_advantage_and_rerolls():
    fight = duel(["Club", "Charm", "Coin"])
    # A grapple holds on 10, which with +1 is 12 faces of 20.
    assert chances(fight, "Grapple")["held"] == pytest.approx(0.6)
    assert chances(fight, "Grapple, rerolling a failure")["held"] == pytest.approx(1 - 0.4**2)
    fight = duel(["Club"], ["Coin"]).attack("Ben", "Club", dice=[13])
    assert chances(fight, "Dodge: Ana")["dodged"] == pytest.approx(0.5)
    poisoned = duel(["Club"], conditions=[Condition.of(ENTRIES[0])])
    assert chances(poisoned, "Attack: Club")["critical hit"] == pytest.approx(1 / 400)


def test_a_condition_is_inflicted_when_the_hit_lands_and_goes_if_that_is_cancelled():
    assert conditions(duel(["Fang"]).attack("Ben", "Fang", dice=[12]).answer("dodge", dice=[20]), "Ben") == []
    fight = duel(["Fang"], ["Club"]).attack("Ben", "Fang", dice=[12]).answer("none")
    assert fight.attack("Ana", "Club", dice=[18, 8]).coming("Ana") == []
    assert fight.health("Ben") == 20 - 1 - 1 and conditions(fight, "Ben") == ["poisoned"]
    assert conditions(fight.edit(Call("Ben", "cancel hit")), "Ben") == []


def test_a_weapon_that_changes_hands_or_is_given_brings_its_condition():
    handed = duel(["Fang"]).answer("hand over", item="Fang", target="Ben")
    given = duel().edit(Call("Ben", "give", FreakFest().call_detail("give", "Fang", WORLD))).answer("pass")
    for fight in handed, given:
        assert conditions(fight.attack("Ana", "Fang", dice=[12]).answer("none"), "Ana") == ["poisoned"]


def test_an_item_heals_by_dice_and_cures_in_a_fight_and_outside_one():
    fight = duel(["Gauze"], health=10, conditions=[Condition("bleeding", damage=2)])
    assert fight.answer("use", item="Gauze", dice=[3]).health("Ana") == 14 and not conditions(fight, "Ana")
    sheet = ana(gear=["Gauze", "Antidote"], conditions=[Condition("bleeding")], world=WORLD)
    with pytest.raises(Refusal, match="Ana is not poisoned"):
        healing.use_item(sheet, sheet, "Antidote", CATALOG, WORLD)
    assert "no longer bleeding" in healing.use_item(sheet, sheet, "Gauze", CATALOG, WORLD, lambda sides: 1)


def test_a_note_on_armour_does_not_make_it_something_to_use_up():
    assert "use" not in duel(["Vest"]).offered


def test_each_shot_uses_ammunition_and_with_none_the_weapon_is_refused():
    fight = duel(["Revolver", "Rounds"], ranks=("Fanning",)).attack("Ben", "Revolver", dice=[9, 9])
    assert fight.gear("Ana") == ["Revolver"] and fight.said("is out of ammunition")
    with pytest.raises(Refusal, match="needs Rounds"):
        fight.answer("pass").attack("Ben", "Revolver")


def test_an_area_weapon_spends_one_charge_on_all_its_targets():
    fight = encounter(ana(gear=["Grenade"], world=WORLD), ben(), cleo(), world=WORLD)
    fight.attack(["Ben", "Cleo"], "Grenade", dice=[12, 12])
    assert (fight.coming("Ben"), fight.coming("Cleo"), fight.gear("Ana")) == ([3], [3], [])


@pytest.mark.parametrize(
    ("dice", "gear", "coming"),
    [
        ([1], "Shotgun (broken)", []),
        ([5], "Shotgun (jammed)", []),
        ([6], "Shotgun", []),
        ([11], "Shotgun", []),
        ([12], "Shotgun", [4]),
        ([16], "Shotgun", [4]),
        ([17, 3, 8], "Shotgun", [11]),
    ],
)
def test_a_weapons_own_table(dice, gear, coming):
    fight = duel(["Shotgun"]).attack("Ben", "Shotgun", dice=dice)
    assert (fight.gear("Ana"), fight.coming("Ben")) == ([gear], coming)
    if coming:
        assert conditions(fight.answer("none"), "Ben") == (["bleeding"] if dice[0] == 17 else [])


def test_naturals_stay_as_the_base_table_has_them():
    assert duel(["Shotgun"]).attack("Ben", "Shotgun", dice=[20]).offered == ["8", "less", "fatal"]


def test_a_ranks_table_is_for_what_it_covers_until_a_higher_rank_has_bands():
    assert duel(ranks=("Boxer",)).attack("Ben", dice=[12, 1]).coming("Ben") == [5]
    assert duel(ranks=("Boxer", *BRAWLER[:3])).attack("Ben", dice=[5]).coming("Ben") == [1 + 2]


def test_an_npc_bites_to_poison_and_spends_its_reroll():
    fight = lobby(ana(), sides=["Red"], world=WORLD).seat_npc("Snake").begin(dice=[1, 20])
    fight.answer(fight.ask.suggested, dice=[2]).answer(fight.ask.suggested, dice=[7])
    assert terms([it.roll for it in fight.latest if it.roll][1])[-1] == (2, "nature")
    assert conditions(fight.answer("none"), "Ana") == ["poisoned"]


def test_an_npc_comes_with_ammunition_and_cures_itself():
    fight = lobby(ana(gear=["Fang"], world=WORLD), sides=["Red"], world=WORLD).seat_npc("Gunman")
    assert "Rounds (2 charges)" in fight.gear("Gunman")
    fight.begin(dice=[20, 1]).attack("Gunman", "Fang", dice=[12]).answer("none")
    assert fight.ask.suggested.one("item") == "Antidote"


def test_a_simulation_counts_effects():
    def wins(*gear):
        game, sheets = FreakFest(), [ana(gear=["Club", *gear], world=WORLD), ben(gear=["Club"])]
        entrants = [Entrant(it.name, game.recruit(codec.dump(it), WORLD), it.name) for it in sheets]
        (study := Study.of(game, entrants, {}, WORLD)).play(150)
        return study.wins("Ana")

    plain, equipped = wins(), wins("Plate", "Charm", "Coin")
    assert equipped.value - equipped.margin > plain.value + plain.margin


def test_a_shop_sells_only_its_stock():
    catalog, buyer = Catalog.of(WORLD), ana(coins=9)
    with pytest.raises(Refusal, match="only 2 of Key left"):
        shop.buy(buyer, "Key", 3, catalog, WORLD)
    shop.buy(buyer, "Key", 2, catalog, WORLD)
    take_rank(buyer, "Thick Skin", catalog, WORLD)
    assert buyer.coins == 7 and shop.for_sale(catalog) == []
    with pytest.raises(Refusal, match="Thick Skin is sold out"):
        shop.buy(ben(), "Thick Skin", 1, catalog, WORLD)


@pytest.mark.parametrize(
    ("kind", "figures", "refusal"),
    [
        ("item", "armr=2", r"Did you mean armour\? For example: armour=2"),
        ("item", "armour 2", "unclear.* For example: armour=2"),
        ("item", "armour=lots", "whole number.* For example: armour=2"),
        ("item", "bonus=obsreve +2", r"Did you mean observe\? For example: bonus=observe \+2"),
        ("item", "bonus=2", "a roll and a whole number.* For example"),
        ("item", "heals=some", r"number or dice.* For example: heals=1d4\+1"),
        ("item", "inflicts=poisoned", "that is for the kind weapon"),
        ("npc", "inflicts=poisoned", "after the attack"),
        ("item", "bonus=dodge +0", "would do nothing"),
        ("item", "bonus=dodge +1, dodge +2", "two bonuses"),
        ("item", "advantage=damage", "damage is not one"),
        ("item", "advantage=dodge, disadvantage=dodge", "always cancel"),
        ("item", "stock=3", "never sold"),
        ("item", "cures=bleedng", "Did you mean bleeding"),
        ("condition", "price=3", "that is for the kind class"),
        ("weapon", "bonus=dodge +1", "effect on dodge could never apply"),
        ("weapon", "bonus=ranged +1", "effect on ranged could never apply"),
        ("weapon", "armour=1", "its armour could never apply"),
        ("weapon", "inflicts=poisonned", "Did you mean poisoned"),
        ("weapon", "inflicts=stunned", "stuns"),
        ("weapon", "ammo=Shells", "needs the item “Shells”"),
        ("weapon", "ammo=Idol", "give that secret away"),
        ("weapon", "table=5 jams; 6+ 3", "Only a ranged weapon jams"),
        ("weapon", "table=9 miss; 5 3", "could never come up"),
        ("weapon", "table=9 miss; 12+ 3", "next begins at 10"),
        ("weapon", "table=9 explodes", "unclear.* For example: table=5 jams"),
        ("weapon", "table=9 miss; 10+ 3 frozen", "needs the condition “frozen”"),
        ("rank", "table=9 miss; 10+ 3", "set covers"),
        ("rank", "covers=unarmed, table=3 dropped; 4+ 1", "no weapon to lose"),
        ("npc", "attacks=Bite 2 inflicts frozen", "needs the condition “frozen”"),
    ],
)
def test_nothing_is_accepted_and_ignored(kind, figures, refusal):
    with pytest.raises(Refusal, match=refusal):
        catalog = Catalog.of(world_with(*ENTRIES, made := entry(kind, "New", figures)))
        catalog.check()
        catalog.check_cures(made)


@pytest.mark.parametrize(
    "typed", ["observe +2, dodge -1", "+2 to search; −1 dodge", "Observe: 2, dodge: - 1"]
)
def test_a_bonus_as_people_write_it(typed):
    assert entry("item", "Torch", f"bonus={typed}").bonus == ("observe +2", "dodge -1")


@pytest.mark.parametrize("made", ENTRIES, ids=lambda it: it.name)
def test_an_entrys_figures_read_back(made):
    assert entry(made.word, made.name, f"{wording.figures(made)}, note={made.note}") == made


def test_each_kind_fits_a_form():
    assert all(len(kind.hint) <= 100 for kind in KINDS.values())


def test_a_kinds_figures_wording_and_checks_follow_from_its_declaration():
    @dataclass(frozen=True, slots=True)
    class Chest(CatalogEntry):
        locks: Annotated[int, Figure("{} locks", (0, 3))] = 0
        holds: Annotated[tuple[str, ...], Figure(names=("item",))] = ()

    chest = wording.revised(Chest("Oak"), wording.read("locks=4, holds=Key, Coin", Chest))
    assert wording.in_words(chest) == ["4 locks", "holds Key and Coin"]
    assert next(chest.references()) == Reference(("item",), "Key")
    with pytest.raises(Refusal, match="Locks must be from 0 to 3"):
        chest.check()


@pytest.mark.parametrize("seed", range(12))
def test_a_spar_on_any_catalog_kills_nobody_calls_no_moderator_and_ends_by_itself(seed):
    rng, (_, entrants) = random.Random(seed), lineup(FreakFest(), seed)
    spar = Tabletop(FreakFest().as_a_spar(), die=seeded_die(seed))
    for entrant in entrants[0], entrants[-1]:
        spar.join(entrant.name, entrant.recruit, npc=entrant.npc, automatic=entrant.npc)
    spar.begin()
    for _ in range(300):
        if spar.over:
            break
        assert spar.ask.seat is not None
        spar.answer(random_answer(spar.ask, rng))
    assert spar.over and len(spar.winners) <= 1 and not any(it.alert for it in spar.entries)
    assert all(it.character.health >= 0 for it in spar.state.fighters.values())
