"""Figures that follow their sources, fixed numbers, and what is left to choose."""

from copy import deepcopy

import pytest

from rules.characters.armor import read_armor
from rules.characters.bonuses import read_bonuses
from rules.characters.choices import choices, choose
from rules.characters.wording import differences
from rules.refusal import Refusal
from rules.sheet import Ability, Size
from tests.rules.characters.builds import edit, made


@pytest.mark.parametrize(
    ("classes", "typed", "ac"),
    [
        ("fighter", {"armor": "none"}, 14),
        ("fighter", {"armor": "Studded Leather Armour"}, 16),
        ("fighter", {"armor": "+1 half plate and a shield"}, 20),
        ("fighter", {"armor": "plate", "dexterity": 6}, 18),
        ("fighter", {"armor": "plate, shield +2", "features": "defense", "bonuses": "ac +1"}, 24),
        ("fighter", {"armor": "none", "features": "defense"}, 14),
        ("rogue", {"armor": "leather, natural 13 + dex"}, 17),
        ("barbarian", {"armor": "shield"}, 19),
        ("barbarian", {"armor": "leather"}, 15),
        ("monk", {}, 16),
        ("monk", {"armor": "shield"}, 16),
        ("monk 1, barbarian 1", {}, 16),
        ("monk 1, barbarian 1", {"rules": "2024"}, 17),
        (None, {}, 14),
    ],
)
def test_armor_class(classes, typed, ac):
    assert made(classes, **{"dexterity": 18, "constitution": 16, "wisdom": 14} | typed).sheet().ac == ac


def test_hit_points_of_several_classes_and_a_feeble_constitution():
    assert made("barbarian 2, wizard 1", constitution=16).sheet().hp == 15 + 10 + 7
    assert made("wizard 3", constitution=1).sheet().hp == 3
    assert made("fighter 2, draconic sorcerer 3", bonuses="hp +2 per level").sheet().hp == 16 + 12 + 3 + 10


def test_the_starting_armor_follows_the_class_until_other_armor_is_given():
    assert edit(made("fighter"), classes="wizard").sheet().ac == 10
    assert edit(made("fighter", armor="hide"), classes="wizard").sheet().ac == 12


def test_the_proficiency_bonus_is_never_added_twice():
    sheet = made("bard 9", bonuses="initiative +prof, stealth +prof, saves +1", skills="stealth").sheet()
    assert (sheet.initiative, sheet.skill("stealth"), sheet.skill("arcana")) == (4, 4, 2)
    assert made("bard 2, champion 7").sheet().ability_check(Ability.STR) == 2


@pytest.mark.parametrize(("wisdom", "added"), [(16, 3), (8, 1)])
def test_a_divine_order_adds_wisdom_and_at_least_one(wisdom, added):
    sheet = made("cleric", rules="2024", features="thaumaturge", wisdom=wisdom).sheet()
    assert sheet.skill_bonuses() == {"arcana": added, "religion": added}


def test_a_typed_score_is_the_score_and_a_later_level_raises_it_to_its_limit():
    assert made("barbarian 20", strength=20).sheet().strength == 20
    for rules, highest in (("2014", 24), ("2024", 25)):
        build = edit(made("barbarian 19", strength=22, constitution=16, rules=rules), level=20)
        assert (build.sheet().strength, build.sheet().constitution) == (highest, 20)
    assert edit(build, level=19).sheet().strength == 22


def test_a_fixed_number_stays_until_it_is_freed():
    build = made("paladin 5", ac=12, hp=30, skills="athletics, athletics +9", saves="wis +1", charisma=14)

    def figures():
        sheet = build.sheet()
        return sheet.ac, sheet.hp, sheet.skill("athletics"), sheet.save(Ability.WIS)

    edit(build, level=6)
    assert figures() == (12, 30, 9, 1)
    edit(build, free="hp, wisdom save")
    assert figures() == (12, 40, 9, 5)
    with pytest.raises(Refusal, match="The fixed ones are AC and athletics"):
        edit(build, free="stealth")
    edit(build, free="all")
    assert figures() == (18, 40, 3, 5)


def test_hit_points_with_nothing_to_follow_are_not_freed():
    assert edit(made(hp=30, ac=15), free="all").sheet().hp == 30
    with pytest.raises(Refusal, match="Give it a class"):
        edit(made(hp=30), free="hp")


def test_an_edit_says_all_that_moved():
    before = made("rogue 3", dexterity=15, skills="stealth", hp=20)
    assert differences(before, edit(deepcopy(before), dexterity=16, free="hp")) == [
        *("dexterity 15 → 16", "AC 13 → 14", "HP 20 → 18", "DEX save +4 → +5", "stealth +4 → +5"),
        *("initiative +2 → +3", "freed: HP"),
    ]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("AC +1; +2 to saving throws", ["ac +1", "saves +2"]),
        ("hp +1/level, init +prof, Con saves −1", ["hp +1 per level", "initiative +prof", "con save -1"]),
        ('strength checks + half prof, "rope use" +dex', ["str checks +half prof", '"rope use" +dex']),
    ],
)
def test_bonuses_as_people_type_them(typed, written):
    assert list(map(str, read_bonuses(typed))) == written
    assert read_bonuses(", ".join(written)) == read_bonuses(typed)


