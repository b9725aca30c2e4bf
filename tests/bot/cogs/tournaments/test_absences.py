"""No-shows, withdrawals, disqualification, undo and `forget`."""

import pytest

from bot.demo.reading import labels_of
from bot.referee.referee import Referee
from bot.services.admin.forget import forget_user
from tests.bot.cogs.tournaments.cups import begin, forbid_threads, heard, lose, record, thread_of, threads
from tests.support.databases import contents, sql
from tests.support.server import said, shown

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
    assert f"forfeits to {present.name}" in heard(server) and " beats " not in heard(server)
    ladder = said(await server.slash(server.ana, "standings"))
    assert "unrated" in ladder and "won" not in ladder


async def test_two_no_shows_call_the_moderators(server):
    thread, first, second = await face_off(server, 20)
    await server.env.advance_time(2 * HOUR)
    assert "have not turned up" in heard(server, thread) and f"<@{server.mod.id}>, this" in heard(
        server, thread
    )
    await server.slash(server.mod, "tournament withdraw", entrant=first.name, channel=thread)
    assert await winners(server) == [second.name]
    await server.slash(server.mod, "tournament withdraw", entrant=second.name)
    exported = await record(server)
    assert exported["champions"] == [] and [it["wins"] for it in exported["standings"]] == [0, 0]
    assert "is over, with no winner" in server.last
    assert "No player has finished" in said(await server.slash(server.ana, "standings"))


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
    preview = await server.slash(server.mod, "mod undo", reason="A slip", channel=semi)
    await server.slash(striker, "match answer", choice="strike", channel=final)
    assert "is being played, Final" in said(await server.click(server.mod, "Undo", preview))
    await lose(server, striker)
    refusal = await server.refused(server.mod, "mod undo", reason="A slip", channel=semi)
    assert "has been played, Final" in refusal
    await undo(server, final)
    assert (await record(server))["status"] == "open"
    assert "🏆" not in said(await server.slash(server.ana, "standings"))
    assert "A result is undone, and play goes on: Final" in server.last and "no winner yet" in server.last


@pytest.mark.parametrize("format", ["knockout", "double knockout"])
async def test_an_undo_voids_the_later_matches_among_npcs(server, format):
    await begin(server, server.ana, npcs="Mudrok, Mudrok, Mudrok", format=format)
    await lose(server, server.ana)
    assert "in the thread of its match" in await server.refused(server.mod, "mod undo", reason="A slip")
    await undo(server, threads(server)[0])
    assert "Void, and to be played afresh" in heard(server)
    assert len(await winners(server)) == len((await contents(server.url))["results"]) == 1
    await server.slash(server.ana, "tournament withdraw")
    assert (await record(server))["champions"][0].startswith("Mudrok")


async def test_an_undo_in_a_round_robin_calls_off_the_next_match_of_its_players_and_no_result(server):
    await begin(server, server.ana, npcs="Mudrok, Mudrok, Mudrok", format="round robin")
    await lose(server, server.ana)
    first, second = threads(server)
    before = len((await record(server))["matches"])
    await undo(server, first)
    assert "called off" in heard(server, second) and len((await record(server))["matches"]) >= before - 1
    await server.slash(server.ana, "tournament withdraw")
    (champion,) = (await record(server))["champions"]
    await server.slash(server.mod, "tournament withdraw", entrant=champion, disqualify=True)
    exported = await record(server)
    assert [it["name"] for it in exported["standings"][2:]] == ["Ana", champion]
    assert exported["champions"] == [exported["standings"][0]["name"]] and len(exported["matches"]) == 4


async def test_without_threads_an_undo_calls_off_the_untouched_match_that_has_the_channel(server):
    forbid_threads(server)
    await server.env.settle()
    players = {it.name: it for it in (server.ana, server.ben, server.member("Cy"), server.member("Dee"))}
    await begin(server, *players.values())
    first, second = await server.seats()
    await lose(server, players[first], server.channel)
    await undo(server, server.channel)
    assert list(await server.seats()) == [first, second] and not (await contents(server.url))["results"]
    assert "Called off for now: Semi-final" in server.last
    assert sum("Help" in labels_of(message) for message in server.public()) == 1
    await lose(server, players[second], server.channel)
    for _ in range(2):
        await lose(server, players[next(it for it in await server.seats() if it != first)], server.channel)
    assert (await record(server))["champions"] == [first]


async def test_a_withdrawal_that_lost_the_last_match_is_undone_in_that_match(server):
    await begin(server, server.ana, npcs="Mudrok, Mudrok, Mudrok")
    left = await server.slash(server.ana, "tournament withdraw")
    assert "/mod undo" in said(await server.click(server.ana, "Undo", left))
    assert "is back in" not in heard(server) and heard(server).count("wins Harvest Cup") == 1
    await undo(server, threads(server)[0])
    status = said(await server.slash(server.ana, "tournament status"))
    assert "Still in: Ana" in status and "withdrew" not in status
    assert "already been undone" in said(await server.click(server.ana, "Undo", left))


@pytest.mark.parametrize("format", ["knockout", "double knockout", "round robin"])
async def test_two_who_are_withdrawn_together_get_no_win_and_move_no_rating(server, format):
    players = [server.ana, server.ben, server.member("Cy")]
    await begin(server, *players, format=format)
    absent = [it.name for it in players if it.name in threads(server)[0].name]
    (present,) = (it.name for it in players if it.name not in absent)
    assert "Dee" in await server.refused(server.mod, "tournament withdraw", entrant=f"{absent[0]}, Dee")
    left = await server.slash(server.mod, "tournament withdraw", entrant=", ".join(absent))
    exported = await record(server)
    assert (exported["champions"], exported["matches"], len(threads(server))) == ([present], [], 1)
    assert [it["wins"] for it in exported["standings"][1:]] == [0, 0]
    assert not (await contents(server.url))["results"]
    await server.click(server.mod, "Undo", left)
    assert (await record(server))["status"] == "open" and len(threads(server)) == 2


