import pytest

from tests.bot.cogs.freakfest.season import fight, give, rule
from tests.support.server import said
from tests.support.stored import audit


async def edit(server, kind, name, **options):
    return said(await server.slash(server.mod, "mod catalog", kind=kind, name=name, **options))


async def test_a_moderators_own_rank_and_weapon_work_in_combat(server):
    await server.freak_sheet(server.ana)
    await server.freak_sheet(server.ben)
    await server.slash(server.mod, "mod weapon", name="Sabre", kind="Melee", damage="1d6 + 1", level=2)
    await edit(server, "rank", "Fencer", figures="covers=melee, thrown; Penalty: −1, bands=4, 9, 12")
    await edit(server, "rank", "fencer", figures="weapon level=2, damage_bonus=+2, note=Quick, and: deadly")
    assert "Quick, and: deadly" in said(await server.slash(server.ben, "freakfest catalog", kind="rank"))
    await give(server, "Ana", "sabre")
    await server.slash(server.ana, "freakfest rank", name="fencer")
    await fight(server, server.ana, server.ben)
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="sabre", dice=[13, 4])
    await server.slash(server.ben, "freakfest react", choice="none")
    assert (await server.seats())["Ben"]["health"] == 20 - (4 + 1 + 3 + 2)


async def test_an_edit_never_changes_a_fight_in_progress(server):
    await server.freak_sheet(server.ana)
    await server.freak_sheet(server.ben)
    await server.slash(server.mod, "mod weapon", name="Oar", kind="melee", damage="5")
    await give(server, "Ana", "Oar")
    await fight(server, server.ana, server.ben)
    await server.slash(server.mod, "mod weapon", name="oar", kind="melee", damage="50")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Oar", dice=[12])
    await server.slash(server.ben, "freakfest react", choice="none")
    assert (await server.seats())["Ben"]["health"] == 15


async def test_a_moderator_is_told_that_a_ranged_weapons_damage_is_ignored(server):
    answer = await server.slash(server.mod, "mod weapon", name="Sling", kind="ranged", damage="2d6")
    assert "damage is ignored" in said(answer)
    assert await audit(server) == [("sets the catalog’s weapon Sling: kind=ranged", "", False)]


@pytest.mark.parametrize(
    ("kind", "name", "figures", "cause"),
    [
        ("item", "Tea", "heals=lots", "heals takes a whole number or dice, not “lots”"),
        ("item", "Tea", "kit=maybe", "yes or no"),
        ("item", "Tea", "colour=green", "no field “colour”"),
        ("item", "Tea", "4", "unclear"),
        ("item", "Tea", "heals=-1", "from 0 to"),
        ("item", "Brick", "heals=1", "both a weapon and an item"),
        ("weapon", "Tea", "kind=hot", "melee, thrown or ranged"),
        ("rank", "Tea", "needs=Coffee", "not in the catalog"),
        ("spell", "Tea", "heals=1", "no kind of entry"),
    ],
)
async def test_a_bad_entry_is_refused_with_its_cause(server, kind, name, figures, cause):
    assert cause in await server.refused(server.mod, "mod catalog", kind=kind, name=name, figures=figures)
    assert await audit(server) == []


async def test_entries_are_deleted_unless_shipped_or_in_use(server):
    await server.freak_sheet(server.ana)
    assert "ships" in await edit(server, "item", "Bandage", delete=True)
    assert "example" not in await edit(server, "item", "Bandage", figures="heals=9")
    await edit(server, "item", "Bandage", delete=True)
    assert "Bandage (example)\n-# heals 3" in await edit(server, "item", "band")
    await edit(server, "item", "Tea", figures="heals=1")
    await give(server, "Ana", "Tea")
    assert "sheet of Ana" in await edit(server, "item", "Tea", delete=True)
    await rule(server, "Ana", "take", "tea")
    await edit(server, "item", "Tea", delete=True)
    assert "Tea" not in await server.suggestions(server.mod, "mod give", "item")


async def test_npc_templates_are_the_moderators_secret(server):
    await edit(server, "npc", "Mascot", figures="str=4, health=7, gear=Brick, Bandage")
    assert "Only a moderator" in await server.refused(server.ana, "freakfest catalog", kind="npc")
    assert await server.suggestions(server.ana, "mod catalog", "name", kind="npc") == []
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.mod, "mod add", npc="mascot")
    assert (await server.seats())["Mascot"]["health"] == 7


@pytest.mark.parametrize(("name", "kept"), [("BB Gun", "stuns=yes"), ("Pistol", "level=1, family=handgun")])
async def test_options_left_out_keep_an_examples_figures(server, name, kept):
    assert kept in said(await server.slash(server.mod, "mod weapon", name=name, kind="ranged", damage="2"))


@pytest.mark.parametrize(
    ("kind", "figures", "change"),
    [("item", "heals=1", "give"), ("weapon", "damage=1", "give"), ("rank", "covers=melee", "add rank")],
)
@pytest.mark.parametrize("queued", [False, True])
async def test_what_was_given_in_an_encounter_cannot_be_deleted(server, kind, figures, change, queued):
    await server.freak_sheet(server.ana)
    await server.freak_sheet(server.ben)
    await give(server, "Ana", "Brick")
    await fight(server, server.ana, server.ben)
    if queued:
        await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Brick", dice=[20])
    await edit(server, kind, "Tea", figures=figures)
    await rule(server, "Ana", change, "Tea")
    assert "in an encounter" in await edit(server, kind, "Tea", delete=True)
    await server.slash(server.mod, "mod end")
    assert "sheet of Ana" in await edit(server, kind, "Tea", delete=True)


@pytest.mark.parametrize(
    ("kind", "figures", "warning"),
    [
        ("rank", "penalty=0", "no covers"),
        ("rank", "healing_pool=5, hits=2", "no covers"),
        ("rank", "healing_pool=5", None),
        ("rank", "covers=melee, penalty=0", None),
        ("weapon", "level=1", "no damage"),
        ("weapon", "kind=thrown", "no damage"),
        ("weapon", "damage=1d4", None),
    ],
)
async def test_an_entry_that_would_do_nothing_is_saved_with_a_warning(server, kind, figures, warning):
    answer = await edit(server, kind, "Tea", figures=figures)
    assert "Saved" in answer
    assert warning in answer if warning else "⚠️" not in answer
