"""No-shows, withdrawals, disqualification, undo and `forget`."""

import pytest

from bot.referee.referee import Referee
from bot.services.admin.forget import forget_user
from tests.bot.cogs.tournaments.cups import begin, heard, lose, record, thread_of, threads
from tests.support.databases import contents
from tests.support.server import said

HOUR = 3601


async def face_off(server, endurance):
    """Gives its thread, the player who is asked first, and the other."""
    await begin(
        server, server.ana, server.ben, turn_limit="1h", options=f"first: me, bonus_endurance: {endurance}"
    )
    (thread,) = threads(server)
    return thread, *sorted((server.ana, server.ben), key=lambda player: thread.name.index(player.name))


async def winners(server):
    return [name for match in (await record(server))["matches"] for name in match["winners"]]


async def semi_finals(server):
    """Played out: the winners are in the final. Gives the first one's thread and loser, and the finalists."""
    players = [server.ana, server.ben, server.member("Cy"), server.member("Dee")]
    await begin(server, *players, options="first: me, bonus_endurance: 20")
    losers = [next(player for player in players if player.name in thread.name) for thread in threads(server)]
    for loser in losers:
        await lose(server, loser)
    return threads(server)[0], losers[0], {it.name: it for it in players if it not in losers}


async def undo(server, thread):
    preview = await server.slash(server.mod, "mod undo", reason="A slip", channel=thread)
    return said(await server.click(server.mod, "Undo", preview))


@pytest.mark.parametrize("command", ["match answer", "match plan"])
async def test_a_no_show_loses_to_someone_who_has_moved(server, command):
    thread, first, second = await face_off(server, 20)
    while (asked := await server.waiting(thread))[0] == first.name:
        used, choice = (command, "strike") if asked[1] == "strike" else ("match answer", "keep")
        await server.slash(first, used, choice=choice, channel=thread)
    await server.env.advance_time(HOUR)
    assert f"{second.name} has not turned up" in heard(server, thread)
    assert await winners(server) == [first.name]


@pytest.mark.parametrize("game", ["faceoff", "duel"])
async def test_a_no_show_who_is_asked_first_makes_no_move_and_loses_once_the_other_has_answered(server, game):
    await begin(server, server.ana, server.ben, game=game, turn_limit="1h")
    (thread,) = threads(server)
    present = server.ben if (await server.waiting(thread))[0] == "Ana" else server.ana
    await server.env.advance_time(HOUR)
    assert "no seat" in said(await server.click(server.mod, "I’m here", server.public(thread)[-1]))
    await server.click(present, "I’m here", server.public(thread)[-1])
    assert await winners(server) == [present.name] and "strikes" not in heard(server, thread)
    assert "this needs you" not in heard(server, thread)


async def test_two_no_shows_call_the_moderators(server):
    thread, first, second = await face_off(server, 20)
    await server.env.advance_time(2 * HOUR)
    assert "have not turned up" in heard(server, thread) and f"<@{server.mod.id}>, this" in heard(
        server, thread
    )
    await server.slash(server.mod, "tournament withdraw", entrant=first.name, channel=thread)
    assert await winners(server) == [second.name]


@pytest.mark.parametrize("pace", ["turns", "rounds"])
async def test_a_race_goes_on_without_a_no_show_who_gets_no_medal(server, pace):
    await begin(server, server.ana, npcs="Ilyra", game="olympics", events="Swim", pace=pace, turn_limit="1h")
    await server.env.advance_time(2 * HOUR)
    exported = await record(server)
    ana = exported["standings"][-1]
    assert exported["status"] == "finished" and (ana["name"], ana["silver"]) == ("Ana", 0)


