"""/mod undo outside a match, and beside one."""

import pytest

from bot.demo.reading import labels_of
from tests.bot.cogs.checks.sheets import call, now_reads, party, stored
from tests.support.scenes import encounter, health, undo
from tests.support.server import said
from tests.support.server import shown as answers


def labels(result):
    return labels_of(answers(result)[-1])


async def preview(server, channel=None):
    return await server.slash(server.mod, "mod undo", reason="A slip", channel=channel)


async def test_it_takes_back_a_check_a_gift_and_a_day_in_turn(server):
    await party(server)
    assert "nothing to undo" in await server.refused(server.mod, "mod undo", reason="x")
    await server.slash(server.mod, "mod day")
    await server.slash(server.mod, "mod give", character="Ana", item="Brick")
    card = await call(server, dc=10, damage="3", reward="5 coins")
    await server.click(server.ana, "Roll", card, dice=[15])
    await server.click(server.ben, "Roll", card, dice=[2])

    shown = await preview(server)
    assert "Undo the dexterity check?" in said(shown)
    assert "coins 5 → 0" in said(shown) and "health 17 → 20" in said(shown)
    assert (await stored(server))["Ben"][0] == 17
    await server.click(server.mod, "Undo", shown)
    assert "undoes the dexterity check. Reason: A slip" in server.last and "undone" in now_reads(server, card)
    assert await stored(server) == {"Ana": (20, ["Brick"], 0), "Ben": (20, [], 0)}

    await undo(server)
    assert (await stored(server))["Ana"] == (20, [], 0)
    assert "day 0 again" in said(await preview(server))
    await undo(server)
    assert "nothing to undo" in await server.refused(server.mod, "mod undo", reason="x")


async def test_it_refuses_with_the_later_change_that_rests_on_it(server):
    await party(server)
    card = await call(server, dc=10, damage="3")
    await server.click(server.ana, "Roll", card, dice=[1])
    await server.slash(server.mod, "mod sheet", character="Ana", change="heal", amount=1)
    await server.click(server.ben, "Roll", card, dice=[1])

    shown = await preview(server)
    assert "Ana has changed since" in said(shown) and "Health 17 → 18" in said(shown)
    await server.click(server.mod, "Undo", await server.click(server.mod, "The one before", shown))
    await undo(server)
    assert await stored(server) == {"Ana": (20, [], 0), "Ben": (20, [], 0)}


async def test_beside_a_fight_it_takes_whichever_came_last(server):
    await encounter(server)
    card = await call(server, dc=10, damage="3", reward="Brick, 5 coins")
    await server.click(server.ana, "Roll", card, dice=[15])
    await server.click(server.ben, "Roll", card, dice=[1])
    await server.slash(server.ana, "freakfest pass")
    assert "Undo step" in said(await preview(server))
    await undo(server)

    shown = await preview(server)
    assert "Undo the dexterity check?" in said(shown) and await health(server) == {"Ana": 20, "Ben": 17}
    await server.click(server.mod, "Undo", shown)
    await server.slash(server.mod, "mod end")
    assert await stored(server) == {"Ana": (20, ["Baseball Bat"], 0), "Ben": (20, [], 0)}
    await undo(server)
    assert await server.waiting() == ("Ana", "action")


async def test_a_check_elsewhere_is_not_undone_once_the_fight_that_it_hurt_has_gone_on(server):
    await encounter(server)
    alley = server.guild.create_text_channel("alley")
    card = await call(server, who="Ben", dc=10, damage="3", channel=alley)
    await server.click(server.ben, "Roll", card, dice=[1])
    shown = await preview(server, alley)
    await server.slash(server.ana, "freakfest pass")
    assert "gone on since" in said(await server.click(server.mod, "Undo", shown))
    assert await health(server) == {"Ana": 20, "Ben": 17}


async def test_the_match_stays_within_reach_behind_a_players_roll(server):
    await encounter(server)
    await server.slash(server.ana, "freakfest pass")
    await server.slash(server.ben, "check", stat="perception")
    shown = await preview(server)
    assert "Ben’s perception check" in said(shown)
    await server.click(server.mod, "Undo", await server.click(server.mod, "The match’s last action", shown))
    assert await server.waiting() == ("Ana", "action")


async def test_damage_healing_and_a_condition_are_undone_with_no_match(server):
    await party(server)
    await server.slash(server.mod, "mod damage", targets="Ana, Ben", amount="8")
    await server.slash(server.mod, "mod heal", targets="Ana", amount="3")
    await server.slash(server.mod, "mod condition", seat="Ana", condition="terrified", modifier=-2)
    await server.slash(server.ana, "check", stat="social", dice=[10])
    assert "d20 10 − 2 terrified = 8" in server.last.lower()

    lifted = "conditions terrified (−2 to rolls) → none"
    for goes_back in ("Ana (8)", lifted, "health 15 → 12", "health 12 → 20"):
        shown = await preview(server)
        assert goes_back in said(shown)
        await server.click(server.mod, "Undo", shown)
    assert await stored(server) == {"Ana": (20, [], 0), "Ben": (20, [], 0)}


async def test_a_preview_does_not_take_back_rolls_that_it_did_not_show(server):
    await party(server)
    card = await call(server, dc=10, damage="3")
    shown = await preview(server)
    await server.click(server.ana, "Roll", card, dice=[1])
    assert "out of date" in said(await server.click(server.mod, "Undo", shown))


async def test_the_suggestions_of_a_move_name_the_channel(server):
    await encounter(server)
    (choice,) = await server.mod.autocomplete(server.channel, "mod move", "match", "")
    assert choice["name"] == "1: Freak Fest in #arena"


@pytest.mark.parametrize("elsewhere", [False, True])
async def test_a_check_that_reached_a_fight_is_undone_whole_from_there(server, elsewhere):
    await encounter(server)
    channel = server.guild.create_text_channel("alley") if elsewhere else None
    card = await call(server, who="Ben", dc=1, reward="Gem, 10 coins", channel=channel)
    await server.click(server.ben, "Roll", card)
    await server.slash(server.ana, "check", stat="social")

    later = await preview(server)
    assert "The match’s last action" not in labels(later)
    whole = await server.click(server.mod, "The one before", later)
    assert "Undo the dexterity check?" in said(whole) and "The match’s last action" not in labels(whole)
    await server.click(server.mod, "Undo", whole)
    await server.slash(server.mod, "mod end")
    assert (await stored(server))["Ben"] == (20, [], 0)


async def test_where_only_a_checks_part_in_a_fight_can_be_undone_it_says_so(server):
    await encounter(server)
    await server.click(server.ben, "Roll", await call(server, who="Ben", dc=1, reward="Gem, 10 coins"))
    alley = server.guild.create_text_channel("alley")
    await server.slash(server.mod, "mod give", character="Ben", item="1 coin", channel=alley)
    refused = await preview(server)
    assert "leaves the rest, such as coins" in said(refused) and "The match’s last action" in labels(refused)
