"""Undo outside any match: the button under a command that destroyed something, and /mod undo's."""

from discord.ext import commands

import bot.services.admin.restoring  # noqa: F401
from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.admin.undo_button import passed_over, pressed_reason
from bot.cogs.base import Cog, reports, route
from bot.referee.journal import Undoing
from bot.referee.transaction import Transaction
from bot.referee.undo import needed_reason
from bot.store import changes
from bot.views.cards import cards
from bot.views.entries import story
from bot.views.text import escape
from rules.entries import Entry, Tone


class Reversals(Cog):
    @commands.Cog.listener()
    async def on_ready(self) -> None:
        async with self.bot.database.write() as connection:
            await changes.expire(connection, self.bot.referee.now())

    @route("reverse")
    async def reverse(self, request: Request, reversal_id: int) -> None:
        await self._undo(request, Undoing(reversal_id=reversal_id))

    @route("takeback")
    async def confirm(self, request: Request, reversal_id: int) -> None:
        await self._undo(
            request, Undoing(reversal_id=reversal_id, reason=needed_reason(pressed_reason(request)))
        )

    @reports(Undoing)
    async def report_undo(self, tx: Transaction, job: Undoing) -> None:
        if job.target.public:
            news = f"{tx.caller.name} undoes {job.target.what}.{job.reason and ' Reason: '}{job.reason}"
            await announce(
                tx, cards(story([Entry(None, news, Tone.RULING)])), channel_id=job.target.channel_id
            )

    async def _undo(self, request: Request, job: Undoing) -> None:
        await request.run_job(job)
        if job.reason or not job.target.public:
            await request.update(cards([escape(f"Undone: {job.target.what}.")])[0])
        await passed_over(request, job)
