"""What the story, the recap, Catch up and the channel say of rooms."""

import pytest

from tests.bot.cogs.rooms.chapters import HALL, chapter, go, look, search, told
from tests.bot.cogs.rooms.test_encounters import ANA_FIRST, flee, hurt
from tests.support.scenes import undo
from tests.support.server import plain, said

GHOUL = HALL | {"room Cellar": "encounter=Ghoul, text=Wet stones.", "npc Ghoul": "attacks=Claw 2, health=30"}
KEY = HALL | {"room Cellar": "needs=Key", "find Hook": "room=Hall, dc=5, reward=Key"}


async def begin(server, entries):
    await server.slash(server.mod, "setup", games="freakfest", house_rules="pace: rounds")
    await server.slash(server.mod, "event start", name="Night")
    await chapter(server, entries)


async def story(server):
    return (await server.file(server.ana, "event story", format="markdown")).decode()


def assert_in_order(text, *parts):
    places = [text.index(part) for part in parts]
    assert places == sorted(places), text


@pytest.mark.parametrize("pause", [0, 60])
async def test_a_room_and_its_fight_are_one_scene_in_the_order_of_play(server, pause):
    cellar = server.guild.create_text_channel("cellar")
    await begin(server, GHOUL | {"room Cellar": GHOUL["room Cellar"] + ", channel=cellar"})
    await server.env.advance_time(pause)
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    assert "Your fight is in #cellar." in await server.refused(server.ana, "freakfest attack", target="Ghoul")
    assert "cellar" not in await server.refused(server.ben, "freakfest attack", target="Ghoul")
    await server.env.advance_time(pause)
    await flee(server, channel=cellar)
    text = await story(server)
    assert_in_order(
        text, "2: Cellar", "Wet stones", "initiative", "escapes", "Still in Cellar", "flees to Hall"
    )
    assert "Scene 3" not in text
    recap = said(await server.slash(server.ben, "event recap"))
    assert "Cellar: Ana escaped from Ghoul in 4 rounds." in recap and "📜 Cellar" not in recap


async def test_a_latecomer_walks_in_before_joining_and_an_undone_entry_shows_no_lobby(server):
    await begin(server, GHOUL)
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    await undo(server)
    assert "called off" in told(server, 1) and "Lobby" not in told(server, 1)
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    await server.env.advance_time(60)
    await go(server, server.ben, "Cellar")
    assert_in_order(await story(server), "Ana d20 20", "Ben** enters Cellar", "Ben d20")


async def test_catch_up_has_the_rooms_news_that_the_player_could_read(server):
    server.private_channel("den", server.ana)
    await begin(server, KEY | {"room Den": "exits=Cellar, needs=Key, channel=den"})
    await search(server, server.ben, 1)
    await search(server, server.ana, 15)
    await go(server, server.ana, "Cellar")
    await go(server, server.ana, "Den")
    assert "Your" not in await server.refused(server.ben, "freakfest flee")
    news = said(await server.click(server.ben, "Catch up", await server.slash(server.ben, "play")))
    assert "Ana searched Hall\nAna unlocked Cellar" in news
    assert "Entered Hall" not in news and "Den" not in news


async def test_news_is_said_once_and_pings_all_but_the_actor(server):
    cellar = server.guild.create_text_channel("cellar")
    await chapter(server, HALL | {"room Cellar": "channel=cellar, text=Wet stones."})
    await server.slash(server.mod, "room put", character="Ben", room="Cellar")
    await go(server, server.ana, "Cellar")
    await server.slash(server.mod, "room close", room="Cellar")
    ping, words, entry, closing = server.public(cellar)
    assert ping.content == f"**Ben** is now in Cellar\n<@{server.ben.id}>"
    assert (plain(words), plain(entry)) == ("> Wet stones.", "Ana enters Cellar")
    assert "Cellar is closed" in closing.content and f"<@{server.ana.id}>" in closing.content
    assert "Ana is in no room, as theirs has been closed." in await look(server, server.ana)


async def test_taking_what_another_carries_names_them_only_if_that_was_seen(server):
    await chapter(server, KEY | {"find Crack": "room=Cellar, dc=5, reward=Pearl, secret=yes"})
    await search(server, server.ana, 15)
    assert "Ana carries Key, and can pass it on" in await server.refused(server.ben, "room take", item="Key")
    await go(server, server.ana, "Cellar")
    await search(server, server.ana, 15)
    await go(server, server.ben, "Cellar")
    await hurt(server, "Ana", 22)
    asking = "To search Ana, ask a moderator’s leave with /room take item: Ana."
    assert await server.refused(server.ben, "room take", item="Key") == f"Ana carries Key. {asking}"
    for thing in ("Pearl", "Moon"):
        assert (
            await server.refused(server.ben, "room take", item=thing)
            == f"Nothing lies about in Cellar. {asking}"
        )
