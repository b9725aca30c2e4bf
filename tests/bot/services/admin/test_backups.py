import asyncio
import stat
from dataclasses import replace

import pytest

from bot.referee import rulings
from rules.asks import Answer
from tests.support.databases import contents, crash_after, file_of, on_disk, sql, with_a_match
from tests.support.desk import ANA, MOD, Desk

BACKUP = "sqlite:///backup.db"


async def strike(url, die):
    async with Desk(url, die) as desk:
        await desk.answer(replace(ANA, interaction_id=1), Answer("strike"))
    return await contents(url)


async def test_a_backup_is_one_private_file_with_every_row(dicewarden, database_url, tmp_path):
    stored = await with_a_match(database_url)

    assert "Backed up to backup.db" in (await dicewarden("backup", "backup.db")).out

    assert await contents(BACKUP) == stored
    assert set(on_disk(tmp_path)) - {"dicewarden.db"} == {"backup.db"}
    assert stat.S_IMODE((tmp_path / "backup.db").stat().st_mode) == 0o600


async def test_a_backup_made_during_play_is_of_one_moment(dicewarden, database_url, die):
    async with Desk(database_url, die) as desk:
        await desk.face_off()
        backing_up = asyncio.create_task(dicewarden("backup", "backup.db"))
        while not backing_up.done():
            async with desk.act_on_match(MOD) as action:
                rulings.set_turn_limit(action, "1h", "")
        assert not backing_up.result().failed

    [(last_step, steps, audited)] = await sql(
        BACKUP, "SELECT last_step, (SELECT count(*) FROM steps), (SELECT count(*) FROM audit) FROM matches"
    )
    assert last_step == steps == audited + 2


async def test_a_backup_replaces_a_file_only_when_told_to(dicewarden, database_url, tmp_path):
    stored = await with_a_match(database_url)
    (tmp_path / "backup.db").write_text("precious")

    assert "--yes" in (await dicewarden("backup", "backup.db")).refusal
    assert (tmp_path / "backup.db").read_text() == "precious"
    await dicewarden("backup", "backup.db", typing="y\n")
    assert await contents(BACKUP) == stored


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("dicewarden.db", "is the database itself"),
        ("dicewarden.db-wal", "is the database itself"),
        (".", "is a folder"),
        ("nowhere/backup.db", "nowhere/backup.db cannot be written"),
    ],
)
async def test_a_wrong_target_is_refused(dicewarden, sqlite_url, tmp_path, target, cause):
    await with_a_match(sqlite_url)
    before = on_disk(tmp_path)
    assert cause in (await dicewarden("backup", target, "--yes", url=sqlite_url)).refusal
    assert on_disk(tmp_path) == before


async def test_a_missing_database_is_not_backed_up_or_made(dicewarden, sqlite_url, tmp_path):
    assert "There is no database at" in (await dicewarden("backup", "backup.db", url=sqlite_url)).refusal
    assert on_disk(tmp_path) == {}


async def test_a_damaged_database_does_not_replace_a_good_backup(dicewarden, sqlite_url):
    stored = await with_a_match(sqlite_url)
    await dicewarden("backup", "backup.db", url=sqlite_url)
    await sql(sqlite_url, "DELETE FROM matches")

    assert "damaged" in (await dicewarden("backup", "backup.db", "--yes", url=sqlite_url)).refusal
    assert await contents(BACKUP) == stored


async def test_a_restore_goes_back_keeps_what_it_replaces_and_plays_on(
    dicewarden, database_url, die, tmp_path
):
    earlier = await with_a_match(database_url)
    await dicewarden("backup", "backup.db")
    later = await strike(database_url, die)

    ran = await dicewarden("restore", "backup.db", "--yes")

    [kept] = tmp_path.glob("*.bak")
    assert str(kept) in ran.out
    assert await contents(f"sqlite:///{kept}") == later
    assert await contents(database_url) == earlier
    assert len((await strike(database_url, die))["steps"]) == len(later["steps"])


async def test_a_second_restore_does_not_overwrite_what_the_first_kept(dicewarden, database_url, tmp_path):
    await with_a_match(database_url)
    await dicewarden("backup", "backup.db")
    for _ in range(2):
        await dicewarden("restore", "backup.db", "--yes")
    assert len(list(tmp_path.glob("*.bak"))) == 2


async def test_a_restore_fills_a_new_database(dicewarden, database_url):
    stored = await with_a_match(BACKUP)
    assert (await dicewarden("restore", "backup.db", "--yes")).out == "Restored backup.db.\n"
    assert await contents(database_url) == stored


async def test_a_restore_after_a_crash_leaves_no_log_to_replay(dicewarden, sqlite_url, tmp_path):
    stored = await with_a_match(sqlite_url)
    await dicewarden("backup", "backup.db", url=sqlite_url)
    crash_after(file_of(sqlite_url), "UPDATE matches SET fault = 'later'")

    await dicewarden("restore", "backup.db", "--yes", url=sqlite_url)

    assert not list(tmp_path.glob("dicewarden.db-*"))
    assert await contents(sqlite_url) == stored
    [kept] = tmp_path.glob("*.bak")
    assert await sql(f"sqlite:///{kept}", "SELECT fault FROM matches") == [("later",)]


async def test_a_restore_replaces_a_ruined_file_and_keeps_its_bytes(dicewarden, sqlite_url, tmp_path):
    stored = await with_a_match(BACKUP)
    file_of(sqlite_url).write_bytes(b"ruined" * 1000)

    await dicewarden("restore", "backup.db", "--yes", url=sqlite_url)

    assert await contents(sqlite_url) == stored
    assert [kept.read_bytes() for kept in tmp_path.glob("*.bak")] == [b"ruined" * 1000]


async def test_a_restore_is_refused_while_a_bot_is_connected(dicewarden, database_url, server):
    await dicewarden("backup", "backup.db")
    await server.slash(server.ana, "faceoff challenge")

    assert "is using" in (await dicewarden("restore", "backup.db", "--yes")).refusal
    assert (await server.export())["status"] == "lobby"


@pytest.mark.parametrize(
    ("flaw", "cause"),
    [
        ("missing", "There is no database at backup.db"),
        ("empty", "not a Dicewarden database"),
        ("text", "not a sound database"),
        ("cut short", "not a sound database"),
        ("newer", "from a newer Dicewarden"),
        ("not confirmed", "--yes"),
    ],
)
async def test_a_wrong_backup_changes_nothing(dicewarden, database_url, die, tmp_path, flaw, cause):
    await with_a_match(database_url)
    await dicewarden("backup", "backup.db")
    stored, backup = await strike(database_url, die), tmp_path / "backup.db"
    whole = backup.read_bytes()
    backup.write_bytes({"empty": b"", "text": b"hello" * 999, "cut short": whole[:9000]}.get(flaw, whole))
    if flaw == "missing":
        backup.unlink()
    if flaw == "newer":
        await sql(BACKUP, "UPDATE alembic_version SET version_num = '9999'")

    ran = await dicewarden("restore", "backup.db", typing="n\n" if flaw == "not confirmed" else "y\n")

    assert cause in ran.refusal
    assert await contents(database_url) == stored
    assert not list(tmp_path.glob("*.bak"))
