"""Foundry's actors."""

import pytest

from tests.bot.services.imports.dnd.samples import foundry, opened
from tests.bot.services.imports.files import refusal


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


def test_a_character_of_2024_is_pointed_out():
    assert "2024 rules" in opened(foundry(source={"rules": "2024"}))[1]
