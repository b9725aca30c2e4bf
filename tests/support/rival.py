"""A process that waits for one line, such as `hit 10 Ben`, does it all at once, and prints each outcome."""

import asyncio
import os
import sys
from dataclasses import replace

from bot.referee import rulings
from rules.asks import Answer
from rules.refusal import Refusal
from tests.support.desk import ANA, MOD, Desk
from tests.support.dice import seeded_die


async def strike(desk, interaction_id, asked):
    await desk.answer(replace(ANA, interaction_id=interaction_id), Answer("strike"), int(asked))


async def hit(desk, interaction_id, seat):
    async with desk.act_on_match(replace(MOD, interaction_id=interaction_id)) as action:
        rulings.damage(action, seat, "1", "")


async def main(url):
    async with Desk(url, seeded_die(1)) as desk:
        print("ready", flush=True)
        act, times, argument = input().split()
        acts = (
            {"strike": strike, "hit": hit}[act](desk, os.getpid() * 1000 + n, argument)
            for n in range(int(times))
        )
        for outcome in await asyncio.gather(*acts, return_exceptions=True):
            print("done" if outcome is None else "refused" if isinstance(outcome, Refusal) else repr(outcome))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
