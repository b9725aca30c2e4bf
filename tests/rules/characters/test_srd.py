"""The twelve classes, each in its SRD subclass, level by level against the tables of SRD 5.1 and 5.2."""

import pytest

from rules.characters.choices import choices, choose
from rules.knacks import Knack
from rules.sheet import Ability, Training, saves_named
from tests.rules.characters.builds import edit, made

STR, DEX, CON, INT, WIS, CHA = Ability
SCORES = {
    "strength": 17,
    "dexterity": 16,
    "constitution": 14,
    "intelligence": 8,
    "wisdom": 12,
    "charisma": 18,
}


def column(name, cells):
    """A feature at each of the 20 levels. A dash is a level that lacks it."""
    assert len(cells.split()) == 20
    return [cell != "-" and f"{name} {cell.replace('_', ' ')}" for cell in cells.split()]


def since(level, *names):
    return [[at >= level and name for at in range(1, 21)] for name in names]


def slots(cells):
    return column("slots", " ".join("/".join(cell) for cell in cells.split()))


PROFICIENCY = [2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6]
FULL = slots(
    "2 3 42 43 432 433 4331 4332 43331 43332 433321 433321 4333211 4333211 43332111 43332111 "
    "433321111 433331111 433332111 433332211"
)
HALF = "2 3 3 42 42 43 43 432 432 433 433 4331 4331 4332 4332 43331 43331 43332 43332"
PACT = slots("1 2 02 02 002 002 0002 0002 00002 00002 " + "00003 " * 6 + "00004 " * 4)
RAGES = "2 2 3 3 3 4 4 4 4 4 4 5 5 5 5 5 6 6 6"
EXTRA_ATTACK = since(5, "extra attack 1")
#: By class, the columns of both editions.
FEATURES = {
    "barbarian": [
        *since(1, "unarmored defense"), *since(2, "reckless attack", "danger sense"), *EXTRA_ATTACK,
        *since(7, "feral instinct"), *since(11, "relentless rage"), *since(18, "indomitable might"),
        *since(20, "primal champion"),
    ],
    "bard": [
        FULL, *since(2, "jack of all trades"),
        column("bardic inspiration 4", "d6 " * 4 + "d8 " * 5 + "d10 " * 5 + "d12 " * 6),
    ],
    "cleric": [FULL],
    "druid": [FULL, column("wild shape cr", "- 1/4 1/4 1/2 1/2 1/2 1/2 " + "1 " * 13)],
    "fighter": [
        *since(2, "action surge"), column("fighter extra attack", "- - - - 1 1 1 1 1 1 2 2 2 2 2 2 2 2 2 3")
    ],
    "monk": [
        *since(1, "martial arts", "unarmored defense"), *EXTRA_ATTACK, *since(5, "stunning strike"),
        column("ki", "- 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20"),
        *since(2, "flurry of blows", "patient defense", "step of the wind"), *since(7, "evasion"),
    ],
    "paladin": [
        column("lay on hands", "5 10 15 20 25 30 35 40 45 50 55 60 65 70 75 80 85 90 95 100"),
        column("aura of protection", "- " * 5 + "10 " * 12 + "30 " * 3),
        *since(2, "divine smite"), *EXTRA_ATTACK, *since(11, "improved divine smite"),
    ],
    "ranger": EXTRA_ATTACK,
    "rogue": [*since(1, "sneak attack"), *since(7, "evasion")],
    "sorcerer": [FULL],
    "warlock": [PACT, *since(1, "hex"), column("eldritch blast", "1 1 1 1 2 2 2 2 2 2 3 3 3 3 3 3 4 4 4 4")],
    "wizard": [FULL],
}  # fmt: skip
BY_EDITION = {
    ("barbarian", 2014): [column("rage", f"{RAGES} 99"), *since(9, "brutal critical")],
    ("barbarian", 2024): [column("rage", f"{RAGES} 6")],
    ("bard", 2014): since(6, "countercharm"),
    ("bard", 2024): since(7, "countercharm"),
    ("cleric", 2014): [column("channel divinity", "- 1 1 1 1 " + "2 " * 12 + "3 3 3")],
    ("cleric", 2024): [column("channel divinity", "- 2 2 2 2 " + "3 " * 12 + "4 4 4")],
    ("fighter", 2014): since(7, "remarkable athlete"),
    ("fighter", 2024): since(3, "remarkable athlete"),
    ("monk", 2024): since(20, "body and mind"),
    ("paladin", 2014): [slots(f"- {HALF}"), *since(3, "channel divinity 1")],
    ("paladin", 2024): [slots(f"2 {HALF}"), column("channel divinity", "- - " + "2 " * 8 + "3 " * 10)],
    ("ranger", 2014): [slots(f"- {HALF}"), *since(2, "hunter's mark")],
    ("ranger", 2024): [slots(f"2 {HALF}"), *since(1, "hunter's mark")],
    ("rogue", 2014): since(11, "reliable talent"),
    ("rogue", 2024): since(7, "reliable talent"),
    ("sorcerer", 2014): since(1, "draconic resilience"),
    ("sorcerer", 2024): since(3, "draconic resilience"),
}
#: The subclass; hit points at first level and at each later one; saves; starting AC in 2014 and in 2024.
TRAITS = {
    "barbarian": ("path of the berserker", 12, 7, {STR, CON}, 15, 15),
    "bard": ("college of lore", 8, 5, {DEX, CHA}, 14, 14),
    "cleric": ("life domain", 8, 5, {WIS, CHA}, 18, 17),
    "druid": ("circle of the land", 8, 5, {INT, WIS}, 16, 16),
    "fighter": ("champion", 10, 6, {STR, CON}, 18, 16),
    "monk": ("open hand", 8, 5, {STR, DEX}, 14, 14),
    "paladin": ("oath of devotion", 10, 6, {WIS, CHA}, 18, 18),
    "ranger": ("hunter", 10, 6, {STR, DEX}, 16, 15),
    "rogue": ("thief", 8, 5, {DEX, INT}, 14, 14),
    "sorcerer": ("draconic", 6, 4, {CON, CHA}, 16, 13),
    "warlock": ("the fiend", 8, 5, {WIS, CHA}, 14, 14),
    "wizard": ("evocation", 6, 4, {INT, WIS}, 13, 13),
}
#: For each skill, then each expertise, the level that brings it.
PICKS = {
    ("barbarian", 2024): ([1, 1, 3], []),
    ("bard", 2014): ([1, 1, 1, 3, 3, 3], [3, 3, 10, 10]),
    ("bard", 2024): ([1, 1, 1, 3, 3, 3], [2, 2, 9, 9]),
    ("ranger", 2014): ([1, 1, 1], []),
    ("ranger", 2024): ([1, 1, 1], [2, 9, 9]),
    ("rogue", 2014): ([1, 1, 1, 1], [1, 1, 6, 6]),
    ("rogue", 2024): ([1, 1, 1, 1], [1, 1, 6, 6]),
    ("wizard", 2024): ([1, 1], [2]),
}
INCREASES = {"fighter": [4, 6, 8, 12, 14, 16, 19], "rogue": [4, 8, 10, 12, 16, 19]}

