"""The Undo button under a command that destroyed something outside any match."""

from discord.ext import commands

from bot.chat.request import Request
from bot.cogs.base import Cog, route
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
        async with request.visit(write=True) as visit:
            reversal = await reversals.reverse(visit, reversal_id)
            if reversal.public:
                news = Entry(None, f"{visit.caller.name} undoes {reversal.what}.", Tone.RULING)
                await request.tell(visit, cards(story([news])))
        if not reversal.public:
            await request.update(Card([escape(f"Undone: {reversal.what}.")]))
