"""A tournament from sign-up to its winner."""

from collections import Counter

import discord
import pytest

from bot.demo.reading import parts
from tests.bot.cogs.tournaments.cups import begin, forbid_threads, heard, lose, record, thread_of, threads
from tests.support.server import plain, said

NPCS = "Trent Fischman, Granny Smith, Thurais, Rumbling King"


async def test_winners_move_on_in_threads_of_their_own_across_a_restart(server):
    players = [server.ana, server.ben, server.member("Cy"), server.member("Dee")]
    await begin(server, *players, options="best_of: 3")
    first, second = threads(server)
    assert "Best of 3" in heard(server, first) and heard(server, first).count("<@") >= 2
    assert said(await server.slash(server.ana, "tournament status", channel=first)).count("▶️") == 2
    assert "Harvest Cup" in said(await server.slash(server.ana, "match list", show="all"))

    losers = [next(player for player in players if player.name in thread.name) for thread in (first, second)]
    await lose(server, losers[0])
    assert len(threads(server)) == 2
    await server.restart()
    await lose(server, losers[1])
    runner_up, winner = (player for player in players if player not in losers)
    assert thread_of(server, runner_up.name, winner.name).name.endswith("Final")
    await lose(server, runner_up)

    exported = await record(server)
    assert [exported[key] for key in ("format", "name", "game", "status")] == [
        1,
        "Harvest Cup",
        "faceoff",
        "finished",
    ]
    assert exported["standings"][0] == {"name": winner.name, "place": 1, "wins": 2, "losses": 0}
    assert [standing["place"] for standing in exported["standings"]] == [1, 2, 3, 3]
    assert [match["round"] for match in exported["matches"]] == [1, 1, 2]
    assert f"{winner.name} (<@{winner.id}>) wins Harvest Cup" in server.last
    assert any(f"(<@{winner.id}>) wins" in message.content for message in server.latest(2))


async def test_npcs_play_at_once_and_are_told_in_brief_with_pictures(server):
    await begin(server, npcs=NPCS, format="double knockout")
    exported = await record(server)
    assert exported["status"] == "finished" and not threads(server)
    assert [standing["losses"] for standing in exported["standings"][1:]] == [2, 2]
    assert heard(server).count(" beats ") == len(exported["matches"]) and "d20" not in heard(server)
    assert "d20" in said(await server.slash(server.ana, "match log", match="1"))
    last = [message for message in server.public() if message.attachments][-1]
    assert (await last.attachments[0].read()).startswith(b"\x89PNG")
    (gallery,) = parts(last, discord.MediaGalleryComponent)
    assert f"{exported['standings'][0]['name']} beat" in gallery.items[0].description


async def test_an_olympic_games_has_heats_and_only_finals_give_medals(server):
    await server.slash(
        server.mod, "tournament start", name="Games", game="olympics", events="swim, Cliff climb"
    )
    await server.slash(server.mod, "tournament add", npc="Ilyra", count=12)
    await server.dnd_sheet(server.ana, skills="athletics +30, nature +30, acrobatics +30, endurance +30")
    await server.slash(server.ana, "tournament join")
    await server.click(server.mod, "Begin")
    for number in range(4):
        await server.slash(server.ana, "match auto", mode="everything", channel=threads(server)[number])

    exported = await record(server)
    assert [len(match["seats"]) for match in exported["matches"]] == [7, 6, 12] * 2
    ana = next(standing for standing in exported["standings"] if standing["name"] == "Ana")
    assert (ana["place"], ana["gold"], ana["silver"], ana["bronze"]) == (1, 2, 0, 0)
    assert "🥇2 · 🏆1" in said(await server.slash(server.ben, "standings", game="olympics"))


async def test_without_the_right_to_make_threads_matches_take_turns_in_the_channel(server):
    forbid_threads(server)
    await server.env.settle()
    assert "one after another" in said(await server.slash(server.mod, "setup"))
    players = {it.name: it for it in (server.ana, server.ben, server.member("Cy"), server.member("Dee"))}
    await begin(server, *players.values(), game="duel", format="round robin")
    for _ in range(6):
        await lose(server, players[max(await server.seats())], server.channel)
    exported = await record(server)
    assert not threads(server) and exported["status"] == "finished"
    assert [(it["name"], it["wins"]) for it in exported["standings"]] == list(
        zip(players, (3, 2, 1, 0), strict=True)
    )


async def test_without_threads_it_says_once_which_match_it_waits_for(server):
    forbid_threads(server)
    await server.env.settle()
    await server.slash(server.member("Cy"), "duel start")
    await begin(server, server.ana, server.ben)
    assert "waits for the duel" in said(await server.slash(server.ana, "tournament status"))
    assert heard(server).count("waits for the duel") == 1
    await server.slash(server.mod, "mod end")
    status = said(await server.slash(server.ana, "tournament status"))
    assert "waits for" not in status and "▶️" in status


def captions(server):
    return [plain(message) for message in server.public() if message.attachments]


@pytest.mark.parametrize("format", ["knockout", "double knockout", "round robin"])
async def test_rounds_that_npcs_finish_in_one_go_get_only_the_last_picture(server, format):
    await begin(server, npcs=NPCS, format=format)
    assert len(captions(server)) == 1 and "after" not in captions(server)[0]


