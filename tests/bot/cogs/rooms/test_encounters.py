"""The fights that rooms open."""

from tests.bot.cogs.freakfest.season import gear, give, health
from tests.bot.cogs.play.panels import labels
from tests.bot.cogs.rooms.chapters import HALL, chapter, go, inbox, look, lying, told, where, write
from tests.support.scenes import undo
from tests.support.server import said

GHOUL = HALL | {
    "room Cellar": "encounter=Ghoul, exits=Vault",
    "room Vault": "",
    "item Tooth": "",
    "npc Ghoul": "health=8, gear=Tooth, attacks=Claw 2",
}
#: Initiative for the NPC, and then for the one who comes in.
ANA_FIRST = [1, 20]


async def hurt(server, name, amount, **options):
    await server.slash(server.mod, "mod damage", targets=name, amount=str(amount), **options)


async def flee(server, **options):
    """Ana's flight on a 20, which the Ghoul's 1 does not catch, in three rounds of chase either."""
    await server.slash(server.ana, "freakfest flee", dice=[20, 1] * 4, **options)


async def test_an_encounter_begins_takes_latecomers_and_ends_by_itself_leaving_its_gear(server):
    await chapter(server, GHOUL)
    await give(server, "Ana", "Baseball Bat, Brick")
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    assert await server.waiting() == ("Ana", "action") and "Ana enters Cellar" in told(server, 4)
    assert "nobody walks out" in await server.refused(server.ana, "room go", to="Hall")
    assert "Nobody walks out" in said(await server.slash(server.ana, "match yield"))
    await go(server, server.ben, "Cellar", dice=[10])
    assert list(await server.seats()) == ["Ana", "Ben", "Ghoul"]

    await server.slash(server.ana, "freakfest drop", item="Brick")
    await hurt(server, "Ghoul", 8)
    assert (await server.export())["status"] == "finished" and "Nothing needs a" in said(await inbox(server))
    assert "Left lying in Cellar: Tooth" in server.last and "Dropped by Ana: Brick" in server.last
    await server.click(server.ben, "Take Brick", await server.click(server.ben, "Look around"))
    assert [await gear(server, it) for it in ("Ana", "Ben")] == [["Baseball Bat"], ["Brick"]]
    for room in ("Vault", "Cellar"):
        await go(server, server.ana, room)
    assert (await server.export())["status"] == "finished" and await lying(server) == [("cellar", "Tooth")]


async def test_whoever_flees_arrives_where_they_named_and_the_survivor_waits_wounded(server):
    await chapter(server, GHOUL | {"trap Pit": "room=Vault, dc=30, damage=3"})
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    await hurt(server, "Ghoul", 5)
    assert await server.suggestions(server.ana, "freakfest flee", "to") == ["Hall", "Vault"]
    await flee(server, to="Vault")
    assert told(server, 4).index("Ana escapes") < told(server, 4).index("Ana flees to Vault")
    assert "Still in Cellar: Ghoul" in server.last and await health(server, "Ana") == 17
    assert await where(server) == {"Ana": "vault", "Ben": "hall"}

    await server.restart()
    await go(server, server.ben, "Cellar", dice=ANA_FIRST)
    assert (await server.seats())["Ghoul"]["health"] == 3


async def test_a_runner_goes_back_by_default_and_can_rejoin(server):
    await chapter(server, GHOUL)
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    await go(server, server.ben, "Cellar", dice=[10])
    await server.slash(server.mod, "mod condition", seat="Ghoul", condition="stunned")
    await server.slash(server.ana, "freakfest flee", dice=[20])
    assert (await where(server))["Ana"] == "hall"
    await go(server, server.ana, "Cellar")
    assert "Ana is back in the fight" in told(server)


async def test_it_waits_for_a_busy_channel_and_says_so(server):
    await chapter(server, GHOUL)
    await server.slash(server.mod, "freakfest start")
    arrival = await go(server, server.ana, "Cellar")
    assert "the fight with Ghoul begins once this channel’s match is over" in server.last
    assert labels(arrival) == ["→ Hall", "Home"]
    for command, options in (("room go", {"to": "Vault"}), ("freakfest observe", {})):
        assert "can only fight or go back" in await server.refused(server.ana, command, **options)

    listed = await inbox(server)
    assert "The fight in Cellar waits for Freak Fest to end" in said(listed)
    await server.click(server.mod, "End it", listed, dice=ANA_FIRST)
    assert await server.waiting() == ("Ana", "action")


