import re

import discord
import pytest

from tests.support.scenes import encounter, face_off, health, log_channel, undo
from tests.support.server import plain, said


async def test_players_cannot_use_any_moderators_command(server):
    await encounter(server)
    before = await server.export()
    for command, options in {
        "skip": {},
        "end": {},
        "pause": {},
        "resume": {},
        "undo": {"reason": "x"},
        "answer": {"choice": "pass"},
        "remove": {"seat": "Ben"},
        "add": {"npc": "Prankster"},
        "set": {"turn_limit": "1m"},
        "move": {"match": "1"},
        "adjust": {"seat": "Ana", "field": "health", "by": 5, "reason": "x"},
        "damage": {"targets": "Ben", "amount": "5"},
        "heal": {"targets": "Ana", "amount": "5"},
        "condition": {"seat": "Ben", "condition": "stunned"},
        "call": {"seat": "Ben", "ruling": "disqualify"},
        "check": {"seat": "Ben", "stat": "strength"},
    }.items():
        assert "Only a moderator" in await server.refused(server.ana, f"mod {command}", **options)
    assert "Only a moderator" in await server.refused(server.ana, "setup", approval=True)
    assert await server.export() == before


async def test_a_trap_is_rolled_once_for_several_targets(server):
    await encounter(server)
    await server.slash(server.mod, "mod damage", targets="ana, BEN", amount="2d6+1", dice=[3, 4])
    await server.slash(server.mod, "mod heal", targets="Rivals", amount="3")
    assert await health(server) == {"Ana": 12, "Ben": 15}

    assert "Zed" in await server.refused(server.mod, "mod damage", targets="Ana, Zed", amount="1")
    assert "from 0" in await server.refused(server.mod, "mod damage", targets="Ana", amount="-4")


async def test_an_edit_in_mid_roll_waits_for_the_roll_to_be_settled(server):
    await server.dnd_sheet(server.ana, constitution=18, wisdom=14)
    await server.dnd_sheet(server.ben, constitution=18)
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben, first="me")
    await server.click(server.ben, "Accept")
    await server.click(server.ana, "Strike", dice=[10, 8])
    assert await server.waiting() == ("Ana", "reroll")

    assert "field" in await server.refused(
        server.mod, "mod adjust", seat="Ben", field="vigor", by=-1, reason="x"
    )
    await server.slash(server.mod, "mod adjust", seat="Ben", field="endurance", by=-1, reason="Tired")
    assert "queued" in server.last and (await server.seats())["Ben"]["endurance"] == 4

    await server.restart()
    await server.slash(server.mod, "mod skip")
    assert (await server.seats())["Ben"]["endurance"] == 3


@pytest.mark.parametrize(("ending", "winners"), [("mod end", []), ("match yield", ["Ben"])])
async def test_a_match_can_be_ended_in_mid_roll(server, ending, winners):
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben, first="me")
    await server.click(server.ben, "Accept")
    await server.click(server.ana, "Strike", dice=[10, 11])
    assert await server.waiting() == ("Ana", "reroll")

    await server.slash(server.mod if ending == "mod end" else server.ana, ending)
    record = await server.export()
    assert (record["status"], record["winners"]) == ("finished", winners)


async def test_removing_the_current_and_the_last_combatant_keeps_the_order(server):
    await encounter(server, npc="Security Guard", auto=False)
    await server.slash(server.mod, "mod remove", seat="Ana")
    assert await server.waiting() == ("Ben", "action")

    await server.click(server.ben, "Pass")
    assert "not your turn" in said(await server.click(server.ben, "Pass"))
    await server.slash(server.mod, "mod remove", seat="Security Guard")
    assert await server.waiting() == (None, "lull")

    await server.click(server.mod, "End encounter")
    assert (await server.export())["winners"] == []


async def test_a_moderator_plays_an_npc_answers_for_a_player_and_seats_a_latecomer(server):
    await encounter(server, npc="Security Guard", auto=False)
    await server.slash(server.mod, "mod answer", choice="pass", reason="By message")
    await server.slash(server.mod, "mod skip")
    await server.slash(server.mod, "freakfest grapple", target="Ana", dice=[2])
    assert "Security Guard" in server.last and await server.waiting() == ("Ana", "action")

    cy = server.member("Cy")
    await server.freak_sheet(cy)
    assert "has begun" in await server.refused(cy, "match join")
    await server.slash(server.mod, "mod add", player=cy)
    assert "Cy" in await server.seats()


async def test_fouls_conditions_and_disqualifying(server):
    await face_off(server)
    await server.slash(server.mod, "mod call", seat="Ben", ruling="foul")
    assert (await server.seats())["Ben"]["fouls"] == 1
    assert "no conditions" in await server.refused(
        server.mod, "mod condition", seat="Ben", condition="stunned"
    )
    await server.slash(server.mod, "mod call", seat="Ana", ruling="disqualify", reason="Magic")
    assert (await server.export())["winners"] == ["Ben"]

    await encounter(server)
    await server.slash(server.mod, "mod condition", seat="Ben", condition="Stunned")
    await server.click(server.ana, "Pass")
    assert await server.waiting() == ("Ana", "action")


async def test_nobody_moves_during_a_pause(server):
    await face_off(server)
    await server.slash(server.mod, "mod pause")
    assert (await server.export())["status"] == "paused" and server.buttons == []
    assert "paused" in await server.refused(server.ana, "match answer", choice="strike")
    await server.slash(server.ana, "match plan", choice="strike")
    assert await server.waiting() == ("Ana", "strike")

    await server.slash(server.mod, "mod resume", dice=[10, 10])
    assert await server.waiting() == ("Ben", "strike")


