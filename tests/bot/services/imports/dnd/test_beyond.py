"""D&D Beyond's characters."""

import pytest

from rules.faceoff.competitor import Competitor, Trait
from rules.sheet import Ability, Size, Training
from tests.bot.services.imports.dnd.samples import beyond, built, modifier, opened, scores, stats, taken
from tests.rules.characters.builds import edit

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
    assert sheet.training["stealth"] is Training.EXPERTISE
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
    assert (sheet.level, sheet.hp, sheet.ac) == (8, 28 + 16 + 3, 15)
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
    assert (sheet.size, sheet.features) == (Size.LARGE, ("evasion", "str saves", "dex saves"))
    assert "“lamplighter” is unknown" in warnings


def test_a_higher_proficiency_bonus_counts():
    expert = modifier("expertise", "stealth")
    sheet, _ = opened(beyond(modifier("bonus", "proficiency-bonus", 1), expert))
    assert (sheet.save_bonuses(), sheet.skill("stealth")) == ({"strength": 4, "dexterity": 7}, 11)
    assert sheet.proficiency == 4


def test_a_class_of_2024_has_that_editions_features():
    def features(name, level):
        of_2024 = taken(name, level) | {"definition": {"name": name, "sources": [{"sourceId": 145}]}}
        return opened(beyond(classes=[of_2024]))[0].features

    assert "slots 2" in features("Paladin", 1)
    assert "brutal critical" not in features("Barbarian", 9)


def hero(name, level, *modifiers, source="class", features=(), **more):
    """With 10/16/14/8/14/12, and the proficiencies that its class gives."""
    return beyond(classes=[taken(name, level, features=features)], modifiers={source: modifiers}, **more)


@pytest.mark.parametrize(("charisma", "aura"), [(16, 3), (10, 1), (6, 1)])
def test_an_aura_counts_once_is_at_least_one_and_is_no_proficiency(charisma, aura):
    file = hero("Paladin", 6, modifier("bonus", "saving-throws", statId=6), stats=stats(*[10] * 5, charisma))
    sheet, _ = opened(file)
    assert (sheet.save(Ability.CON), sheet.save(Ability.WIS)) == (aura, aura + 3)
    assert not {Trait.TOUGH_COOKIE, Trait.GRACEFUL_SAVE} & {*Competitor.of(sheet).traits}


def test_what_has_an_item_an_aura_or_half_proficiency_in_it_follows():
    stone = charm(modifier("bonus", "saving-throws", 1), modifier("bonus", "ability-checks", 1))
    halves = [modifier("half-proficiency", it) for it in ("ability-checks", "initiative")]
    build, _ = built(hero("Bard", 5, *halves, modifier("bonus", "arcana", statId=5), inventory=[stone]))
    sheet = edit(build, level=9, dexterity=18, wisdom=18).sheet()
    rolls = {"dex save": 4 + 4 + 1, "stealth": 4 + 2 + 1, "arcana": -1 + 2 + 1 + 4, "strength": 2 + 1}
    assert {roll: sheet.stat(roll).value for roll in rolls} == rolls
    assert sheet.hp == 28 + 4 * 5 + 9 * 2


def test_half_proficiency_does_not_add_to_whole():
    both = modifier("half-proficiency", "initiative"), modifier("bonus", "initiative", bonusTypes=[1])
    assert opened(hero("Bard", 5, *both))[0].initiative == 3 + 3


SCALES, SHELL = modifier("set", "unarmored-armor-class", 3), modifier("set", "minimum-base-armor", 17)
TWO_WEAPONS = modifier("bonus", "dual-wield-armor-class", 1)
AXE = {"id": 7, "equipped": True}


def enchanted(piece, *modifiers):
    return piece | {"definition": piece["definition"] | {"grantedModifiers": modifiers}}


@pytest.mark.parametrize(
    ("modifiers", "inventory", "ac"),
    [
        ([SCALES], [armor(1, 11)], 16),
        ([SCALES], [armor(3, 18), armor(4, 2)], 20),
        ([SHELL, modifier("ignore", "unarmored-dex-ac-bonus")], [armor(4, 2)], 19),
        ([], [enchanted(armor(2, 14), modifier("set", "ac-max-dex-modifier", 10))], 17),
        ([modifier("set", "ac-max-dex-armored-modifier", 3)], [armor(2, 15)], 18),
        ([], [enchanted(armor(4, 2), modifier("bonus", "armor-class", -1, restriction="It is small"))], 14),
        ([], [enchanted(armor(4, 2), modifier("bonus", "armor-class", 2, restriction="against arrows"))], 15),
        ([], [charm(modifier("bonus", "unarmored-armor-class", 2))], 15),
        ([], [charm(modifier("bonus", "unarmored-armor-class", 2)), armor(1, 11)], 14),
        ([], [charm(modifier("set", "unarmored-armor-class", 5)), armor(1, 11)], 14),
        ([TWO_WEAPONS], [AXE], 14),
        ([TWO_WEAPONS], [AXE | {"equipped": False}], 13),
    ],
)
def test_other_ways_to_an_armor_class(modifiers, inventory, ac):
    marks = [{"typeId": 18, "valueId": "7", "value": True}]
    assert (
        opened(hero("Rogue", 3, *modifiers, source="race", inventory=inventory, characterValues=marks))[0].ac
        == ac
    )


