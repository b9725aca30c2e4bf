import pytest

from rules import codec
from rules.freakfest.catalog import Catalog, Weapon
from rules.freakfest.character import WEEK
from tests.bot.cogs.freakfest.season import fight, gear, give, health, rule
from tests.support.scenes import undo
from tests.support.server import said
from tests.support.stored import audit, stored


@pytest.fixture(autouse=True)
async def two_characters(server):
    await server.freak_sheet(server.ana)
    await server.freak_sheet(server.ben)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("weapon", {"name": "Oar", "kind": "melee", "damage": "5"}),
        ("give", {"character": "Ana", "item": "Brick"}),
        ("catalog", {"kind": "item", "name": "Tea", "figures": "heals=5"}),
        ("day", {}),
        ("approve", {}),
        ("sheet", {"character": "Ben", "change": "damage", "amount": 5}),
    ],
)
async def test_players_cannot_moderate(server, command, options):
    assert "Only a moderator" in await server.refused(server.ana, f"mod {command}", **options)


@pytest.mark.parametrize("in_encounter", [False, True])
async def test_a_moderators_changes_work_alike_in_an_encounter_and_out(server, in_encounter):
    await server.freak_sheet(server.mod, **{"class": "Jock"})
    await server.slash(server.mod, "mod weapon", name="Oar", kind="melee", damage="5")
    if in_encounter:
        await fight(server, server.mod, server.ben)
    await give(server, "mod", "oar", "Brick", "Bandage")
    for change, what in [("confiscate", "oar"), ("take", "brick"), ("drop", "band"), ("recover", "bandage")]:
        await rule(server, "Mod", change, what)
    await rule(server, "Mod", "damage", amount=8, reason="A trap")
    assert "on their own character" in server.last
    assert (await audit(server))[-1] == ("deals 8 damage to Mod", "A trap", True)
    await rule(server, "Mod", "heal", amount=2)
    await rule(server, "Mod", "medic")
    await rule(server, "Ben", "add rank", "self defense")
    await rule(server, "Ben", "add rank", "brawler 01")
    await rule(server, "Ben", "remove rank", "brawler")
    assert (await audit(server))[-1] == ("takes the rank Brawler 01 from Ben", "", False)
    assert "needs no repair" in await server.refused(
        server.mod, "mod sheet", character="Mod", change="repair", what="oar"
    )
    if in_encounter:
        await server.slash(server.mod, "mod end")
    assert (await gear(server, "Mod"), await health(server, "Mod")) == (["Oar (confiscated)", "Bandage"], 16)
    assert [(await stored(server, name)).ranks for name in ("Mod", "Ben")] == [("Medic",), ("Self Defense",)]
    assert "confiscates Mod’s Oar" in said(await server.slash(server.mod, "character history"))


async def test_a_gift_from_another_channel_reaches_the_encounter(server):
    await fight(server, server.ana, server.ben)
    office = server.guild.create_text_channel("office")
    await server.slash(server.mod, "mod give", character="Ana", item="Brick", channel=office)
    assert "gives Brick to Ana" in server.last and server.public(office) == []
    assert await server.suggestions(server.ana, "freakfest attack", "weapon") == ["unarmed", "Brick"]


async def test_an_npc_is_given_gear_by_the_name_of_its_seat(server):
    await fight(server, server.ana, server.ben)
    await server.slash(server.mod, "mod add", npc="Rowdy Fan", auto=False, dice=[1])
    await give(server, "rowdy", "Brick")
    filled = {"character": "Rowdy Fan", "change": "take"}
    assert await server.suggestions(server.mod, "mod sheet", "what", **filled) == ["Brick"]


async def test_mod_call_keeps_to_the_catalog_and_the_audit(server):
    await server.slash(server.mod, "mod weapon", name="Oar", kind="melee", damage="5")
    await fight(server, server.ana, server.ben)
    homemade = codec.dump(Catalog.holding([Weapon("Doom", damage="100")]))
    assert "no weapon" in await server.refused(
        server.mod, "mod call", seat="Ana", ruling="give", detail=homemade
    )
    await server.slash(server.mod, "mod call", seat="Ana", ruling="give", detail="Oar")
    assert "Oar" in (await audit(server))[-1][0]
    await server.slash(server.mod, "mod end")
    assert await gear(server, "Ana") == ["Oar"]


async def test_rest_is_for_those_who_stayed_out_of_combat(server):
    cleo = server.member("Cleo")
    await server.freak_sheet(cleo)
    for name in ("Ana", "Ben", "Cleo"):
        await rule(server, name, "damage", amount=10)
    await fight(server, server.ana, server.ben)
    await server.slash(server.mod, "mod day")
    await server.slash(server.mod, "mod end")
    await server.slash(server.mod, "mod day", days=2)
    assert [await health(server, name) for name in ("Ana", "Cleo")] == [12, 16]
    assert "from 1 to 365" in await server.refused(server.mod, "mod day", days=0)


