"""The longest that a large job keeps everyone else waiting, beside one ordinary action; and a step's size."""

import asyncio
import gc
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from statistics import median
from typing import Any, cast
from unittest.mock import patch

from sqlalchemy.ext.asyncio import AsyncConnection

from benchmarks.figures import Figure, disk_folder
from benchmarks.referee import Bench, side_by_side
from bot.chat.warden import Warden
from bot.demo.stage import Stage, staged

_RUNS = 3
_CHARACTERS = 5000

#: Sets a job up in a channel, and gives the command that starts it.
Job = Callable[[Stage, Any], Awaitable[str]]


@contextmanager
def _timing(bot: Warden, holds: list[float]) -> Iterator[None]:
    """Note each stretch for which one task has the event loop, and each transaction with its commit."""
    run, write = asyncio.Handle._run, bot.database.write

    def timed_run(handle: asyncio.Handle) -> None:
        start = time.perf_counter()
        run(handle)
        holds.append(time.perf_counter() - start)

    @asynccontextmanager
    async def timed_write(guild_id: int = 0) -> AsyncIterator[AsyncConnection]:
        async with write(guild_id) as connection:
            start = time.perf_counter()
            yield connection
        holds.append(time.perf_counter() - start)

    with patch.object(asyncio.Handle, "_run", timed_run), patch.object(bot.database, "write", timed_write):
        yield


def _npc_match(game: str, npcs: dict[str, int]) -> Job:
    async def prepare(stage: Stage, channel: Any) -> str:
        await stage.moderator.slash(channel, f"{game} start")
        for npc, count in npcs.items():
            await stage.moderator.slash(channel, "mod add", npc=npc, count=count, side=npc)
        return "match begin"

    return prepare


def _tournament(game: str, npc: str) -> Job:
    async def prepare(stage: Stage, channel: Any) -> str:
        await stage.moderator.slash(channel, "tournament start", name="Cup", game=game)
        await stage.moderator.slash(channel, "tournament add", npc=npc, count=64)
        return "tournament begin"

    return prepare


async def _story_day(stage: Stage, channel: Any) -> str:
    """Everyone is hurt, so every sheet changes."""
    await stage.moderator.slash(channel, "mod damage", targets="Ana", amount="9")
    with closing(sqlite3.connect(str(cast(Warden, stage.env.bot).database.file))) as connection, connection:
        connection.executemany(
            "INSERT INTO characters (guild_id, owner_id, kind, name, name_key, active, approved, sheet)"
            " SELECT guild_id, ?1, kind, 'No. ' || ?1, 'no. ' || ?1, 1, 1, sheet FROM characters"
            " WHERE name = 'Ana' AND kind = 'freakfest'",
            ((number,) for number in range(_CHARACTERS - 2)),
        )
    return "mod day"


_JOBS = {
    "a fight of 30 NPCs": _npc_match("freakfest", {"Security Guard": 15, "Slasher": 15}),
    "a duel of 12 NPCs": _npc_match("duel", {"Dame Aurelia Voss": 6, "Ysolde Cinderveil": 6}),
    f"`/mod day` for {_CHARACTERS:,} characters": _story_day,
    "a knockout of 64 Face Off NPCs": _tournament("faceoff", "Mudrok"),
    "a knockout of 64 NPC duelists": _tournament("duel", "Dame Aurelia Voss"),
    "a Games of 64 NPC athletes": _tournament("olympics", "Ilyra"),
}


async def _longest(job: Job) -> float:
    """In milliseconds."""
    async with staged() as stage:
        holds: list[float] = []
        command = await job(stage, stage.channel)
        # As the bot does once it has started.
        gc.collect()
        gc.freeze()
        with _timing(cast(Warden, stage.env.bot), holds):
            started = await stage.moderator.slash(stage.channel, command)
        gc.unfreeze()
        assert len(holds) > 200, f"/{command} did not run: {started.response}"
        return 1000 * max(holds)


async def _growth(bench: Bench) -> Figure:
    def size() -> int:
        with closing(sqlite3.connect(bench.file)) as connection:
            pages, each = (connection.execute(f"PRAGMA page_{it}").fetchone()[0] for it in ("count", "size"))
        return int(pages * each)

    attack, steps = await bench.encounter(30), 200
    before = size()
    for _ in range(steps):
        await attack()
    grown = (size() - before) / steps / 1000
    return Figure("Database growth for each step among 30 combatants", grown, 6, "KB", "the most allowed", 1)


async def _measure(folder: Path) -> list[Figure]:
    bench = await Bench(folder / "holds.db").prepare()
    figures = [await _growth(bench)]
    for name, job in _JOBS.items():
        [ordinary] = await side_by_side(await bench.face_offs(), times=300)
        longest = median([await _longest(job) for _ in range(_RUNS)])
        figures.append(Figure(f"Longest hold by {name}", longest, ordinary, "ms", "one action", 25))
    await bench.referee.database.close()
    return figures


def measure() -> list[Figure]:
    with disk_folder() as folder:
        return asyncio.run(_measure(folder))