def test_hit_points_take_a_flat_bonus_but_no_healing_and_draconic_resilience_once():
    healing = modifier("bonus", "hit-points", dice={"diceString": "2d4"})
    sheet, warnings = opened(hero("Monk", 5, modifier("bonus", "hit-points", 5), healing, source="race"))
    assert (sheet.hp, warnings) == (28 + 10 + 5, "")
    file = hero("Sorcerer", 5, modifier("bonus", "hit-points-per-level", 1), SCALES)
    file["classes"][0]["subclassDefinition"] = {"name": "Draconic Bloodline"}
    assert (opened(file)[0].hp, opened(file)[0].ac) == (28 + 10 + 5, 16)


@pytest.mark.parametrize("words", ["Maximum of 22", "Your maximum is now 22", "+2 to score maximum"])
def test_an_increase_may_have_its_own_maximum(words):
    tome = charm(modifier("bonus", "strength-score", 4, restriction=words))
    assert opened(beyond(stats=stats(20, *[10] * 5), inventory=[tome]))[0].strength == 22


def test_primal_champion_counts_once():
    gains = [modifier("bonus", "strength-score", 4), modifier("bonus", "ability-score-maximum", 4, statId=1)]
    assert opened(hero("Barbarian", 20, *gains, stats=stats(18, *[10] * 5)))[0].strength == 22


def test_an_increase_is_left_to_choose_unless_a_feat_was_taken():
    unchosen = modifier("bonus", "choose-an-ability-score", 1, componentId=9)
    build, warnings = built(hero("Monk", 4, unchosen, unchosen))
    assert (build.increases, "not been chosen" in warnings) == (0, True)
    build, warnings = built(hero("Monk", 4, unchosen, feats=[{"componentId": 9}]))
    assert (build.increases, warnings) == (1, "")


def test_a_warlock_has_the_files_spells():
    spells = [{"spells": [{"definition": {"name": "Eldritch Blast"}}]}]
    features = opened(hero("Warlock", 5, classSpells=spells))[0].features
    assert ("eldritch blast 2" in features, "hex" in features) == (True, False)


def test_a_feature_that_an_optional_one_replaces_is_gone():
    more = {
        "features": [(1, "Favored Enemy", 1), (2, "Extra Attack", 5)],
        "options": {"class": [{"componentId": 1, "definition": {"id": 40, "name": "Undead"}}]},
    }
    gift = modifier("proficiency", "nature", componentId=40)
    sheet, _ = opened(hero("Ranger", 5, gift, **more))
    assert ({"favored enemy undead", "extra attack 1"} <= {*sheet.features}, sheet.skill("nature")) == (
        True,
        2,
    )
    swapped = [{"classFeatureId": 70 + id_, "affectedClassFeatureId": id_} for id_ in (1, 2)]
    sheet, warnings = opened(hero("Ranger", 5, gift, optionalClassFeatures=swapped, **more))
    assert (sheet.features, sheet.skill("nature"), warnings) == (
        ("str saves", "dex saves", "slots 4/2"),
        -1,
        "",
    )


def test_advantage_that_always_holds_is_taken_and_any_other_is_named():
    sheet, warnings = opened(
        beyond(
            *(modifier("advantage", it) for it in ("initiative", "perception", "wisdom-saving-throws")),
            modifier("advantage", "saving-throws", restriction="Against poison"),
            modifier("advantage", "strength-ability-checks", componentId=7),
            modifier("disadvantage", "stealth"),
            classes=[taken("Barbarian", 5, features=[(7, "Rage", 1)])],
        )
    )
    rolls = ("initiative", "perception", "wis save", "con save", "athletics")
    assert [sheet.knack(it).advantage for it in rolls] == [True, True, True, False, False]
    assert all(it in warnings for it in ("Against poison", "Rage’s advantage", "Disadvantage on stealth"))
