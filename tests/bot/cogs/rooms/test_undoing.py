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
    done = await server.click(
        server.mod, "Import", await server.slash(server.mod, "mod import", file=("a.csv", FILE))
    )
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
