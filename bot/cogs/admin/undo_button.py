"""The way back from a command that destroyed something."""

from collections.abc import Sequence
from dataclasses import replace

from discord import ButtonStyle

from bot.chat.request import Request
from bot.referee.jobs import Job
from bot.services.admin.reversal_previews import Preview
from bot.store.changes import Reversal
from bot.views.cards import Card, button, cards
from bot.views.entries import story
from bot.views.match import REASON
from bot.views.text import bold, clip, escape, length, moment, small, unescape

#: What a preview's lines may take of its card, beside a reason and a refusal.
_ROOM = 1900
_MOST_PASSED_OVER = 20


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
        room, untold = _ROOM, preview.untold
        for number, line in enumerate(clip(line, _ROOM // 2) for line in effects):
            room -= length(line) + 1
            if room <= 0:
                untold += len(effects) - number
                break
            lines.append(line)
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
