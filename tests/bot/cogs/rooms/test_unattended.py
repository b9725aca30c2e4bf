"""Nobody is left stuck while the moderators sleep."""

import pytest

from tests.bot.cogs.rooms.chapters import HALL, chapter, go, inbox, lying, search, where
from tests.bot.cogs.rooms.test_encounters import ANA_FIRST, GHOUL, hurt
from tests.support.scenes import undo
from tests.support.server import plain, said

TWO_FIGHTS = GHOUL | {"room Attic": "exits=Hall, encounter=Rat", "npc Rat": "health=1, attacks=Nip 1"}
LOCKED = HALL | {"room Cellar": "needs=Key", "find Hook": "room=Hall, dc=-9, reward=Key"}


@pytest.mark.parametrize("invites", [False, True])
async def test_a_spar_that_has_not_begun_gives_way(server, invites):
    await chapter(server, GHOUL)
    await server.slash(server.ben, "freakfest spar", **({"opponent": server.mod} if invites else {}))
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    assert await server.waiting() == ("Ana", "action")
    assert any("so the spar is off" in plain(it) for it in server.public())
    await undo(server)
    assert (await where(server))["Ana"] == "hall"


@pytest.mark.parametrize(("pace", "comes_late"), [("rounds", False), ("rounds", True), ("turns", False)])
async def test_a_sleepers_fight_is_played_out_when_another_room_waits(server, pace, comes_late):
    await server.slash(server.mod, "setup", turn_limit="1h", house_rules=f"pace: {pace}")
    await chapter(server, TWO_FIGHTS)
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    if not comes_late:
        await go(server, server.ben, "Attic")
    for _ in range(4):
        if "Ghoul" in await server.seats():
            await server.env.advance_time(3601)
    if comes_late:
        assert (await server.export())["status"] == "paused"
        await go(server, server.ben, "Attic")
    assert set(await server.seats()) == {"Ben", "Rat"}
    assert sum("the bot plays for Ana" in plain(it) for it in server.public()) == 1
    assert "Nothing needs a" in said(await inbox(server))


async def test_a_fight_ends_with_its_channel_and_none_begins_there(server):
    cellar = server.guild.create_text_channel("cellar")
    rooms = {
        "room Cellar": "encounter=Ghoul, channel=cellar",
        "room Attic": "exits=Hall, encounter=Rat, channel=cellar",
    }
    await chapter(server, TWO_FIGHTS | rooms)
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    await go(server, server.ben, "Attic")
    await server.env.bot.get_channel(cellar.id).delete()
    await server.env.advance_time(5)
    for player in (server.ana, server.ben):
        await go(server, player, "Hall")
    assert await where(server) == {"Ana": "hall", "Ben": "hall"}
    assert "stranded" not in said(await inbox(server))


@pytest.mark.parametrize("is_inside", [True, False])
async def test_a_deleted_characters_key_stays_in_their_room_or_is_reported(server, is_inside):
    await chapter(server, LOCKED)
    assert "Nothing needs a" in said(await inbox(server))
    await search(server, server.ana, 10)
    if not is_inside:
        await server.slash(server.mod, "room put", character="Ana", room="none")
    await server.click(server.ana, "Delete", await server.slash(server.ana, "character delete", name="Ana"))
    assert await lying(server) == [("hall", "Key")] * is_inside
    for command in ("inbox", "room list"):
        assert ("Key to Cellar has been lost" in said(await server.slash(server.mod, command))) != is_inside


async def test_the_home_says_why_one_is_stuck_and_an_unconscious_holder_is_reported(server):
    await chapter(server, LOCKED | {"room Attic": "exits=Hall", "trap Pit": "room=Attic, dc=30, damage=60"})
    await search(server, server.ana, 10)
    await hurt(server, "Ana", 22)
    await go(server, server.ben, "Attic")
    assert "Ana is unconscious, and has the Key" in said(await inbox(server))
    assert "unconscious until back at 1 health" in said(await server.slash(server.ana, "play"))
    assert "held by Pit, until a moderator" in said(await server.slash(server.ben, "play"))
