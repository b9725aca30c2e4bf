"""An evening for 25 players, in three threads at once and across a restart."""

from simcord import ChannelHandle

from tests.bot.cogs.checks.sheets import call, now_reads, stored
from tests.support.server import plain, said


def thread(server, name):
    made = server.env.backend.create_thread(server.channel.id, name, server.mod.id)
    return ChannelHandle(server.env, server.guild, made)


async def test_every_sheet_is_right_at_the_end(server):
    mod, players = server.mod, [server.member(f"P{number:02}") for number in range(25)]
    searchers, walkers, fighters = players[:9], players[9:21], players[21:]
    tent, path, ring = (thread(server, name) for name in ("Tent", "Path", "Ring"))
    for player in players:
        await server.freak_sheet(player, **({"class": "Jock"} if player is walkers[0] else {}))
    boss = "health=10, armour=1, secret=yes, attacks=Claw 4"
    await server.slash(mod, "mod catalog", kind="npc", name="Ringmaster", figures=boss)
    await server.slash(mod, "event start", name="Carnival")
    await server.slash(mod, "mod give", character="P21, P22, P23, P24", item="Baseball Bat")

    search = await call(server, "perception", "anyone", tent, dc=12, reward="Bandage x2, 20 coins")
    trapped = ", ".join(player.name for player in (*walkers, fighters[-1]))
    trap = await call(server, "dex", trapped, path, dc=12, damage="2d20")
    await server.slash(mod, "freakfest start", title="The ring", channel=ring)
    for player in fighters:
        await server.slash(player, "match join", channel=ring)
    await server.slash(mod, "mod add", npc="Ringmaster", auto=False, hidden=True, channel=ring)
    await server.slash(mod, "match begin", channel=ring, dice=[20, 18, 16, 14, 1])

    # With INT 1 a searcher needs an 11, and with DEX 2 a walker a 10. A failure's damage follows its d20.
    finds = [[20], [11], [10], [1], [15], [2], [3], [4], [5]]
    falls = [[9, 4, 4], [9, 4, 4], [1, 20, 10], [1, 10, 10], *[[10]] * 7]
    for turn in range(11):
        if turn == 2:
            status = said(await server.slash(players[0], "event status"))
            assert all(f"<#{place.id}> · waits for" in status for place in (tent, path, ring))
            await server.restart(after=600)
        if turn < 9:
            await server.click(searchers[turn], "Roll", search, dice=finds[turn])
        await server.click(walkers[turn], "Roll", trap, dice=falls[turn])
        if turn < 4:
            # 16 − 3 untrained is a plain hit: the bat's 4, less 1 for armour.
            await server.slash(
                fighters[turn],
                "freakfest attack",
                target="Ringmaster",
                weapon="Baseball Bat",
                channel=ring,
                dice=[16],
            )
    await server.click(mod, "Close", search)
    await server.click(mod, "Roll for the missing", trap, dice=[10, 2, 2, 3])
    assert "8 passed, 5 failed" in now_reads(server, trap, path)
    await server.slash(mod, "mod answer", choice="take", channel=ring)
    await server.slash(mod, "mod end", channel=ring)

    await server.slash(players[0], "freakfest pay", target="P01", amount=5)
    await server.slash(players[4], "freakfest use", item="Bandage", target="P10")
    await server.slash(mod, "mod damage", targets="P02, P03", amount="5")
    await server.click(mod, "Undo", await server.slash(mod, "mod undo", reason="Wrong tent"))
    await server.slash(mod, "event end", reward="50 coins")

    expected = {player.name: (20, [], 50) for player in players}
    expected |= {player.name: (20, ["Baseball Bat"], 50) for player in fighters}
    expected |= {
        "P00": (20, ["Bandage", "Bandage"], 65),
        "P01": (20, ["Bandage", "Bandage"], 75),
        "P04": (20, ["Bandage"], 70),
        "P09": (14, [], 50),
        "P10": (15, [], 50),
        "P11": (-10, [], 0),
        "P12": (0, [], 50),
        "P24": (15, ["Baseball Bat"], 50),
    }
    assert await stored(server) == expected
    recap = plain(server.public()[-2])
    assert "The ring: P21, P22, P23 and P24 beat Ringmaster" in recap
    assert "Died: P11 · failed the dexterity check" in recap and "Knocked out: P12 · failed the" in recap
    assert "P00, P01 and P04: Bandage ×2 and 20 coins" in recap
