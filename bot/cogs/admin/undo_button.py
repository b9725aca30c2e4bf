"""Undo outside any match: the button under a command that destroyed something, and /mod undo's."""

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle
from discord.ext import commands

import bot.services.admin.entries_in_use
import bot.services.admin.restoring  # noqa: F401
from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.base import Cog, reports, route
from bot.referee.audience import UNKNOWN
from bot.referee.jobs import Job
from bot.referee.journal import Undoing
from bot.referee.transaction import Transaction
from bot.referee.undo import needed_reason
from bot.services.admin.reversal_previews import Preview
from bot.store import changes
from bot.store.changes import Reversal
from bot.views.cards import Card, button, cards
from bot.views.entries import story
from bot.views.match import REASON
from bot.views.text import bold, clip, escape, fitting, moment, small, unescape
from rules.entries import Entry, Tone

#: What a preview's lines may take of its card, beside a reason and a refusal.
_ROOM = 1900
_MOST_PASSED_OVER = 20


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
        reason = needed_reason(pressed_reason(request))
        await self._undo(request, Undoing(reversal_id=reversal_id, reason=reason))

    @reports(Undoing)
    async def report_undo(self, tx: Transaction, job: Undoing) -> None:
        if job.target.public and not job.is_told:
            there = tx.channels.by_id(tx.guild_id, job.target.channel_id)
            is_heard = tx.is_heard_in(job.target.channel_id, there.audience if there else UNKNOWN)
            reason = f" Reason: {job.reason}" if job.reason and is_heard else ""
            news = f"{tx.caller.name} undoes {job.target.what}.{reason}"
            pages = cards(story([Entry(None, news, Tone.RULING)]))
            await announce(tx, pages, channel_id=job.target.channel_id)

    async def _undo(self, request: Request, job: Undoing) -> None:
        await request.run_job(job)
        if job.reason or not job.target.public:
            await request.update(cards([escape(f"Undone: {job.target.what}.")])[0])
        await passed_over(request, job)


def with_undo(pages: Sequence[Card], reversal: Reversal | None) -> list[Card]:
    """The cards, with an Undo button on the last if there is anything to undo."""
    *first, last = pages
    rows = [*last.rows, [button("Undo", "reverse", reversal.id)]] if reversal and reversal.id else last.rows
    return [*first, replace(last, rows=rows)]


def preview_card(preview: Preview, reason: str) -> Card:
    reversal, effects = preview.reversal, story(preview.entries)
    if preview.refusal:
        lines, buttons = [f"**That cannot be undone now.** {clip(escape(preview.refusal), 700)}"], []
    else:
        lines = [f"{bold(f'Undo {reversal.what}?')} It was {moment(reversal.at, 'R')}."]
        buttons = [button("Undo", "takeback", reversal.id, style=ButtonStyle.danger)]
        shown = fitting([clip(line, _ROOM // 2) for line in effects], _ROOM - 1, gap=1)
        untold = preview.untold + len(effects) - len(shown)
        lines += shown
        lines += [small(f"…and {untold:,} more.")] if untold else []
    if preview.has_earlier:
        buttons.append(button("The one before", "undoearlier", reversal.id))
    if preview.match_id:
        buttons.append(button("The match’s last action", "undomatch", preview.match_id))
    return Card(["\n".join(lines), REASON + escape(reason)], [buttons] if buttons else [])


def pressed_reason(request: Request) -> str:
    """A preview's last block is its reason, which so needs no storing."""
    return unescape(request.pressed_blocks[-1].removeprefix(REASON))


async def passed_over(request: Request, job: Job, remarks: Sequence[str] = ()) -> None:
    """Post a job's news, and tell its caller alone these remarks and what could not be done after all."""
    await request.deliver()
    lines = [*remarks, *(escape(f"Passed over: {why}") for why in job.passed_over[:_MOST_PASSED_OVER])]
    if lines:
        await request.private(cards(lines))
