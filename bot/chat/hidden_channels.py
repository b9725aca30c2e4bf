"""Channels that the bot cannot view, which Discord may send without fields that discord.py insists on."""

from collections.abc import Callable
from functools import partial
from typing import Any

import discord

from bot.chat.audiences import HIDDEN_NAME

#: The bot reads none of these but the name.
_STAND_INS = {"name": HIDDEN_NAME, "position": 0, "bitrate": 0, "user_limit": 0}


def accept_bare_channels(client: discord.Client) -> None:
    """Have a client fill in what a channel lacks, as one KeyError would end its connection."""
    parsers = client._connection.parsers
    for event in ("GUILD_CREATE", "GUILD_UPDATE", "CHANNEL_CREATE", "CHANNEL_UPDATE"):
        parsers[event] = partial(_parse_filled, parsers[event], event.startswith("GUILD"))


def _parse_filled(parse: Callable[[Any], None], is_guild: bool, data: dict[str, Any]) -> None:
    for channel in data.get("channels", ()) if is_guild else [data]:
        for name, value in _STAND_INS.items():
            channel.setdefault(name, value)
    parse(data)
