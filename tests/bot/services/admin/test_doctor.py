import socket

import pytest
from sqlalchemy import make_url

from bot.services.admin import departures
from bot.store.shards import Shards
from tests.support.databases import (
    as_a_later_release_stores_it,
    crash_after,
    file_of,
    on_disk,
    sql,
    with_a_match,
)
from tests.support.desk import GUILD, MOD, Desk


async def test_a_sound_database_passes_and_no_secret_is_shown(dicewarden, database_url, monkeypatch):
    await with_a_match(database_url)
    monkeypatch.setenv("DISCORD_TOKEN", "hunter2")

    ran = await dicewarden("doctor")

    assert not ran.failed
    assert "1 open match loads" in ran.out
    assert "DISCORD_TOKEN is set" in ran.out
    assert "hunter2" not in ran.out
    assert (make_url(database_url).password or "hunter2") not in ran.out


@pytest.mark.parametrize("state", ["missing", "stopped", "crashed"])
async def test_it_changes_no_file(dicewarden, sqlite_url, tmp_path, state):
    if state != "missing":
        await with_a_match(sqlite_url)
    if state == "crashed":
        crash_after(file_of(sqlite_url), "UPDATE matches SET posted = 1")
    before = on_disk(tmp_path)

    assert not (await dicewarden("doctor", url=sqlite_url)).failed
    assert on_disk(tmp_path) == before


@pytest.mark.parametrize(
    ("harm", "finding"),
    [
        ("UPDATE steps SET snapshot = 'Once upon a time'", "Match 1 (server"),
        (as_a_later_release_stores_it, "newer"),
        ("DELETE FROM steps WHERE number = 2", "its latest step is missing"),
        ("UPDATE alembic_version SET version_num = '9999'", "newer Dicewarden (schema 9999)"),
        ("DROP TABLE rolls", "The tables are not those of schema"),
    ],
)
async def test_it_names_what_is_wrong(dicewarden, database_url, harm, finding):
    await with_a_match(database_url)
    await (harm(database_url) if callable(harm) else sql(database_url, harm))

    ran = await dicewarden("doctor")

    assert ran.failed
    assert [finding in line for line in ran.out.splitlines() if line.startswith("problem")] == [True]
    assert "Once upon" not in ran.out


async def test_it_finds_a_damaged_page(dicewarden, sqlite_url):
    await with_a_match(sqlite_url)
    file = file_of(sqlite_url)
    file.write_bytes(file.read_bytes()[:-4096] + b"\xff" * 4096)

    ran = await dicewarden("doctor", url=sqlite_url)

    assert ran.failed
    assert "is damaged" in ran.out


@pytest.mark.parametrize(
    ("url", "finding"),
    [
        ("hunter2", "DATABASE_URL must look like"),
        ("mysql://ana:hunter2@127.0.0.1:{port}/dice", "DATABASE_URL must look like"),
        ("postgresql://ana:hunter2/dice", "DATABASE_URL must look like"),
        ("postgresql://ana:a@hunter2@127.0.0.1:{port}/dice", "write it as %40"),
        ("postgresql://ana:hunter2@127.0.0.1:{port}/dice", "cannot be reached"),
        ("postgresql://ana:hunter2@127.0.0.1:{port}/dice?colour=red", "colour"),
        ("sqlite:///nowhere/dice.db", "cannot be written"),
    ],
)
async def test_a_wrong_address_is_explained_without_its_password(dicewarden, url, finding):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ran = await dicewarden("doctor", url=url.format(port=deaf.getsockname()[1]))

    assert ran.failed
    assert finding in ran.out
    assert "hunter2" not in ran.out


async def test_a_wrong_password_is_explained(dicewarden, postgres_url):
    url = make_url(postgres_url).set(username="stranger", password="hunter2")
    ran = await dicewarden("doctor", url=url.render_as_string(hide_password=False))
    assert ran.failed
    assert "stranger" in ran.out
    assert "hunter2" not in ran.out


async def test_a_wrong_setting_is_named(dicewarden, monkeypatch):
    monkeypatch.setenv("SHARD_COUNT", "many")
    assert "SHARD_COUNT" in (await dicewarden("doctor")).refusal


async def test_a_server_that_removed_the_bot_is_listed_until_it_is_erased(dicewarden, database_url, die):
    async with Desk(database_url, die) as desk:
        await desk.face_off()
        async with desk.referee.transaction(MOD) as tx:
            tx.settings.story_day = 7
            await tx.save_settings()
        await departures.review(desk.referee, Shards(), lambda guild_id: True)
        assert "has removed" not in (await dicewarden("doctor")).out

        await departures.review(desk.referee, Shards(), lambda guild_id: False)
        await departures.review(desk.referee, Shards(), lambda guild_id: False, GUILD + 1)
        async with desk.referee.read(MOD) as tx:
            assert tx.settings.story_day == 7

    ran = await dicewarden("doctor")
    assert not ran.failed
    assert ran.out.count("has removed the bot") == 1
    assert f"dicewarden forget --server {GUILD}" in ran.out
    await dicewarden("forget", "--server", GUILD, "--yes")
    assert "has removed" not in (await dicewarden("doctor")).out
