from copy import deepcopy

import pytest

from rules.freakfest import advancement, healing, inventory
from rules.freakfest.catalog import Catalog, Item
from rules.freakfest.character import WEEK, Gear, Wear, new_character
from rules.freakfest.checks import d20_of
from rules.refusal import Refusal
from tests.rules.freakfest.fights import BRAWLER, CATALOG, WORLD, ana, ben, world_with
from tests.support.dice import ScriptedDie


@pytest.mark.parametrize(
    ("health", "class_name", "base"), [(None, None, 20), (None, "nerd", 15), (30, "Nerd", 30)]
)
def test_base_health_is_as_given_else_the_classes(health, class_name, base):
    character = new_character("Ana", 1, 2, 3, health, class_name, CATALOG)
    assert (character.health, character.base_health, character.intelligence) == (base, base, 3)


@pytest.mark.parametrize(
    ("strength", "health", "class_name", "cause"),
    [(99, 20, None, "Strength"), (1, 0, None, "Base health"), (1, 20, "Wizard", "Jock or Nerd")],
)
def test_an_impossible_sheet_is_refused(strength, health, class_name, cause):
    with pytest.raises(Refusal, match=cause):
        new_character("Ana", strength, 0, 0, health, class_name, CATALOG)


def test_a_jam_survives_being_dropped_recovered_and_handed_over():
    giver, receiver = ana(gear=[Gear("Gun", Wear.JAMMED)]), ben()
    inventory.drop(giver, "gun")
    with pytest.raises(Refusal, match="out of reach"):
        inventory.hand_over(giver, receiver, "gun")
    inventory.recover(giver, "gun")
    assert inventory.hand_over(giver, receiver, "gun") == "Ana hands Gun (jammed) to Ben."
    assert (giver.inventory, receiver.inventory) == ([], [Gear("Gun", Wear.JAMMED)])


def test_taking_one_of_two_leaves_the_one_that_works():
    character = ana(gear=["Gun", Gear("Gun", Wear.BROKEN)])
    inventory.take(character, "gun")
    assert character.inventory == [Gear("Gun")]


def test_a_full_sheet_takes_no_more():
    giver, receiver = ana(gear=["Gun"]), ben(gear=["Club"] * 24)
    with pytest.raises(Refusal, match="no room"):
        inventory.hand_over(giver, receiver, "Gun")
    assert giver.inventory == [Gear("Gun")]


def test_a_nerd_clears_a_jam_between_fights_on_a_20_with_one_try_a_day():
    nerd, die = ana(class_name="Nerd", gear=[Gear("Gun", Wear.JAMMED)]), ScriptedDie(19, 20)
    assert "fails" in inventory.attempt_repair(nerd, "gun", CATALOG, WORLD, die)
    with pytest.raises(Refusal, match="one a story day"):
        inventory.attempt_repair(nerd, "gun", CATALOG, WORLD, die)
    inventory.attempt_repair(nerd, "gun", CATALOG, world_with(story_day=1), die)
    assert nerd.inventory == [Gear("Gun")]


def test_an_item_heals_once_and_is_not_wasted():
    user, patient = ana(gear=["Salve"]), ben(health=-2)
    with pytest.raises(Refusal, match="full health"):
        healing.use_item(user, user, "salve", CATALOG, WORLD)
    account = healing.use_item(user, patient, "salve", CATALOG, WORLD)
    assert (account, user.inventory) == ("Ana uses Salve on Ben. Health −2 → 2 (Struggling).", [])


def test_a_medic_shares_a_daily_pool_with_a_lower_cap_on_themselves():
    medic, patient = ana(health=5, ranks=("Medic",), gear=["Salve", "First Aid Kit"]), ben(health=1)
    healing.treat(medic, medic, None, None, CATALOG, WORLD)
    with pytest.raises(Refusal, match="no self-treatment left"):
        healing.treat(medic, medic, 1, None, CATALOG, WORLD)
    with pytest.raises(Refusal, match="from 1 to 6"):
        healing.treat(medic, patient, 7, None, CATALOG, WORLD)
    healing.treat(medic, patient, None, None, CATALOG, WORLD)
    assert (medic.health, patient.health) == (9, 7)
    assert list(map(str, medic.inventory)) == ["Salve", "First Aid Kit (3 charges)"]
    assert healing.medic_pool(medic, CATALOG, WORLD) == (0, 0)
    assert healing.medic_pool(medic, CATALOG, world_with(story_day=1)) == (10, 4)


@pytest.mark.parametrize(
    ("medic", "cause"), [(ana(gear=["Salve"]), "no medic"), (ana(ranks=("Medic",), gear=["Club"]), "uses up")]
)
def test_treatment_takes_a_medic_and_supplies(medic, cause):
    patient, before = ben(health=1), deepcopy(medic)
    with pytest.raises(Refusal, match=cause):
        healing.treat(medic, patient, None, None, CATALOG, WORLD)
    assert (medic, patient.health) == (before, 1)


