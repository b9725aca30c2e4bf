"""Undoing what play in rooms has gone on from."""

import pytest

from tests.bot.cogs.rooms.chapters import HALL, chapter, go, lying, search, where
from tests.support.scenes import undo
from tests.support.server import said

GHOUL = HALL | {
    "room Cellar": "encounter=Ghoul, exits=Vault",
    "room Vault": "",
    "npc Ghoul": "health=8, attacks=Claw 2",
}
FILE = b"Type,Name,Start,Secret\nitem,Idol,,yes\nroom,Hall,yes,\n"


async def test_a_fight_is_not_reopened_once_a_fighter_has_walked_on(server):
    await chapter(server, GHOUL)
    await go(server, server.ana, "Cellar", dice=[1, 20])
    await server.slash(server.mod, "mod damage", targets="Ghoul", amount="8")
    other = server.guild.create_text_channel("other")
    await go(server, server.ana, "Vault", channel=other)

    assert "Ana is no longer in Cellar" in await server.refused(server.mod, "mod undo", reason="A slip")

    preview = await server.slash(server.mod, "mod undo", reason="A slip", channel=other)
    await server.click(server.mod, "Undo", preview)
    await undo(server)
    assert (await server.export())["status"] != "finished" and (await where(server))["Ana"] == "cellar"


async def test_undo_goes_on_past_an_arrival_that_began_a_fight(server):
    await chapter(server, GHOUL)
    await server.slash(server.mod, "mod give", character="Ben", item="5 coins")
    await go(server, server.ana, "Cellar", dice=[1, 20])
    await undo(server)
    assert "the gift of 5 coins to Ben" in said(await undo(server))


async def test_undo_offers_a_drop(server):
    await chapter(server, HALL)
    await server.slash(server.mod, "mod give", character="Ana", item="Brick")
    await server.slash(server.ana, "freakfest drop", item="Brick")
    assert "Ana’s drop" in said(await undo(server)) and not await lying(server)


async def test_undoing_a_day_gives_no_further_search(server):
    await chapter(server, HALL)
    other = server.guild.create_text_channel("other")
    await server.slash(server.mod, "mod day", channel=other)
    await search(server, server.ana, 5)
    preview = await server.slash(server.mod, "mod undo", reason="A slip", channel=other)
    await server.click(server.mod, "Undo", preview)
    assert "once a story day" in await server.refused(server.ana, "freakfest observe")


@pytest.mark.parametrize(
    ("dropped", "why"),
    [(None, "Idol is on the sheet of Ana"), ("Idol", "Hall has things lying"), ("Rope", "Hall has things")],
)
async def test_an_import_is_not_undone_while_its_entries_are_in_use(server, dropped, why):
    await server.freak_sheet(server.ana)
    done = await imported(server, FILE)
    await server.slash(server.mod, "room open", room="all")
    await server.slash(server.mod, "room put", character="all", room="Hall")
    await server.slash(server.mod, "mod give", character="Ana", item=dropped or "Idol")
    if dropped:
        await server.slash(server.ana, "freakfest drop", item=dropped)

    assert why in said(await server.click(server.mod, "Undo", done))

    for _ in range(2 if dropped else 1):
        await undo(server)
    assert "Undone: that import" in said(await server.click(server.mod, "Undo", done))


async def test_an_entry_is_not_deleted_while_it_lies_in_a_room(server):
    await chapter(server, HALL | {"item Orb": "secret=yes"})
    await server.slash(server.mod, "mod give", character="Ben", item="Orb")
    await server.slash(server.ben, "freakfest drop", item="Orb")
    refusal = await server.refused(server.mod, "mod catalog", kind="item", name="Orb", delete=True)
    assert "Orb lies in Hall" in refusal


async def imported(server, file):
    return await server.click(
        server.mod, "Import", await server.slash(server.mod, "mod import", file=("a.csv", file))
    )


async def promise_the_idol(server):
    await server.slash(server.mod, "check", stat="dex", who="Ana", dc=1, reward="Idol")


