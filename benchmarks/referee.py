"""One action through the referee: load, rules and commit, on an SQLite file with `synchronous=FULL`."""

import asyncio
import itertools
import sqlite3
import statistics
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.baselines import BareSqlAlchemy, RawSqlite
from benchmarks.figures import Figure, disk_folder
from bot.referee import lobby, turns
from bot.referee.caller import Caller
from bot.referee.referee import Referee
from bot.services.characters import editing
from bot.sheet_kinds import DND
from bot.store.database import Database
from bot.store.schema import migrate
from rules.asks import Answer
from rules.characters.build import Build
from rules.freakfest.catalog import CatalogEntry

Action = Callable[[], Awaitable[object]]

_GUILD, _MODERATOR = 1, 1
_CROWD = 50


class Bench:
    """Every d20 is an 8: strikes tie and swings miss, so that a match lasts as long as it is needed."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.referee = Referee(Database(f"sqlite:///{file}"), lambda sides: min(sides, 8), time.time)
        self._ids = itertools.count(100)

    async def prepare(self) -> "Bench":
        await migrate(self.referee.database)
        for player in (1, 2):
            async with self.referee.transaction(self._caller(0, player)) as tx:
                await editing.create(tx, player, DND, Build(f"Player {player}", 14, constitution=14))
        return self

    async def face_off(self) -> Action:
        """A match between two players, and the action that plays the next of its 200 strikes."""
        channel, strikers = next(self._ids), itertools.cycle((1, 2))
        options = {"first": "me"}
        async with (
            self.referee.transaction(self._caller(channel, 1)) as tx,
            tx.new_match("faceoff", options, "24h") as action,
        ):
            await lobby.join(action)
        async with self.referee.act_on_match(self._caller(channel, 2)) as action:
            await lobby.join(action)

        async def strike() -> None:
            async with self.referee.act_on_match(self._caller(channel, next(strikers))) as action:
                await turns.answer(action, turns.own_ask(action), Answer("strike"))

        return strike

    async def face_offs(self) -> Action:
        """Enough matches for 600 strikes."""
        return in_turn([await self.face_off() for _ in range(3)])

    async def encounter(self, combatants: int, npc: str = "Security Guard") -> Action:
        """An encounter whose seats a moderator plays, and the action that attacks with the next of them."""
        channel = next(self._ids)
        async with (
            self.referee.transaction(self._caller(channel, _MODERATOR)) as tx,
            tx.new_match("freakfest", {}, "24h") as action,
        ):
            for side, number in (("Red", combatants // 2), ("Blue", combatants - combatants // 2)):
                await lobby.add_npc(action, npc, side=side, number=number, automatic=False)
            lobby.begin(action)

        async def attack() -> None:
            async with self.referee.act_on_match(self._caller(channel, _MODERATOR)) as action:
                ask = turns.own_ask(action)
                assert ask.suggested is not None
                await turns.answer(action, ask, ask.suggested)

        return attack

    async def enter(self, entries: list[CatalogEntry]) -> None:
        async with self.referee.transaction(self._caller(0, _MODERATOR)) as tx:
            await tx.save_entries([(entry.word, entry.name, entry) for entry in entries])

    def fill(self, matches: int) -> None:
        """Store this many finished matches, each a copy of the first with its steps."""
        with closing(sqlite3.connect(self.file)) as connection, connection:
            connection.executemany(
                "INSERT INTO matches (id, guild_id, channel_id, game, last_step, updated_at,"
                " awaits_moderator, posted) VALUES (?1, ?1 % 100, ?1, 'faceoff', 2, 0, 0, 2)",
                ((1_000_000 + number,) for number in range(matches)),
            )
            connection.execute(
                "INSERT INTO steps SELECT matches.id, number, -(matches.id * 10 + number), user_id, at,"
                " announced, voids, dice, entries, snapshot, NULL, NULL FROM matches, steps"
                " WHERE matches.id >= 1000000 AND match_id = 1"
            )

    def _caller(self, channel: int, user: int) -> Caller:
        return Caller(
            _GUILD, channel, user, f"Player {user}", user == _MODERATOR, interaction_id=next(self._ids)
        )


async def side_by_side(*actions: Action, times: int) -> list[float]:
    """Each action's median in milliseconds. They take turns, so that a slow spell hits them alike."""
    seconds: list[list[float]] = [[] for _ in actions]
    for _ in range(times):
        for action, taken in zip(actions, seconds, strict=True):
            start = time.perf_counter()
            await action()
            taken.append(time.perf_counter() - start)
    return [1000 * statistics.median(taken) for taken in seconds]


def in_turn(actions: list[Action]) -> Action:
    cycle = itertools.cycle(actions)
    return lambda: next(cycle)()


def together(actions: list[Action]) -> Action:
    return lambda: asyncio.gather(*(action() for action in actions))


async def _against_baselines(bench: Bench, folder: Path) -> list[Figure]:
    bare, raw = BareSqlAlchemy(folder / "bare.db"), RawSqlite(folder / "raw.db")
    await bare.prepare()
    ours, sqlalchemy, sqlite = await side_by_side(await bench.face_offs(), bare.act, raw.act, times=500)
    strikes = [await bench.face_off() for _ in range(_CROWD)]
    crowd, raw_crowd = await side_by_side(
        together(strikes), together([partial(raw.act, game) for game in range(_CROWD)]), times=20
    )
    await bare.database.close()
    raw.connection.close()
    return [
        Figure("One action", ours, sqlalchemy, "ms", "bare SQLAlchemy-async transaction", 1.5),
        Figure("One action", ours, sqlite, "ms", "raw `sqlite3`", None),
        Figure(
            f"One action, {_CROWD} matches at once",
            crowd / _CROWD,
            raw_crowd / _CROWD,
            "ms",
            "raw `sqlite3`",
            None,
        ),
    ]


async def _with_age(bench: Bench) -> Figure:
    old = await bench.encounter(3)
    for _ in range(2000):
        await old()
    young = [await bench.encounter(3) for _ in range(40)]
    for _ in range(7):
        await together(young)()
    late, early = await side_by_side(old, in_turn(young), times=200)
    return Figure("An action at step 2,000", late, early, "ms", "at step 10", 1.25)


async def _with_storage(full: Bench, empty: Bench) -> Figure:
    actions = await full.face_offs(), await empty.face_offs()
    full.fill(100_000)
    empty.fill(100)
    many, few = await side_by_side(*actions, times=500)
    return Figure("An action with 100,000 stored matches", many, few, "ms", "with 100", 1.25)


async def _with_combatants(bench: Bench) -> Figure:
    brawl, scuffle = await side_by_side(await bench.encounter(30), await bench.encounter(3), times=300)
    return Figure("An action among 30 combatants", brawl, scuffle, "ms", "among 3", 3)


async def _measure(folder: Path) -> list[Figure]:
    bench, full, empty = benches = [await Bench(folder / f"{n}.db").prepare() for n in range(3)]
    figures = await _against_baselines(bench, folder)
    figures += [await _with_age(bench), await _with_storage(full, empty), await _with_combatants(bench)]
    for used in benches:
        await used.referee.database.close()
    return figures


def measure() -> list[Figure]:
    with disk_folder() as folder:
        return asyncio.run(_measure(folder))
