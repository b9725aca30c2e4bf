"""Whole commands through discord.py on a simulated server: the costliest text, and looks at a long match."""

import asyncio
import sqlite3
import statistics
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from typing import Any, cast

from benchmarks.figures import Figure
from bot.chat.base_bot import BaseBot
from bot.chat.request import Request
from bot.demo.stage import Stage, staged
from tests.support.awkward import awkward_uses, commands

#: These would stop play for the commands after them, which would then be refused unread.
_LAST = ("mod end", "mod pause", "mod remove", "match dispute")


class _Stopwatch:
    """Times the bot's own handling of interactions, without the simulator's work before and after."""

    def __init__(self) -> None:
        self._seconds = 0.0
        self._run = Request.run

    def __enter__(self) -> "_Stopwatch":
        async def timed(request: Request, work: Callable[[], Awaitable[None]]) -> None:
            start = time.perf_counter()
            await self._run(request, work)
            self._seconds = time.perf_counter() - start

        Request.run = timed  # type: ignore[method-assign, assignment]
        return self

    def __exit__(self, *error: object) -> None:
        Request.run = self._run  # type: ignore[method-assign]

    async def median(self, use: Callable[[], Awaitable[object]], times: int) -> float:
        """In milliseconds."""
        taken = []
        for _ in range(times):
            await use()
            taken.append(1000 * self._seconds)
        return statistics.median(taken)


async def _open(stage: Stage, game: str) -> Any:
    """A channel with a match in which Ana is the first to move."""
    channel = stage.env.guild.create_text_channel(game)
    await stage.moderator.slash(channel, f"{game} start")
    for player in (stage.ana, stage.ben):
        await player.slash(channel, "match join", side=player.name)
    await stage.moderator.slash(channel, "match begin")
    await stage.ben.slash(channel, "match auto", mode="everything")
    return channel


async def _costliest(stage: Stage, watch: _Stopwatch) -> Figure:
    costs: dict[str, Callable[[], Awaitable[object]]] = {}
    first: dict[str, float] = {}
    fight = await _open(stage, "freakfest")
    attack = partial(stage.ana.slash, fight, "freakfest attack", target="Ben", weapon="Baseball Bat")
    ordinary = await watch.median(attack, 40)
    tree = commands(cast(BaseBot, stage.env.bot).tree)
    for game, channel in (("freakfest", fight), ("duel", await _open(stage, "duel"))):
        wanted = [name for name in tree if game == "freakfest" or name.startswith(("duel", "match"))]
        for name in sorted(wanted, key=lambda name: name in _LAST):
            actor = stage.moderator if name.startswith(("mod", "setup")) else stage.ana
            for option, options in awkward_uses(tree[name]):
                # With no NPC it simulates the whole roster, which is the worker's time and has its own limit.
                if name == "faceoff odds" and options[option].isspace():
                    continue
                label = f"`/{name} {option}:` of {options[option][-4:]!r}, {game}"
                costs[label] = partial(actor.slash, channel, name, **options)
                first[label] = await watch.median(costs[label], 1)
    # One run is too noisy to rank by, so the worst few are run again.
    worst = {
        label: await watch.median(costs[label], 5) for label in sorted(first, key=first.__getitem__)[-20:]
    }
    label = max(worst, key=worst.__getitem__)
    return Figure(
        f"Costliest of {len(first):,} awkward texts ({label})", worst[label], ordinary, "ms", "an attack", 10
    )


async def _long_match(stage: Stage, watch: _Stopwatch) -> list[Figure]:
    channels = {steps: stage.env.guild.create_text_channel(f"steps-{steps}") for steps in (5000, 100)}
    for steps, channel in channels.items():
        await stage.ana.slash(channel, "faceoff challenge", first="me")
        await stage.ben.slash(channel, "match join")
        await stage.ana.slash(channel, "match answer", choice="strike")
        _lengthen(stage, channel.id, steps)
    figures = []
    for command in ("match log", "match status"):
        uses = [partial(stage.ben.slash, channel, command) for channel in channels.values()]
        runs = [[await watch.median(use, 1) for use in uses] for _ in range(60)]
        long, short = map(statistics.median, zip(*runs, strict=True))
        figures.append(Figure(f"`/{command}` at step 5,000", long, short, "ms", "at step 100", 1.5))
    return figures


def _lengthen(stage: Stage, channel_id: int, steps: int) -> None:
    """Repeat the steps of the channel's match in turn, each leaving the match as it stands now."""
    with closing(sqlite3.connect(str(cast(BaseBot, stage.env.bot).database.file))) as connection, connection:
        query = "SELECT id, last_step FROM matches WHERE channel_id = ?"
        match_id, last = connection.execute(query, [channel_id]).fetchone()
        connection.executemany(
            "INSERT INTO steps SELECT match_id, ?1, NULL, user_id, at, announced, voids, dice, entries,"
            " (SELECT snapshot FROM steps WHERE match_id = ?2 AND number = ?3), NULL, NULL"
            " FROM steps WHERE match_id = ?2 AND number = (?1 - 1) % ?3 + 1",
            ((number, match_id, last) for number in range(last + 1, steps + 1)),
        )
        connection.execute("UPDATE matches SET last_step = ?1, posted = ?1 WHERE id = ?2", [steps, match_id])


async def _measure() -> list[Figure]:
    # Every d20 is an 8, so that nobody is hit and the matches last.
    async with staged(lambda sides: min(sides, 8)) as stage:
        with _Stopwatch() as watch:
            return [*await _long_match(stage, watch), await _costliest(stage, watch)]


def measure() -> list[Figure]:
    return asyncio.run(_measure())
