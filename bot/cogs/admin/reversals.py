"""Undo outside any match: the button under a command that destroyed something, and /mod undo's."""

from discord.ext import commands

from bot.chat.request import Request
from bot.cogs.admin.undo_button import pressed_reason
from bot.cogs.base import Cog, route
from bot.referee.undo import needed_reason
from bot.services.admin import reversal_queries, reversals
from bot.views.cards import Card, cards
from bot.views.entries import story
from bot.views.text import escape
from rules.entries import Entry, Tone


class Reversals(Cog):
    @commands.Cog.listener()
    async def on_ready(self) -> None:
        async with self.bot.database.write() as connection:
            await reversal_queries.expire(connection, self.bot.referee.now())

    @route("reverse")
    async def reverse(self, request: Request, reversal_id: int) -> None:
        await self._undo(request, reversal_id, "")

    @route("takeback")
    async def confirm(self, request: Request, reversal_id: int) -> None:
        await self._undo(request, reversal_id, needed_reason(pressed_reason(request)))

    async def _undo(self, request: Request, reversal_id: int, reason: str) -> None:
        async with request.visit(write=True) as visit:
            undone = await reversals.reverse(visit, reversal_id, reason)
            reversal = undone.reversal
            if reversal.public:
                news = f"{visit.caller.name} undoes {reversal.what}.{reason and ' Reason: '}{reason}"
                await request.tell(visit, cards(story([Entry(None, news, Tone.RULING)])))
        if reason or not reversal.public:
            await request.update(Card([escape(f"Undone: {reversal.what}.")]))
        await request.announce(undone.sittings)
        if reversal.check_id:
            self.bot.dispatch("check_changed", visit.guild_id, reversal.check_id)
