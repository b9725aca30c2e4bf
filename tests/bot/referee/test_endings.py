"""How fights end, and what becomes of those who leave one."""

from tests.bot.cogs.freakfest.season import fight
from tests.bot.cogs.freakfest.season import health as stored_health
from tests.support.channels import messages_sent
from tests.support.scenes import HOUR, encounter, health
from tests.support.server import plain, said


async def test_a_won_fight_calls_and_times_nobody_and_anyone_may_still_act(server):
    await encounter(server, turn_limit="1h")
    await server.slash(server.mod, "mod give", character="Ana", item="Bandage")
    await server.slash(server.mod, "mod condition", seat="Ana", condition="bleeding", damage=1)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="25")
    posted = len(server.public())
    await server.env.advance_time(9 * HOUR)
    assert len(server.public()) == posted and await health(server) == {"Ana": 20, "Ben": -5}
    assert "No match" in said(await server.slash(server.ana, "match list"))

    assert "Ana heals Ben" in said(
        await server.slash(server.ana, "freakfest use", item="Bandage", target="Ben")
    )
    assert not messages_sent(server)[-1]["allowed_mentions"].get("users")
    panel = await server.pick(server.ana, await server.click(server.ana, "Move"), "*", "pass")
    await server.click(server.ana, "Confirm", panel)
    assert (await health(server))["Ana"] == 18
    await server.click(server.mod, "End encounter")
    assert "Summary of 1 round" in server.last


async def test_an_end_that_would_kill_waits_for_the_moderators_word(server):
    await encounter(server)
    await server.slash(server.mod, "mod adjust", seat="Ana", field="health", by=10, reason="Fresh")
    await server.slash(server.mod, "mod damage", targets="Ben", amount="19")
    await server.slash(server.mod, "mod catalog", kind="weapon", name="Maul", figures="kind=melee, damage=12")
    await server.slash(server.mod, "mod give", character="Ana", item="Maul")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Maul", dice=[14])
    await server.slash(server.mod, "mod end", dice=[2])
    assert "would kill Ben" in await server.refused(server.mod, "mod end")
    await server.click(server.mod, "Cancel the hit")
    assert (await server.export())["status"] == "finished" and await stored_health(server, "Ben") == 1


async def test_whoever_leaves_is_free_at_once_and_an_undo_says_why_it_cannot_have_them_back(server):
    await encounter(server, npc="Security Guard", auto=False)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="3")
    await server.slash(server.ben, "match yield")
    yard = server.guild.create_text_channel("yard")
    await server.slash(server.mod, "freakfest start", channel=yard)
    await server.slash(server.ben, "match join", channel=yard)
    assert (await server.seats(channel=yard))["Ben"]["health"] == 17
    refusal = await server.refused(server.mod, "mod undo", reason="A mistake")
    assert "Ben has since joined another encounter" in refusal

    await server.slash(server.ben, "match yield", channel=yard)
    await server.slash(server.mod, "mod heal", targets="Ben", amount="2")
    await server.slash(server.mod, "mod add", player=server.ben)
    assert (await health(server))["Ben"] == 19
    await server.slash(server.ben, "match yield")
    await server.slash(server.mod, "mod heal", targets="Ben", amount="1")
    await server.slash(server.mod, "mod end")
    assert await stored_health(server, "Ben") == 20


async def test_someone_who_waits_in_a_lobby_rests_and_that_can_be_undone(server):
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "mod damage", targets="Ana", amount="5")
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ana, "match join")
    office = server.guild.create_text_channel("office")
    await server.slash(server.mod, "mod day", channel=office)
    assert await health(server) == {"Ana": 17}
    await server.click(server.mod, "Undo", server.latest(1, office)[0])
    assert await health(server) == {"Ana": 15}


async def won_during_an_event(server):
    await server.slash(server.mod, "event start", name="Carnival")
    await encounter(server)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="20")
    return await server.slash(server.mod, "event end", reward="2 coins")


async def test_the_end_of_an_event_asks_about_a_won_fight_which_is_then_in_its_recap(server):
    await server.click(server.mod, "End fights and event", await won_during_an_event(server))
    told = "\n".join(map(plain, server.latest(3)))
    assert "Ana beat Ben" in told and "Reward: 2 coins" in told


async def test_a_fight_that_outlasts_its_event_belongs_to_it(server):
    await server.click(server.mod, "End only the event", await won_during_an_event(server))
    await server.slash(server.mod, "mod end")
    assert "Ana beat Ben" in said(await server.slash(server.ana, "event recap"))


async def test_a_match_is_not_moved_out_of_its_players_sight_and_leaves_a_link(server):
    await encounter(server)
    refusal = await server.refused(
        server.mod, "mod move", match="1", channel=server.private_channel("a", server.ana)
    )
    assert "Ben" in refusal and "Ana" not in refusal
    den = server.private_channel("den", server.ana, server.ben)
    await server.slash(server.mod, "mod move", match="1", channel=den)
    assert f"has moved to {den.mention}" in server.last


async def test_a_condition_is_lifted_from_whoever_of_several_has_it(server):
    for player in (server.ana, server.ben):
        await server.freak_sheet(player)
    await server.slash(server.mod, "mod condition", seat="Ben", condition="bleeding")
    await server.slash(server.mod, "mod condition", seat="all", condition="bleeding", remove=True)
    assert "rules Ben no longer bleeding" in server.last
    await fight(server, server.ana, server.ben)
    for name in ("bleeding", "stunned"):
        await server.slash(server.mod, "mod condition", seat="Ben", condition=name)
        await server.slash(server.mod, "mod condition", seat="all", condition=name, remove=True)
        assert (await server.seats())["Ben"]["notes"] == []


async def test_a_word_of_a_name_will_do_and_a_buried_result_is_repeated_privately(server):
    await encounter(server, npc="Security Guard", name="The Janitor")
    await server.slash(server.mod, "mod add", npc="Security Guard", count=4)
    await server.slash(server.ben, "match auto", mode="everything")
    result = await server.slash(server.ana, "freakfest attack", target="Janitor", dice=[2, 1])
    assert "Your move\n⚠️ Ana misses The Janitor" in said(result)
