"""Going, searching, traps, locks, and what lies about."""

from tests.bot.cogs.freakfest.season import gear, give, health
from tests.bot.cogs.play.panels import fits_a_phone, labels, press, twice
from tests.bot.cogs.rooms.chapters import HALL, chapter, go, inbox, look, lying, search, told, where
from tests.support.scenes import undo
from tests.support.server import said, shown
from tests.support.stored import stored
from tests.support.tree import selects

FINDS = {
    "find Coin": "room=Hall, dc=5, reward=3 coins, count=2",
    "find Idol": "room=Hall, dc=15, reward=Idol, Rope, text=It points down.",
    "item Idol": "secret=yes",
}
RIDDLE = HALL | {"room Cellar": "answer=raven"}


async def test_arriving_shows_the_room_who_is_there_and_what_lies_about_and_so_does_play(server):
    await chapter(server, HALL | {"room Attic": "exits=Cellar"}, inside=False)
    await give(server, "Ben", "Brick")
    await go(server, server.ben, "Hall", post="I creep in.")
    assert "I creep in." in server.last and "Ben enters Hall\n> Dust everywhere." in server.last
    await server.slash(server.ben, "freakfest drop", item="Brick")

    arrival = await press(server, server.ana, "→ Hall")
    assert all(it in said(arrival) for it in ("Dust everywhere.", "Also here: Ben", "Lying about: Brick"))
    assert labels(arrival) == ["Search", "Take Brick", "→ Cellar", "Home"] and fits_a_phone(arrival)
    home = await server.slash(server.ana, "play")
    assert "📍 Hall\n👥 Also here: Ben" in said(home) and {*labels(arrival)[:3]} < {*labels(home)}

    assert "No way leads from Hall to “Attic”" in await server.refused(server.ana, "room go", to="Attic")
    assert (await twice(server, server.ana, "→ Cellar", arrival)).count("this press did nothing") == 1
    assert await where(server) == {"Ana": "cellar", "Ben": "hall"}


async def test_news_goes_to_the_rooms_channel_and_nobody_is_sent_where_they_cannot_read(server):
    crypt = server.private_channel("🦇-crypt", server.ana)
    await chapter(server, HALL | {"room Cellar": "channel=crypt"})
    assert "a channel that you cannot read" in await server.refused(server.ben, "room go", to="Cellar")
    assert "cannot read" in await server.refused(server.mod, "room put", character="Ben", room="Cellar")

    assert crypt.mention in said(await go(server, server.ana, "Cellar"))
    await search(server, server.ana, 9)
    assert "Ana enters Cellar\n🎲 Ana searches Cellar" in told(server, 2, crypt)
    assert "Cellar" not in told(server, 9) + said(await server.slash(server.ben, "event recap"))


async def test_a_search_gives_the_hardest_find_left_once_a_day_and_its_secrets_to_the_finder_alone(server):
    await chapter(server, HALL | FINDS)
    found = said(await search(server, server.ana, 17))
    assert "You find Idol and Rope." in found and "It points down." in found
    assert (
        "finds Rope, something unfamiliar and a clue\n-# search d20 17 − 3 Observe + 1 INT = 15"
        in server.last
    )
    assert "It points down." in said(await server.slash(server.ana, "character history"))
    assert "once a story day" in await server.refused(server.ana, "freakfest observe")

    await search(server, server.ben, 19)
    assert "Ben searches Hall and finds 3 coins" in server.last
    await server.slash(server.mod, "mod day")
    await search(server, server.ben, 19)
    empty = server.last
    await search(server, server.ana, 2)
    assert empty.partition("\n")[0].replace("Ben", "Ana") == server.last.partition("\n")[0]
    assert "finds nothing" in empty and (await stored(server, "Ben")).coins == 3
    assert "Idol" not in told(server, 20) and "points down" not in told(server, 20)


async def test_a_natural_twenty_that_finds_nothing_goes_to_the_inbox(server):
    await chapter(server, HALL)
    await search(server, server.ben, 19)
    await search(server, server.ana, 20)
    listed = said(await inbox(server))
    assert "Inbox: 1" in listed and "Ana searches Hall with a natural 20" in listed
    await undo(server)
    assert "Nothing needs a moderator" in said(await inbox(server))


async def test_a_reroll_is_offered_first_and_a_find_with_no_room_lies_there(server):
    await chapter(server, HALL | {"find Bag": "room=Hall, reward=Rope x2", "item Charm": "rerolls=1"})
    await give(server, "Ana", "Charm, Brick x22")
    result = await server.click(
        server.ana, "Search, and reroll", await search(server, server.ana), dice=[3, 12]
    )
    assert "There is no room for Rope" in said(result) and await lying(server) == [("hall", "Rope")]
    assert (await gear(server, "Ana"))[-1] == "Rope" and (await stored(server, "Ana")).rerolled


