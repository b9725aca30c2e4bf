"""The catalog that every server starts with: the game's classes and ranks, and some examples."""

from rules.freakfest.catalog.entry import CatalogEntry
from rules.freakfest.catalog.kinds import CharacterClass, Item, Rank, Weapon, WeaponKind
from rules.freakfest.catalog.npcs import Npc

_STANDARD: tuple[CatalogEntry, ...] = (
    CharacterClass(
        "Jock",
        health=20,
        damage_reduction=25,
        disadvantage=("social",),
        final_push=True,
        no_puzzles=True,
        note="Add 3 points across STR and DEX when writing the sheet.",
    ),
    CharacterClass(
        "Nerd",
        health=15,
        disadvantage_choice=("strength", "dexterity"),
        repairs_on=20,
        puzzle_minutes=3,
        note="Add 3 to INT when writing the sheet.",
    ),
    Rank("Self Defense", 1, covers=("unarmed", "melee"), penalty=-1, self_damage_under=10, weapon_level=1),
    Rank("Brawler 01", 2, "Self Defense", ("unarmed",), penalty=0, self_damage_under=5, damage_bonus=1),
    Rank(
        "Brawler 02",
        3,
        "Brawler 01",
        ("unarmed",),
        hits=1,
        hits_stat="dexterity",
        damage_bonus=2,
        bands=(5, 15),
        knockout_from=18,
    ),
    Rank("Brawler 03", 4, "Brawler 02", ("unarmed",), damage_bonus=3, natural_20_kills=True),
    Rank(
        "Arm Yourself",
        2,
        "Self Defense",
        ("melee",),
        penalty=0,
        weapon_level=2,
        note="Opens the melee and throwing paths. Moderators rule on its better searches, "
        "and set the damage of the one ordinary item that may be kept as a weapon.",
    ),
    Rank("Target Practice", 1, covers=("ranged",), penalty=-1, weapon_level=1),
    Rank(
        "Gun Range Training", 2, "Target Practice", ("firearm",), penalty=0, weapon_level=2, trick_shot=True
    ),
)

_EXAMPLES: tuple[CatalogEntry, ...] = (
    Rank("Medic", 1, healing_pool=10, self_healing=4, example=True),
    Weapon("Pocket Knife", WeaponKind.MELEE, "3", example=True),
    Weapon("Baseball Bat", WeaponKind.MELEE, "4", example=True),
    Weapon("Machete", WeaponKind.MELEE, "1d6+2", level=1, example=True),
    Weapon("Brick", WeaponKind.THROWN, "3", example=True),
    Weapon("Firecrackers", WeaponKind.THROWN, "1d4", targets=3, example=True),
    Weapon("BB Gun", WeaponKind.RANGED, stuns=True, example=True),
    Weapon("Pistol", WeaponKind.RANGED, level=1, family="handgun", example=True),
    Weapon("Hunting Rifle", WeaponKind.RANGED, level=2, family="long barrel", example=True),
    Weapon("Recurve Bow", WeaponKind.RANGED, level=1, family="bow", example=True),
    Item("Bandage", heals=3, example=True),
    Item("Painkillers", heals=5, example=True),
    Item("First Aid Kit", charges=5, kit=True, example=True),
    Npc("Rowdy Fan", 2, 1, 0, health=10, example=True, attacks=("Shove 1d3 -3 to hit",)),
    Npc("Prankster", 0, 3, 1, health=12, gear=("BB Gun",), example=True, attacks=("Trip 1d3 -3 to hit",)),
    Npc("Security Guard", 3, 1, 1, health=20, ranks=("Self Defense",), gear=("Baseball Bat",), example=True),
    Npc("Masked Slasher", 4, 2, 1, health=30, ranks=("Self Defense",), gear=("Machete",), example=True),
)

SHIPPED = _STANDARD + _EXAMPLES
