"""How long one server at every stated limit makes another server's `/roll` wait; and a step's size."""

import asyncio
import gc
import sqlite3
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, cast

from benchmarks.figures import Figure, disk_folder
from benchmarks.referee import Bench, side_by_side
from bot.chat.base_bot import BaseBot
from bot.demo.stage import Stage, staged
from bot.hosting.process import tune_interpreter
from bot.referee.caller import Caller
from bot.referee.limits import CATALOG_ENTRIES_PER_SERVER as _ENTRIES
from bot.services.dice import rolls
from bot.services.imports.grid import MOST_ROWS as _CHARACTERS
from tests.support.awkward import commands
from tests.support.server import shown
from tests.support.tree import buttons, values

_IN_A_CHECK = 100
#: Seconds between the other server's rolls.
_PAUSE = 0.01
_CROWD = ", ".join(f"N{number}" for number in range(_IN_A_CHECK))
#: What makes each command do the most. An option that is named here is always given.
_WORDS: dict[str, list[Any]] = {
    **{name: ["all"] for name in ("targets", "seat", "mod give character", "match list show")},
    **{name: ["Thing 7, 5 coins"] for name in ("reward", "mod give item")},
    **{name: ["N77"] for name in ("target", "mod sheet character", "character show name")},
    "check who": [_CROWD],
    "check damage": ["1"],
    "item": ["Thing 7"],
    "mod sheet change": ["add rank"],
    "mod sheet what": ["Self Defense"],
    "freakfest catalog kind": ["item"],
    "mod catalog kind": ["item"],
    "mod export format": ["xlsx"],
}
_ALSO: dict[str, dict[str, Any]] = {"check": {"dc": 12}, "character list": {"everyone": True}}
#: So that each finds something to do. The rest follow in the tree's order.
_FIRST = ("event start", "mod damage", "check", "mod give", "mod day", "event status", "event recap")
#: The buttons that set long work going, and are pressed wherever they are offered.
_LONG = ("dw:import:", "dw:checkmissing", "dw:approveall", "dw:reverse", "dw:undo")
#: What `dicewarden forget` does beside a running bot, up to its rebuilding of the file.
_FORGET = """
import asyncio, sys, time
from bot.referee.referee import Referee
from bot.services.admin.forget import forget_user
from bot.store.database import Database
from rules.table import system_die
async def main():
    database = Database(sys.argv[1], gives_way=True)
    await forget_user(Referee(database, system_die, time.time), int(sys.argv[2]))
    await database.close()
asyncio.run(main())
"""


def _file(strength: int) -> tuple[str, bytes]:
    """Return the most characters that a file may have, each with gear."""
    rows = (f"N{n},<@{10**17 + n}>,{strength},2,1,Thing {n % _ENTRIES}" for n in range(_CHARACTERS - 1))
    return "cast.csv", "\n".join(["Name,Player,Strength,Dexterity,Intelligence,Gear", *rows]).encode()


