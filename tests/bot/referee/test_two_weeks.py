"""A play-by-post encounter from start to finish, in virtual time."""

from tests.support.scenes import HOUR, log_channel, undo
from tests.support.server import plain

DAY = 24 * HOUR


async def test_two_weeks_with_a_silent_player_a_restart_a_dispute_and_an_undo(server):
    log = await log_channel(server)
    players = {
        player.name: player
        for player in (server.ana, server.ben, *map(server.member, ["Cy", "Di", "Ed", "Flo"]))
    }
    await server.slash(server.mod, "freakfest start", turn_limit="8h")
    for player in players.values():
        await server.freak_sheet(player, health=30)
        await server.slash(player, "match join")
    await server.slash(server.mod, "mod add", npc="Rowdy Fan", count=4)
    for fan in ("Rowdy Fan", "Rowdy Fan 2", "Rowdy Fan 3", "Rowdy Fan 4"):
        await server.slash(server.mod, "mod adjust", seat=fan, field="health", by=300, reason="A long brawl")
    await server.slash(server.mod, "match begin")
    del players["Flo"]
    for player in players.values():
        await server.slash(player, "match auto", mode="reactions")

    async def restart():
        before = await server.export()
        await server.restart(after=DAY)
        assert await server.export() == before

    async def dispute_and_undo():
        before = await server.seats()
        await server.slash(server.mod, "mod damage", targets="Ana", amount="7", reason="A trap")
        await server.slash(server.ana, "match dispute", reason="I was nowhere near it")
        waiting = await server.waiting()
        await server.env.advance_time(12 * HOUR)
        await undo(server, "Ana is right")
        await server.slash(server.mod, "mod resume")
        assert (await server.seats(), await server.waiting()) == (before, waiting)

    # The five look in twice a day: each moves if it is their turn, and otherwise plans ahead.
    start, events = server.env.now(), {4: restart, 8: dispute_and_undo}
    while (day := (server.env.now() - start).days) < 14:
        if day in events:
            await events.pop(day)()
        await server.slash(server.mod, "mod heal", targets="Players", amount="30", reason="The medics")
        for player in players.values():
            await server.slash(player, "match plan", choice="attack Rowdy Fan", post="I wade in.")
        await server.env.advance_time(12 * HOUR)

    record, channel = await server.export(), [plain(message) for message in server.public()]
    rounds = [e["text"] for step in record["steps"] for e in step["entries"] if e["tone"] == "heading"]
    assert not events and record["status"] == "open"
    assert len(rounds) >= 14
    assert sum("Flo is out of time" in text for text in channel) == 2
    assert sum(text.count("Flo is still away") for text in channel) >= len(rounds) - 3
    assert sum(step["voided"] for step in record["steps"]) == 1
    acts = "\n".join(plain(message) for message in log.history())
    assert "disputes" in acts and "Reason: Ana is right" in acts
    await server.slash(server.mod, "mod end")
    assert (await server.export())["status"] == "finished"
