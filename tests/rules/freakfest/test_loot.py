import pytest

from rules.freakfest.catalog import Catalog, Item
from rules.freakfest.character import Character, Gear
from rules.freakfest.loot import Gift, read_gift, veil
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
        (
            'Coin Purse, Gold Ring, Salt and Pepper, "Gold" x2',
            {"Coin Purse": 1, "Gold Ring": 1, "Salt and Pepper": 1, "Gold": 2},
            0,
        ),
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
        ("Gun", "Did you mean BB Gun?"),
        ("Fire x2", "Did you mean Firecrackers?"),
        ("Rope, Base", "Did you mean Baseball Bat?"),
        ("First Aid Kit (2 charges)", "write just First Aid Kit"),
        ("20 gold", "counted in coins"),
        ("20gp", "counted in coins"),
        ("$20", "counted in coins"),
        ("5 silver pieces", "counted in coins"),
        ("10 coins and a Bandage", "unclear"),
        ("10 coins each", "unclear"),
        ("Rope and a Bandage", "unclear"),
        ("2 Ropes and 3 Keys", "unclear"),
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


def test_a_secret_is_veiled_whole_and_not_inside_another_name():
    ana = Character("Ana", inventory=[Gear("Cursed Idol", charges=3), Gear("Cursed Idol Box")])
    account = "Ana hands Cursed Idol (3 charges) and Cursed Idol Box to Ben."
    assert veil(account, [ana], CATALOG) == "Ana hands [secret] and Cursed Idol Box to Ben."
    assert veil(account, [ana], CATALOG, known=["Cursed Idol"]) == account
