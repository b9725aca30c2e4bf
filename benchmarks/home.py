"""Opening /play and /inbox on a busy server: from the first read to the message that is to be sent."""

import asyncio
from pathlib import Path
from typing import Any

import simcord

from benchmarks.figures import Figure, disk_folder
from benchmarks.referee import Bench, side_by_side
from bot.chat.request import Request
from bot.client import create_bot
from bot.cogs.inbox.listing import page_of_inbox
from bot.cogs.play.home import home_panel
from tests.support.dice import seeded_die
from tests.support.server import Server, said

PLAYERS, MATCHES, FIGHTS = 25, 20, 5
_STATS = {"strength": 1, "dexterity": 1, "intelligence": 1}


def measure() -> list[Figure]:
    with disk_folder() as folder:
        return asyncio.run(_measure(folder))


async def _measure(folder: Path) -> list[Figure]:
    url, die = f"sqlite+aiosqlite:///{folder / 'home.db'}", seeded_die(1)
    bot, bench = create_bot(url, die=die, commands_per_minute=0), await Bench(folder / "one.db").prepare()
    sent: list[Any] = []

    async def on_interaction(interaction: Any) -> None:
        sent.append(interaction)

    async with simcord.run(bot, settle_timeout=60) as env:
        server = Server(env, url, die)
        await _fill(server)
        bot.add_listener(on_interaction)
        assert f"Waiting for you: {MATCHES - FIGHTS + 1}" in said(await server.slash(server.ana, "play"))
        assert f"Inbox: {3 * FIGHTS}" in said(await server.slash(server.mod, "inbox"))

        async def play() -> None:
            (await home_panel(Request(sent[0]))).message(bot.command_ids)

        async def inbox() -> None:
            (await page_of_inbox(Request(sent[1]))).message(bot.command_ids)

        action, *times = await side_by_side(await bench.face_offs(), play, inbox, times=200)
        await bot.close()
    await bench.referee.database.close()
    return [
        Figure(
            f"`{name}` with {PLAYERS} players and {MATCHES} open matches", it, action, "ms", "one action", 10
        )
        for name, it in zip(("/play", "/inbox"), times, strict=True)
    ]


async def _fill(server: Any) -> None:
    """Ana has gear and coins, and is awaited by every challenge and a check. Each fight is disputed."""
    mod, ana = server.mod, server.ana
    others = [server.ben, *(server.member(f"Player {number}") for number in range(PLAYERS - 2))]
    for player in (ana, *others):
        await server.freak_sheet(player)
        await server.dnd_sheet(player)
    await server.slash(mod, "mod catalog", kind="item", name="Bandage", figures="price=3")
    await server.slash(mod, "mod give", character="all", item="Bandage x2, Painkillers, Brick, 20 coins")
    for number in range(MATCHES):
        here = server.guild.create_text_channel(f"table-{number}")
        if number >= FIGHTS:
            await server.slash(
                others[number], "faceoff challenge", opponent=ana, turn_limit="1d", channel=here
            )
            continue
        await server.slash(mod, "freakfest start", channel=here)
        for player in others[4 * number : 4 * number + 4]:
            await server.slash(player, "match join", channel=here)
        await server.slash(mod, "mod add", npc="Rowdy Fan", count=2, channel=here)
        await server.slash(mod, "match begin", channel=here)
        await server.slash(player, "match dispute", reason="That was out of reach", channel=here)
        await server.slash(player, "freakfest other", post="Is the door locked?")
        await server.slash(player, "freakfest sheet", name=f"Giant {number}", health=30, **_STATS)
    await server.slash(mod, "check", stat="dex", who="Ana", kind="Freak Fest", turn_limit="1d")
    await server.slash(mod, "tournament start", name="Harvest Cup", game="faceoff")
