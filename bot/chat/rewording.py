"""Changing the post that one of the bot's messages quotes, or taking its files or all of it away."""

import logging
import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import discord
from discord import ui

from bot.chat import faults
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.reply import Reply
from bot.chat.sending import pinging
from bot.views.cards import TEXT_LIMIT, Card
from bot.views.quotations import requoted
from bot.views.text import address, length

if TYPE_CHECKING:
    from bot.chat.outbox import Outbox

log = logging.getLogger(__name__)
_UNKNOWN_MESSAGE, _TOO_MANY_EDITS = 10008, 30046


@dataclass(slots=True)
class Rewording:
    message_id: int
    #: Which of the message's quotations gets the lines, counted from 0.
    quotation: int = 0
    lines: list[str] = field(default_factory=list)
    #: The match whose message it is, if any.
    match_id: int = 0
    #: The beginnings of other lines, each with what takes its place. With no `lines`, no quotation changes.
    phrases: list[tuple[str, str]] = field(default_factory=list)
    #: Takes the message's files away, and stands in their place.
    for_files: str = ""
    #: Takes all that the message has away, and stands in its place.
    instead: str = ""

    def made_in(self, blocks: list[str]) -> list[str]:
        blocks = requoted(blocks, self.quotation, self.lines) if self.lines else blocks
        for old, new in self.phrases:
            blocks = [re.sub(f"(?m)^{re.escape(old)}", new.replace("\\", r"\\"), it) for it in blocks]
        return blocks


def blocks_of(message: discord.Message) -> list[str]:
    """Return the texts of a card."""
    return [it.content for it in _texts(ui.LayoutView.from_message(message, timeout=None))]


async def read_back(client: discord.Client, channel_id: int, message_id: int) -> discord.Message:
    """Return one of the bot's own messages as it is now."""
    message = client.get_partial_messageable(channel_id).get_partial_message(message_id)
    try:
        return await message.fetch()
    except discord.Forbidden:
        # The bot's invite does not ask to read history, but an edit that changes nothing returns it too.
        return await message.edit(allowed_mentions=pinging())


async def reword(
    outbox: "Outbox", guild_id: int, channel_id: int, rewordings: Sequence[Rewording], reply: Reply | None
) -> None:
    """Make the edits. Only a fault that will pass is raised, as it holds up the channel's other news."""
    for it in rewordings:
        holding = outbox.matches.rewording(guild_id, it.match_id, it.message_id, it.made_in)
        try:
            async with holding if it.match_id else nullcontext():
                await _edit(outbox.client, channel_id, it)
        except DISCORD_FAULTS as fault:
            code = getattr(fault, "code", None)
            if faults.will_pass(fault) and code != _TOO_MANY_EDITS:
                raise
            log.warning("A post's message could not be edited: %s", faults.in_brief(fault))
            if reply and code != _UNKNOWN_MESSAGE:
                where = address(guild_id, channel_id, it.message_id)
                await reply.private(f"Discord would not let the bot edit {where} so that stays as it is.")


async def _edit(client: discord.Client, channel_id: int, rewording: Rewording) -> None:
    message = await read_back(client, channel_id, rewording.message_id)
    if rewording.instead:
        await message.edit(view=Card([rewording.instead]).view(), attachments=[], allowed_mentions=pinging())
        return
    view = ui.LayoutView.from_message(message, timeout=None)
    for text, words in zip(_texts(view), rewording.made_in(blocks_of(message)), strict=True):
        text.content = words
    files = [item for item in view.walk_children() if isinstance(item, ui.File)]
    for file in files:
        # Discord hands back a file's address, and takes only its name.
        file.media = f"attachment://{file.url.partition('?')[0].rpartition('/')[2]}"
    if rewording.for_files and files:
        _replace_files(view, files, rewording.for_files)
    # Controls are routed by their ids, so discord.py has nothing to remember about a message.
    view.stop()
    kept = [] if rewording.for_files else discord.utils.MISSING
    await message.edit(view=view, attachments=kept, allowed_mentions=pinging())


def _replace_files(view: ui.LayoutView, files: Sequence[ui.File[ui.LayoutView]], words: str) -> None:
    holder: Any = files[0].parent or view
    for file in files:
        holder.remove_item(file)
    if sum(length(it.content) for it in _texts(view)) + length(words) <= TEXT_LIMIT:
        holder.add_item(ui.TextDisplay(words))


def _texts(view: ui.LayoutView) -> list[ui.TextDisplay[ui.LayoutView]]:
    return [item for item in view.walk_children() if isinstance(item, ui.TextDisplay)]
