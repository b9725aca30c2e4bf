from dataclasses import replace

from bot.referee import lobby
from bot.services.admin import backups
from rules.asks import Answer
from tests.support.databases import contents, sql, with_a_match
from tests.support.desk import ANA, Desk

MOVE = ("move-to-postgres", "dicewarden.db")


async def open_another(desk):
    async with desk.new_match(replace(ANA, channel_id=5), "faceoff", {}) as action:
        await lobby.join(action)
    return action.loaded.row.id


async def test_every_row_arrives_and_play_goes_on(dicewarden, sqlite_url, postgres_url, die):
    stored = await with_a_match(sqlite_url)

    ran = await dicewarden(*MOVE, url=postgres_url)

    assert "2  steps" in ran.out
    assert await contents(postgres_url) == stored == await contents(sqlite_url)
    async with Desk(postgres_url, die) as desk:
        await desk.answer(replace(ANA, interaction_id=1), Answer("strike"))
        assert (await desk.loaded()).row.last_step == 3


async def test_an_id_once_given_out_is_not_given_again_there_or_back(
    dicewarden, sqlite_url, postgres_url, die
):
    await with_a_match(sqlite_url)
    await sql(sqlite_url, "UPDATE sqlite_sequence SET seq = 41 WHERE name = 'matches'")

    await dicewarden(*MOVE, url=postgres_url)
    await dicewarden("backup", "back.db", url=postgres_url)

    for url in (postgres_url, "sqlite:///back.db"):
        async with Desk(url, die) as desk:
            assert await open_another(desk) == 42


async def test_other_programs_tables_are_left_where_they_are(dicewarden, sqlite_url, postgres_url):
    stored = await with_a_match(sqlite_url)
    await sql(sqlite_url, "CREATE TABLE replication (position INTEGER)")
    await sql(postgres_url, "CREATE TABLE blog AS SELECT 7 AS posts")

    await dicewarden(*MOVE, url=postgres_url)
    await dicewarden("backup", "back.db", url=postgres_url)

    assert await contents("sqlite:///back.db") == stored
    assert await sql(postgres_url, "SELECT posts FROM blog") == [(7,)]


async def test_a_nul_character_is_dropped_on_the_way(dicewarden, sqlite_url, postgres_url):
    await with_a_match(sqlite_url)
    await sql(sqlite_url, "UPDATE matches SET fault = 'a' || char(0) || 'b'")
    await dicewarden(*MOVE, url=postgres_url)
    assert await sql(postgres_url, "SELECT fault FROM matches") == [("ab",)]


async def test_a_move_that_fails_halfway_leaves_postgres_empty(dicewarden, sqlite_url, postgres_url):
    await with_a_match(sqlite_url)
    await sql(sqlite_url, "UPDATE steps SET voids = 9999999999")

    assert "cannot be used" in (await dicewarden(*MOVE, url=postgres_url)).refusal
    assert await sql(postgres_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []


async def test_rows_that_go_missing_are_noticed(dicewarden, sqlite_url, postgres_url, monkeypatch):
    await with_a_match(sqlite_url)
    select = backups.select
    monkeypatch.setattr(backups, "select", lambda what: select(what).limit(1))

    assert "Of 2 rows of steps, 1 arrived" in (await dicewarden(*MOVE, url=postgres_url)).refusal


async def test_a_database_with_data_is_not_moved_into(dicewarden, sqlite_url, postgres_url, die):
    async with Desk(sqlite_url, die) as desk:
        await open_another(desk)
    stored = await with_a_match(postgres_url)

    assert "not empty" in (await dicewarden(*MOVE, url=postgres_url)).refusal
    assert await contents(postgres_url) == stored


async def test_a_file_in_use_is_not_moved(dicewarden, sqlite_url, postgres_url, die):
    async with Desk(sqlite_url, die) as desk:
        await desk.face_off()
        assert "is using dicewarden.db" in (await dicewarden(*MOVE, url=postgres_url)).refusal


async def test_the_target_must_be_postgres(dicewarden, sqlite_url):
    assert "Set DATABASE_URL" in (await dicewarden(*MOVE, url=sqlite_url)).refusal