async def save_a_lobby(server):
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.mod, "mod add", npc="Ghoul")
    await server.slash(server.mod, "freakfest save", name="Crypt")
    await server.slash(server.mod, "mod end")


async def arm_an_npc(server):
    await server.slash(server.mod, "mod catalog", kind="npc", name="Priest", figures="gear=Idol")


async def hide_the_idol(server):
    await server.slash(
        server.mod, "mod catalog", kind="find", name="Nook", figures="room=Hall, reward=Idol x2"
    )


async def haunt_a_room(server):
    await server.slash(server.mod, "mod catalog", kind="room", name="Vault", figures="encounter=Ghoul x2")


@pytest.mark.parametrize(
    ("use", "kind", "name", "why"),
    [
        (promise_the_idol, "item", "Idol", "Idol is the reward of a check"),
        (save_a_lobby, "npc", "Ghoul", "Ghoul is in the saved lobby Crypt"),
        (arm_an_npc, "item", "Idol", "Priest carries it"),
        (hide_the_idol, "item", "Idol", "Nook gives it"),
        (haunt_a_room, "npc", "Ghoul", "Vault has it in its encounter"),
    ],
)
async def test_an_undo_deletes_no_entry_that_a_moderator_could_not(server, use, kind, name, why):
    await server.freak_sheet(server.ana)
    done = await imported(server, b"Type,Name,Health,Secret\nitem,Idol,,yes\nnpc,Ghoul,8,\n")
    await use(server)
    assert why in await server.refused(server.mod, "mod catalog", kind=kind, name=name, delete=True)
    assert why in said(await server.click(server.mod, "Undo", done))


async def test_a_new_character_is_not_undone_once_they_have_explored(server):
    await chapter(server, HALL)
    done = await imported(
        server, f"Name,Player,Strength,Dexterity,Intelligence\nZed,{server.member('Cy').id},1,1,1\n".encode()
    )
    await server.slash(server.mod, "room put", character="Zed", room="Hall")
    assert "Zed has been in a room since" in said(await server.click(server.mod, "Undo", done))
    await undo(server)
    assert "Undone: that import" in said(await server.click(server.mod, "Undo", done))


async def test_a_door_is_not_locked_again_behind_someone(server):
    await chapter(server, HALL | {"room Cellar": "answer=raven"})
    other = server.guild.create_text_channel("other")
    await server.slash(server.ana, "room solve", answer="raven")
    await go(server, server.ben, "Cellar", channel=other)
    assert "Ben went through that door" in said(await server.slash(server.mod, "mod undo", reason="A slip"))


async def test_a_day_is_not_undone_once_what_it_gave_back_is_spent(server):
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "mod sheet", character="Ana", change="add rank", what="Medic")
    await server.slash(server.mod, "mod give", character="Ana", item="Bandage")
    other = server.guild.create_text_channel("other")
    await server.slash(server.mod, "mod day", channel=other)
    await server.slash(server.mod, "mod damage", targets="Ana", amount="5")
    assert "treats their own" in said(await server.slash(server.ana, "freakfest treat", amount=1))
    preview = await server.slash(server.mod, "mod undo", reason="A slip", channel=other)
    assert "Ana has used a medic’s pool on a later day" in said(preview)

    assert "a medic’s pool as it was" in said(await server.slash(server.mod, "mod undo", reason="A slip"))
    await undo(server)
    preview = await server.slash(server.mod, "mod undo", reason="A slip", channel=other)
    assert "undoes the passing of 1 story day" in said(await server.click(server.mod, "Undo", preview))


async def test_a_day_is_not_undone_after_a_final_push_in_a_fight_that_is_still_open(server):
    await server.freak_sheet(server.ana, **{"class": "jock"})
    other = server.guild.create_text_channel("other")
    await server.slash(server.mod, "mod day", channel=other)
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ana, "match join")
    await server.slash(server.mod, "mod add", npc="Slasher", auto=False)
    await server.slash(server.mod, "match begin", dice=[20, 1])
    await server.slash(server.ana, "freakfest push")
    preview = await server.slash(server.mod, "mod undo", reason="A slip", channel=other)
    assert "Ana has used Final Push on a later day" in said(preview)
