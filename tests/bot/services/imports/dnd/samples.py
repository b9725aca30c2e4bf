"""Small files of our own, in the shapes that other programs save."""

import json

from bot.services.imports.import_plan import read_alone
from bot.services.imports.spreadsheets.reading import read_file

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
HOUND = """Bog Hound
Large monstrosity, unaligned
Armor Class 14 (natural armor)
Hit Points 68 (8d10 + 24)
Speed 40 ft.
STR DEX CON INT WIS CHA
18 (+4) 13 (+1) 16 (+3) 5 (−3) 12 (+1) 7 (−2)
Saving Throws Con +6, Cha +1
Skills Perception +4, Sleight of Hand +4
Senses passive Perception 14
Challenge 5 (1,800 XP)
Evasion. It slips out of the way.
Actions
Multiattack. The hound makes three attacks: one with its bite and two with its paws.
"""


def opened(file):
    """The figures of the one character in a file, and its warnings."""
    build, warnings = built(file)
    return build.sheet(), warnings


def built(file):
    read = read_file((file if isinstance(file, str) else json.dumps(file)).encode())
    [(_, build)] = read_alone(read)
    return build, "\n".join(read.warnings)


def scores(sheet):
    return tuple(getattr(sheet, ability) for ability in ABILITIES)


def modifier(type_, subtype, value=None, **more):
    return {"type": type_, "subType": subtype, "value": value, "statId": None, "restriction": ""} | more


def taken(name, level, first=True, features=()):
    listed = [{"definition": {"id": id_, "name": title, "requiredLevel": at}} for id_, title, at in features]
    return {"level": level, "isStartingClass": first, "definition": {"name": name}, "classFeatures": listed}


def stats(*values):
    return [{"id": id_, "value": value} for id_, value in enumerate(values, 1)]


def beyond(*modifiers, **more):
    """A monk of level 5 with 10/16/14/8/14/12."""
    saves = [modifier("proficiency", f"{ability}-saving-throws") for ability in ABILITIES[:2]]
    return {
        "name": "Wren",
        "username": "someone",
        "stats": stats(10, 16, 14, 8, 14, 12),
        "bonusStats": stats(*[None] * 6),
        "overrideStats": stats(*[None] * 6),
        "baseHitPoints": 28,
        "race": {"sizeId": 3, "size": None},
        "classes": [taken("Monk", 5)],
        "modifiers": {"class": [*saves, *modifiers]},
    } | more


def foundry(*items, root="system", effects=(), **more):
    """A fighter of level 3 with 16/14/14/10/12/8, who took 10, 6 and 3 hit points."""
    abilities = {
        name[:3]: {"value": score, "proficient": int(name in ("strength", "constitution"))}
        for name, score in zip(ABILITIES, (16, 14, 14, 10, 12, 8), strict=True)
    }
    gains = [{"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 3}}]
    fighter = {
        "type": "class",
        "name": "Fighter",
        root: {"levels": 3, "hitDice": "d10", "advancement": gains},
    }
    system = {
        "abilities": abilities,
        "attributes": {"ac": {"calc": "default", "flat": None}, "hp": {"value": 4, "max": None}},
        "traits": {"size": "med"},
    }
    actor = {"name": "Osk", "type": "character", root: system | more}
    return actor | {"items": [fighter, *items], "effects": list(effects)}


def monster(name="Bog Hound", **more):
    figures = {"size": "Large", "type": "monstrosity", "hit_points": 68, "armor_class": 14}
    stated = dict(zip(ABILITIES, (18, 13, 16, 5, 12, 7), strict=True))
    return {"name": name, "challenge_rating": 5} | figures | stated | more