async def test_an_open_check_shows_the_roll_and_hides_the_dc(server):
    log = await log_channel(server)
    await encounter(server)
    await server.slash(server.mod, "mod check", seat="Ben", stat="dex", dc=17)
    await server.click(server.ben, "Roll", dice=[15])

    assert "success\n-# d20 15 + 2 DEX = 17" in server.last
    assert "DC" not in str(await server.export(server.ben))
    assert "DC 17" in plain(log.last_message)
    assert await server.waiting() == ("Ana", "action")


async def test_only_moderators_see_a_blind_check(server):
    await encounter(server)
    await server.slash(server.mod, "mod check", seat="Ben", stat="intelligence", dc=12, blind=True)
    click = await server.click(server.ben, "Roll", dice=[17])

    seen = said(click) + server.last + said(await server.slash(server.ben, "match log"))
    assert "d20 17" not in seen and "success" not in seen
    assert "success\n-# d20 17 + 1 INT = 18" in said(await server.slash(server.mod, "match log"))


async def test_every_act_goes_to_the_log_channel_and_ones_own_character_is_marked(server):
    log = await log_channel(server)
    await encounter(server)
    await server.slash(server.mod, "mod adjust", seat="Ben", field="health", by=-2, reason="A *slip*")
    entry = plain(log.last_message)
    assert all(part in entry for part in (server.mod.mention, "Ben's health by −2", "A *slip*", "<t:"))
    assert "own character" not in entry

    await server.freak_sheet(server.mod)
    await server.slash(server.mod, "mod add", player=server.mod)
    await server.slash(server.mod, "mod heal", targets="Mod", amount="1")
    assert "own character" in plain(log.last_message) and "own character" in server.last


async def test_undo_previews_then_restores_health_gear_and_turn_repeatably(server):
    await encounter(server)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="5")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Baseball Bat", dice=[1])
    assert await health(server) == {"Ana": 16, "Ben": 15}

    preview = await server.slash(server.mod, "mod undo", reason="Wrong *target*")
    assert preview.ephemeral and "Ana’s Baseball Bat breaks" in said(preview)
    assert await health(server) == {"Ana": 16, "Ben": 15}
    await server.click(server.mod, "Undo", preview)

    assert "Reason: Wrong *target*" in server.last
    assert await health(server) == {"Ana": 20, "Ben": 15}
    assert "Baseball Bat" in await server.suggestions(server.ana, "freakfest attack", "weapon")
    assert "void" in said(await server.slash(server.ben, "match log"))
    await undo(server)
    assert await health(server) == {"Ana": 20, "Ben": 20}
    assert [step["voided"] for step in (await server.export())["steps"]][-4:] == [True, True, False, False]


async def test_an_undo_takes_the_npcs_reply_with_it(server):
    await server.dnd_sheet(server.ana, constitution=20)
    await server.slash(server.ana, "faceoff challenge", npc="Trent", first="me")
    assert "nothing left" in await server.refused(server.mod, "mod undo", reason="x")
    before = await server.seats()
    await server.click(server.ana, "Strike", dice=[12, 9, 20, 2])

    await undo(server)
    assert await server.seats() == before and await server.waiting() == ("Ana", "strike")


async def test_a_preview_that_play_has_overtaken_undoes_nothing(server):
    await encounter(server)
    await server.click(server.ana, "Pass")
    preview = await server.slash(server.mod, "mod undo", reason="x")
    await server.click(server.ben, "Pass")

    assert "out of date" in said(await server.click(server.mod, "Undo", preview))
    assert "reason" in await server.refused(server.mod, "mod undo", reason=" ")


async def test_undoing_the_end_of_an_encounter_takes_back_what_it_wrote_to_the_sheets(server):
    await encounter(server)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="5")
    await server.slash(server.mod, "mod end")
    await undo(server)
    await undo(server)
    await server.slash(server.mod, "mod end")

    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ben, "match join")
    assert await health(server) == {"Ben": 20}


async def test_hidden_npc_numbers_reach_no_player(server):
    await encounter(server, npc="Security Guard", hidden=True)
    await server.slash(server.mod, "mod adjust", seat="Security Guard", field="health", by=757, reason="Boss")
    await server.slash(server.mod, "mod damage", targets="Security Guard", amount="3")

    seen = [plain(message) for message in server.public()]
    seen += [said(await server.slash(server.ana, command)) for command in ("match status", "match log")]
    seen += [
        (await server.file(server.ana, "match export", format=kind)).decode()
        for kind in ("json", "csv", "markdown")
    ]
    seen += [str(await server.ana.autocomplete(server.channel, "freakfest attack", "target", ""))]
    seen += [
        said(await server.click(server.ana, "Odds")),
        str((await server.click(server.ana, "Attack")).response.components),
    ]
    assert not any(re.search(r"\b(777|774|757)\b", text) for text in seen)
    guard = (await server.seats(server.ana))["Security Guard"]
    assert "health" not in guard and guard["condition"] == "Peak"
    assert (await health(server))["Security Guard"] == 774

    await server.slash(server.mod, "mod set", hide_npcs=False)
    assert "774" in server.last


async def test_setup_keeps_house_rules_and_names_missing_permissions(server):
    await server.slash(server.mod, "setup", house_rules="Best Of: 3, bonus_endurance 2")
    assert "best_of" in await server.refused(server.mod, "setup", house_rules="bestest: 3")
    await face_off(server)
    assert (await server.seats())["Ana"]["endurance"] == 6

    muted = server.guild.create_text_channel(
        "muted", overwrites={server.guild.me: discord.PermissionOverwrite(attach_files=False)}
    )
    report = said(await server.slash(server.mod, "setup", channel=muted))
    assert "lacks Attach Files" in report