@pytest.mark.parametrize(
    ("read", "typed", "why"),
    [
        (read_bonuses, "ac", "Write bonuses as"),
        (read_bonuses, "str +2", "change the score"),
        (read_bonuses, "stelth +2", "Did you mean stealth"),
        (read_bonuses, "ac +1 saves +1", "commas between"),
        (read_bonuses, "+1 to ac and saves", "one bonus at a time"),
        (read_bonuses, "ac +1d4", "Write bonuses as"),
        (read_armor, "chian mail", "Did you mean chain mail"),
        (read_armor, "natural 13 + luck", "unclear"),
    ],
)
def test_what_is_unclear_is_refused(read, typed, why):
    with pytest.raises(Refusal, match=why):
        read(typed)


@pytest.mark.parametrize(
    ("typed", "size", "classes"),
    [
        ("halfling rogue 3", Size.SMALL, "rogue 3"),
        ("Rock Gnome wizard 2 (evocation)", Size.SMALL, "wizard 2 (evocation)"),
        ("level 4 half-orc champion", Size.MEDIUM, "fighter 4 (champion)"),
    ],
)
def test_a_species_gives_the_size_and_is_no_subclass(typed, size, classes):
    build = made(typed)
    assert (build.size, str(*build.classes)) == (size, classes)
    assert made(typed, size=Size.LARGE).size is Size.LARGE


def offered(build):
    return {choice.key: choice for choice in choices(build)}


def test_skills_that_are_there_count_towards_the_class_and_a_backgrounds_do_not():
    skills = offered(made("rogue", skills="bluff, arcana"))["skills"]
    assert (skills.most, "deception" in skills.options, "stealth" in skills.options) == (3, False, True)
    assert offered(made("fighter 1, rogue 1", skills="athletics, survival"))["skills"].most == 1
    assert "skills" not in offered(made("fighter 1, rogue 1", skills="athletics, survival, history, insight"))


def test_a_score_increase_stops_at_20_and_is_taken_once():
    build = made("fighter 6", strength=19)
    assert "strength strength" not in offered(build)["increase0"].options
    choose(build, "increase0", ["strength constitution"])
    assert (build.strength, build.constitution) == (20, 11)
    with pytest.raises(Refusal, match="changed since"):
        choose(build, "increase0", ["constitution constitution"])
    choose(build, "increase1", ["counted"])
    assert list(offered(build)) == ["skills"]


@pytest.mark.parametrize(
    ("typed", "why"),
    [({"armor": "natural 99"}, "out of range"), ({"bonuses": "ac +45"}, "AC must be from 1 to 50")],
)
def test_a_figure_that_no_character_has_is_refused(typed, why):
    with pytest.raises(Refusal, match=why):
        made("fighter", **typed).check()


def test_the_starting_class_stays_first_while_it_is_among_the_classes():
    sheet = edit(made("paladin 6"), classes="sorcerer 2, paladin 6").sheet()
    assert (sheet.ac, sheet.hp) == (18, 10 + 5 * 6 + 2 * 4)
    assert [it for it in Ability if sheet.proficient_in(it)] == [Ability.WIS, Ability.CHA]


@pytest.mark.parametrize(("rules", "initiative"), [("2014", 5 + 1), ("2024", 3)])
def test_alert_and_tough(rules, initiative):
    sheet = made("bard 5", rules=rules, features="alert, tough (feat)").sheet()
    assert (sheet.initiative, sheet.hp) == (initiative, 28 + 10)


def test_mage_armor():
    build = made("wizard", dexterity=14, armor="Mage Armour")
    assert (build.sheet().ac, str(*build.armor)) == (15, "mage armor")


def test_advantage_is_a_bonus_to_a_check_or_a_save():
    build = made(bonuses="advantage on initiative, con save adv, initiative +1")
    assert list(map(str, build.bonuses)) == ["initiative advantage", "con save advantage", "initiative +1"]
    sheet = build.sheet()
    assert [sheet.knack(it).advantage for it in ("initiative", "con save", "con")] == [True, True, False]
    assert (sheet.initiative, sheet.save_bonuses()) == (1, {})
    with pytest.raises(Refusal, match="Only a check or a save"):
        read_bonuses("ac advantage")


SUBCLASSES = {
    "barbarian": "Berserker, Path of the Berserker",
    "bard": "Lore, College of Lore",
    "cleric": "Life, Life Domain",
    "druid": "Land, Circle of the Land",
    "fighter": "Champion",
    "monk": "Open Hand, Way of the Open Hand, Warrior of the Open Hand",
    "paladin": "Devotion, Oath of Devotion",
    "ranger": "Hunter",
    "rogue": "Thief",
    "sorcerer": "Draconic Bloodline, Draconic Sorcery",
    "warlock": "The Fiend, Fiend Patron",
    "wizard": "Evoker, School of Evocation",
}


@pytest.mark.parametrize("name", SUBCLASSES)
def test_every_srd_subclass_names_its_class(name):
    for subclass in SUBCLASSES[name].split(", "):
        for typed in (f"{subclass} 3", f"{name} 3 ({subclass})"):
            assert str(*made(typed).classes) == f"{name} 3 ({subclass.lower()})"


def test_a_blood_hunter_is_no_ranger():
    with pytest.raises(Refusal, match="no D&D class"):
        made("blood hunter 3")
