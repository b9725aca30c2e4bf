"""Foundry's actors."""

import pytest

from rules.sheet import Ability
from tests.bot.services.imports.dnd.samples import built, foundry, opened
from tests.bot.services.imports.files import refusal
from tests.rules.characters.builds import edit


def worn(kind, ac, dex=None, equipped=True):
    system = {"equipped": equipped, "type": {"value": kind}, "armor": {"value": ac, "dex": dex}}
    return {"type": "equipment", "name": "Gear", "system": system}


def effect(key, value, mode=2, **more):
    changes = [{"key": f"system.{key}", "value": value, "mode": mode}]
    return {"name": "Ward", "changes": changes, "disabled": False, "transfer": True} | more


def ring(*effects, **system):
    return {"_id": "ring", "type": "equipment", "system": {"equipped": True} | system, "effects": effects}


def test_an_old_actor_has_its_figures_stored():
    attributes = {"ac": {"value": 17}, "hp": {"value": 2, "max": "30"}}
    skills = {"per": {"value": 1}, "prc": {"value": 2}, "ste": {"value": 0.5}}
    sheet, warnings = opened(foundry(root="data", attributes=attributes, skills=skills))
    assert (sheet.level, sheet.ac, sheet.hp, warnings) == (3, 17, 30, "")
    assert sheet.skill_bonuses() == {"persuasion": 1, "perception": 5, "stealth": 3}
    assert sheet.save_bonuses() == {"strength": 5, "constitution": 4}


def test_a_new_actor_has_its_hit_points_worked_out():
    assert opened(foundry())[0].hp == 10 + 6 + 3 + 3 * 2
    tough = effect("attributes.hp.bonuses.overall", "2 * @classes.fighter.levels")
    assert opened(foundry(ring(tough, effect("abilities.con.value", "19", mode=4))))[0].hp == 19 + 3 * 4 + 6


WARD = effect("attributes.ac.bonus", "+1")


@pytest.mark.parametrize(
    ("items", "effects", "ac"),
    [
        ([], [], 12),
        ([worn("medium", 14, 1), worn("shield", 2)], [], 17),
        ([worn("heavy", 18), worn("shield", 2, equipped=False)], [], 18),
        ([ring(WARD)], [], 13),
        ([ring(WARD)], [WARD | {"origin": "Actor.osk.Item.ring", "transfer": False}], 13),
        ([ring(WARD)], [WARD | {"origin": "Actor.osk.Item.ring", "disabled": True}], 12),
        ([ring(WARD, attunement="required", attuned=False)], [], 12),
        ([ring(WARD, equipped=False)], [], 12),
        ([], [effect("attributes.ac.calc", "unarmoredMonk", mode=5)], 13),
    ],
)
def test_armor_class(items, effects, ac):
    assert opened(foundry(*items, effects=effects))[0].ac == ac


@pytest.mark.parametrize(
    "unclear",
    [
        effect("bonuses.abilities.save", "+1d4"),
        effect("attributes.ac.bonus", "@scale.unknown"),
        effect("attributes.ac.bonus", "9**9**9"),
        effect("attributes.ac.bonus", "1/0"),
        WARD | {"transfer": False, "duration": {"rounds": 10}},
    ],
)
def test_what_is_no_lasting_number_is_named_and_left_out(unclear):
    sheet, warnings = opened(foundry(effects=[unclear]))
    assert (sheet.ac, sheet.saves) == (12, {})
    assert "Ward" in warnings


def test_an_npc_goes_by_its_challenge_rating():
    attributes = {"ac": {"calc": "natural", "flat": 15}, "hp": {"max": 80}}
    npc = foundry(attributes=attributes, details={"cr": 9, "type": {"value": "undead"}}) | {"type": "npc"}
    sheet, _ = opened(npc)
    assert (sheet.ac, sheet.hp, sheet.save_bonuses()) == (15, 80, {"strength": 7, "constitution": 6})
    assert "type undead" in sheet.features


def test_a_vehicle_is_refused():
    assert "a Foundry vehicle" in refusal(foundry() | {"type": "vehicle"})


def test_a_higher_proficiency_bonus_counts_and_an_effect_on_a_total_is_named():
    changes = [
        {"key": f"system.{key}", "mode": 2, "value": "1"} for key in ("attributes.prof", "skills.ste.mod")
    ]
    sheet, warnings = opened(foundry(effects=[{"name": "Stone", "changes": changes}]))
    assert sheet.save_bonuses() == {"strength": 6, "constitution": 5}
    assert "Stone on “skills.ste.mod” is left out" in warnings