async def test_a_round_that_a_person_played_gets_its_picture(server):
    await begin(server, server.ana, npcs=f"{NPCS}, Mudrok, Mudrok, Mudrok")
    await lose(server, server.ana)
    draw, first, last = captions(server)
    assert "after round 1" in first and "after" not in draw + last


async def test_a_race_names_its_event_once(server):
    await begin(server, server.ana, server.ben, game="olympics", events="Swim")
    assert "Harvest Cup · Event 1 · Swim · Round 1" in heard(server, threads(server)[0])


async def test_a_match_whose_thread_is_deleted_goes_on_in_a_new_one(server):
    await begin(server, server.ana, server.ben)
    (doomed,) = threads(server)
    waiting = await server.waiting(doomed)
    server.env.backend.delete_channel(doomed.id)
    await server.env.settle()
    (thread,) = threads(server)
    assert await server.waiting(thread) == waiting and "has moved here" in heard(server, thread)
    assert heard(server, thread).count("deleted") <= 1
    await lose(server, server.ben)
    assert "Ana (<@" in server.last


async def test_a_draw_is_replayed_twice_and_then_goes_to_the_better_seed(server):
    await begin(server, server.ana, server.ben, game="duel")
    for number in range(3):
        await server.slash(server.mod, "mod end", channel=threads(server)[number])
    exported = await record(server)
    assert [match["winners"] for match in exported["matches"]] == [[]] * 3
    assert exported["standings"][0]["name"] == exported["matches"][0]["seats"][0]
    assert "goes on as the better seed" in heard(server)


async def test_the_better_rated_get_the_bye(server):
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben)
    await server.click(server.ben, "Accept")
    await lose(server, server.ana, server.channel)
    await begin(server, server.ana, server.ben, server.member("Cy"))
    assert "Seeds: 1 Ben · 2 Cy · 3 Ana" in heard(server)
    assert [thread.name for thread in threads(server)] == ["Cy v Ana · Semi-final"]


async def test_a_player_whose_sheet_is_deleted_plays_on_a_stock_one(server):
    await server.dnd_sheet(server.ana, "Ben")
    await server.slash(server.mod, "tournament start", name="Cup", game="faceoff")
    for player in (server.ana, server.ben):
        await server.click(player, "Join")
    await server.slash(server.ana, "character delete", name="Ben")
    await server.slash(server.mod, "tournament begin")
    assert Counter(list(await server.seats(channel=threads(server)[0]))) == {"Ben": 1, "Ben 2": 1}
    assert "have a stock one" in heard(server, threads(server)[0])


async def test_bad_terms_and_entries_are_refused_with_their_cause(server):
    assert "no tournament" in await server.refused(server.ana, "tournament join")
    for terms, why in [
        ({"game": "chess"}, "no game"),
        ({"format": "swiss"}, "round robin"),
        ({"events": "Swim"}, "Only an Olympic Games"),
        ({"game": "olympics", "events": "Swim, Darts"}, "Darts"),
        ({"game": "olympics", "format": "knockout"}, "Leave the format out"),
        ({"options": "best_of: 4"}, "“4”"),
        ({"options": "best_of"}, "needs a name, a colon and a value"),
        ({"options": "size_limit: on"}, "no Face Off option"),
        ({"pace": "rounds"}, "played in turns"),
    ]:
        assert why in await server.refused(
            server.mod, "tournament start", **{"name": "A", "game": "faceoff"} | terms
        )
    await server.slash(server.mod, "tournament start", name="*Cup* @everyone", game="Face Off")
    assert "still going" in await server.refused(server.mod, "tournament start", name="B", game="duel")
    await server.click(server.ana, "Join")
    assert "already in" in await server.refused(server.ana, "tournament join")
    assert "needs 2" in await server.refused(server.mod, "tournament begin")
    assert "Only a moderator" in said(await server.click(server.ana, "Begin"))
    assert "Nobody" in await server.refused(server.mod, "tournament add", npc="Mudrok, Nobody")
    assert "63 places left" in await server.refused(server.mod, "tournament add", npc="Mudrok", count=64)
    await server.click(server.ana, "Leave")
    exported = await record(server)
    assert (exported["status"], exported["standings"], exported["matches"]) == ("signup", [], [])


@pytest.mark.parametrize(
    ("format", "stage"),
    [("knockout", "Last 16"), ("double knockout", "Winners' bracket"), ("round robin", "Matchday 1")],
)
async def test_a_board_names_no_round_but_its_own(server, format, stage):
    await begin(
        server, server.ana, npcs=", ".join(["Mudrok"] * (15 if format == "knockout" else 3)), format=format
    )
    assert f"Harvest Cup · {stage} · " in heard(server, threads(server)[0])


async def test_the_podium_names_the_tie_break_that_decided(server):
    await begin(server, server.ana, server.ben, game="duel", format="round robin")
    await server.slash(server.mod, "mod end", channel=threads(server)[0])
    assert heard(server).count("0.5 points · ahead on seed") == 1


async def test_the_end_of_a_large_bracket_gets_one_picture(server):
    await begin(server, npcs=", ".join(["Mudrok"] * 17), game="faceoff")
    assert captions(server) == ["Harvest Cup · Finals"]