every_class = pytest.mark.parametrize("name", TRAITS)
both_editions = pytest.mark.parametrize("year", [2014, 2024])


def levels(name, year, **typed):
    """One character, raised from level 1 to 20."""
    build = made(f"{name} ({TRAITS[name][0]})", rules=str(year), **SCORES, **typed)
    return ((level, edit(build, level=level)) for level in range(1, 21))


@every_class
@both_editions
def test_features_and_spell_slots(name, year):
    columns = [*FEATURES[name], *BY_EDITION.get((name, year), ())]
    for level, build in levels(name, year):
        features = {feature for feature in build.sheet().features if not saves_named(feature)}
        assert features == {cells[level - 1] for cells in columns} - {False}, level


@every_class
@both_editions
def test_scores_hit_points_armor_class_and_saves(name, year):
    _, first, later, starting_saves, *armor_classes = TRAITS[name]
    for level, build in levels(name, year):
        scores, saves, ac = dict(SCORES), starting_saves, armor_classes[year == 2024]
        if level == 20 and name == "barbarian":
            scores, ac = scores | {STR: 21, CON: 18}, 17
        if level == 20 and (name, year) == ("monk", 2024):
            scores, ac = scores | {DEX: 20, WIS: 16}, 18
        if level >= 3 and (name, year) == ("sorcerer", 2024):
            ac = 17
        if level >= 14 and name == "monk":
            saves = set(Ability)
        if level >= 15 and name == "rogue":
            saves = saves | ({WIS} if year == 2014 else {WIS, CHA})
        modifiers = {ability: (scores[ability] - 10) // 2 for ability in Ability}
        scales = level if name == "sorcerer" and (year == 2014 or level >= 3) else 0
        aura = 4 if name == "paladin" and level >= 6 else 0

        sheet = build.sheet()
        assert {ability: sheet.score(ability) for ability in Ability} == scores, level
        assert (sheet.ac, sheet.hp) == (ac, first + later * (level - 1) + modifiers[CON] * level + scales), (
            level
        )
        assert {ability for ability in Ability if sheet.proficient_in(ability)} == saves, level
        for ability in Ability:
            assert (
                sheet.save(ability) == modifiers[ability] + PROFICIENCY[level - 1] * (ability in saves) + aura
            )


@every_class
@both_editions
def test_checks_skills_initiative_and_what_bends_them(name, year):
    for level, build in levels(name, year, skills="stealth, insight expertise"):
        sheet, whole, is_2014 = build.sheet(), PROFICIENCY[level - 1], year == 2014
        jack = whole // 2 if name == "bard" and level >= 2 else 0
        athlete = (whole + 1) // 2 if name == "fighter" and is_2014 and level >= 7 else 0
        score = 21 if (name, level) == ("barbarian", 20) else 17
        strength, dexterity, wisdom = (sheet.modifier(ability) for ability in (STR, DEX, WIS))
        bonuses = {
            "stealth": dexterity + whole,
            "insight": wisdom + 2 * whole,
            "athletics": strength + jack + athlete,
            "arcana": -1 + jack,
            "strength": strength + jack * is_2014 + athlete,
            "charisma": 4 + jack * is_2014,
            "initiative": dexterity + jack * is_2014 + athlete,
        }
        assert {roll: sheet.stat(roll).value for roll in bonuses} == bonuses, level

        is_barbarian, is_champion = name == "barbarian", name == "fighter" and not is_2014 and level >= 3
        might = score if is_barbarian and level >= 18 else None
        knacks = {
            "stealth": Knack(least_face=10 if name == "rogue" and level >= (11 if is_2014 else 7) else 1),
            "arcana": Knack(),
            "athletics": Knack(is_champion, least_total=might),
            "strength": Knack(least_total=might),
            "str save": Knack(least_total=None if is_2014 else might),
            "dex save": Knack(is_barbarian and not is_2014 and level >= 2),
            "initiative": Knack(is_champion or (is_barbarian and level >= 7)),
        }
        assert {roll: sheet.knack(roll) for roll in knacks} == knacks, level


@every_class
@both_editions
def test_what_each_level_leaves_to_choose(name, year):
    skills, expertise = PICKS.get((name, year), ([1, 1], []))
    for level, build in levels(name, year):
        while offered := choices(build):
            options = offered[0].options
            choose(build, offered[0].key, ["feat" if "feat" in options else next(iter(options))])
        taken = len(build.training), [*build.training.values()].count(Training.EXPERTISE), build.increases
        due = (skills, expertise, INCREASES.get(name, [4, 8, 12, 16, 19]))
        assert taken == tuple(sum(at <= level for at in brought) for brought in due), level