async def test_a_disqualified_athlete_loses_their_medal_everywhere_until_that_is_undone(server):
    await server.dnd_sheet(server.ana, skills="athletics +30, nature +30, acrobatics +30, endurance +30")
    await begin(server, server.ana, npcs="Pip", game="olympics", events="Swim, Swim")
    await server.slash(server.ana, "match auto", mode="everything", channel=threads(server)[0])
    left = await server.slash(server.mod, "tournament withdraw", entrant="Ana", disqualify=True)
    for command in ("standings", "character show"):
        assert "🥇" not in said(await server.slash(server.ana, command))
    await server.click(server.mod, "Undo", left)
    assert "🥇1" in said(await server.slash(server.ana, "standings"))


async def test_the_winner_can_be_disqualified_after_the_final(server):
    await begin(server, server.ana, server.ben)
    await lose(server, server.ben)
    (final,) = threads(server)
    await server.slash(server.mod, "tournament start", name="Second", game="duel")
    left = await server.slash(
        server.mod, "tournament withdraw", entrant="Ana", disqualify=True, channel=final
    )
    assert f"Ben (<@{server.ben.id}>) wins Harvest Cup" in server.last
    await server.click(server.mod, "Undo", left)
    assert f"Ana (<@{server.ana.id}>) wins Harvest Cup" in server.last
    assert "Ana is no longer disqualified" in heard(server)


async def test_ending_calls_off_open_matches_and_can_be_undone(server):
    await begin(server, server.ana, server.ben)
    ended = await server.slash(server.mod, "tournament end")
    assert (await record(server))["status"] == "finished" and not (await contents(server.url))["results"]
    assert (await server.export(channel=threads(server)[0]))["status"] == "finished"
    assert [(await record(server))[key] for key in ("ended_early", "champions")] == [True, []]
    assert "Still in" not in said(await server.slash(server.ana, "tournament status"))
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


@pytest.mark.parametrize("stored_by", ["this release", "release 1.1"])
async def test_a_withdrawal_before_any_move_is_a_forfeit_and_unrated(server, stored_by):
    await server.slash(server.mod, "event start", name="Fair")
    await begin(server, server.ana, server.ben)
    await server.slash(server.ben, "tournament withdraw")
    assert "Ben forfeits to Ana" in heard(server) and " beats " not in heard(server)
    assert (await record(server))["matches"][0]["forfeited"] == ["Ben"]
    if stored_by == "release 1.1":
        await sql(server.url, "UPDATE placings SET fate = 'left' WHERE fate = 'forfeited'")
    ladder = said(await server.slash(server.ana, "standings"))
    assert "unrated\n-# 🏆1" in ladder and "Ben" not in ladder
    assert "Ben forfeited to Ana" in said(await server.slash(server.mod, "event recap"))


@pytest.mark.parametrize("has_struck", [False, True])
async def test_a_withdrawal_is_rated_once_its_player_has_moved_and_not_for_less(server, has_struck):
    thread, first, second = await face_off(server, 20)
    if has_struck:
        await server.slash(first, "match answer", choice="strike", channel=thread)
    else:
        await server.slash(first, "match auto", mode="reactions", channel=thread)
    await server.slash(first, "tournament withdraw")
    assert (f"{second.name} beats {first.name}" in heard(server)) == has_struck
    assert ("1 won, 0 lost" in said(await server.slash(server.ana, "standings"))) == has_struck


async def test_an_npc_that_is_withdrawn_before_play_is_not_beaten(server):
    await server.dnd_sheet(server.ana, "Mara")
    await begin(server, server.ana, npcs="Mudrok", options="bonus_endurance: 20")
    await server.slash(server.mod, "tournament withdraw", entrant="Mudrok")
    assert "Mudrok forfeits to Mara" in heard(server)
    assert "NPCs beaten: 0 of 26" in said(await server.slash(server.ana, "character show"))


async def test_once_a_champion_is_named_only_a_moderator_undoes_a_withdrawal_and_all_are_told(server):
    players = [server.ana, server.ben, server.member("Cy")]
    await begin(server, *players)
    loser, champion = (it for it in players if it.name in threads(server)[0].name)
    (leaver,) = (it for it in players if it not in (loser, champion))
    left = await server.slash(leaver, "tournament withdraw")
    await lose(server, loser)
    assert "only a moderator" in said(await server.click(leaver, "Undo", left))
    assert (await record(server))["champions"] == [champion.name]
    assert not labels_of(shown(await server.slash(leaver, "tournament status"))[0])

    status = shown(await server.slash(server.mod, "tournament status"))[0]
    await server.click(server.mod, f"Bring back {leaver.name}", status)
    assert f"The title is taken back from {champion.name}, and play goes on" in heard(server)
    assert (await record(server))["champions"] == [] and thread_of(server, leaver.name, champion.name)


async def test_a_round_robins_match_is_undone_while_the_next_is_being_played(server):
    await begin(
        server, server.ana, npcs="Mudrok, Mudrok", format="round robin", options="bonus_endurance: 20"
    )
    await lose(server, server.ana)
    first, second = threads(server)
    waiting = (await server.export(channel=second))["waiting"]
    await server.slash(server.ana, "match answer", choice=waiting["options"][0], channel=second)
    await undo(server, first)
    assert said(await server.slash(server.ana, "tournament status")).count("▶️") == 2
    for thread in (second, first):
        await lose(server, server.ana, thread)
    exported = await record(server)
    assert (exported["status"], len(exported["matches"])) == ("finished", 3)