async def test_an_item_heals_between_encounters_and_as_a_move_in_one(server):
    await give(server, "Ana", "Bandage", "Painkillers")
    await rule(server, "Ben", "damage", amount=15)
    assert "full health" in await server.refused(server.ana, "freakfest use", item="Bandage")
    await server.slash(server.ana, "freakfest use", item="bandage", target="ben", post="Hold *still*.")
    assert "Hold *still*." in server.last and await health(server, "Ben") == 8
    await fight(server, server.ben, server.ana)
    assert "not your turn" in await server.refused(server.ana, "freakfest use", item="pain", target="Ben")
    elsewhere = server.guild.create_text_channel("tent")
    assert "in an encounter" in await server.refused(
        server.ana, "freakfest use", item="pain", target="Ben", channel=elsewhere
    )
    await server.slash(server.ben, "freakfest pass")
    await server.slash(server.ana, "freakfest use", item="pain", target="Ben")
    await server.slash(server.mod, "mod end")
    assert (await health(server, "Ben"), await gear(server, "Ana")) == (13, [])


async def test_a_medics_pool_comes_back_each_day_and_is_no_use_in_combat(server):
    await rule(server, "Ana", "medic")
    await give(server, "Ana", "First Aid Kit")
    await rule(server, "Ben", "damage", amount=19)
    await server.slash(server.ana, "freakfest treat", target="Ben")
    assert "no treatment left" in await server.refused(server.ana, "freakfest treat", target="Ben")
    await server.slash(server.mod, "mod day")
    await server.slash(server.ana, "freakfest treat", target="Ben", amount=3)
    assert (await health(server, "Ben"), await gear(server, "Ana")) == (16, ["First Aid Kit (3 charges)"])
    await fight(server, server.ana, server.ben)
    assert "in an encounter" in await server.refused(server.ana, "freakfest treat", target="Ben")
    assert await gear(server, "Ana") == ["First Aid Kit (3 charges)"]


async def test_gear_is_handed_over_and_dropped(server):
    await give(server, "Ana", "Brick", "Pistol")
    await server.slash(server.ana, "freakfest hand", item="brick", target="Ben")
    await server.slash(server.ana, "freakfest drop", item="pistol")
    assert "out of reach" in await server.refused(server.ana, "freakfest hand", item="pistol", target="Ben")
    await fight(server, server.ben, server.ana)
    assert "Pick the item" in said(await server.click(server.ben, "Drop"))
    await server.slash(server.ben, "freakfest hand", item="brick", target="Ana")
    await server.slash(server.mod, "mod end")
    assert (await gear(server, "Ana"), await gear(server, "Ben")) == (["Pistol (dropped)", "Brick"], [])


async def test_the_fourth_rank_waits_three_real_weeks(server):
    ana = server.ana
    assert "needs Self Defense" in await server.refused(ana, "freakfest rank", name="Brawler 01")
    for name in ("self-defense", "brawler 01", "brawler02"):
        await server.slash(ana, "freakfest rank", name=name)
    assert "Brawler 03" in said(await server.slash(ana, "freakfest rank"))
    await server.slash(server.mod, "mod day", days=30)
    await server.restart(after=3 * WEEK - 60)
    assert "1 hour" in await server.refused(ana, "freakfest rank", name="Brawler 03")
    await server.restart(after=60)
    await server.slash(ana, "freakfest rank", name="Brawler 03")
    assert len((await stored(server, "Ana")).ranks) == 4


async def test_a_nerd_chooses_solves_and_repairs(server):
    ana = server.ana
    await server.freak_sheet(ana, "Nia", **{"class": "nerd"})
    assert await server.suggestions(ana, "freakfest disadvantage", "stat") == ["strength", "dexterity"]
    await server.slash(ana, "freakfest disadvantage", stat="STR")
    assert "made once" in await server.refused(ana, "freakfest disadvantage", stat="dex")
    await give(server, "Nia", "BB Gun")
    await fight(server, ana, server.ben)
    assert "21 minutes" in said(await server.slash(ana, "freakfest puzzle", dice=[7]))
    await server.slash(ana, "freakfest attack", target="Ben", weapon="BB Gun", dice=[5])
    await server.slash(server.mod, "mod end")
    await server.slash(ana, "freakfest repair", dice=[19])
    assert "one a story day" in await server.refused(ana, "freakfest repair")
    await server.slash(server.mod, "mod day")
    await server.slash(ana, "freakfest repair", dice=[20])
    assert await gear(server, "Nia") == ["BB Gun"]


