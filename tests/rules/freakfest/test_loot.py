import pytest

from rules.freakfest.catalog import Catalog, Item
from rules.freakfest.loot import Gift, read_gift
from rules.game import World
from rules.refusal import Refusal

CATALOG = Catalog.of(World())
for own in (Item("Cursed Idol", secret=True), Item("9 Iron"), Item("Salt, Coarse")):
    CATALOG.add(own)


@pytest.mark.parametrize(
    ("typed", "gear", "coins"),
    [
        ("Bandage x3, Rusty Key, 50 coins", {"Bandage": 3, "Rusty Key": 1}, 50),
        ("bandage ×2; 2 bandages, 3x Bandage, bandage * 1", {"Bandage": 8}, 0),
        ("1,000 coins, 1 coin, coins x4, 5coins", {}, 1010),
        ("Brick x2,100 coins", {"Brick": 2}, 100),
        ("bat", {"Baseball Bat": 1}, 0),
        ("9 iron, 9 Iron x2, Salt, Coarse", {"9 Iron": 3, "Salt, Coarse": 1}, 0),
        ('"Bandge" x2, “Bat”', {"Bandge": 2, "Bat": 1}, 0),
        ("Bandana, Box 3, Bag of coins, bandana", {"Bandana": 2, "Box 3": 1, "Bag of coins": 1}, 0),
        ("cursed idol", {"Cursed Idol": 1}, 0),
    ],
)
def test_a_list_is_read(typed, gear, coins):
    assert read_gift(typed, CATALOG) == Gift(gear, coins)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Bandge", "Did you mean Bandage?"),
        ("knif", "Did you mean Pocket Knife?"),
        ("Bandage 3", "Did you mean Bandage?"),
        ("idol", "Did you mean Cursed Idol?"),
        ("5 cions", "Did you mean coins?"),
        ("Bandage and Pistol", "unclear"),
        ("Bandage 50 coins", "unclear"),
        ("1d6 coins", "unclear"),
        ("2.5 coins", "unclear"),
        ("Rope x1d4", "unclear"),
        ("50", "unclear"),
        ("coins", "unclear"),
        ("−5 coins", "not -5"),
        ("0 coins", "not 0"),
        ("Bandage x0", "not 0"),
        ("Bandage x25", "not 25"),
        ("Bandage x20, Brick x5", "room for 24"),
        ("Medic", "is a rank"),
        (" , ", "Name what to give"),
        ("q" * 33, "32 characters"),
    ],
)
def test_a_doubtful_list_is_refused(typed, cause):
    with pytest.raises(Refusal) as refusal:
        read_gift(typed, CATALOG)
    assert cause in str(refusal.value)
