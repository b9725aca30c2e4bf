"""Fights that keep nothing."""

from bot.referee.referee import Referee
from bot.services.admin.forget import forget_user
from tests.bot.cogs.events.telling import story
from tests.bot.cogs.freakfest.season import fight, give, rule
from tests.bot.cogs.play.panels import press
from tests.bot.cogs.tournaments import cups
from tests.support.scenes import HOUR
from tests.support.server import plain, said
from tests.support.stored import stored


async def cast(server):
    for player, name in ((server.ana, "Mara"), (server.ben, "Theo")):
        await server.freak_sheet(player, name, health=4)
    await give(server, "Mara", "Baseball Bat, Bandage")


async def test_players_spar_with_no_moderator_and_nothing_is_kept(server):
    await cast(server)
    await rule(server, "Mara", "damage", amount=2)
    before = [await stored(server, name) for name in ("Mara", "Theo")]
    await server.slash(server.mod, "event start", name="Opening night")
    await server.slash(server.ana, "freakfest spar", opponent=server.ben)
    await server.click(server.ben, "Join", dice=[2, 20])
    assert "A spar: nobody dies, and nothing is kept" in server.last
    await server.slash(server.ben, "freakfest attack", target="Mara", dice=[12, 1, 2])
    await server.slash(server.ana, "freakfest react", choice="none")
    await server.slash(server.ana, "freakfest use", item="Bandage", character="Mara")
    assert "has none" in await server.refused(server.ben, "freakfest observe")
    await server.slash(server.ben, "freakfest pass")
    assert "Nothing has been told" in await story(server)
    await server.slash(server.ana, "freakfest attack", target="Theo", weapon="bat", dice=[20])
    await server.slash(server.ben, "freakfest react", choice="none")
    assert "3 → 0" in server.last and "Mara wins the spar" in server.last and "spar is over" in server.last
    assert [await stored(server, name) for name in ("Mara", "Theo")] == before
    assert "Nothing needs" in said(await server.slash(server.mod, "inbox"))
    assert "No player has finished" in said(await server.slash(server.ana, "standings"))
    assert "Theo" not in said(await server.slash(server.mod, "event end"))
    assert "Theo" not in await story(server) + said(await server.slash(server.ana, "event recap"))


async def test_anyone_practises_on_an_example_or_a_marked_npc_even_while_in_a_fight(server):
    await cast(server)
    for name, figures in (("Lurker", "health=9"), ("Dummy", "practice=yes, health=1, then=Lurker")):
        await server.slash(server.mod, "mod catalog", kind="npc", name=name, figures=figures)
    offered = await server.suggestions(server.ana, "freakfest spar", "npc")
    assert {"Rowdy Fan", "Dummy"} <= {*offered} and "Lurker" not in offered
    await fight(server, server.ana, server.ben)
    yard = server.guild.create_text_channel("yard")
    assert "no Freak Fest NPC" in await server.refused(
        server.ana, "freakfest spar", npc="Lurker", channel=yard
    )
    await server.slash(server.ana, "freakfest spar", npc="Dummy", channel=yard, dice=[20, 1])
    await server.slash(
        server.ana, "freakfest attack", target="Dummy", weapon="bat", channel=yard, dice=[14, 1]
    )
    assert "Mara wins the spar" in cups.heard(server, yard) and "Lurker" not in cups.heard(server, yard)
    assert await server.waiting() == ("Mara", "action")


async def test_the_home_offers_a_newcomer_a_spar(server):
    await server.freak_sheet(server.ana)
    await server.click(server.ana, "Start", await press(server, server.ana, "Spar"), dice=[20, 1])
    assert "Rowdy Fan" in server.last and await server.waiting() == ("Ana", "action")


async def test_a_spar_that_is_walked_away_from_frees_its_channel(server):
    await server.slash(server.ana, "freakfest spar", npc="Rowdy Fan", dice=[20, 1])
    await server.env.advance_time(25 * HOUR)
    assert "Time has run out, so the spar is over" in "".join(map(plain, server.latest(2)))


