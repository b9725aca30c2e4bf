"""One match of each game, and a tournament, played through the slash commands as a player would."""

import json
import re
from collections.abc import AsyncIterator
from typing import Any

import simcord

from bot.demo.reading import labels_of, text_of
from bot.demo.stage import Stage, staged
from bot.views.text import unescape

#: Answers typed for each match, before the players leave the rest to standing orders.
_BY_HAND = 6


async def transcript() -> AsyncIterator[str]:
    """The channel's messages as plain text, game by game."""
    async with staged() as stage:
        names = {actor.id: actor.name for actor in (stage.ana, stage.ben, stage.moderator)}
        told = 0
        for title, play in _GAMES.items():
            await play(stage)
            yield f"══════ {title} ══════"
            messages = [message for message in stage.channel.history() if not message.flags.ephemeral]
            for message in messages[told:]:
                buttons = " ".join(f"[{label}]" for label in labels_of(message))
                yield "\n".join(filter(None, [_plain(text_of(message), names), buttons]))
            told = len(messages)


def _plain(markdown: str, names: dict[int, str]) -> str:
    text = re.sub(r"<@&?(\d+)>", lambda found: f"@{names.get(int(found[1]), 'Moderators')}", markdown)
    text = re.sub(r"<#\d+>", "#arena", text)
    text = re.sub(r"<(/[a-z ]+):\d+>", r"\1", text)
    text = re.sub(r"~~(.+?)~~", r"(\1)", text)
    return unescape(re.sub(r"(?<!\\)(\*\*|__|`)|^-# |^### ", "", text, flags=re.MULTILINE))


async def _face_off(stage: Stage) -> None:
    await stage.ana.slash(stage.channel, "faceoff challenge", opponent=stage.ben, post="Hold still, Ben.")
    await _play_out(stage)


async def _freak_fest(stage: Stage) -> None:
    await stage.moderator.slash(stage.channel, "freakfest start")
    await _play_lobby(stage, stage.moderator, "Security Guard")


async def _duel(stage: Stage) -> None:
    await stage.ana.slash(stage.channel, "duel start", vigor="modifier")
    await _play_lobby(stage, stage.ana)


async def _olympics(stage: Stage) -> None:
    await stage.ben.slash(stage.channel, "olympics start")
    await _play_lobby(stage, stage.ben)


async def _whiff(stage: Stage) -> None:
    await stage.ana.slash(stage.channel, "whiff", foe="the goblin")


async def _dice(stage: Stage) -> None:
    await stage.ben.slash(stage.channel, "roll", dice="2d20kh1+dex over the fence")


async def _tournament(stage: Stage) -> None:
    """Ana and Ben leave their matches to standing orders."""
    await stage.moderator.slash(stage.channel, "tournament start", name="Harvest Cup", game="faceoff")
    for player in (stage.ana, stage.ben):
        await player.slash(stage.channel, "tournament join")
    await stage.moderator.slash(stage.channel, "tournament add", npc="Trent Fischman, Granny Smith, Mudrok")
    await stage.moderator.slash(stage.channel, "tournament begin")
    while (await _record(stage))["status"] != "finished":
        for player in (stage.ana, stage.ben):
            await player.slash(stage.channel, "match auto", mode="everything")
    await stage.ana.slash(stage.channel, "standings", game="faceoff", public=True)


async def _play_lobby(stage: Stage, host: simcord.MemberActor, npc: str | None = None) -> None:
    for player in (stage.ana, stage.ben):
        await player.slash(stage.channel, "match join")
    if npc:
        await host.slash(stage.channel, "mod add", npc=npc)
    await host.slash(stage.channel, "match begin")
    await _play_out(stage)


async def _play_out(stage: Stage) -> None:
    """Give the first answer on offer for a while, then hand over to the bot, and end what is left open."""
    players = {player.name: player for player in (stage.ana, stage.ben)}
    for _ in range(_BY_HAND):
        waiting = (await _record(stage))["waiting"]
        if not waiting or waiting["seat"] not in players:
            break
        await players[waiting["seat"]].slash(stage.channel, "match answer", choice=waiting["options"][0])
    for player in players.values():
        await player.slash(stage.channel, "match auto", mode="everything")
    if (await _record(stage))["status"] != "finished":
        await stage.moderator.slash(stage.channel, "mod end")


async def _record(stage: Stage) -> Any:
    answer = (await stage.moderator.slash(stage.channel, "match export", format="json")).response
    assert answer is not None
    return json.loads(await answer.attachments[0].read())


_GAMES = {
    "Face Off": _face_off,
    "Freak Fest": _freak_fest,
    "Dueling": _duel,
    "Olympics": _olympics,
    "Whiff": _whiff,
    "Dice": _dice,
    "Tournament": _tournament,
}
