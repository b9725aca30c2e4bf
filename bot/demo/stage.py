"""A simulated server with the real bot, a moderator, two players with sheets and a newcomer; and its page."""

import asyncio
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import discord
import simcord

from bot.chat.base_bot import BaseBot
from bot.client import create_bot
from bot.demo.event import ReadyMadeEvent, first_message
from bot.referee.audience import EVERYONE
from bot.referee.caller import Caller
from rules.sheet import Ability
from rules.table import Die

_ANA = {
    **dict(zip(map(str, Ability), (18, 12, 18, 10, 13, 8), strict=True), ac=18, hp=54),
    "features": "con saves, tavern brawler, action surge, fighter extra attack",
    "skills": "athletics +12, endurance +10, acrobatics +7, intimidate +8",
}
_BEN = {
    **dict(zip(map(str, Ability), (14, 18, 16, 10, 16, 13), strict=True), ac=17, hp=43),
    "features": "martial arts, dex saves, ki 5, flurry of blows, patient defense, extra attack",
    "skills": "athletics +9, endurance +8, acrobatics +13, perception +10, bluff +7",
}
_DND: dict[str, dict[str, Any]] = {"Ana": _ANA, "Ben": _BEN}
_FREAK_FEST: dict[str, dict[str, Any]] = {
    "Ana": {"strength": 6, "dexterity": 3, "intelligence": 1, "class": "Jock"},
    "Ben": {"strength": 3, "dexterity": 4, "intelligence": 6, "class": "Nerd"},
}


@dataclass(frozen=True)
class Stage:
    env: simcord.Env
    channel: simcord.ChannelHandle
    moderator: simcord.MemberActor
    ana: simcord.MemberActor
    ben: simcord.MemberActor
    #: Has no sheet.
    newcomer: simcord.MemberActor


@asynccontextmanager
async def staged(die: Die | None = None) -> AsyncIterator[Stage]:
    """Its database is thrown away afterwards."""
    with TemporaryDirectory() as folder:
        # The simulated clock stands still, so any amount of play would count as a flood.
        bot = create_bot(f"sqlite+aiosqlite:///{Path(folder, 'demo.db')}", die=die, commands_per_minute=0)
        async with simcord.run(bot, settle_timeout=60) as env:
            try:
                yield await _set_up(env)
            finally:
                await bot.close()


async def greet(stage: Stage) -> None:
    """Post the demo's first message, and stand ready to run the event that it offers."""
    bot, moderator = stage.env.bot, stage.moderator
    assert isinstance(bot, BaseBot)
    caller = Caller(moderator.guild.id, stage.channel.id, moderator.id, "The demo", True, audience=EVERYONE)
    await bot.add_cog(ReadyMadeEvent(bot, caller, stage.ben.id))
    await bot.get_partial_messageable(stage.channel.id).send(view=first_message().view())


async def _set_up(env: simcord.Env) -> Stage:
    assert env.bot.user is not None
    await env.bot.user.edit(username="Dicewarden")
    guild = env.create_guild("Dicewarden demo")
    manages = discord.Permissions(manage_guild=True)
    role = guild.create_role("Moderators", permissions=manages, mentionable=True)
    moderator = guild.add_member(env.create_user("Moderator"), roles=[role])
    ana, ben = (guild.add_member(env.create_user(name)) for name in _DND)
    backstage = guild.create_text_channel("backstage")
    await moderator.slash(backstage, "setup", moderator_role=role)
    for player in (ana, ben):
        await player.slash(backstage, "character create", name=player.name, level=5, **_DND[player.name])
        await player.slash(backstage, "freakfest sheet", name=player.name, **_FREAK_FEST[player.name])
    for name, weapon, rank in (("Ana", "Baseball Bat", "Self Defense"), ("Ben", "BB Gun", "Target Practice")):
        await moderator.slash(backstage, "mod sheet", character=name, change="add rank", what=rank)
        await moderator.slash(backstage, "mod give", character=name, item=weapon)
    # The page shows one channel, so a tournament has to play its matches there.
    no_threads = discord.PermissionOverwrite(create_public_threads=False)
    arena = guild.create_text_channel("arena", overwrites={guild.default_role: no_threads})
    return Stage(env, arena, moderator, ana, ben, guild.add_member(env.create_user("Newcomer")))


async def serve_demo(port: int | None, open_browser: bool) -> None:
    async with staged() as stage:
        await greet(stage)
        viewers = [stage.ana, stage.ben, stage.newcomer, stage.moderator]
        async with stage.env.preview(stage.channel, viewers=viewers, layout="channel", port=port) as preview:
            print(f"The demo is at {preview.url}\nNothing in it is kept. Ctrl+C ends it.", flush=True)
            if open_browser:
                # Not awaited, as a text-mode browser would not return.
                asyncio.get_running_loop().run_in_executor(None, webbrowser.open, preview.url)
            await preview.wait_closed()