async def test_a_tournament_is_played_as_spars_under_the_characters_names(server):
    await server.slash(server.mod, "mod weapon", name="Maul", kind="melee", damage="30")
    await cast(server)
    await give(server, "all", "Maul")
    await rule(server, "Theo", "damage", amount=30)
    await server.slash(server.mod, "event start", name="Cup night")
    await cups.begin(
        server, server.ana, server.ben, npcs="Rowdy Fan, Prankster", game="freakfest", format="round robin"
    )
    before = await stored(server, "Mara")
    for _ in range(3):
        for thread in cups.threads(server):
            if waiting := await server.waiting(thread):
                player = server.ana if waiting[0] == "Mara" else server.ben
                assert "Maul" in said(await server.slash(player, "match status", channel=thread))
                await server.slash(player, "match yield", channel=thread)
    assert "A spar: nobody dies" in cups.heard(server, cups.thread_of(server, "Mara", "Theo"))
    assert (await cups.record(server))["status"] == "finished"
    assert "Nothing has been told" in await story(server)
    assert "no fight or check" in said(await server.slash(server.ana, "event recap"))
    assert await stored(server, "Mara") == before and (await stored(server, "Theo")).dead


async def test_in_a_spars_channel_a_moderator_reaches_the_real_sheet(server):
    await cast(server)
    await server.slash(server.ana, "freakfest spar", opponent=server.ben)
    assert "This challenge is for Ben" in said(await server.click(server.member("Cy"), "Join"))
    await server.click(server.ben, "Join", dice=[20, 2])
    answer = await server.slash(server.mod, "mod damage", targets="Mara", amount="3")
    assert "changed the real sheet" in said(answer)
    await server.slash(server.mod, "mod condition", seat="Mara", condition="cursed")
    await server.slash(server.mod, "mod condition", seat="Theo", condition="stunned")
    assert "Theo is stunned" in server.last and (await server.seats())["Mara"]["health"] == 4
    mara = await stored(server, "Mara")
    assert (mara.health, [it.name for it in mara.conditions]) == (1, ["cursed"])
    assert "two seats or every" in await server.refused(server.mod, "mod damage", targets="all", amount="1")


async def test_a_knockout_is_fought_to_its_final(server):
    await server.slash(server.mod, "mod weapon", name="Maul", kind="melee", damage="30")
    await cast(server)
    await give(server, "all", "Maul")
    await cups.begin(server, server.ana, server.ben, npcs="Rowdy Fan", game="freakfest")
    for _ in range(200):
        if not (going := [(it, who) for it in cups.threads(server) if (who := await server.waiting(it))]):
            break
        thread, (seat, key) = going[0]
        player = server.ana if seat == "Mara" else server.ben
        if key == "action":
            (foe,) = (await server.seats(channel=thread)).keys() - {seat}
            await server.slash(player, "freakfest attack", target=foe, weapon="Maul", channel=thread)
        else:
            await server.slash(server.mod, "mod skip", channel=thread)
    assert (await cups.record(server))["status"] == "finished"
    assert [(await stored(server, name)).health for name in ("Mara", "Theo")] == [4, 4]
    assert "wins the spar" in cups.heard(server, cups.thread_of(server, "Final"))


async def test_a_player_is_forgotten_in_mid_spar_and_in_a_unique_npcs_history(server):
    await cast(server)
    await server.slash(server.mod, "mod catalog", kind="npc", name="Maw", figures="unique=yes")
    for remove in (False, True):
        await server.slash(server.mod, "mod condition", seat="Maw", condition="marked by Mara", remove=remove)
    await server.slash(server.ana, "freakfest spar", opponent=server.ben)
    await server.click(server.ben, "Join", dice=[20, 2])
    bot = server.env.bot
    report = await forget_user(Referee(bot.database, server.die, bot.referee.now), server.ana.id)
    assert (report.closed, report.refused) == ([server.channel.id], [])
    await server.restart()
    card = said(await server.slash(server.mod, "mod catalog", kind="npc", name="Maw"))
    assert "no longer marked by" in card and "Mara" not in card
    assert b"Mara" not in await server.file(server.ben, "match export", format="json")
