"""Races, undo, the recap, and rooms that change under their occupants."""

from bot.services.admin.forget import forget_user
from tests.bot.cogs.freakfest.season import gear, give, health
from tests.bot.cogs.play.panels import labels
from tests.bot.cogs.rooms.chapters import HALL, chapter, go, look, lying, search, where, write
from tests.support.databases import sql
from tests.support.scenes import undo
from tests.support.server import plain, said, shown
from tests.support.tree import selects

CHAPTER = HALL | {
    "room Cellar": "needs=Key, exits=Vault, text=It drips.",
    "room Vault": "answer=raven",
    "find Hook": "room=Hall, dc=-5, reward=Key, Rope",
    "trap Pit": "room=Cellar, dc=30, damage=3",
}


async def marks(server):
    return await sql(server.url, "SELECT kind, key, body FROM room_marks ORDER BY kind, key")


async def play_through(server):
    """Yield after each of Ana's acts."""
    yield await search(server, server.ana)
    yield await go(server, server.ana, "Cellar")
    yield await server.slash(server.ana, "room solve", answer="raven")
    await server.slash(server.ana, "freakfest drop", item="Rope")
    yield await server.slash(server.ana, "room take", item="Rope")


async def test_two_who_search_or_take_at_once_never_both_get_the_last_thing(server):
    await chapter(server, CHAPTER)
    both = server.ana, server.ben
    await server.at_once(*(it.slash(server.channel, "freakfest observe") for it in both))
    assert sorted([await gear(server, it.name) for it in both]) == [[], ["Key", "Rope"]]

    await server.slash(server.ana if await gear(server, "Ana") else server.ben, "freakfest drop", item="Key")
    await server.at_once(*(it.slash(server.channel, "room take", item="Key") for it in both))
    assert sum([(await gear(server, it.name)).count("Key") for it in both]) == 1 and not await lying(server)


async def test_every_act_is_in_the_recap_and_the_story_until_it_is_undone(server):
    await chapter(server, CHAPTER)
    await server.slash(server.mod, "event start", name="Night")
    stood, new = [], await marks(server)
    async for _ in play_through(server):
        stood.append(await marks(server))
    recap = said(await server.slash(server.ben, "event recap"))
    assert (
        "Hall: searched by Ana" in recap
        and "Vault: unlocked by Ana" in recap
        and "Ana: Key and Rope" in recap
    )
    assert "Cellar: unlocked by Ana · entered by Ana · Pit sprung by Ana · Rope taken by Ana" in recap
    story = (await server.file(server.ben, "event story", format="markdown")).decode()
    assert "It drips." in story and "springs Pit" in story

    await undo(server)
    assert await lying(server) == [("cellar", "Rope")]
    await server.click(server.ana, "Undo", next(it for it in server.latest(3) if "drops" in plain(it)))
    for earlier in (stood[1], stood[0], new):
        await undo(server)
        assert await marks(server) == earlier
    assert (await gear(server, "Ana"), await health(server, "Ana")) == ([], 20)
    assert "Ana" not in said(await server.slash(server.ben, "event recap"))


async def test_a_reset_makes_the_chapter_new_again_and_can_be_undone(server):
    await chapter(server, CHAPTER, inside=False)
    new = await marks(server)
    await go(server, server.ana, "Hall")
    played = [await marks(server) async for _ in play_through(server)][-1]
    done = await server.slash(server.mod, "room reset", room="all")
    assert await marks(server) == new and "Key: Ana" in said(done)
    await server.click(server.mod, "Undo", done)
    assert await marks(server) == played


async def test_a_room_that_is_closed_edited_or_deleted_strands_nobody(server):
    await chapter(server, HALL | {"room Cellar": "exits=Vault", "room Vault": ""})
    await server.slash(server.mod, "room put", character="Ana", room="Cellar")
    await server.slash(server.mod, "room put", character="Ben", room="Vault")

    async def ways():
        panels = [await server.slash(it, "room look") for it in (server.ana, server.ben)]
        return [[it[2:] for it in labels(panel) if it.startswith("→")] for panel in panels]

    assert await ways() == [["Vault", "Hall"], ["Cellar"]]
    await server.slash(server.mod, "room close", room="Cellar")
    assert "leaves Ana in no room" in server.last and await ways() == [["Hall"], ["Hall"]]
    await server.slash(server.mod, "room open", room="Cellar")
    await write(server, {"room Cellar": "exits=Vault, needs=Key"})
    assert await ways() == [["Vault", "Hall"], ["Hall"]]

    await server.slash(server.mod, "mod catalog", kind="room", name="Cellar", delete=True)
    assert await ways() == [["Hall"], ["Hall"]]
    await write(server, {"room Cellar": ""})
    assert await ways() == [["Hall"], ["Hall"]]


async def test_a_renamed_channel_is_followed_and_a_deleted_one_shuts_only_the_way_in(server):
    crypt = server.guild.create_text_channel("crypt")
    await chapter(server, HALL | {"room Cellar": "channel=crypt"})
    await server.env.bot.get_channel(crypt.id).edit(name="tomb")
    await server.env.settle()
    assert crypt.mention in said(await go(server, server.ana, "Cellar"))

    await server.env.bot.get_channel(crypt.id).delete()
    await server.env.settle()
    assert "channel of Cellar has been deleted" in said(await server.slash(server.mod, "inbox"))
    assert "the bot cannot find" in await server.refused(server.ben, "room go", to="Cellar")
    await go(server, server.ana, "Hall")
    assert await where(server) == {"Ana": "hall", "Ben": "hall"}


async def test_a_forgotten_player_leaves_their_room_and_what_they_found_stays_found(server):
    await chapter(server, CHAPTER)
    await search(server, server.ana)
    await give(server, "Ben", "Brick")
    await forget_user(server.env.bot.referee, server.ana.id)
    assert "Also here" not in await look(server, server.ben) and "Ana" not in str(await marks(server))
    await search(server, server.ben, 19)
    assert "finds nothing" in server.last


async def test_a_chapter_of_many_rooms_opens_pages_and_resets_in_parts(server):
    rooms = {f"room Cell {number}": "exits=Hall" for number in range(30)}
    await chapter(server, HALL | rooms)
    panel = await server.slash(server.ana, "room look")
    more = selects(shown(panel)[-1])[0].options[-1].value
    await server.pick(server.ana, await server.pick(server.ana, panel, "way", more), "way", "Cell 9")
    assert (await where(server))["Ana"] == "cell9"
    assert "Page 1 of 2" in said(await server.slash(server.mod, "room list"))
    await server.click(server.mod, "Undo", await server.slash(server.mod, "room reset", room="all"))
    assert await where(server) == {"Ana": "cell9", "Ben": "hall"}
