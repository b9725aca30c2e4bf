"""Twenty-five players explore ten rooms overnight, through a restart, and no moderator acts."""

import random

from bot.referee.caller import Caller
from bot.services.rooms import overview
from bot.services.whereabouts.marks import Entered, Survivors
from tests.bot.cogs.play.panels import labels
from tests.bot.cogs.rooms.chapters import inbox, told, where
from tests.support.imports import imported
from tests.support.server import said
from tests.support.stored import audited, roster

CHAPTER = """\
Type,Name,Start,Exits,Channel,Needs,Answer,Encounter,Room,DC,Reward,Count,Damage,Health,Attacks,Gear,Then
room,Porch,yes,Hall
room,Hall,,"Kitchen, Library, Stairs"
room,Kitchen,,Pantry
room,Pantry,,,,,,Rat x2
room,Library,,Study
room,Study,,,,,raven
room,Stairs,,Cellar
room,Cellar,,Crypt,cellar,Cellar Key
room,Crypt,,Vault,cellar,,,The Maw
room,Vault,,,cellar,Vault Key
find,Scraps,,,,,,,Kitchen,6,2 coins,10
find,Desk,,,,,,,Study,8,Cellar Key
find,Hoard,,,,,,,Vault,5,50 coins,3
trap,Loose step,,,,,,,Stairs,12,,6,1d4
item,Vault Key
npc,Rat,,,,,,,,,,,,2,Nip 1
npc,The Maw,,,,,,,,,,,,8,Bite 2,,The Maw Unbound
npc,The Maw Unbound,,,,,,,,,,,,8,Bite 2,Vault Key
"""


async def test_a_chapter_plays_while_the_moderators_sleep(server):
    chance, cellar = random.Random(1), server.guild.create_text_channel("cellar")
    players = [server.member(f"Player {number}") for number in range(25)]
    cast = "Name,Player,Strength,Dexterity,Intelligence,Class,Gear\n" + "".join(
        f"{it.name},{it.mention},4,2,2,{'Jock' if n % 2 else 'Nerd'},Baseball Bat\n"
        for n, it in enumerate(players)
    )
    for file in (cast, CHAPTER):
        assert "⚠️" not in await imported(server, server.mod, "mod", file)
    await server.slash(server.mod, "setup", house_rules="pace: rounds", turn_limit="1h")
    await server.slash(server.mod, "event start", name="The Old House")
    await server.slash(server.mod, "room open", room="all")
    acts = len(await audited(server))

    async def walk(party, *rooms):
        """Each takes a step at the same moment."""
        for room in rooms:
            await server.at_once(*(it.slash(server.channel, "room go", to=room) for it in party))
            places = await where(server)
            assert {places[it.name] for it in party} == {room.lower()}

    async def search(party):
        await server.at_once(*(it.slash(server.channel, "freakfest observe") for it in party))

    async def fight(party, channel):
        for player in chance.sample(party, len(party)):
            await server.slash(player, "match auto", mode="everything", channel=channel)
        assert (await server.export(party[0], channel))["status"] == "finished"

    async def holder(thing):
        sheets = await roster(server)
        return next(it for it in players if any(gear.name == thing for gear in sheets[it.name][1].inventory))

    cooks, readers = players[:12], players[12:]
    await walk(players, "Porch", "Hall")
    await walk(cooks, "Kitchen")
    await search(cooks)
    await walk(cooks[:4], "Pantry")
    await walk(readers, "Library")
    await server.slash(readers[0], "room solve", dice=[10])

    await server.restart(after=10 * 60)
    await fight(cooks[:4], server.channel)
    await server.env.advance_time(20 * 60 + 1)
    await walk(readers, "Study")
    await search(readers)
    await walk(readers, "Library", "Hall", "Stairs")
    await walk([bearer := await holder("Cellar Key")], "Cellar")
    await walk([it for it in readers if it is not bearer], "Cellar")
    await walk(readers, "Crypt")
    await fight(readers, cellar)
    assert "Left lying in Crypt: Vault Key" in told(server, 1, cellar)

    await server.at_once(*(it.slash(cellar, "room take", item="Vault Key") for it in readers))
    bearer = await holder("Vault Key")
    await server.click(bearer, "🗝️ Vault", await server.slash(bearer, "play"))
    await walk([it for it in readers if it is not bearer], "Vault")
    await search(readers)
    assert "Search" not in labels(await server.slash(bearer, "room look"))

    assert len(await audited(server)) == acts
    waiting = said(await inbox(server))
    assert waiting.count("❓") == waiting.count("natural 20") and not set("⚠⚖🎭💀🗝⏳🏆") & set(waiting)
    async with server.env.bot.referee.read(Caller(server.guild.id, 0, manages_server=True)) as tx:
        sites = {site.name: site for site in (await overview.overview(tx)).sites}
    assert len(sites) == 10 and all(site.mark(Entered) and not site.is_locked for site in sites.values())
    assert [sites[it].mark(Survivors).foes for it in ("Pantry", "Crypt")] == [(), ()]
    sheets = [sheet for _, sheet in (await roster(server)).values()]
    assert (
        sum(it.coins >= 50 for it in sheets) == 3
        and len(sites["Stairs"].spent(sites["Stairs"].traps[0])) == 6
    )
    assert [
        sum(gear.name == key for it in sheets for gear in it.inventory) for key in ("Cellar Key", "Vault Key")
    ] == [1, 1]

    assert "for 25 characters" in said(await server.slash(server.mod, "event end", reward="5 coins"))
    assert "for each who took part" in told(server, 3) and "Vault: unlocked by" in told(server, 5)
