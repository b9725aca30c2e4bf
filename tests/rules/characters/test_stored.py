"""Characters as release 1.1 stored them: totals, and the class's features among their own."""

import json

import pytest

from bot.services.characters.sheets import patched
from rules import codec
from rules.characters.choices import choices
from rules.characters.fixed import fixed_numbers
from rules.characters.stored import load_build
from rules.faceoff.competitor import Competitor, Trait
from rules.sheet import Ability, Sheet
from tests.rules.characters.builds import edit


def old(name=None, level=3, scores=(12, 15, 13, 10, 14, 8), granted=(), own=(), **more):
    classes = [{"name": name, "levels": level, "subclass": more.pop("subclass", "")}] if name else []
    fields = {"name": "Ana", **dict(zip(Ability, scores, strict=True)), "level": level, "classes": classes}
    return json.dumps(fields | {"ac": 14, "hp": 21, "features": [*own, *granted], "granted": granted} | more)


def test_what_the_class_filled_in_follows_from_then_on():
    build = load_build(old("monk", granted=["str saves", "dex saves", "ki 3"], own=["tavern brawler"]))
    assert (build.sheet().ac, build.sheet().hp, fixed_numbers(build)) == (14, 21, {})
    sheet = edit(build, level=6, dexterity=18).sheet()
    assert (sheet.ac, sheet.hp, build.features, "ki 6" in sheet.features) == (
        16,
        39,
        ("tavern brawler",),
        True,
    )
    assert "increase0" in [choice.key for choice in choices(build)]


@pytest.mark.parametrize(
    ("stored", "fixed"),
    [
        (old("monk", 6), {"HP": 21}),
        (old("sorcerer", 5, ac=12, hp=27, subclass="draconic"), {"AC": 12, "HP": 27}),
        (old("barbarian", 20, (24, 14, 20, 8, 10, 10), ac=17, hp=245), {}),
        (old("barbarian", 20, (15, 13, 14, 8, 12, 10), ac=13, hp=185), {}),
        (old("bard", ac=13, skills={"arcana": 1, "bluff": 7, "initiative": 3}), {"bluff": 7}),
        (old(saves={"dexterity": 4, "wisdom": 9}, ac=12), {"HP": 21, "WIS save": 9}),
        ('{"name": "From 1.0", "ac": 15, "hp": 9, "skills": {"heal": 0}}', {"AC": 15, "HP": 9}),
        (
            old("monk", skills={"heal": 2, "medicine": 6, "sailing": 0}),
            {"heal": 2, "medicine": 6, "sailing": 0},
        ),
    ],
)
def test_every_stored_number_stands(stored, fixed):
    build, then = load_build(stored), codec.load(Sheet, stored)
    now = build.sheet()
    assert fixed_numbers(build) == fixed
    for field in ("level", "ac", "hp", *Ability):
        assert getattr(now, field) == getattr(then, field)
    assert then.skills == {name: now.stat(name).value for name in then.skills}
    assert then.saves.items() <= now.save_bonuses().items()
    assert load_build(codec.dump(build)) == build


def test_an_aura_in_stored_saves_is_no_proficiency_and_a_monsters_listed_save_is():
    saves = dict(zip(Ability, (6, 3, 5, 2, 6, 9), strict=True))
    guessed = [f"{ability.name.lower()} saves" for ability in Ability]
    paladin = load_build(old("paladin", 6, (16, 10, 14, 8, 10, 16), guessed, saves=saves))
    assert (paladin.saves, paladin.sheet().save_bonuses()) == ({}, saves)
    assert Competitor.of(paladin.sheet()).traits == (Trait.MIND_GAME,)
    assert Trait.GRACEFUL_SAVE in Competitor.of(load_build(old(saves={"dexterity": 5})).sheet()).traits


def test_an_edit_that_was_waiting_for_approval_still_applies():
    build = load_build(old("monk", granted=["ki 3"]))
    waiting = {key: json.loads(old("monk", 4, granted=["ki 4"], own=["alert"]))[key] for key in (
        "level", "classes", "features", "granted"
    )}  # fmt: skip
    after = patched(build, json.dumps(waiting))
    assert (after.features, after.sheet().hp, "ki 4" in after.sheet().features) == (("alert",), 27, True)
    assert patched(build, json.dumps({"features": ["alert", "ki 3"]})).features == ("alert",)
