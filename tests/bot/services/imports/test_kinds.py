"""The columns tell what a table holds, and each cell becomes a typed value."""

import pytest

from bot.services.imports.import_report import remarks
from bot.services.imports.spreadsheets.reading import read_file
from rules.characters.build import Build
from rules.freakfest.catalog import Catalog, CharacterClass, Item, Npc, Rank, Weapon, WeaponKind
from rules.freakfest.character import Character, Gear, Place, Wear
from rules.sheet import Size
from tests.bot.services.imports.files import read, refusal, workbook


def test_six_abilities_make_a_dnd_sheet():
    file = (
        "Name,STR,DEX,CON,INT,WIS,CHA,Lvl,Armor Class,Health,Size,Features,Skills,Race\n"
        'Bruna,16,12,15,8,10,11,5,16,1\u00a0200,Large.,Rage 3; extra attack,"Athletics +6, bluff −1",Orc'
    )
    features, skills = ("rage 3", "extra attack"), {"athletics": 6, "bluff": -1}
    assert read(file) == [Build("Bruna", 16, 12, 15, 8, 10, 11, 5, 16, 1200, Size.LARGE, features, skills)]


@pytest.mark.parametrize(
    ("columns", "cells", "health", "base"),
    [
        ("HP", "12", 12, 12),
        ("Max HP", "12", 12, 12),
        ("HP,Base health", "7,12", 7, 12),
        ("HP (current),HP (max)", "7,12", 7, 12),
        ("Class", "nerd", 15, 15),
        ("Class,Health", "nerd,", 15, 15),
        ("Class,Health", "nerd,-12", -12, 15),
    ],
)
def test_health_of_a_new_character(columns, cells, health, base):
    [character] = read(f"Name,STR,DEX,INT,{columns}\nAna,1,2,3,{cells}")
    assert (character.health, character.base_health) == (health, base)


def test_class_ranks_and_gear_take_the_catalogs_spelling():
    gear = "pistol (Jammed, dropped); 2x bandage; first-aid kit; First Aid Kit (2 charges); Brick x1"
    file = (
        f'Name,STR,DEX,INT,Class,Disadvantage,Ranks,Gear\nAna,1,2,3,NERD.,dex,self-defense;brawler01,"{gear}"'
    )
    inventory = [
        Gear("Pistol", Wear.JAMMED, Place.DROPPED),
        Gear("Bandage"),
        Gear("Bandage"),
        Gear("First Aid Kit", charges=5),
        Gear("First Aid Kit", charges=2),
        Gear("Brick"),
    ]
    ranks = ("Self Defense", "Brawler 01")
    assert read(file) == [Character("Ana", 1, 2, 3, 15, 15, "Nerd", ranks, inventory, "dexterity")]


@pytest.mark.parametrize(
    ("cell", "player"),
    [
        ("123456789012345678", 123456789012345678),
        ("'123456789012345678", 123456789012345678),
        ("<@123456789012345000>", 123456789012345000),
        ("<@!123456789012345678>", 123456789012345678),
        ("@ana.b", "ana.b"),
        ("-", None),
    ],
)
def test_a_player_is_an_id_a_mention_or_a_name(cell, player):
    assert read_file(f"Name,Player,STR,DEX,INT\nAna,{cell},1,2,3".encode()).characters[0].player == player


DART = Weapon("Dart", WeaponKind.THROWN, "3")


@pytest.mark.parametrize(
    ("file", "entry"),
    [
        ("Name,Kind,Damage\nDart,Thrown,3.0", DART),
        ("Name,Type,Damage\nDart,thrown,+3", DART),
        ("Weapon,Type,Dmg\nDart,thrown,3", DART),
        ("Type,Name,Kind,Damage\nweapon,Dart,thrown,3", DART),
        ("Kind,Name,Type,Damage\nweapon,Dart,thrown,3", DART),
        ("Kind,Name,Damage\nweapon,Axe,1d8", Weapon("Axe", damage="1d8")),
        ("Name,Heals,Uses,Kit\nSalve,2,3,TRUE", Item("Salve", 2, 3, kit=True)),
        ("Class,HP,Damage reduction\nTank,25,10%", CharacterClass("Tank", 25, 10)),
        (workbook(Classes=[["Name", "Damage reduction"], ["Tank", 0.1]]), CharacterClass("Tank", 20, 10)),
        ("Name;Covers;Bands;Penalty\nBoxer;Unarmed;6, 14;0", Rank("Boxer", 1, "", ("unarmed",), 0, (6, 14))),
        ("NPC,STR,DEX,INT,Gear\nThug,3,1,0,Brick", Npc("Thug", 3, 1, 0, gear=("Brick",))),
        ("Type,Name,STR,DEX,INT\nNPC,Thug,3,1,0", Npc("Thug", 3, 1, 0)),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_catalog_tables(file, entry):
    assert read(file) == [entry]


def test_one_table_may_mix_kinds_and_one_workbook_may_mix_tables():
    catalog = [
        ["Type", "Name", "Damage", "Heals", "HP"],
        ["thrown", "Dart", 3],
        ["class", "Tank", "-", 0, 25],
    ]
    roster = [["Name", "STR", "DEX", "INT", "Class"], ["Ana", 1, 2, 3, "tank"]]
    ana = Character("Ana", 1, 2, 3, 25, 25, "Tank")
    assert read(workbook(Roster=roster, Catalog=catalog)) == [DART, CharacterClass("Tank", 25), ana]


@pytest.mark.parametrize(
    ("cell", "coins"),
    [("1,200", 1200), ("1.200", 1200), ("2,000", 2000), ("5 gp", 5), ("$12", 12), ("1 coin", 1)],
)
def test_coins_and_prices_in_thousands_or_with_their_unit(cell, coins):
    assert read(f'Name,STR,DEX,INT,Coins\nAna,1,1,1,"{cell}"')[0].coins == coins
    assert read(f'Name,Type,Damage,Cost\nSling,Ranged,1d4,"{cell}"')[0].price == coins


@pytest.mark.parametrize(
    ("file", "why"),
    [
        ("Name,Type,Damage,Cost\nClub,Melee,1d4,5 sp", "“5 sp” is not a whole number"),
        ("Name,STR,DEX,INT,Gear\nAna,1,1,1,Bandage x999999999", "amount of gear"),
        ("Name,Type,Cost\nCudgel,Melee,2", "no Damage column"),
        ("Name,Type,Cost\nCloak,Clothing,2", "“Clothing” is unclear"),
    ],
)
def test_a_refusal_names_the_real_cause(file, why):
    assert why in refusal(file)


def test_a_weapon_with_no_kind_has_it_guessed_aloud():
    file = "Name,Damage\nShortbow,1d6\nCudgel,1d4"
    assert [weapon.kind for weapon in read(file)] == [WeaponKind.RANGED, WeaponKind.MELEE]
    [(_, note)] = remarks(read_file(file.encode()).entries[0], None, read(file)[0], Catalog())
    assert "guessed from the name: ranged" in note