async def test_a_fight_that_a_moderator_ends_lets_those_in_it_pass(server):
    await chapter(server, GHOUL)
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    await server.slash(server.mod, "mod end")
    await go(server, server.ana, "Vault")
    assert (await where(server))["Ana"] == "vault"
    await go(server, server.ben, "Cellar", dice=ANA_FIRST)
    assert await server.waiting() == ("Ben", "action")


async def test_a_unique_monster_meets_whoever_is_there_or_comes_and_leaves_its_gear_once(server):
    await chapter(server, HALL | {"item Tooth": "", "npc Maw": "unique=yes, health=9, gear=Tooth"})
    await server.slash(server.mod, "room put", character="Maw", room="Cellar")
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    await hurt(server, "Maw", 4)
    await server.slash(server.mod, "mod end")

    await server.slash(server.mod, "room put", character="Maw", room="Hall", dice=ANA_FIRST)
    assert {name: it["health"] for name, it in (await server.seats()).items()} == {"Ben": 20, "Maw": 5}
    await hurt(server, "Maw", 5)
    await server.slash(server.mod, "mod sheet", character="Maw", change="heal")
    await server.slash(server.mod, "room put", character="Maw", room="Cellar", dice=ANA_FIRST)
    await hurt(server, "Maw", 9)
    assert await lying(server) == [("hall", "Tooth")]


async def test_a_saved_lobby_is_met_on_its_own_terms(server):
    await server.slash(server.mod, "freakfest start", pace="rounds", title="The brawl")
    await server.slash(server.mod, "mod add", npc="Rowdy Fan", count=2)
    await server.slash(server.mod, "freakfest save", name="Brawl")
    await server.slash(server.mod, "mod end")
    await chapter(server, HALL | {"room Cellar": "encounter=Brawl"})
    await go(server, server.ana, "Cellar", dice=[1, 2, 20])
    assert "The brawl" in told(server) and len(await server.seats()) == 3
    await server.slash(server.ben, "room go", to="Cellar", dice=[5])
    assert "Planned: pass" in said(await server.slash(server.ben, "freakfest pass"))


async def test_an_undo_takes_back_an_arrival_with_its_fight_and_an_ending_with_its_spoils(server):
    await chapter(server, GHOUL | {"trap Pit": "room=Cellar, dc=30, damage=3"})
    await go(server, server.ana, "Cellar", dice=[5, *ANA_FIRST])
    await undo(server)
    assert (await server.export())["status"] == "finished"
    assert ((await where(server))["Ana"], await health(server, "Ana")) == ("hall", 20)

    await go(server, server.ana, "Cellar", dice=[5, *ANA_FIRST])
    await flee(server, to="Vault")
    await undo(server)
    assert (await where(server))["Ana"] == "cellar" and await server.waiting() == ("Ana", "action")

    await hurt(server, "Ghoul", 8)
    await server.slash(server.ana, "room take", item="Tooth")
    for _ in range(2):
        await undo(server)
    assert await lying(server) == [] and await server.waiting() == ("Ana", "action")
    await hurt(server, "Ghoul", 8)
    assert await lying(server) == [("cellar", "Tooth")]


async def test_a_fight_outlasts_its_room_and_a_shut_way_sends_a_runner_back(server):
    await chapter(server, GHOUL)
    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    assert "has a fight going" in await server.refused(server.mod, "room reset", room="all")
    await write(server, {"room Vault": "needs=Key"})
    await flee(server, to="Vault")
    assert (await where(server))["Ana"] == "hall"

    await go(server, server.ana, "Cellar", dice=ANA_FIRST)
    await server.slash(server.mod, "mod catalog", kind="room", name="Cellar", delete=True)
    await hurt(server, "Ghoul", 8)
    assert (await server.export())["status"] == "finished" and "in no room" in await look(server, server.ana)


async def test_the_bot_plays_for_someone_who_is_away_when_a_monster_comes(server):
    await chapter(server, HALL | {"npc Maw": "unique=yes, health=1, attacks=Nip 1"})
    await go(server, server.ana, "Cellar")
    await server.slash(server.ben, "match away", until="3d")
    await server.slash(server.mod, "room put", character="Maw", room="Hall")
    assert (await server.export())["status"] == "finished"
