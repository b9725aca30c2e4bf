from copy import deepcopy

import pytest

from rules.freakfest import advancement, coins, conditions, enrolment, inventory, shop
from rules.freakfest.catalog import Catalog, CharacterClass, Item, Rank
from rules.freakfest.character import MOST_COINS, Character, Condition, Gear
from rules.freakfest.checks import d20_of
from rules.game import World
from rules.refusal import Refusal
from tests.rules.freakfest.test_catalog import world_with

WORLD = world_with(
    Item("Bandage", heals=3, price=4),
    Item("Leaflet", price=0),
    Item("Cursed Idol", price=1, secret=True),
    Rank("Fencer", price=7),
    Rank("Slasher Lore", secret=True, price=1),
    CharacterClass("Final Boss", secret=True),
)
CATALOG = Catalog.of(WORLD)


def test_a_purchase_costs_the_price_times_the_count():
    ana = Character("Ana", coins=12)
    assert shop.buy(ana, "band", 3, CATALOG, WORLD) == "Ana buys Bandage ×3 for 12 coins."
    shop.buy(ana, "Leaflet", 1, CATALOG, WORLD)
    assert (ana.coins, [gear.name for gear in ana.inventory]) == (0, ["Bandage"] * 3 + ["Leaflet"])


@pytest.mark.parametrize(
    ("typed", "count", "cause"),
    [
        ("Bandage", 2, "Bandage ×2 costs 8 coins, and Ana has 6"),
        ("Bandage", -1, "from 1 to 24"),
        ("Leaflet", 3, "room for 2 more"),
        ("Pistol", 1, "not for sale"),
        ("Fencer", 1, "Fencer costs 7 coins"),
        ("Fencer", 2, "bought once"),
        ("Cursed Idol", 1, "to buy. Choose Fencer, Bandage or Leaflet."),
        ("Slasher Lore", 1, "to buy. Choose Fencer, Bandage or Leaflet."),
    ],
)
def test_a_refused_purchase_changes_nothing(typed, count, cause):
    ana = Character("Ana", coins=6, inventory=[Gear("Brick") for _ in range(22)])
    before = deepcopy(ana)
    with pytest.raises(Refusal, match=cause):
        shop.buy(ana, typed, count, CATALOG, WORLD)
    assert ana == before


def test_a_rank_costs_its_price_unless_a_moderator_gives_it():
    ana, ben = Character("Ana", coins=10), Character("Ben", coins=10)
    advancement.take_rank(ana, "Fencer", CATALOG, WORLD)
    advancement.take_rank(ben, "Fencer", CATALOG, WORLD, waive_wait=True)
    assert (ana.coins, ben.coins) == (3, 10)


def test_only_a_moderator_knows_of_a_secret_rank():
    ana = Character("Ana", coins=10)
    assert "Slasher Lore" not in [rank.name for rank in advancement.open_ranks(ana, CATALOG)]
    for typed in ("Slasher Lore", "Slasher Lor"):
        with pytest.raises(Refusal, match="There is no rank") as refusal:
            advancement.take_rank(ana, typed, CATALOG, WORLD)
        assert "Slasher" not in str(refusal.value).partition("to choose")[2]
    advancement.take_rank(ana, "Slasher Lore", CATALOG, WORLD, waive_wait=True)
    assert ana.ranks == ("Slasher Lore",)


@pytest.mark.parametrize(
    "head_start",
    [{"coins": 5}, {"ranks": ("Fencer",)}, {"ranks": ("Slasher Lore",)}, {"class_name": "Final Boss"}],
)
def test_a_newcomer_brings_no_coins_and_nothing_priced_or_secret(head_start):
    with pytest.raises(Refusal):
        enrolment.admit(Character("Ana", **head_start), WORLD)


@pytest.mark.parametrize(("amount", "held"), [(0, 0), (-3, 0), (6, 0), (1, MOST_COINS)])
def test_a_refused_payment_moves_nothing(amount, held):
    ana, ben = Character("Ana", coins=5), Character("Ben", coins=held)
    with pytest.raises(Refusal):
        coins.pay(ana, ben, amount)
    assert (ana.coins, ben.coins) == (5, held)


def test_the_emptiest_kit_is_refilled():
    ana = Character("Ana", inventory=[Gear("First Aid Kit", charges=4), Gear("First Aid Kit", charges=2)])
    inventory.refill(ana, "kit", Catalog.of(World()))
    assert [gear.charges for gear in ana.inventory] == [4, 5]


def test_a_condition_replaces_its_namesake_and_can_be_lifted():
    ana = Character("Ana")
    conditions.afflict(ana, Condition("terrified", -1))
    conditions.afflict(ana, Condition("Terrified", -2, turns=3))
    assert [(term.value, term.label) for term in d20_of(ana, "social", Catalog()).terms] == [
        (-2, "Terrified")
    ]
    conditions.lift(ana, "terr")
    assert ana.conditions == []
