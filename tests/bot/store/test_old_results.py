"""Matches that finished under release 1.0 get their results. The JSON file has the last snapshot of six, and
what that release's own export said of each."""

import json
from pathlib import Path

from sqlalchemy import Text, insert, literal

from bot.store import direct, results, schema
from bot.store.database import async_url
from bot.store.tables import matches, steps

FINISHED = json.loads(Path(__file__).with_name("finished_in_1.0.0.json").read_text(encoding="utf-8"))
GUILD = 2**60


async def store(connection, id_, game, snapshot, open_in=None):
    row = {"id": id_, "guild_id": GUILD, "channel_id": GUILD + id_, "open_in": open_in, "game": game}
    row |= {"last_step": 1, "updated_at": 100.0 + id_, "awaits_moderator": False, "posted": 1}
    await connection.execute(insert(matches).values(row))
    step = {"match_id": id_, "number": 1, "at": 0, "announced": True, "dice": "[]", "entries": "[]"}
    await connection.execute(insert(steps).values(step | {"snapshot": literal(snapshot, Text)}))


async def test_each_finished_match_gets_the_result_that_its_release_showed(database_url):
    async with direct.writing(async_url(database_url)) as connection:
        await schema.upgrade(connection, "0001")
        for id_, match in enumerate(FINISHED, 1):
            await store(connection, id_, match["game"], match["snapshot"])
        await store(connection, 20, "duel", "damaged")
        await store(connection, 21, "faceoff", FINISHED[0]["snapshot"], open_in=GUILD + 21)
        await schema.upgrade(connection)
        found = await results.find(connection, GUILD)

    played = [match for match in FINISHED if match["seats"]]
    assert [(it.match_id, it.at) for it in found] == [(id_, 100 + id_) for id_ in range(1, 6)]
    for result, then in zip(found, played, strict=True):
        assert (result.game, result.winners) == (then["game"], then["winners"]) and result.rounds
        assert {(it.name, it.side, it.fate, it.medal) for it in result.placings} == {
            (it["name"], it["side"], it["fate"], "gold" * (it["condition"] == "Gold")) for it in then["seats"]
        }
        assert all(it.place == (1 if it.won else len(then["winners"]) + 1) for it in result.placings)
    ana, trent = found[-1].placings
    assert ana.user_id and found[0].placings[0].character_id
    assert (trent.user_id, trent.npc) == (None, "Trent Fischman")
