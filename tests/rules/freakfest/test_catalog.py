import pytest

from rules.freakfest.catalog import KINDS, Catalog, CharacterClass, Item, Npc, Rank, Weapon, wording
from rules.freakfest.damage_dice import read_damage
from rules.freakfest.enrolment import check_sale
from rules.game import World
from rules.refusal import Refusal
from tests.rules.freakfest.fights import world_with


def test_the_shipped_catalog_is_sound_and_flags_what_is_ours():
    catalog = Catalog.of(World())
    catalog.check()
    for entry in catalog:
        entry.check()
        assert entry.example == (isinstance(entry, Weapon | Item | Npc) or entry.name == "Medic")


def test_a_servers_entry_replaces_the_shipped_one():
    assert Catalog.of(world_with(CharacterClass("JOCK", 30))).character_class("jock").health == 30


@pytest.mark.parametrize(
    ("text", "read"), [("4", (0, 0, 4)), ("d6", (1, 6, 0)), (" 2D6 + 1", (2, 6, 1)), ("1d8−2", (1, 8, -2))]
)
def test_damage_is_a_number_or_dice(text, read):
    assert read_damage(text) == read


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (Weapon("Axe", damage="lots"), "number or dice"),
        (Weapon("Axe", damage="-3"), "number or dice"),
        (Weapon("Axe", damage="1 2"), "number or dice"),
        (Weapon("Axe", damage="999d6"), "number of damage dice"),
        (Weapon("Unarmed"), "another name"),
        (Item("Pill", charges=0), "Charges"),
        (Item("Pill", heals="1d4-4"), "could never heal"),
        (Weapon("Axe", table=("11 miss", "5 breaks", "17+ 4")), "from the lowest total"),
        (Weapon("Axe", table=("1-5 breaks", "12-16 4", "6-11 miss")), "from the lowest total"),
        (Npc("Ghost", health=0), "Health"),
        (CharacterClass("Tank", damage_reduction=100), "Damage reduction"),
        (CharacterClass("Bard", disadvantage=("luck",)), "Disadvantage"),
        (Rank("Boxer", covers=("unarmed",), bands=(15, 5)), "rising"),
        (Rank("Boxer", covers=("unarmed",), bands=(4, 9, 17)), "2 for unarmed"),
        (Rank("Nurse", healing_pool=2, self_healing=3), "Self healing"),
    ],
)
def test_an_impossible_entry_is_refused(entry, cause):
    with pytest.raises(Refusal, match=cause):
        entry.check()


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (Rank("Boxer", 2, "Sparring"), "Sparring"),
        (Rank("Self Defense", 1, "Brawler 01"), "level must be above"),
        (Npc("Ghost", gear=("Chain",)), "Chain"),
        (Item("Brick"), "both a weapon and an item"),
    ],
)
def test_entries_that_do_not_fit_together_are_refused(entry, cause):
    with pytest.raises(Refusal, match=cause):
        Catalog.of(world_with(entry)).check()


def test_a_rank_is_found_without_its_leading_zero():
    assert Catalog.of(World()).rank("brawler 1").name == "Brawler 01"


@pytest.mark.parametrize("kind", [it for it in KINDS.values() if "price" in wording.settable(it)])
@pytest.mark.parametrize("typed", ["price=12 secret=yes", "price=12, secret=yes"])
def test_any_entry_can_be_priced_and_secret(kind, typed):
    entry = wording.revised(kind("Relic"), wording.read(typed, kind))
    assert (entry.price, entry.secret) == (12, True)
    catalog = Catalog.of(world_with(entry))
    assert entry not in catalog.public()
    assert entry in catalog.public(held=[entry])


def test_charges_on_an_item_with_effects_need_something_that_spends_them():
    shells = Item("Shells", charges=3, armour=1)
    with pytest.raises(Refusal, match="never be spent"):
        Catalog.holding([shells]).check_charges(shells)
    Catalog.holding([shells, Weapon("Gun", ammo="shells")]).check_charges(shells)


@pytest.mark.parametrize(
    "stored", [Npc("Maw", price=3), CharacterClass("Bard", price=3), Item("Idol", price=3, secret=True)]
)
def test_a_price_that_is_never_paid_is_refused_unless_it_was_there_already(stored):
    with pytest.raises(Refusal, match="never paid"):
        check_sale(type(stored)(stored.name), stored)
    stored.check()
    check_sale(stored, wording.revised(stored, {"note": "Old"}))
