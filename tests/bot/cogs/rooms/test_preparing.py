"""Writing a chapter, checking it, and taking it to another server."""

import csv
import io

from bot.demo.event import CHAPTER
from tests.bot.cogs.freakfest.season import give
from tests.bot.cogs.rooms.chapters import HALL, chapter, go, look, search, where, write
from tests.support.imports import imported, upload
from tests.support.server import Server, said

BROKEN = """Type,Name,Start,Exits,Needs,Channel,Room,Reward
room,Hall,yes,"Cellar, Attic, Vault",,,,
room,Cellar,,,Cellar Key,#crypt,,
room,Vault,,,Gold Key,,,
find,Hook,,,,,Cellar,Cellar Key
"""


async def test_the_preview_and_the_list_name_what_is_broken(server):
    preview = await imported(server, server.mod, "mod", BROKEN)
    for words in (preview, said(await server.slash(server.mod, "room list"))):
        assert "exit to nowhere: there is no room “Attic”" in words
        assert "Vault needs Gold Key, which nothing gives" in words
        assert "Cellar Key is behind its own door" in words
        assert "#crypt, and the bot can see no such channel" in words
    assert "Nothing was opened" in await server.refused(server.mod, "room open", room="all")


async def test_rooms_are_made_by_figures_and_form_and_are_private_until_opened(server):
    await server.freak_sheet(server.ana)
    figures = f"start=yes, channel={server.channel.mention}, text=Dark, and damp: mind the step."
    await server.slash(server.mod, "mod catalog", kind="room", name="Hall", figures=figures)
    form = await server.slash(server.mod, "mod catalog", kind="find", form=True)
    saved = await server.fill(
        server.mod, form, name="Note", figures="room: Hall\ndc: 3", text="Run.", note=""
    )
    assert "in Hall · DC 3" in said(saved)

    assert "No room is open" in await look(server, server.ana)
    assert await server.suggestions(server.ana, "room go", "to") == []
    assert "Only a moderator" in await server.refused(server.ana, "freakfest catalog", kind="room")
    await server.slash(server.mod, "room open", room="Hall")
    await server.click(server.ana, "→ Hall", await server.click(server.ana, "Look around"))
    assert "Dark, and damp: mind the step." in await look(server, server.ana)
    assert "Run." in said(await search(server, server.ana, 5))


async def test_the_list_shows_who_is_where_what_is_left_and_who_has_each_key(server):
    finds = {"find Hook": "room=Hall, dc=5, reward=Key, count=3", "trap Pit": "room=Cellar, damage=1"}
    await chapter(server, HALL | finds | {"room Cellar": "needs=Key"})
    await search(server, server.ana, 10)
    listed = said(await server.slash(server.mod, "room list"))
    assert "2 rooms, 2 open · nothing is broken" in listed and "Key: Ana" in listed
    assert (
        "Here: Ana and Ben\n-# Finds left: Hook ×2" in listed
        and "Cellar · locked\n-# Traps left: Pit" in listed
    )


async def test_a_chapter_exports_and_imports_on_another_server(server):
    assert "⚠️" not in await imported(server, server.mod, "mod", CHAPTER.read_bytes())
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.mod, "mod add", npc="Rowdy Fan", count=2)
    await server.slash(server.mod, "freakfest save", name="Brawl")
    await write(server, {"room Bar": "exits=Midway, encounter=Brawl, channel=arena"})
    exported = await server.file(server.mod, "mod export", what="catalog")

    other = Server(server.env, server.url, server.die, "Elsewhere")
    await server.env.settle()
    assert "⚠️" not in await imported(other, other.mod, "mod", exported)
    assert await other.file(other.mod, "mod export", what="catalog") == exported
    await other.slash(other.mod, "room open", room="all")
    listed = said(await other.slash(other.mod, "room list"))
    assert f"Bar · {other.channel.mention}\n-# Foes: Rowdy Fan x2" in listed and "nothing is broken" in listed


async def test_tables_of_one_kind_need_no_type_column(server):
    for table, title in (
        ("Room,Exits,Start\nHall,,yes\n", "Hall (new room)"),
        ("Room,Find,DC,Reward\nHall,Hook,5,Rope\n", "Hook (new find)"),
        ("Room,Trap,Damage,Stat\nHall,Pit,1d4,DEX\n", "Pit (new trap)"),
        ("Name,Needs,Level\nBrawler 04,Brawler 03,5\n", "Brawler 04 (new rank)"),
    ):
        assert title in said(await upload(server, server.mod, "mod", table))
    assert "Add a Type column" in said(
        await upload(server, server.mod, "mod", "Name,Room,Damage\nPit,Hall,2\n")
    )


async def test_the_roster_has_each_room_and_conditions_and_imports_again(server):
    await chapter(server, HALL)
    await go(server, server.ben, "Cellar")
    await give(server, "Ana", "Brick")
    await server.slash(server.mod, "mod condition", seat="Ben", condition="bleeding")
    roster = await server.file(server.mod, "mod export", what="freakfest")
    rows = csv.DictReader(io.StringIO(roster.decode("utf-8-sig")))
    assert [(it["Room"], it["Conditions"]) for it in rows] == [("Hall", ""), ("Cellar", "bleeding")]
    again = said(await upload(server, server.mod, "mod", roster.replace(b"Cellar", b"Hall")))
    assert "Nothing to import" in again and "Room and Conditions are not read" in again
    assert await where(server) == {"Ana": "hall", "Ben": "cellar"}
