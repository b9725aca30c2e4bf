"""How the time to make a story grows with its posts, and how long it makes another server wait."""

import asyncio
import random
import time
from dataclasses import replace

from benchmarks.figures import Figure, disk_folder
from benchmarks.holds import Waits
from benchmarks.referee import Bench, side_by_side
from bot.demo.stage import Stage, staged
from bot.hosting.process import tune_interpreter
from bot.referee import passages
from bot.referee.audience import EVERYONE
from bot.referee.caller import Caller
from bot.store import matches
from rules import codec
from rules.entries import Entry, Sum, Term, Told, Tone

_POSTS, _PER_FIGHT = 5000, 250
_WORDS = "the lamp gutters and *something* moves beyond a **torn** canvas as she counts ||three|| breaths"


def _told(chance: random.Random, number: int) -> list[Entry]:
    """Return a post of about 600 characters, and the exchange that it came with."""
    post = " ".join(chance.choices(_WORDS.split(), k=95))
    told = Told(f"blow {number}", "Ana hits Ben", "with Baseball Bat for", 4, working="attack")
    roll = Sum.of(20, (chance.randint(1, 20),), Term(2, "Peak"))
    return [Entry("Ana", post, Tone.PROSE), Entry("Ana", "attacks Ben", Tone.HIT, roll, told=told)]


async def _play(stage: Stage, waits: Waits, posts: int) -> None:
    """Give a new event that many posts: half in fights, and half between them."""
    moderator, channel, chance = stage.moderator, stage.channel, random.Random(1)
    caller = Caller(moderator.guild.id, channel.id, stage.ana.id, audience=EVERYONE)
    await moderator.slash(channel, "event start", name=f"{posts} posts")
    for _ in range(posts // (2 * _PER_FIGHT)):
        async with waits.bot.referee.transaction(caller) as tx:
            for number in range(_PER_FIGHT):
                await passages.tell(tx, _told(chance, number))
        await stage.env.advance_time(60)
        await moderator.slash(channel, "freakfest start")
        for player in (stage.ana, stage.ben):
            await player.slash(channel, "match join", side=player.name)
        await moderator.slash(channel, "match begin")
        async with waits.bot.referee.transaction(caller) as tx:
            loaded = await tx.match_here()
            assert loaded is not None
            step = await matches.step(tx.connection, loaded.row.id, loaded.row.last_step)
            for number in range(step.number + 1, step.number + _PER_FIGHT + 1):
                entries = codec.dump_list(Entry, _told(chance, number))
                await matches.append(
                    tx.connection, replace(step, number=number, interaction_id=None, entries=entries)
                )
            await matches.change(tx.connection, loaded.row.id, last_step=number, posted=number)
        await moderator.slash(channel, "mod end")
        await stage.env.advance_time(60)


async def _measure(bench: Bench) -> list[Figure]:
    await bench.prepare()
    [ordinary] = await side_by_side(await bench.face_offs(), times=300)
    await bench.referee.database.close()
    each: dict[int, float] = {}
    async with staged() as stage:
        stage.env.settle_timeout, waits = 600, Waits(stage)
        tune_interpreter()
        for posts in (_POSTS // 10, _POSTS):
            await _play(stage, waits, posts)
            times = []
            for _ in range(3):
                started = time.perf_counter()
                answer = await stage.ana.slash(stage.channel, "event story")
                times.append(time.perf_counter() - started)
            assert answer.response and answer.response.message.attachments[0].size > 600 * posts
            each[posts] = 1000 * min(times) / posts
            await waits.command("event story")
            await waits.command("event end")
    longest, behind = max((wait, name) for name, wait in waits.longest.items())
    return [
        Figure(
            "A story of 5,000 posts, for each", each[_POSTS], each[_POSTS // 10], "ms", "in one of 500", 1.5
        ),
        Figure(
            f"Longest wait behind a story of 5,000 posts ({behind})",
            longest,
            ordinary,
            "ms",
            "one action",
            25,
        ),
    ]


def measure() -> list[Figure]:
    with disk_folder() as folder:
        return asyncio.run(_measure(Bench(folder / "story.db")))