class Waits:
    """How much longer than its quickest a roll on another server took at worst, during each piece of work."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.bot = stage, cast(BaseBot, stage.env.bot)
        self.longest: dict[str, float] = {}
        self._ids, self._quickest = count(1), float("inf")

    async def command(self, name: str, channel: Any = None, /, **options: Any) -> None:
        """Use a command as the moderator, and go on with each button that does or undoes long work."""
        moderator, channel, pressed = self.stage.moderator, channel or self.stage.channel, set()
        async with self.during(f"`/{name}`"):
            result = await moderator.slash(channel, name, **options)
        while offered := [
            (message, button)
            for message in shown(result)
            for button in buttons(message)
            if button.custom_id.startswith(_LONG) and button.label not in pressed
        ]:
            message, button = offered[0]
            pressed.add(button.label)
            async with self.during(f"`/{name}`, {button.label}"):
                result = await moderator.click(message, custom_id=button.custom_id)
            if button.label == "Import" and "`/mod import`, Undo" in self.longest:
                return

    @asynccontextmanager
    async def during(self, name: str) -> AsyncIterator[None]:
        going = True
        # The simulator keeps all that was ever sent, which a collection in the real bot would not walk.
        gc.collect()
        gc.freeze()

        async def roll_on() -> None:
            while going:
                due = time.perf_counter() + _PAUSE
                await asyncio.sleep(_PAUSE)
                caller = Caller(1, 1, 1, "Stranger", interaction_id=next(self._ids))
                async with self.bot.referee.transaction(caller) as tx:
                    await rolls.roll(tx, "1d20")
                taken = 1000 * (time.perf_counter() - due)
                self._quickest = min(self._quickest, taken)
                self.longest[name] = max(self.longest.get(name, 0), taken - self._quickest)

        rolling = asyncio.create_task(roll_on())
        yield
        going = False
        await rolling


async def _every_command(waits: Waits) -> None:
    stage, tree = waits.stage, commands(waits.bot.tree)
    things = "Type,Name,Price\n" + "".join(f"item,Thing {number},1\n" for number in range(_ENTRIES))
    for file in (("things.csv", things.encode()), ("things.csv", things.encode()), _file(3), _file(4)):
        await waits.command("mod import", file=file)
    async with waits.bot.referee.read(Caller(stage.moderator.guild.id, 0)) as tx:
        assert len((await tx.world()).catalog["item"]) == _ENTRIES
    for name in dict.fromkeys([*_FIRST, *tree]):
        given = {
            it.display_name: values(tree[name], it, _WORDS, [stage.ana])[0]
            for it in tree[name].parameters
            if it.required or {it.display_name, f"{name} {it.display_name}"} & _WORDS.keys()
        }
        given |= _ALSO.get(name, {}) | ({"file": _file(5)} if "file" in given else {})
        # Each has a channel to itself, so that none finds another's match in its way.
        channel = stage.moderator.guild.create_text_channel(name.replace(" ", "-"))
        await waits.command(name, channel, **given)
        if name == "mod damage":
            await stage.moderator.slash(channel, name, **given)
        for option in (it.display_name for it in tree[name].parameters if it.autocomplete):
            async with waits.during(f"`/{name}`, suggestions"):
                await stage.moderator.autocomplete(channel, name, option, "n")
    async with waits.during("`forget`, before it rebuilds the file"):
        # One of the 5,000, whose name is looked for in every row.
        given_ = str(waits.bot.database.url), str(10**17 + 77)
        assert (
            await (await asyncio.create_subprocess_exec(sys.executable, "-c", _FORGET, *given_)).wait() == 0
        )


async def _npc_match(game: str, npcs: dict[str, int], waits: Waits) -> None:
    await waits.command(f"{game} start")
    for npc, number in npcs.items():
        await waits.command("mod add", npc=npc, count=number, side=npc)
    await waits.command("match begin")


async def _tournament(game: str, npc: str, waits: Waits) -> None:
    await waits.stage.moderator.slash(waits.stage.channel, "tournament start", name="Cup", game=game)
    await waits.command("tournament add", npc=npc, count=64)
    await waits.command("tournament begin")


_WORK: dict[str, Callable[[Waits], Awaitable[None]]] = {
    "any command of a server at every limit": _every_command,
    "a fight of 30 NPCs": partial(_npc_match, "freakfest", {"Security Guard": 15, "Slasher": 15}),
    "a duel of 12 NPCs": partial(_npc_match, "duel", {"Dame Aurelia Voss": 6, "Ysolde Cinderveil": 6}),
    "a knockout of 64 Face Off NPCs": partial(_tournament, "faceoff", "Mudrok"),
    "a knockout of 64 NPC duelists": partial(_tournament, "duel", "Dame Aurelia Voss"),
    "a Games of 64 NPC athletes": partial(_tournament, "olympics", "Ilyra"),
}


async def _worst(work: Callable[[Waits], Awaitable[None]]) -> tuple[float, str]:
    async with staged() as stage:
        stage.env.settle_timeout = 600
        tune_interpreter()
        await work(waits := Waits(stage))
    return max((wait, name) for name, wait in waits.longest.items())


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
    for name, work in _WORK.items():
        [ordinary] = await side_by_side(await bench.face_offs(), times=300)
        # Play differs by chance, so its median is shown.
        runs = sorted([await _worst(work) for _ in range(1 if work is _every_command else 3)])
        longest, behind = runs[len(runs) // 2]
        figures.append(
            Figure(f"Longest wait behind {name} ({behind})", longest, ordinary, "ms", "one action", 25)
        )
    await bench.referee.database.close()
    return figures


def measure() -> list[Figure]:
    with disk_folder() as folder:
        return asyncio.run(_measure(folder))