async def test_a_trap_rolls_at_once_with_effects_and_shows_no_dc(server):
    trap = "room=Cellar, dc=17, damage=1d4+1, inflicts=dazed, count=2, text=Click."
    entries = {"condition dazed": "modifier=-1", "trap Dart": trap, "item Boots": "bonus=dexterity +3"}
    await chapter(server, HALL | entries | {"trap Spore": "room=Hall, on=search, stat=str, damage=2"})
    await give(server, "Ben", "Boots")
    await go(server, server.ana, "Cellar", dice=[12, 3])
    assert "> Click." in server.last and "Dart hurts Ana for 4 · 20 → 16" in server.last
    assert "Ana is now dazed" in server.last and "17" not in server.last
    await search(server, server.ben, 1, 5)
    assert "Spore hurts Ben" in server.last and "finds nothing" in server.last
    await go(server, server.ben, "Cellar", dice=[12])
    assert "gets clear\n-# dexterity d20 12 + 2 DEX + 3 Boots = 17" in server.last

    await go(server, server.ana, "Hall")
    await go(server, server.ana, "Cellar")
    assert "Dart" not in server.last and [await health(server, it) for it in ("Ana", "Ben")] == [16, 18]


async def test_a_trap_that_would_kill_waits_for_a_moderator(server):
    await chapter(server, HALL | {"trap Blade": "room=Cellar, dc=30, damage=50, count=2"})
    for player, ruling, left in ((server.ana, "Knock out", -9), (server.ben, "Allow the kill", -30)):
        await go(server, player, "Cellar", dice=[5])
        assert "a moderator decides" in server.last and await health(server, player.name) == 20
        assert "waits for a moderator" in await server.refused(player, "room go", to="Hall")
        await server.click(server.mod, ruling, await inbox(server))
        assert await health(server, player.name) == left
    assert "Nothing needs a moderator" in said(await inbox(server))


async def test_a_key_opens_its_lock_for_all(server):
    await chapter(server, HALL | {"room Cellar": "needs=Iron Key"})
    assert "Cellar is locked" in await server.refused(server.ben, "room go", to="Cellar")
    assert "Locked: Cellar (wants a key)" in await look(server, server.ben)
    await give(server, "Ana", "Iron Key")
    await press(server, server.ana, "🗝️ Cellar")
    assert "Ana unlocks Cellar with Iron Key, for everyone" in server.last
    await go(server, server.ben, "Cellar")
    assert await where(server) == {"Ana": "cellar", "Ben": "cellar"}


async def test_guesses_are_private_and_limited_and_a_jock_cannot_solve(server):
    await chapter(server, RIDDLE, ben={"class": "Jock"})
    assert "cannot solve puzzles" in await server.refused(server.ben, "room solve", answer="raven")
    assert "Answer" not in labels(await server.slash(server.ben, "room look"))
    assert "no class with a knack" in await server.refused(server.ana, "room solve")
    for guess in ("crow", "rook", "jay"):
        assert "opens nothing" in await server.refused(server.ana, "room solve", answer=guess)
    assert "Try again in 10 minutes" in await server.refused(server.ana, "room solve", answer="raven")

    await server.env.advance_time(600)
    await server.fill(server.ana, await press(server, server.ana, "Answer"), answer="A Raven")
    assert "Ana unlocks Cellar" in server.last and "aven" not in told(server, 9)
    await go(server, server.ben, "Cellar")
    assert (await where(server))["Ben"] == "cellar"


async def test_a_nerd_solves_a_puzzle_in_three_minutes_a_pip_through_a_restart(server):
    await chapter(server, RIDDLE, ana={"class": "Nerd", "health": 15})
    await server.slash(server.ana, "room solve", dice=[7])
    assert "21 minutes (d20 7 × 3)" in server.last
    assert "needs 21 minutes more" in await server.refused(server.ana, "freakfest puzzle")
    await server.restart(after=20 * 60)
    assert "Cellar is locked" in await server.refused(server.ben, "room go", to="Cellar")
    await server.env.advance_time(61)
    assert f"Ana unlocks Cellar by working it out, for everyone\n{server.ana.mention}" in server.last


