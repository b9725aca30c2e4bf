"""The real process under load, against the loopback mock of Discord. Memory is read from Linux's /proc."""

import asyncio
import json
import re
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.figures import Figure, disk_folder
from tests.loopback.api import INTERACTION_TOKEN, Interaction, MockDiscord
from tests.loopback.process import SERVE, Process, until
from tests.loopback.table import Table

CLICKS = 500
OPEN_MATCHES = 10_000
_RUNS = 9
_GUILDS = [(number + 1) << 22 for number in range(50)]
#: The least that a click can cost: it edits the pressed message and sends a new one.
_BARE_CLIENT = """
import os, discord, yarl
discord.http.Route.BASE = os.environ["DISCORD_API_URL"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
client = discord.Client(intents=discord.Intents.default())
@client.event
async def on_ready():
    print("ready", flush=True)
@client.event
async def on_interaction(interaction):
    await interaction.response.edit_message(content="Done")
    await client.get_partial_messageable(interaction.channel_id).send("Next")
    print(" component: done", flush=True)
client.run(os.environ["DISCORD_TOKEN"])
"""


@dataclass
class Burst:
    #: Seconds until the last acknowledgement, and until all is done.
    slowest: float
    finished: float
    #: Requests for each click.
    counted: float
    #: Megabytes.
    resting: float
    peak: float
    lost: int = 0


def measure() -> list[Figure]:
    with disk_folder() as folder:
        return asyncio.run(_measure(folder))


async def _measure(folder: Path) -> list[Figure]:
    ours, bare = [], []
    for number in range(_RUNS):
        (here := folder / str(number)).mkdir()
        ours.append(await _our_burst(here))
        bare.append(await _bare_burst(here))

    def middle(bursts: list[Burst], what: str) -> float:
        return float(median(getattr(burst, what) for burst in bursts))

    name, memory = (
        f"{CLICKS} clicks in {CLICKS} matches at once",
        f"Memory with {OPEN_MATCHES:,} open matches",
    )
    idle = middle(bare, "resting"), "MB", "an idle discord.py client"
    return [
        Figure(f"{name}: slowest acknowledgement", middle(ours, "slowest"), 3, "s", "Discord's limit", 1),
        Figure(
            f"{name}: all stored and posted",
            *(middle(ours, "finished"), middle(bare, "finished"), "s", "a bare discord.py client", 3.5),
        ),
        Figure(
            f"{name}: lost", sum(it.lost for it in ours), CLICKS * _RUNS, "clicks", "all that were made", 0
        ),
        Figure(
            "Requests that count, for each button", middle(ours, "counted"), 1, "requests", "its message", 1.1
        ),
        Figure(memory, middle(ours, "resting"), *idle, 2.5),
        Figure(f"{memory}, at the peak of the clicks", middle(ours, "peak"), *idle, None),
    ]


async def _our_burst(folder: Path) -> Burst:
    async with MockDiscord(_GUILDS) as discord, Process(discord, folder, SERVE) as bot:
        first, *tables = await _open_matches(discord, bot)
        # A new process, so that the burst finds few connections open.
        await bot.start()
        await first.play()
        await until(lambda: "component: done" in bot.log.rpartition("Logged in")[2])
        presses = [table.press() for table in tables]
        burst = await _click_all(discord, bot, presses)
        played = {
            row["interaction_id"] for row in bot.sql("SELECT interaction_id FROM steps WHERE number = 3")
        }
        burst.lost = sum(
            press.id not in played or len(table.messages) != 2
            for table, press in zip(tables, presses, strict=True)
        )
        return burst


async def _bare_burst(folder: Path) -> Burst:
    async with MockDiscord(_GUILDS) as discord, Process(discord, folder, _BARE_CLIENT) as client:
        await client.spawn()
        await until(lambda: "ready" in client.log)
        tables = [Table(discord, _GUILDS[number % len(_GUILDS)]) for number in range(CLICKS)]
        button = {"type": 2, "style": 1, "label": "Strike", "custom_id": "dw:answer:1"}
        for table in tables:
            discord.create(table.channel_id, {"components": [{"type": 1, "components": [button]}]})
        return await _click_all(discord, client, [table.press() for table in tables])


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


async def _click_all(discord: MockDiscord, process: Process, presses: list[Interaction]) -> Burst:
    resting, done, asked = _megabytes(process), process.log.count(" component: "), len(discord.requests)
    start = time.monotonic()
    for press in presses:
        await discord.send(press)
    await until(lambda: all(press.acknowledged_at for press in presses))
    slowest = max(press.acknowledged_at or 0 for press in presses) - start
    await until(lambda: process.log.count(" component: ") >= done + CLICKS)
    finished = time.monotonic() - start
    # What goes through an interaction's token is exempt from the 50 requests a second.
    counted = sum(INTERACTION_TOKEN not in line for line in discord.requests[asked:])
    return Burst(slowest, finished, counted / CLICKS, resting, _megabytes(process))


def _megabytes(process: Process) -> float:
    """The most memory that the process has held."""
    status = Path(f"/proc/{process.child.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
