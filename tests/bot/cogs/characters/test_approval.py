import pytest

from bot.demo.reading import text_of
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


async def test_one_press_approves_the_list_that_was_shown_in_one_message(server):
    for number in range(6):
        await server.freak_sheet(server.ben, f"Extra {number}")
    listed = await server.slash(server.mod, "mod approve")
    assert "STR +3 · DEX +2 · INT +1 · health 20" in said(listed)
    await server.freak_sheet(server.ben, "Latecomer")
    before = len(server.public())
    assert "Only a moderator" in await server.refused(server.ben, "mod approve", character="all")
    await server.click(server.mod, "Approve all 7", listed)
    call, _ = server.public()[before:]
    assert "approves 7 sheets" in call.content and server.ben.mention in call.content
    assert "approves 7 sheets: Ana, Extra 0" in server.last
    assert await server.suggestions(server.mod, "mod approve", "character") == ["Latecomer"]


async def test_an_edit_that_must_wait_holds_up_no_other_approval(server):
    await server.slash(server.mod, "mod approve", character="Ana")
    await server.slash(server.ana, "character edit", strength=4)
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ana, "match join")
    await server.freak_sheet(server.ben)
    await server.slash(server.mod, "mod approve", character="Ana, Ben")
    assert "Still waiting: Ana is in an encounter" in server.last
    assert await server.suggestions(server.mod, "mod approve", "character") == ["Ana"]
    assert not any("an edit" in act for act, _, _ in await audit(server) if act.startswith("approves"))


async def test_a_decision_in_a_staff_channel_reaches_its_player_and_pings_nobody_there(server):
    staff = server.private_channel("staff")
    await server.slash(
        server.mod, "mod approve", character="Ana", reject=True, reason="Too strong", channel=staff
    )
    assert "Too strong" in text_of(server.ana.user.dm_channel.last_message)
    assert not any(server.ana.mention in text_of(message) for message in server.public(staff))
