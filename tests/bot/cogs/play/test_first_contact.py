"""From an empty server to the first attack, and what a server's choice of games keeps out of sight."""

from unittest.mock import patch

from tests.bot.cogs.play.panels import fits_a_phone, labels, options, press, twice
from tests.support.server import said


async def test_a_moderator_and_a_newcomer_each_type_one_command_before_the_first_attack(server):
    mod, ana = server.mod, server.ana
    with patch.object(server, "slash", wraps=server.slash) as typed:
        setup = await server.pick(mod, await server.slash(mod, "setup"), "games", "freakfest")
        assert fits_a_phone(setup) and said(setup).splitlines()[-1].startswith("Next: start a game")
        started = await server.click(mod, "Start", await server.click(mod, "Start a game", setup))
        assert "Add NPC" in labels(started)
        assert "/play makes one" in server.last
        npcs = await server.click(mod, "Add NPC")
        assert "Rowdy Fan · easy" in options(npcs, "npc")
        await server.click(mod, "Add", await server.pick(mod, npcs, "npc", "Rowdy Fan"))

        path = "Make a character", ("class", "Jock"), ("rank", "Self Defense"), ("rank", "Brawler 01")
        form = await press(server, ana, *path, "Name and stats")
        home = await server.fill(ana, form, name="Roxy", strength="4", dexterity="+2", intelligence="0")
        assert "Roxy is ready." in said(home) and fits_a_phone(home)
        assert "you are in its lobby" in said(await server.click(ana, "Join", home))
        await server.click(mod, "Begin", dice=[19, 2])
        await server.click(ana, "Attack")
    assert [call.args for call in typed.call_args_list] == [(mod, "setup"), (ana, "play")]
    steps = (await server.export())["steps"]
    assert any(
        it["seat"] == "Roxy" and "Rowdy Fan" in it["text"] and it.get("roll") for it in steps[-1]["entries"]
    )


async def test_help_the_home_and_suggestions_keep_to_the_servers_games(server):
    ana, mod = server.ana, server.mod
    assert "no game “chess”" in await server.refused(mod, "setup", games="Freak Fest, chess")
    assert "Games: Freak Fest" in said(await server.slash(mod, "setup", games="freak fest"))
    opened = await server.slash(ana, "help")
    assert said(opened).index("/play") < said(opened).index("/inbox") and fits_a_phone(opened)
    assert "/faceoff" not in said(opened) and "<!--" not in said(opened)
    assert {"Face Off", "Dueling", "Whiff", "Features"}.isdisjoint(labels(opened))
    assert "duel" not in await server.suggestions(ana, "help", "topic")
    assert await server.suggestions(ana, "standings", "game") == ["freakfest"]
    assert await server.suggestions(ana, "character show", "kind") == ["Freak Fest"]
    assert not await server.suggestions(mod, "setup", "house_rules", "best_of")
    assert "Start a game" not in labels(await press(server, ana))

    await server.slash(mod, "setup", games="duel, Face-Off")
    assert options(await press(server, mod, "Start a game"), "game") == ["Face Off", "Dueling"]
    form = await press(server, ana, "Make a character", ("class", "wizard"), ("level", "5"), "Name")
    assert "Ysa · D&D · Wizard 5" in said(await server.fill(ana, form, name="Ysa"))
    assert "Games: all" in said(await server.slash(mod, "setup", games="all"))


async def test_setup_leads_to_whiff_and_warns_of_a_channel_that_no_player_sees(server):
    mod = server.mod
    setup = await server.slash(mod, "setup", channel=server.private_channel("office"))
    assert "in a channel that players can see" in said(setup)
    panel = await server.click(mod, "Start a game", setup)
    assert "No player can see this channel" in said(panel) and "Start anyway" in labels(panel)
    whiff = said(await server.slash(mod, "setup", games="whiff"))
    assert "start a game" not in whiff and "/whiff" in whiff
    assert "/whiff" in said(await press(server, server.ana))


async def test_the_setup_panel_is_for_whoever_moderates_now(server):
    role = server.guild.create_role("Referee")
    await server.slash(server.mod, "setup", moderator_role=role)
    referee = server.member("Ref", role)
    panel = await server.slash(referee, "setup")
    assert "on already" in await twice(server, referee, "Approval: off", panel)
    await server.slash(server.mod, "setup", clear="moderator role")
    assert "Only a moderator" in said(await server.pick(referee, panel, "games", "duel"))


async def test_a_player_starts_games_and_fills_their_own_lobby(server):
    ana = server.ana
    panel = await press(server, ana, "Start a game")
    assert options(panel, "game") == ["Face Off", "Dueling", "Olympics"]
    assert options(panel, "npc")[-1] == "more…" and options(panel, "npc")[1].endswith(" · easy")
    panel = await server.pick(ana, panel, "npc", "more choices, from the one numbered 24")
    assert options(panel, "npc")[-2].endswith(" · legendary")
    panel = await server.pick(ana, panel, "game", "duel")
    assert "already has a duel" in await twice(server, ana, "Start", panel)

    assert "Only a moderator, or whoever started" in said(await server.click(server.ben, "Add NPC"))
    npcs = await server.pick(ana, await server.click(ana, "Add NPC"), "npc", "Squire Tamsin")
    await server.restart()
    assert "NPCs have changed" in await twice(server, ana, "Add", npcs)
    assert list(await server.seats()) == ["Squire Tamsin"]

    (label,) = await ana.autocomplete(server.channel, "mod add", "npc", "Aurelia")
    assert label == {"name": "Dame Aurelia Voss · hard (level 11)", "value": "Dame Aurelia Voss"}
    await server.slash(ana, "mod add", npc=label["name"])
    assert "Dame Aurelia Voss" in await server.seats()
