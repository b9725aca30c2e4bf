"""The one lab that a bot's cogs share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakKeyDictionary

from bot.chat.base_bot import BaseBot
from bot.chat.request import Request
from bot.cogs.base import Cog
from bot.lab.lab import Lab

#: The most seconds of the worker's time that a simulation gets: for a first look, and to be good to 1 point.
QUICK, PRECISE = 3.0, 120.0

_labs: WeakKeyDictionary[BaseBot, Lab] = WeakKeyDictionary()


def lab_of(bot: BaseBot) -> Lab:
    if bot not in _labs:
        _labs[bot] = Lab()
    return _labs[bot]


class LabCog(Cog):
    @asynccontextmanager
    async def lab(self, request: Request, *, private: bool = True) -> AsyncIterator[Lab]:
        """Take a place in the lab's queue, and defer."""
        lab = lab_of(self.bot)
        with lab.place(request.user_id):
            await request.defer(private=private)
            yield lab

    async def cog_unload(self) -> None:
        if lab := _labs.pop(self.bot, None):
            await lab.close()
        await super().cog_unload()
