"""Unique NPCs, phases and arm's length, through the commands."""

import pytest

from tests.bot.cogs.events.telling import story, words
from tests.bot.cogs.freakfest.season import rule
from tests.support.scenes import encounter, health, undo
from tests.support.server import plain, said


async def npc(server, name, figures=None):
    options = {"figures": figures} if figures else {}
    return said(await server.slash(server.mod, "mod catalog", kind="npc", name=name, **options))


async def again(server, channel=None):
    await server.slash(server.mod, "freakfest start", channel=channel)
    return await server.slash(server.mod, "mod add", npc="Stalker", channel=channel)


async def test_a_unique_npc_lasts_from_fight_to_fight(server):
    await npc(server, "Stalker", "unique=yes, health=20, gear=Machete")
    await encounter(server, npc="Stalker", auto=False)
    assert "only one Stalker" in await server.refused(server.mod, "mod add", npc="Stalker")
    other = server.guild.create_text_channel("cellar")
    assert "in another encounter" in said(await again(server, other))
    await server.slash(server.mod, "mod damage", targets="Stalker", amount="7")
    await server.slash(server.mod, "mod condition", seat="Stalker", condition="limping")
    await rule(server, "Stalker", "take", "Machete")
    await server.slash(server.mod, "mod end")
    await undo(server)
    assert "Came out" not in await npc(server, "Stalker")
    await server.slash(server.mod, "mod end")
    card = await npc(server, "Stalker")
    assert "As it was left: 13/20, Prime · limping\n" in card and "Came out of encounter" in card

    await server.slash(server.mod, "mod add", npc="Stalker", channel=other)
    assert (await server.seats(channel=other))["Stalker"]["health"] == 13
    assert "change it in that channel" in said(await rule(server, "Stalker", "reset"))
    await server.slash(server.mod, "mod end", channel=other)
    await server.click(server.mod, "Undo", await rule(server, "Stalker", "heal", amount=2))
    assert "13 → 20" in said(await rule(server, "Stalker", "heal"))
    await rule(server, "Stalker", "reset")
    assert "As it was left: 20/20, Prime · Machete" in await npc(server, "Stalker")


async def test_a_phase_comes_with_no_moderator_and_queued_moves_carry_over(server):
    await npc(
        server,
        "Unbound",
        "health=9, attacks=Bite 1, entrance=Its chains fall, portrait=https://example.com/u.png",
    )
    await npc(server, "Stalker", "health=4, attacks=Bite 1, then=Unbound, unique=yes")
    await server.slash(server.mod, "setup", house_rules="pace: rounds")
    for player in (server.ana, server.ben):
        await server.freak_sheet(player)
    await server.slash(server.mod, "mod give", character="all", item="Baseball Bat")
    await server.slash(server.mod, "event start", name="The hunt")
    await again(server)
    for player in (server.ana, server.ben):
        await server.slash(player, "match join")
    await server.slash(server.mod, "match begin", dice=[10, 20, 1])
    await server.slash(server.ben, "freakfest attack", target="Stalker", weapon="bat")
    await server.slash(server.ana, "freakfest attack", target="Stalker", weapon="bat", dice=[12, 1, 2, 12])
    told = "\n".join(map(plain, server.latest(3)))
    assert "Stalker gives way to Unbound: Its chains fall" in told and "Ben attacks Stalker" in told
    assert "left standing" not in told and "Inbox · Nothing" in said(await server.slash(server.mod, "inbox"))
    await server.slash(server.mod, "mod end")
    assert "Stalker gives way to Unbound: Its chains fall" in words(await story(server))
    await again(server)
    assert "now Unbound" in server.last


@pytest.mark.parametrize("pace", ["turns", "rounds"])
async def test_out_of_reach_goes_to_the_inbox_and_upholding_it_gives_the_action_back(server, pace):
    await server.slash(server.mod, "setup", house_rules=f"pace: {pace}")
    await encounter(server)
    assert "Out of reach?" not in server.buttons
    if pace == "rounds":
        await server.slash(server.ben, "freakfest pass")
    await server.slash(
        server.ana, "freakfest attack", target="Ben", weapon="bat", dice=[12, 1][: 1 + (pace == "rounds")]
    )
    prompt = server.latest(1)[0]
    assert "That is for the target" in said(await server.click(server.ana, "Out of reach?", prompt))
    await server.click(server.ben, "Out of reach?", prompt)
    assert "already" in said(await server.click(server.ben, "Out of reach?"))
    inbox = await server.slash(server.mod, "inbox")
    assert "Ben says they were out of reach of Ana’s blow in round 1" in said(inbox)
    await server.click(server.mod, "Uphold", inbox)
    assert await health(server) == {"Ana": 20, "Ben": 20} and await server.waiting() == ("Ana", "action")
    assert "You have your action back" in server.last
    assert "Nothing needs" in said(await server.slash(server.mod, "inbox"))

    await undo(server)
    await server.click(server.mod, "It stands", await server.slash(server.mod, "inbox"))
    assert "turns down Ben’s claim" in "".join(map(plain, server.latest(2)))
    await server.slash(server.mod, "mod call", seat="Ben", ruling="out of reach")
    await server.slash(server.ana, "freakfest pass")
    assert await server.waiting() == (("Ben", "action") if pace == "turns" else ("Ana", "action"))


async def test_the_shared_rulings_reach_a_unique_npc_between_fights(server):
    await npc(server, "Unbound", "health=9")
    await npc(server, "Stalker", "unique=yes, health=4, then=Unbound")
    await encounter(server, npc="Stalker", auto=False)
    await server.slash(server.mod, "mod damage", targets="Stalker", amount="4")
    await server.slash(server.mod, "mod end")
    await server.slash(server.mod, "mod give", character="Stalker", item="Pistol")
    await server.slash(server.mod, "mod damage", targets="Stalker", amount="5")
    await server.slash(server.mod, "mod heal", targets="Stalker", amount="2")
    await server.slash(server.mod, "mod condition", seat="Stalker", condition="cursed")
    card = await npc(server, "Stalker", "gear=Machete")
    assert all(it in card for it in ("6/9", "cursed", "Pistol", "takes effect when /mod sheet resets it"))
    assert "by itself" in await server.refused(server.mod, "mod heal", targets="Ana, Stalker", amount="2")

    await server.slash(server.mod, "freakfest start")
    await server.slash(server.mod, "mod add", npc="Unbound")
    assert "only one Unbound" in await server.refused(server.mod, "mod add", npc="Stalker")
    await rule(server, "Stalker", "damage", amount=30)
    assert "Stalker is dead" in await server.refused(server.mod, "mod heal", targets="Stalker", amount="2")


async def test_a_claim_is_posted_once_as_a_round_opens(server):
    await server.slash(server.mod, "setup", house_rules="pace: rounds")
    await encounter(server)
    await server.slash(server.ben, "freakfest pass")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="bat", dice=[12, 1])
    await server.click(server.ben, "Out of reach?")
    assert "".join(map(plain, server.public())).count("says they were out of reach") == 1
