"""How `dicewarden serve` starts, and how it says that it cannot."""

import asyncio
import socket
import time

import pytest

from bot.chat.base_bot import PERMISSIONS
from bot.hosting.crashes import Crashes
from tests.loopback.api import TOKEN
from tests.loopback.process import SERVE, until


async def last_words(bot):
    await bot.spawn()
    assert await bot.exit_code() == 1
    [sentence] = [line for line in bot.log.splitlines() if " INFO " not in line]
    assert sentence.endswith(".")
    assert not list(bot.folder.glob("*.starts"))
    return sentence


@pytest.fixture
def dead_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("DISCORD_TOKEN", "", "DISCORD_TOKEN is not set"),
        ("DISCORD_TOKEN", "hunter2", "Discord rejected DISCORD_TOKEN"),
        ("DISCORD_API_URL", "http://127.0.0.1:{port}/api/v10", "Discord's API cannot be reached"),
        ("DATABASE_URL", "hunter2", "DATABASE_URL must look like"),
        ("DATABASE_URL", "postgresql://ana:hunter2@127.0.0.1:{port}/dice", "database cannot be reached"),
        ("DATABASE_URL", "sqlite:///no/such/folder/dice.db", "dice.db cannot be used"),
        ("SHARD_IDS", "0,1", "SHARD_IDS is wrong"),
    ],
)
async def test_a_wrong_setting_gets_one_sentence(bot, dead_port, name, value, words):
    bot.settings[name] = value.format(port=dead_port)
    assert words in await last_words(bot)
    assert "hunter2" not in bot.log


async def test_a_database_that_takes_no_writes_is_found_out_before_logging_in(discord, bot):
    # File permissions would not stop a test that runs as root.
    bot.sql("CREATE TRIGGER readonly BEFORE INSERT ON heartbeats BEGIN SELECT RAISE(FAIL, 'read-only'); END")
    assert await last_words(bot) == "The database cannot be used: read-only."
    assert not discord.requests


async def test_a_newer_database_is_refused_untouched_before_logging_in(discord, bot):
    bot.sql("UPDATE alembic_version SET version_num = 'future'")
    before = bot.database.read_bytes()
    assert "from a newer Dicewarden" in await last_words(bot)
    assert bot.database.read_bytes() == before
    assert not discord.requests


async def test_too_few_shards_gets_one_sentence(discord, bot):
    discord.gateway.rejection = 4011
    assert "raise SHARD_COUNT" in await last_words(bot)


async def test_it_syncs_and_logs_its_invite_link_and_after_a_run_of_crashes_waits(discord, bot):
    bot.database.unlink()
    bot.program = SERVE
    (bot.folder / ".env").write_text(f"DISCORD_TOKEN={bot.settings.pop('DISCORD_TOKEN')}\n")
    await bot.start()
    assert {"faceoff", "match", "mod"} <= {command["name"] for command in discord.commands}
    assert f"client_id=900&scope=bot+applications.commands&permissions={PERMISSIONS.value}" in bot.log
    assert TOKEN not in bot.log

    await bot.kill()
    bot.program = None
    crashes = Crashes(bot.folder / "dicewarden.db.0.starts")
    for _ in range(8):
        crashes.started(time.time())
    discord.requests.clear()
    await bot.spawn()
    await until(lambda: "keeps crashing, so it waits 80 seconds" in bot.log)
    await asyncio.sleep(0.2)
    assert not discord.requests
