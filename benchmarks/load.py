"""The real process under load, against the loopback mock of Discord. Memory is read from Linux's /proc."""

import asyncio
import json
import re
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.figures import Figure
from tests.loopback.api import MockDiscord
from tests.loopback.process import Process, until
from tests.loopback.table import Table

CLICKS = 500
OPEN_MATCHES = 10_000
_GUILDS = [(number + 1) << 22 for number in range(50)]
_IDLE_CLIENT = """
import os, discord, yarl
discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
client = discord.Client(intents=discord.Intents.default())
@client.event
async def on_ready():
    print("ready", flush=True)
client.run(os.environ["DISCORD_TOKEN"])
"""


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder)))


async def _measure(folder: Path) -> list[Figure]:
    async with MockDiscord(_GUILDS) as discord:
        async with Process(discord, folder, _IDLE_CLIENT) as client:
            await client.spawn()
            await until(lambda: "ready" in client.log)
            idle = _megabytes(client)
        async with Process(discord, folder) as bot:
            first, *tables = await _open_matches(discord, bot)
            # A new process, so that the burst finds few connections open.
            await bot.start()
            await first.play()
            await until(lambda: "component: done" in bot.log.rpartition("Logged in")[2])
            resting = _megabytes(bot)
            clicks = await _click_all(discord, bot, tables)
            name, baseline = f"Memory with {OPEN_MATCHES:,} open matches", "an idle discord.py client"
            return [
                *clicks,
                Figure(name, resting, idle, "MB", baseline, 2.5),
                Figure(f"{name}, at the peak of the clicks", _megabytes(bot), idle, "MB", baseline, None),
            ]


async def _open_matches(discord: MockDiscord, bot: Process) -> list[Table]:
    """Begin one match through the bot, and copy it to other channels until there are enough."""
    await bot.start()
    first = await Table(discord, _GUILDS[0]).begin(turn_limit="24h")
    await bot.caught_up()
    await bot.kill()
    [match], steps = bot.sql("SELECT * FROM matches"), bot.sql("SELECT * FROM steps")
    prompt = json.dumps(first.messages[-1].body | {"nonce": None})
    tables, matches = [first], []
    for number in range(2, OPEN_MATCHES + 1):
        table = Table(discord, _GUILDS[number % len(_GUILDS)])
        place = {"guild_id": table.guild_id, "channel_id": table.channel_id, "open_in": table.channel_id}
        matches.append(match | place | {"id": number})
        if len(tables) <= CLICKS:
            body = json.loads(re.sub(r"(dw:\w+):1\b", rf"\1:{number}", prompt))
            matches[-1]["prompt_id"] = discord.create(table.channel_id, body).id
            tables.append(table)
    with closing(sqlite3.connect(bot.database)) as database, database:
        _insert(database, "matches", matches)
        for step in steps:
            _insert(
                database, "steps", [step | {"match_id": m["id"], "interaction_id": None} for m in matches]
            )
    return tables


def _insert(database: sqlite3.Connection, table: str, rows: list[dict[str, object]]) -> None:
    database.executemany(f"INSERT INTO {table} VALUES ({', '.join(f':{name}' for name in rows[0])})", rows)


async def _click_all(discord: MockDiscord, bot: Process, tables: list[Table]) -> list[Figure]:
    presses = [table.press() for table in tables]
    done_before = bot.log.count(" component: ")
    start = time.monotonic()
    for press in presses:
        await discord.send(press)
    await until(lambda: all(press.acknowledged_at for press in presses))
    slowest = max(press.acknowledged_at for press in presses) - start
    await until(lambda: bot.log.count(" component: ") >= done_before + CLICKS)
    finished = time.monotonic() - start
    played = {row["interaction_id"] for row in bot.sql("SELECT interaction_id FROM steps WHERE number = 3")}
    lost = sum(
        press.id not in played or len(table.messages) != 2
        for table, press in zip(tables, presses, strict=True)
    )
    name = f"{CLICKS} clicks in {CLICKS} matches at once"
    return [
        Figure(f"{name}: slowest acknowledgement", slowest, 3, "s", "Discord's limit", 1),
        Figure(f"{name}: all stored and posted", finished, 3, "s", "Discord's limit to acknowledge", None),
        Figure(f"{name}: lost", lost, CLICKS, "clicks", "clicks made", 0),
    ]


def _megabytes(process: Process) -> float:
    """The most memory that the process has held."""
    status = Path(f"/proc/{process.child.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
