"""Presses that opened a panel. Their prompt can be edited through them, outside Discord's rate limit."""

from collections import OrderedDict, deque
from datetime import datetime, timedelta
from typing import Any

import discord

from bot.chat.reply import Reply

_REMEMBERED = 500
#: An interaction's token lasts 15 minutes.
_LIFE = timedelta(minutes=14)
#: So many panels in so short a time would use much of the 50 requests a second.
_RUSH, _RUSH_TIME = 20, timedelta(seconds=2)


class Presses:
    def __init__(self) -> None:
        self._latest: OrderedDict[int, tuple[datetime, discord.Interaction[Any]]] = OrderedDict()
        self._opened: deque[datetime] = deque(maxlen=_RUSH)

    async def keep(self, reply: Reply) -> None:
        """Before the panel is sent: only a press that was deferred has the prompt for its response.

        That makes the panel a round trip slower, so it is done only in a rush.
        """
        prompt, now = reply.interaction.message, discord.utils.utcnow()
        self._opened.append(now)
        is_rush = len(self._opened) == _RUSH and now - self._opened[0] < _RUSH_TIME
        if is_rush and prompt and not prompt.flags.ephemeral:
            await reply.defer()
            self._latest[prompt.id] = now + _LIFE, reply.interaction
            if len(self._latest) > _REMEMBERED:
                self._latest.popitem(last=False)

    def on(self, message_id: int) -> discord.Interaction[Any] | None:
        expires, interaction = self._latest.get(message_id, (None, None))
        return interaction if expires and discord.utils.utcnow() < expires else None
