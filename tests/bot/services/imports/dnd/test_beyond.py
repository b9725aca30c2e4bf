"""D&D Beyond's characters."""

import pytest

from rules.sheet import Size, Training
from tests.bot.services.imports.dnd.samples import beyond, modifier, opened, scores, stats, taken

UNARMORED = modifier("set", "unarmored-armor-class", statId=5)


def armor(kind, ac, equipped=True):
    return {"equipped": equipped, "definition": {"armorTypeId": kind, "armorClass": ac}}


def charm(*modifiers, equipped=True, attuned=True):
    granted = [each | {"requiresAttunement": True} for each in modifiers]
    return {"equipped": equipped, "isAttuned": attuned, "definition": {"grantedModifiers": granted}}


@pytest.mark.parametrize("wrapper", [None, "data", "character"])
def test_a_plain_character(wrapper):
    character = beyond(
        UNARMORED, modifier("proficiency", "sleight-of-hand"), modifier("expertise", "stealth")
    )
    sheet, warnings = opened({"success": True, wrapper: character} if wrapper else character)
    assert (sheet.level, sheet.ac, sheet.hp, sheet.size, warnings) == (5, 15, 38, Size.SMALL, "")
    assert sheet.save_bonuses() == {"strength": 3, "dexterity": 6}
    assert sheet.skill_bonuses() == {"sleight of hand": 6, "stealth": 9}
    assert (sheet.training["stealth"], sheet.skills, sheet.saves) == (Training.EXPERTISE, {}, {})
    assert "ki 5" in sheet.features
    assert "someone" not in repr(sheet)


def test_scores_take_increases_bonuses_items_and_overrides():
    sheet, warnings = opened(
        beyond(
            modifier("bonus", "strength-score", 2),
            modifier("bonus", "dexterity-score", 6),
            modifier("bonus", "charisma-score", 2),
            bonusStats=stats(1, *[None] * 5),
            overrideStats=stats(*[None] * 5, 9),
            inventory=[charm(modifier("set", "intelligence-score", 19), modifier("set", "wisdom-score", 11))],
        )
    )
    assert scores(sheet) == (13, 20, 14, 19, 14, 9)
    assert "DEX would be 22" in warnings


@pytest.mark.parametrize(
    ("inventory", "by_hand", "ac"),
    [
        ([armor(1, 12)], {}, 16),
        ([armor(2, 14), armor(4, 2)], {}, 19),
        ([armor(3, 18), armor(4, 2, equipped=False)], {}, 19),
        ([armor(4, 2)], {}, 15),
        ([charm(modifier("bonus", "armor-class", 1))], {}, 16),
        ([charm(modifier("bonus", "armor-class", 1), attuned=False)], {}, 15),
        ([charm(modifier("bonus", "armor-class", 1), equipped=False)], {}, 15),
        ([], {2: 1, 3: 2}, 18),
        ([armor(3, 18)], {1: 11}, 11),
    ],
)
def test_armor_class(inventory, by_hand, ac):
    values = [{"typeId": kind, "value": value, "valueId": None} for kind, value in by_hand.items()]
    defense = modifier("bonus", "armored-armor-class", 1)
    assert opened(beyond(UNARMORED, defense, inventory=inventory, characterValues=values))[0].ac == ac


def test_a_second_class_gives_no_saves_and_hit_points_only_for_its_own_levels():
    features = [(1, "Proficiencies", 1), (2, "Thick Scales", 1), (3, "Later Gift", 6)]
    sheet, _ = opened(
        beyond(
            modifier("proficiency", "charisma-saving-throws", componentId=1, availableToMulticlass=False),
            modifier("bonus", "hit-points-per-level", 1, componentId=2),
            modifier("bonus", "armor-class", 5, componentId=3),
            classes=[taken("Sorcerer", 3, False, features), taken("Monk", 5)],
            options={"class": [{"definition": {"name": "Metamagic: Twinned Spell"}}], "feat": None},
        )
    )
    assert (sheet.level, sheet.hp, sheet.ac) == (8, 28 + 16 + 3, 13)
    assert sheet.save_bonuses() == {"strength": 3, "dexterity": 6}
    assert {"twinned spell", "slots 4/2"} <= set(sheet.features)


def test_bonuses_to_saves_and_skills():
    by_hand = [{"typeId": 26, "valueId": "10", "value": 3}, {"typeId": 23, "valueId": "2", "value": 11}]
    sheet, warnings = opened(
        beyond(
            modifier("bonus", "saving-throws", 1),
            modifier("half-proficiency", "ability-checks"),
            modifier("bonus", "stealth", 5, restriction="in fog"),
            characterValues=by_hand,
        )
    )
    assert list(sheet.save_bonuses().values()) == [4, 7, 3, 0, 3, 2]
    assert [sheet.skill(name) for name in ("religion", "athletics", "stealth")] == [2, 11, 4]
    assert "in fog" in warnings


def test_a_chosen_size_and_an_unknown_class():
    features = [(1, "Evasion", 2), (2, "Extra Attack", 9)]
    changes = {"race": {"sizeId": 10}, "classes": [taken("Lamplighter", 5, features=features)]}
    sheet, warnings = opened(beyond(modifier("size", "large"), **changes))
    assert (sheet.size, sheet.features) == (Size.LARGE, ("str saves", "dex saves", "evasion"))
    assert "“lamplighter” is unknown" in warnings


def test_a_higher_proficiency_bonus_counts():
    expert = modifier("expertise", "stealth")
    sheet, warnings = opened(beyond(modifier("bonus", "proficiency-bonus", 1), expert))
    assert (sheet.save_bonuses(), sheet.skill("stealth")) == ({"strength": 4, "dexterity": 7}, 11)
    assert "proficiency bonus of +4" in warnings


def test_a_class_of_2024_is_pointed_out():
    monk = taken("Monk", 5) | {"definition": {"name": "Monk", "sources": [{"sourceId": 145}]}}
    assert "2024 rules" in opened(beyond(classes=[monk]))[1]
