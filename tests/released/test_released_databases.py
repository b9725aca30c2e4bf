"""Databases that releases have made. Each must open, whole, in every later release: never change one.

A release that changes what is stored adds its own pair of files here, with `make_database.py`. The JSON
file is what that release itself showed of the database.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest

from bot.referee.caller import Caller
from bot.services.admin import backups
from bot.services.tournaments.progress import as_json, find
from bot.store.database import async_url
from bot.views.cards import Card, button
from bot.views.export import FORMAT
from rules import codec
from rules.sheet import STATS, Sheet, sheet_or_stock
from tests.support.databases import contents, file_of, sql
from tests.support.desk import Desk
from tests.support.scenes import undo
from tests.support.server import Server, plain, said
from tests.support.templates import upgraded

HERE = Path(__file__).parent
#: Release 1.0 had no events, rounds, checks or tournaments.
LATER = sorted(set(HERE.glob("*.sqlite")) - {HERE / "1.0.0.sqlite"})
#: Release 1.1 had no facts, rooms or inbox.
SINCE_1_2 = [file for file in LATER if file.stem != "1.1.0"]


@pytest.fixture(params=sorted(HERE.glob("*.sqlite")), ids=lambda file: file.stem)
def release(request):
    return request.param


@pytest.fixture
def database_url(request, release, tmp_path):
    """A copy for the bot to migrate. The tests that run for every game share one migration."""
    file = Path(shutil.copy(release, tmp_path))
    if "game" in request.fixturenames:
        file.write_bytes(upgraded(release))
    return f"sqlite:///{file}"


@pytest.fixture
def shown_then(release):
    return json.loads(release.with_suffix(".json").read_text(encoding="utf-8"))


@pytest.fixture
async def old_server(server, shown_then):
    old = Server(server.env, server.url, server.die, "Old", id=shown_then["guild"])
    await server.env.settle()
    return old


def member_of_then(server, user_id):
    with patch.object(server.env.backend, "snowflake", lambda: user_id):
        user = server.env.create_user("Owner")
    return server.guild.add_member(user)


@pytest.mark.parametrize("game", ["faceoff", "freakfest", "duel", "olympics"])
async def test_a_match_paused_in_mid_step_is_as_it_was_and_plays_to_its_end(old_server, shown_then, game):
    server, then = old_server, shown_then["matches"][game]
    await server.slash(server.mod, "mod move", match=str(then["id"]))

    record = await server.export()
    assert record["format"] == FORMAT and record["game"] == game
    assert (record["waiting"]["seat"], record["waiting"]["key"]) == (then["seat"], then["key"])
    assert all(old.items() <= seat.items() for old, seat in zip(then["seats"], record["seats"], strict=True))
    told = [entry["text"] for step in record["steps"] for entry in step["entries"]]
    assert told[: len(then["said"])] == then["said"]

    for _ in range(200):
        if record["status"] == "finished":
            break
        if "End encounter" in server.buttons:
            await server.click(server.mod, "End encounter")
        else:
            await server.slash(server.mod, "mod answer", choice=record["waiting"]["options"][0])
        record = await server.export()
    assert record["status"] == "finished"


@pytest.mark.parametrize("game", ["faceoff", "freakfest", "duel", "olympics"])
async def test_the_last_action_that_a_release_stored_can_be_undone(old_server, shown_then, game):
    server = old_server
    await server.slash(server.mod, "mod move", match=str(shown_then["matches"][game]["id"]))
    *stored, _move = (await server.export())["steps"]

    await undo(server)

    record = await server.export()
    [void] = [step for step in record["steps"] if step["voided"]]
    assert void["number"] in [step["number"] for step in stored]
    await server.slash(server.mod, "mod answer", choice=record["waiting"]["options"][0])


async def test_settings_characters_and_the_catalog_are_as_they_were(old_server):
    server = old_server
    assert "overheal: on" in said(await server.slash(server.mod, "setup"))
    assert "Chair" in await server.suggestions(server.mod, "mod give", "item", "cha")
    assert {"Ana", "Ben"} <= set(await server.suggestions(server.mod, "mod give", "character"))


async def test_dnd_sheets_keep_their_numbers_and_an_edit_of_one_can_be_undone(old_server, shown_then):
    server, query = old_server, "SELECT owner_id, sheet FROM characters WHERE kind = 'dnd' ORDER BY id"
    rows = await sql(server.url, query)
    # Until 1.2, the numbers themselves were stored.
    worked_out = shown_then.get("sheets") or [stored for _, stored in rows]
    for (_, stored), numbers in zip(rows, worked_out, strict=True):
        then, now = codec.load(Sheet, numbers), sheet_or_stock(stored)
        assert (now.ac, now.hp, {*now.features} >= {*then.features}) == (then.ac, then.hp, True)
        assert [now.stat(stat) for stat in STATS] == [then.stat(stat) for stat in STATS]

    owner = member_of_then(server, rows[0][0])
    await server.click(owner, "Undo", await server.slash(owner, "character edit", kind="dnd", wisdom=3))
    assert await sql(server.url, query) == rows


@pytest.mark.parametrize("release", LATER, ids=lambda file: file.stem)
async def test_an_event_a_round_a_check_and_a_tournament_go_on(old_server, shown_then):
    server, then = old_server, shown_then["event"]
    status = await server.slash(server.mod, "event status")
    assert "Carnival" in said(status)
    card = await server.click(server.mod, "1: dexterity check", status)
    assert "Cy rolls 17" in said(card) and "Waiting for" in said(card)

    await server.slash(server.mod, "mod move", match=str(then["match"]))
    assert "The Barn" in server.last and "Dee ✅" in server.last
    await server.slash(server.mod, "mod answer", choice="pass")
    assert any("I bolt." in plain(message) for message in server.public())

    async with server.env.bot.referee.read(Caller(server.guild.id, then["cup"])) as tx:
        assert json.loads(as_json(await find(tx, 1))) == then["tournament"]


@pytest.mark.parametrize("release", LATER, ids=lambda file: file.stem)
async def test_an_event_that_is_under_way_gives_a_story(old_server, shown_then):
    server, backstage = old_server, old_server.private_channel("backstage")
    # The simulated clock starts a day before the event did.
    await server.env.advance_time(86_400 + 601)
    await server.slash(server.mod, "mod move", match=str(shown_then["event"]["match"]), channel=backstage)
    await server.slash(server.mod, "mod answer", choice="pass", channel=backstage)
    await server.slash(server.mod, "mod end", channel=backstage)
    await server.slash(server.mod, "event note", text="Night falls.", channel=backstage)
    told = (await server.file(server.mod, "event story", format="markdown", channel=backstage)).decode()
    assert all(words in told for words in ("**Cy** rolls **17**", "The Barn", "I bolt.", "Night falls."))


@pytest.mark.parametrize("release", SINCE_1_2, ids=lambda file: file.stem)
async def test_a_chapter_and_the_inbox_go_on(old_server, shown_then):
    server, then = old_server, shown_then["chapter"]
    with patch.object(server.env.backend, "snowflake", lambda: then["channel"]):
        server.channel = server.guild.create_text_channel("house")
    fay = member_of_then(server, then["fay"])
    assert "Dust everywhere." in said(await server.slash(fay, "room look"))
    assert "It points down." in said(await server.slash(fay, "character history"))
    assert "once a story day" in await server.refused(fay, "freakfest observe")
    assert "Gus is travelling" in said(await server.slash(server.mod, "inbox"))

    assert (await server.seats())["Eve"]["health"] == 20 - 2
    await server.slash(server.mod, "mod damage", targets="Maw", amount="5")
    assert "It splits open." in server.last and "poisoned" in server.last
    await server.slash(server.mod, "mod damage", targets="Maw", amount="6")
    assert (await server.export())["status"] == "finished"


@pytest.mark.parametrize("release", [HERE / "1.1.0.sqlite"], ids=["1.1.0"])
async def test_the_days_that_had_passed_are_read_from_the_moderators_log(database_url, die, shown_then):
    act = f"(999, {shown_then['guild']}, 1, 2, 50, 'lets 2 story days pass: it is now day 5', '', 0, '[]', 1)"
    with closing(sqlite3.connect(file_of(database_url))) as old, old:
        old.execute(f"INSERT INTO audit VALUES {act}")
    async with Desk(database_url, die):
        pass
    assert (50, 3, 5) in await sql(database_url, "SELECT at, before, after FROM story_days")


async def test_a_backup_and_the_move_to_postgresql_keep_every_row(old_server, tmp_path, postgres_url):
    stored, back = await contents(old_server.url), f"sqlite:///{tmp_path / 'back.db'}"
    await backups.transfer(async_url(old_server.url), async_url(postgres_url))
    await backups.transfer(async_url(postgres_url), async_url(back))
    assert await contents(postgres_url) == stored == await contents(back)


ONLY_1_1 = pytest.mark.parametrize("release", [HERE / "1.1.0.sqlite"], ids=["1.1.0"])
EVENT_CHANNEL = 1456436831846400104


async def test_histories_are_whole(old_server, release):
    with closing(sqlite3.connect(f"file:{release}?immutable=1", uri=True)) as old:
        table = "facts" if release in SINCE_1_2 else "character_history"
        lines = old.execute(f"SELECT id, character_id, user_id, at, text FROM {table}").fetchall()
    assert await sql(old_server.url, "SELECT id, character_id, user_id, at, text FROM facts") == lines


@ONLY_1_1
@pytest.mark.parametrize("readers", ["everyone", "staff", "gone"])
async def test_an_events_old_finds_take_their_channels_audience(old_server, readers):
    server = old_server
    if readers != "gone":
        with patch.object(server.env.backend, "snowflake", lambda: EVENT_CHANNEL):
            (server.private_channel if readers == "staff" else server.guild.create_text_channel)("event")
    await server.env.advance_time(601)

    assert ("Cy: 5 coins" in said(await server.slash(server.ana, "event recap"))) == (readers == "everyone")
    backstage = server.private_channel("backstage")
    assert "Cy: 5 coins" in said(await server.slash(server.mod, "event recap", channel=backstage))


@ONLY_1_1
async def test_an_undo_button_that_was_posted_then_still_undoes(old_server):
    server = old_server
    card = Card(["The settings."], [[button("Undo", "reverse", 1)]])
    await server.env.bot.get_partial_messageable(server.channel.id).send(view=card.view())
    await server.click(server.mod, "Undo")
    assert "overheal: on" not in said(await server.slash(server.mod, "setup"))


@ONLY_1_1
async def test_a_waiting_notice_and_the_timers_are_kept(database_url, die, shown_then):
    message = json.dumps({"pages": [{"blocks": ["Day 3 dawns."]}], "about": "check:1"})
    row = f"(9, {shown_then['guild']}, {EVENT_CHANNEL}, NULL, NULL, '{message}')"
    with closing(sqlite3.connect(file_of(database_url))) as old, old:
        old.execute(f"INSERT INTO notices VALUES {row}")
        old.execute(f"INSERT INTO timers VALUES ('check', 1, {shown_then['guild']}, 5, 4e9)")
    async with Desk(database_url, die):
        pass
    # The card that was waiting to be drawn again is now a notice with no message.
    assert await sql(database_url, "SELECT message, card FROM notices") == [
        (message, "check:1"),
        ("", "check:1"),
    ]
    kept = await sql(database_url, "SELECT kind, due FROM timers WHERE kind != 'audiences' ORDER BY kind")
    assert kept == [("check", 4e9), ("tournament", 1767315600.0)]
