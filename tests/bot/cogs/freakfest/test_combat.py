"""Moves in an encounter, through the commands."""

import pytest

from tests.bot.cogs.freakfest.season import fight, give, rule
from tests.rules.freakfest.fights import BRAWLER
from tests.support.server import said


@pytest.mark.parametrize("pace", ["turns", "rounds"])
@pytest.mark.parametrize(("knockout", "health"), [("yes", 0), ("no", 16)])
async def test_a_knockout_planned_with_the_attack_is_the_same_at_either_pace(server, pace, knockout, health):
    await server.slash(server.mod, "freakfest start", pace=pace)
    for player in (server.ana, server.ben):
        await server.freak_sheet(player, strength=0, dexterity=0)
    for rank in BRAWLER[:3]:
        await rule(server, "Ben", "add rank", rank)
    for player in (server.ana, server.ben):
        await server.slash(player, "match join")
    await server.slash(server.mod, "mod add", npc="Security Guard", auto=False)
    await server.slash(server.mod, "match begin", dice=[20, 12, 4])
    if pace == "turns":
        await server.slash(server.ben, "match plan", choice=f"attack Security Guard, knockout: {knockout}")
    else:
        refusal = await server.refused(server.ana, "freakfest attack", target="Ben", knockout=True)
        assert "A knockout needs a rank" in refusal
        await server.slash(server.ben, "freakfest attack", target="Security Guard", knockout=not health)
    await server.slash(server.ana, "freakfest pass", dice=[18, *([1] if pace == "rounds" else [])])
    if pace == "turns":
        await server.slash(server.mod, "freakfest react", choice="dodge", dice=[1])
    assert (await server.seats())["Security Guard"]["health"] == health


async def test_both_histories_list_what_was_handed_over_in_a_fight(server):
    for player in (server.ana, server.ben):
        await server.freak_sheet(player)
    await give(server, "Ana", "Bandage")
    await fight(server, server.ana, server.ben)
    await server.slash(server.ana, "freakfest hand", item="Bandage", target="Ben")
    await server.slash(server.mod, "mod end")
    assert "lost or used up Bandage" in said(await server.slash(server.ana, "character history"))
    assert "gained Bandage" in said(await server.slash(server.ben, "character history"))