async def test_a_brawler_deals_hits_to_several_targets(server):
    cleo = server.member("Cleo")
    await server.freak_sheet(cleo, "Ben, the Elder")
    for name in ("Self Defense", "Brawler 01", "Brawler 02"):
        await server.slash(server.ana, "freakfest rank", name=name)
    await fight(server, server.ana, server.ben, cleo)
    assert "needs a rank" in await server.refused(
        server.ana, "freakfest attack", target="Ben", trick_shot=True
    )
    await server.slash(
        server.ana, "freakfest attack", target="ben, the elder, Ben", hits=2, dice=[9, 1, 9, 3]
    )

    await server.slash(server.mod, "mod end", dice=[1, 1])
    assert [await health(server, name) for name in ("Ben, the Elder", "Ben")] == [17, 15]


async def test_a_final_push_gives_two_actions_and_a_release_costs_none(server):
    await server.slash(server.ana, "character edit", **{"class": "Jock"})
    await fight(server, server.ana, server.ben)
    await server.slash(server.ana, "freakfest push")
    await server.slash(server.ana, "freakfest grapple", target="Ben", dice=[15])
    await server.slash(server.ana, "freakfest release")
    await server.slash(server.ana, "freakfest observe", dice=[10])
    assert await server.waiting() == ("Ben", "action")


async def pushing_jock(server):
    jock = server.member("Brock")
    await server.freak_sheet(jock, **{"class": "Jock"})
    await fight(server, jock, server.ben)
    await server.slash(jock, "freakfest push")
    return jock


async def test_a_push_counts_for_the_day_on_which_it_was_made(server):
    jock = await pushing_jock(server)
    await server.slash(server.mod, "mod day")
    await server.slash(server.mod, "mod end")
    assert "Final Push: ready" in said(await server.slash(jock, "character show"))
    await fight(server, jock, server.ben)
    await server.slash(jock, "freakfest push")
    await server.slash(server.mod, "mod end")
    assert "Final Push: spent today" in said(await server.slash(jock, "character show"))
    await rule(server, "Brock", "restore push")
    assert "Final Push: ready" in said(await server.slash(jock, "character show"))


async def test_a_new_day_brings_a_spent_push_back_in_a_lobby(server):
    jock = await pushing_jock(server)
    await server.slash(server.mod, "mod end")
    await server.slash(server.mod, "freakfest start")
    await server.slash(jock, "match join", side="Red")
    await server.slash(server.ben, "match join")
    await server.slash(server.mod, "mod day", channel=server.guild.create_text_channel("office"))
    await server.slash(server.mod, "match begin", dice=[2, 20])
    assert "makes a Final Push" in said(await server.slash(jock, "freakfest push"))


async def test_the_buttons_show_a_lone_teammate_before_anything_is_rolled(server):
    await server.slash(server.mod, "freakfest start")
    for player in (server.ana, server.ben):
        await server.slash(player, "match join")
    await server.slash(server.mod, "match begin", dice=[20, 2])
    for label in ("Attack", "Grapple"):
        panel = await server.click(server.ana, label)
        assert panel.ephemeral and "Pick the target" in said(panel)
    assert "Name the target" in await server.refused(server.ben, "match plan", choice="attack")
    await server.click(
        server.ana, "Grapple", await server.pick(server.ana, panel, "target", "Ben"), dice=[10]
    )
    assert "Ana grabs Ben" in server.last


async def test_a_punch_by_default_says_what_could_have_been_used(server):
    await give(server, "Ana", "Pocket Knife", "Machete", "Baseball Bat")
    await fight(server, server.ana, server.ben)
    answer = said(await server.slash(server.ana, "freakfest attack", target="Ben", dice=[2, 1]))
    assert "unarmed" in answer and "could have used Baseball Bat or Pocket Knife:" in answer
    assert "could have" not in server.last


async def test_players_do_not_hear_what_a_hidden_npc_is_given(server):
    await fight(server, server.ana, server.ben)
    await server.slash(server.mod, "mod add", npc="Rowdy Fan", hidden=True, dice=[1])
    await give(server, "Rowdy Fan", "Pistol")
    await rule(server, "Rowdy Fan", "add rank", "Target Practice")
    log = said(await server.slash(server.ana, "match log"))
    assert "changes Rowdy Fan’s sheet" in log and "Pistol" not in log and "Target Practice" not in log


async def test_the_panel_starts_on_the_best_usable_weapon(server):
    await give(server, "Ana", "Pocket Knife", "Machete", "Baseball Bat")
    await fight(server, server.ana, server.ben)
    await server.click(server.ana, "Attack", await server.click(server.ana, "Attack"), dice=[12])
    assert "attacks Ben with Baseball Bat" in server.last


async def test_a_sheets_history_shows_that_a_gift_was_undone(server):
    await fight(server, server.ana, server.ben)
    await give(server, "Ana", "Brick")
    await undo(server, "Wrong player")
    history = said(await server.slash(server.ana, "character history"))
    assert history.count("gives Brick to Ana") == 1 and "(undone)" in history
    assert "undone" not in said(await server.slash(server.ben, "character history"))
