from tests.bot.cogs.freakfest.season import gear, health
from tests.support.imports import imported
from tests.support.server import said
from tests.support.stored import stored

DAY = 24 * 60 * 60
ROSTER = """\
Name,STR,DEX,INT,Health,Class,Ranks,Gear,Player
Brock,4,2,0,20,Jock,,"Baseball Bat, Bandage",Ana
Nia,0,2,5,15,Nerd,"Target Practice, Gun Range Training",Pistol,Ben
Doc,1,1,3,18,,Medic,First Aid Kit,Cleo
"""


async def open_encounter(server, *sides):
    await server.slash(server.mod, "freakfest start")
    for player, side in sides:
        await server.slash(player, "match join", side=side)
    await server.slash(server.mod, "match begin", dice=[20, 10, 2][: len(sides)])


async def test_two_encounters_three_story_days_apart_with_a_restart_between(server):
    mod, brock, nia, doc = server.mod, server.ana, server.ben, server.member("Cleo")
    await imported(server, mod, "mod", ROSTER)

    await open_encounter(server, (brock, "Red"), (nia, "Blue"))
    await server.slash(brock, "freakfest push")
    # 12 − 3 hits for the bat's 4. Then 5 − 3 drops it.
    await server.slash(brock, "freakfest attack", target="Nia", weapon="Baseball Bat", dice=[12])
    await server.slash(brock, "freakfest attack", target="Nia", weapon="Baseball Bat", dice=[5])
    # 7 + 2 ties with the 9, for half: Nia is at 13.
    await server.slash(nia, "freakfest react", choice="dodge", dice=[7])
    # 17 is 6, doubled to 12, less a Jock's quarter: Brock is at 11.
    await server.slash(nia, "freakfest attack", target="Brock", weapon="Pistol", trick_shot=True, dice=[17])
    await server.slash(mod, "mod end")
    assert [await health(server, name) for name in ("Brock", "Nia", "Doc")] == [11, 13, 18]
    assert "Final Push: spent today" in said(await server.slash(brock, "character show"))

    await server.slash(doc, "freakfest treat", target="Brock", amount=2)
    await server.slash(mod, "mod day")
    await server.restart(after=2 * DAY)
    await server.slash(mod, "mod day", days=2)
    # The day of the fight heals nothing, and the other two heal 2 each, up to base health.
    assert [await health(server, name) for name in ("Brock", "Nia", "Doc")] == [17, 15, 18]
    assert "Final Push: ready" in said(await server.slash(brock, "character show"))

    await open_encounter(server, (nia, "Blue"), (brock, "Red"), (doc, "Blue"))
    assert "spent" in await server.refused(
        nia, "freakfest attack", target="Brock", weapon="Pistol", trick_shot=True
    )
    # 4 jams.
    await server.slash(nia, "freakfest attack", target="Brock", weapon="Pistol", dice=[4])
    await server.slash(brock, "freakfest push")
    # 18 − 3 doubles a 3 on his d4. His own 3 of self-damage is cut to 2, and the bandage gives back 3.
    await server.slash(brock, "freakfest attack", target="Doc", dice=[18, 3, 3])
    await server.slash(brock, "freakfest use", item="Bandage")
    await server.slash(mod, "mod end")
    await server.slash(doc, "freakfest treat")

    assert {
        name: (await health(server, name), await gear(server, name)) for name in ("Brock", "Nia", "Doc")
    } == {
        "Brock": (18, ["Baseball Bat (dropped)"]),
        "Nia": (15, ["Pistol (jammed)"]),
        "Doc": (18 - 6 + 4, ["First Aid Kit (3 charges)"]),
    }
    assert (await stored(server, "Nia")).ranks == ("Target Practice", "Gun Range Training")
    for player, ability in [
        (brock, "Final Push: spent today"),
        (nia, "Trick Shot: back"),
        (doc, "Medic’s pool: 6 left today, 0 for themselves"),
    ]:
        assert ability in said(await server.slash(player, "character show"))
