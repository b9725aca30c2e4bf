import pytest

from tests.bot.cogs.freakfest.season import fight, gear, give, rule
from tests.support.server import said
from tests.support.stored import audit, stored


@pytest.fixture(autouse=True)
async def approval_is_on(server):
    await server.slash(server.mod, "setup", approval=True)
    await server.freak_sheet(server.ana)


async def test_a_new_sheet_cannot_play_until_it_is_approved(server):
    await server.slash(server.mod, "freakfest start")
    assert "approval" in await server.refused(server.ana, "match join")
    assert "Only a moderator" in await server.refused(server.ana, "mod approve", character="Ana")
    await server.click(server.mod, "Approve", await server.slash(server.mod, "mod approve"))
    assert "approves the new sheet Ana" in server.last
    await server.slash(server.ana, "match join")
    assert list(await server.seats()) == ["Ana"]
    assert "Nothing is waiting" in said(await server.slash(server.mod, "mod approve"))


async def test_a_rejected_sheet_comes_back_once_it_is_edited(server):
    await server.slash(server.mod, "mod approve", character="ana", reject=True, reason="Too strong")
    assert (await audit(server))[-1] == ("rejects the new sheet Ana", "Too strong", False)
    assert await server.suggestions(server.mod, "mod approve", "character") == []
    await server.slash(server.mod, "freakfest start")
    assert "rejected" in await server.refused(server.ana, "match join")
    await server.slash(server.ana, "character edit", strength=1)
    assert await server.suggestions(server.mod, "mod approve", "character") == ["Ana"]


async def test_a_waiting_edit_keeps_the_health_and_gear_that_changed_meanwhile(server):
    await server.slash(server.mod, "mod approve", character="Ana")
    await server.slash(server.ana, "character edit", strength=5)
    await server.slash(server.ana, "character edit", health=15)
    await rule(server, "Ana", "damage", amount=12)
    await give(server, "Ana", "Brick")
    assert (await stored(server, "Ana")).strength == 3
    await server.slash(server.mod, "mod approve", character="Ana")
    sheet = await stored(server, "Ana")
    assert (sheet.strength, sheet.health, sheet.base_health) == (5, 8, 15)
    assert await gear(server, "Ana") == ["Brick"]


async def test_a_rejected_edit_changes_nothing(server):
    await server.slash(server.mod, "mod approve", character="Ana")
    await server.slash(server.ana, "character edit", strength=30)
    await server.click(server.mod, "Reject", await server.slash(server.mod, "mod approve"))
    assert "STR +3" in said(await server.slash(server.ana, "character show"))
    assert "rejects an edit of Ana (strength 3 → 30)" in said(
        await server.slash(server.ana, "character history")
    )


async def test_a_button_approves_only_what_was_shown_beside_it(server):
    listed = await server.slash(server.mod, "mod approve")
    await server.slash(server.ana, "character edit", strength=30)
    assert "changed since" in said(await server.click(server.mod, "Approve", listed))
    assert await server.suggestions(server.mod, "mod approve", "character") == ["Ana"]


async def test_an_edit_is_not_approved_in_mid_encounter(server):
    await server.freak_sheet(server.mod)
    await server.slash(server.mod, "mod approve", character="Ana")
    await fight(server, server.ana, server.mod)
    await server.slash(server.ana, "character edit", strength=9)
    assert "in an encounter" in await server.refused(server.mod, "mod approve", character="Ana")
    await server.slash(server.mod, "mod end")
    await server.slash(server.mod, "mod approve", character="Ana")
    assert (await stored(server, "Ana")).strength == 9


async def test_two_players_sheets_of_one_name_are_told_apart(server):
    await server.dnd_sheet(server.ben, "Ana")
    assert "Name the player" in await server.refused(server.mod, "mod approve", character="Ana")
    await server.slash(server.mod, "mod approve", character="Ana", player=server.ben)
    assert "awaits approval" in said(await server.slash(server.ana, "character list"))
    assert "awaits approval" not in said(await server.slash(server.ben, "character list"))