def test_a_character_of_2024_has_that_editions_features():
    assert "slots 4/2" in opened(paladin(5, source={"rules": "2024"}))[0].features
    assert "slots 2" in opened(paladin(1, source={"rules": "2024"}))[0].features


def paladin(level, *items, **more):
    actor = foundry(*items, **more)
    actor["items"][0] |= {"name": "Paladin", "system": actor["items"][0]["system"] | {"levels": level}}
    actor["system"]["abilities"]["cha"]["value"] = 16
    return actor


AURA = effect("bonuses.abilities.save", "@abilities.cha.mod")


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"effects": [AURA]},
        {"effects": [AURA | {"name": "Aura of Protection"}]},
        {"bonuses": {"abilities": {"save": "+3"}}},
    ],
)
def test_an_aura_counts_once_however_the_actor_has_it_and_follows(more):
    build, _ = built(paladin(6, ring(effect("bonuses.abilities.save", "1")), **more))
    assert build.sheet().save(Ability.INT) == 3 + 1
    assert edit(build, charisma=20).sheet().save(Ability.INT) == 5 + 1


def test_a_formula_follows_what_it_names():
    gifts = [
        effect("skills.arc.bonuses.check", "max(1, @abilities.wis.mod)"),
        effect("attributes.init.bonus", "@prof + 1"),
    ]
    build, _ = built(foundry(effects=gifts))
    assert (build.sheet().skill("arcana"), build.sheet().initiative) == (1, 2 + 2 + 1)
    sheet = edit(build, level=5, wisdom=18).sheet()
    assert (sheet.skill("arcana"), sheet.initiative, sheet.hp) == (4, 2 + 3 + 1, 19 + 12 + 10)


PLUS_TWO = effect("armor.magicalBonus", "2", mode=4, type="enchantment", origin="Item.forge")


@pytest.mark.parametrize(
    ("magic", "enchantments", "ac"),
    [
        (None, [PLUS_TWO], 20),
        (1, [PLUS_TWO], 20),
        (1, [PLUS_TWO | {"disabled": True}], 19),
        ("@prof", [], 20),
    ],
)
def test_magic_armor(magic, enchantments, ac):
    plate = worn("heavy", 18) | {"effects": enchantments}
    plate["system"]["armor"]["magicalBonus"] = magic
    assert opened(foundry(plate))[0].ac == ac


@pytest.mark.parametrize(
    ("stored", "effects", "ac"),
    [
        ({"calc": "custom", "formula": "12 + @abilities.con.mod"}, [], 14),
        ({"calc": "custom", "formula": "@attributes.ac.armor + @attributes.ac.dex + 1"}, [], 13),
        ({"calc": "natural", "flat": 9}, [], 9),
        ({"calc": "default"}, [effect("attributes.ac.value", "16", mode=4)], 16),
    ],
)
def test_other_ways_to_an_armor_class(stored, effects, ac):
    assert opened(foundry(attributes={"ac": stored}, effects=effects))[0].ac == ac


SCALES = effect("attributes.hp.bonuses.overall", "@classes.sorcerer.levels", name="Draconic Resilience")


@pytest.mark.parametrize(
    ("typed", "effects", "hp"),
    [
        ({}, [], 28),
        ({}, [SCALES], 28),
        ({"level": "1"}, [], 28),
        ({"overall": "3"}, [], 28),
        ({"level": "2"}, [SCALES], 34),
    ],
)
def test_draconic_resilience_counts_once(typed, effects, hp):
    actor = foundry(attributes={"hp": {"bonuses": typed}}, effects=effects)
    actor["items"][0] |= {
        "name": "Sorcerer",
        "system": actor["items"][0]["system"] | {"subclass": "Draconic"},
    }
    assert opened(actor)[0].hp == hp


def test_proficiency_that_is_added_to_a_proficient_skill_counts_too():
    assert (
        opened(foundry(skills={"ste": {"value": 1, "bonuses": {"check": "@prof"}}}))[0].skill("stealth") == 6
    )


def test_advantage_is_taken_and_disadvantage_is_named():
    effects = [effect("skills.prc.roll.mode", "1"), effect("skills.ste.roll.mode", "-1")]
    sheet, warnings = opened(foundry(effects=effects) | {"flags": {"dnd5e": {"initiativeAdv": True}}})
    assert [sheet.knack(it).advantage for it in ("initiative", "perception", "stealth")] == [
        True,
        True,
        False,
    ]
    assert "Disadvantage on stealth" in warnings