async def test_a_withdrawal_loses_the_open_match_and_gives_the_rest_away(server):
    cy = server.member("Cy")
    await begin(server, server.ana, server.ben, cy, format="round robin")
    leaver = next(it for it in (server.ana, server.ben, cy) if it.name in threads(server)[0].name)
    other = next(it for it in (server.ana, server.ben) if it is not leaver)
    assert "Only a moderator" in await server.refused(other, "tournament withdraw", entrant=leaver.name)
    assert "Only a moderator" in await server.refused(leaver, "tournament withdraw", disqualify=True)
    left = await server.slash(leaver, "tournament withdraw")
    assert "already left" in await server.refused(leaver, "tournament withdraw")
    exported = await record(server)
    assert len(exported["matches"]) == 1 and exported["standings"][-1]["losses"] == 2

    await server.click(leaver, "Undo", left)
    assert sum(standing["losses"] for standing in (await record(server))["standings"]) == 1


async def test_the_disqualified_come_last(server):
    _, _, finalists = await semi_finals(server)
    cheat, winner = finalists
    await server.slash(server.mod, "tournament withdraw", entrant=cheat, disqualify=True, reason="Magic")
    names = [standing["name"] for standing in (await record(server))["standings"]]
    assert (names[0], names[-1]) == (winner, cheat) and "Reason: Magic" in heard(server)


async def test_an_undo_reopens_its_pairing_and_calls_off_an_unplayed_later_match(server):
    semi, loser, finalists = await semi_finals(server)
    final = threads(server)[-1]
    await undo(server, semi)
    assert "called off" in heard(server, final) and len(await winners(server)) == 1
    await lose(server, next(it for name, it in finalists.items() if name in semi.name), semi)
    assert thread_of(server, loser.name, "· Final") and len(threads(server)) == 4
    assert len((await contents(server.url))["results"]) == 2


async def test_an_undo_is_refused_once_a_later_match_has_been_played_on_it(server):
    semi, _, finalists = await semi_finals(server)
    final = threads(server)[-1]
    striker = finalists[(await server.waiting(final))[0]]
    await server.slash(striker, "match answer", choice="strike", channel=final)
    assert "is being played, Final" in await undo(server, semi)
    await lose(server, striker)
    assert "has been played, Final" in await undo(server, semi)

    await undo(server, final)
    assert (await record(server))["status"] == "open"
    assert "🏆" not in said(await server.slash(server.ana, "standings"))


async def test_ending_calls_off_open_matches_and_can_be_undone(server):
    await begin(server, server.ana, server.ben)
    ended = await server.slash(server.mod, "tournament end")
    assert (await record(server))["status"] == "finished" and not (await contents(server.url))["results"]
    assert (await server.export(channel=threads(server)[0]))["status"] == "finished"
    await server.click(server.mod, "Undo", ended)
    await lose(server, server.ana)
    assert await winners(server) == ["Ben"]


async def test_forget_withdraws_a_player_and_leaves_nothing_of_them_in_a_tournament(server):
    await server.slash(server.mod, "tournament start", name="Ana's Cup", game="faceoff", channel=(
        hall := server.guild.create_text_channel("hall")
    ))  # fmt: skip
    await server.slash(server.ana, "tournament join", channel=hall)
    await begin(server, server.ana, server.ben)
    bot = server.env.bot
    for user in (server.ana, server.mod):
        # As the command line has it, with no tournament watching.
        await forget_user(Referee(bot.database, server.die, bot.referee.now), user.id)
    await server.restart()

    stored = await contents(server.url)
    left = str(stored)
    assert not any(trace in left for trace in ("Ana", str(server.ana.id), str(server.mod.id)))
    assert [it["name"] for it in (await record(server))["standings"]] == ["Ben", "Forgotten player"]
    assert await winners(server) == ["Ben"]


async def test_a_match_is_still_listed_once_its_thread_is_gone(server):
    cy = server.member("Cy")
    await begin(server, server.ana, server.ben)
    (thread,) = threads(server)
    await lose(server, server.ben)
    await server.env.bot.get_channel(thread.id).delete()
    for reader in (server.ana, cy):
        assert "Harvest Cup" in said(await server.slash(reader, "match list", show="finished"))
        assert "Ben" in said(await server.slash(reader, "match log", match="1"))