@pytest.mark.parametrize(
    ("health", "fought", "days", "after"),
    [(10, None, 1, 12), (10, 5, 1, 10), (10, 4, 1, 12), (10, 5, 3, 14), (19, 4, 1, 20), (-10, 1, 9, -10)],
)
def test_each_whole_day_without_combat_restores_2(health, fought, days, after):
    character = ana(health=health, last_combat_day=fought)
    healing.pass_days(character, world_with(story_day=5), days)
    assert character.health == after


def test_a_moderator_damages_heals_and_revives():
    jock = ana(class_name="Jock")
    assert healing.damage(jock, 40, CATALOG) == "Ana takes 30 damage (40 − 10 Jock). Health 20 → −10 (Dead)."
    with pytest.raises(Refusal, match="dead"):
        healing.heal(jock, 5, WORLD)
    healing.revive(jock)
    healing.heal(jock, 50, WORLD)
    assert jock.health == 20
    healing.heal(jock, 5, world_with(house_rules={"overheal": "on"}))
    assert jock.health == 25


def test_ranks_follow_the_tree_the_allowance_and_the_wait():
    character = ana()
    with pytest.raises(Refusal, match="needs Self Defense"):
        advancement.take_rank(character, "Brawler 01", CATALOG, WORLD)
    for rank in BRAWLER[:3]:
        advancement.take_rank(character, rank, CATALOG, WORLD)
    with pytest.raises(Refusal, match="in 1 hour"):
        advancement.take_rank(character, "Brawler 03", CATALOG, world_with(now=3 * WEEK - 60))
    advancement.take_rank(character, "Brawler 03", CATALOG, world_with(now=3 * WEEK))
    assert character.ranks == BRAWLER
    assert advancement.next_rank_at(character, world_with(now=3 * WEEK)) == 6 * WEEK


def test_the_allowance_is_a_house_rule_and_a_moderator_can_waive_the_wait():
    character, world = ana(), world_with(house_rules={"starting_ranks": "1"})
    advancement.take_rank(character, "Medic", CATALOG, world)
    with pytest.raises(Refusal, match="21 days"):
        advancement.take_rank(character, "Self Defense", CATALOG, world)
    advancement.take_rank(character, "Self Defense", CATALOG, world, waive_wait=True)
    assert character.ranks == ("Medic", "Self Defense")


def test_ranks_are_removed_from_the_top():
    character = ana(ranks=BRAWLER[:2])
    with pytest.raises(Refusal, match="Brawler 01 first"):
        advancement.remove_rank(character, "Self Defense", CATALOG)
    advancement.remove_rank(character, "brawler 01", CATALOG)
    assert character.ranks == BRAWLER[:1]


def test_a_nerd_chooses_a_disadvantage_once():
    nerd = ana(class_name="Nerd")
    advancement.choose_disadvantage(nerd, "DEX", CATALOG)
    with pytest.raises(Refusal, match="once"):
        advancement.choose_disadvantage(nerd, "STR", CATALOG)
    assert [d20_of(nerd, it, CATALOG).disadvantage for it in ("str", "dex")] == ["", "Nerd"]


def test_a_nerd_solves_a_puzzle_in_three_minutes_a_pip():
    assert "21 minutes" in advancement.puzzle_time(ana(class_name="Nerd"), CATALOG, ScriptedDie(7))


@pytest.mark.parametrize(
    ("health", "amount", "after", "pool"),
    [(1, None, 15, 0), (1, 2, 7, 8), (14, None, 20, 8), (18, None, 20, 10)],
)
@pytest.mark.parametrize("named", [None, "salve"])
@pytest.mark.parametrize("holder", [0, 1], ids=["the medic's", "the patient's"])
def test_an_items_healing_is_added_to_the_pools(holder, named, health, amount, after, pool):
    medic, patient = both = ana(ranks=("Medic",)), ben(health=health)
    inventory.receive(both[holder], CATALOG.gear("Salve"))
    healing.treat(medic, patient, amount, named, CATALOG, WORLD)
    assert (patient.health, healing.medic_pool(medic, CATALOG, WORLD)[0]) == (after, pool)
    assert medic.inventory == patient.inventory == []


def test_a_medic_uses_their_own_supplies_before_the_patients():
    medic, patient = ana(ranks=("Medic",), gear=["Painkillers"]), ben(health=1, gear=["Bandage"])
    healing.treat(medic, patient, 1, None, CATALOG, WORLD)
    assert (patient.health, medic.inventory, len(patient.inventory)) == (7, [], 1)


def test_even_a_kit_that_heals_is_for_medics_alone():
    world = world_with(Item("Trauma Kit", heals=6, kit=True))
    hurt = ana(health=1, gear=["Trauma Kit"], world=world)
    with pytest.raises(Refusal, match="medic’s treatments"):
        healing.use_item(hurt, hurt, "Trauma Kit", Catalog.of(world), world)