async def test_what_is_dropped_lies_there_and_a_secret_is_not_named(server):
    await chapter(server, HALL | {"item Idol": "secret=yes"})
    await give(server, "Ana", "Idol, Brick, Pistol, Machete, Bandage")
    for item in await gear(server, "Ana"):
        await server.slash(server.ana, "freakfest drop", item=item)
    assert await gear(server, "Ana") == [] and "Idol" not in await look(server, server.ben)

    panel = await server.slash(server.ben, "room look")
    (select,) = selects(shown(panel)[-1])
    await server.pick(server.ben, panel, "thing", select.options[1].value)
    assert "It is Idol." in said(await server.slash(server.ben, "room take", item="something unfamiliar"))
    assert await gear(server, "Ben") == ["Brick", "Idol"] and "Idol" not in told(server, 20)
    await go(server, server.ana, "Cellar")
    assert "Nothing lies about" in await server.refused(server.ana, "room take", item="Pistol")


async def test_a_body_needs_a_moderators_leave(server):
    await chapter(server, HALL)
    await give(server, "Ben", "Brick")
    await server.slash(server.mod, "mod damage", targets="Ben", amount="30")
    for ruling, left in (("Refuse", []), ("Allow", [("hall", "Brick")])):
        await press(server, server.ana, "Search Ben")
        assert await lying(server) == []
        await server.click(server.mod, ruling, await inbox(server))
        assert await lying(server) == left
    assert await gear(server, "Ben") == []


async def test_handing_over_and_treating_need_the_same_room_where_both_have_one(server):
    await chapter(server, HALL)
    await give(server, "Ana", "Bandage x2")
    await server.slash(server.mod, "mod sheet", character="Ana", change="medic")
    await server.slash(server.mod, "mod damage", targets="Ben", amount="5")
    await go(server, server.ben, "Cellar")
    for command in ("freakfest hand", "freakfest treat", "freakfest use"):
        assert "not in the same room" in await server.refused(
            server.ana, command, item="Bandage", target="Ben"
        )
    assert "Hand over" not in labels(await server.slash(server.ana, "play"))
    await server.slash(server.mod, "room put", character="Ben", room="none")
    await server.slash(server.ana, "freakfest hand", item="Bandage", target="Ben")
    assert await gear(server, "Ben") == ["Bandage"]


async def test_a_key_with_someone_dead_or_away_goes_to_the_inbox(server):
    await chapter(server, HALL | {"room Cellar": "needs=Key"})
    await give(server, "Ana", "Key")
    assert "Nothing needs a moderator" in said(await inbox(server))
    await server.slash(server.ana, "match away", until="3d")
    assert "Ana is away, and has the Key to Cellar" in said(listed := await inbox(server))
    assert "Nothing needs a moderator" in said(await server.click(server.mod, "Drop the key", listed))

    await server.slash(server.ben, "room take", item="Key")
    await server.slash(server.mod, "mod damage", targets="Ben", amount="30")
    assert "Key: Ben (dead)" in said(await server.slash(server.mod, "room list"))
    await server.click(server.mod, "Unlock it", await inbox(server))
    await go(server, server.ana, "Cellar")
    assert (await where(server))["Ana"] == "cellar"


async def test_here_means_those_in_the_channels_room(server):
    crypt = server.guild.create_text_channel("crypt")
    await chapter(server, HALL | {"room Cellar": "channel=crypt"})
    await go(server, server.ana, "Cellar")
    await server.slash(server.mod, "mod damage", targets="here", amount="3", channel=crypt)
    await server.slash(server.mod, "mod give", character="here", item="Brick", channel=crypt)
    await server.slash(server.mod, "check", stat="dex", who="here", channel=crypt)
    assert told(server, 1, crypt).endswith(f"Waiting for {server.ana.mention}")
    assert [(await health(server, it), await gear(server, it)) for it in ("Ana", "Ben")] == [
        (17, ["Brick"]),
        (20, []),
    ]
    assert "for no room" in await server.refused(server.mod, "mod heal", targets="here", amount="3")
    lobby = server.guild.create_text_channel("lobby")
    for command, option in (("check", "who"), ("mod damage", "targets"), ("mod give", "character")):
        for channel in (crypt, lobby):
            offered = await server.mod.autocomplete(channel, command, option, "her")
            assert [it["value"] for it in offered] == ["here"] * (channel is crypt)


async def test_a_server_with_no_open_room_plays_as_ever(server):
    await server.freak_sheet(server.ana, "Hereward")
    await server.slash(server.mod, "mod give", character="here", item="Brick")
    await server.slash(server.ana, "freakfest drop", item="Brick")
    assert await gear(server, "Hereward") == ["Brick (dropped)"]
    assert "There is no match in this channel" in await server.refused(server.ana, "freakfest observe")
    assert "Look around" not in labels(await server.slash(server.ana, "play"))
