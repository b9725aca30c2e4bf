"""Having the worker make a story, and handing it over: to one person, or to a channel with its recap."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.chat.base_bot import BaseBot
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.base import lab_of
from bot.cogs.events import messages, posted
from bot.cogs.events.story import files
from bot.referee.caller import Caller
from bot.referee.transaction import Transaction
from bot.services.events import manuscript, recaps
from bot.store import post_messages
from bot.store.events import Event
from bot.store.post_messages import PostMessage
from bot.views.cards import Card, Row
from bot.views.text import bold, escape
from rules.refusal import Refusal

log = logging.getLogger(__name__)

#: The largest file that is stored with its recap until that is posted. Storing more would hold up others.
_MOST_STORED = 500_000


async def give(
    request: Request, event: Event, format: str, rows: Sequence[Row] = (), *, is_draft: bool = False
) -> None:
    """Answer privately with the story that the caller's channel may see."""
    lab = lab_of(request.bot)
    with lab.place(request.user_id):
        await request.defer()
        async with request.read() as tx:
            source = await manuscript.gather(tx, await recaps.recap(tx, event, tx.channel_sight))
        made = await lab.run(files.make, source, format, files.MOST_BYTES)
    whose = "as it will be once you confirm" if is_draft else "as every reader of this channel may know it"
    for number, (name, data) in enumerate(made.items(), 1):
        card = Card([f"{bold(event.name)}, {whose}." if number == 1 else _part(number, len(made))])
        card.rows = rows if number == len(made) else []
        await request.private(card, {name: data})


@dataclass(slots=True)
class Edition:
    """A recap and its story, for the caller's channel."""

    pages: list[Card]
    #: What its messages are on record under.
    source: str
    files: dict[str, bytes] = field(default_factory=dict)
    #: Why there are no files.
    fault: str = ""

    @classmethod
    async def of(cls, bot: BaseBot, caller: Caller, event: Event) -> "Edition":
        """An event ends whether or not the worker can make its story."""
        async with bot.referee.read(caller) as tx:
            recap = await recaps.recap(tx, event, tx.channel_sight)
            source = await manuscript.gather(tx, recap)
        pages = await asyncio.to_thread(messages.recap_cards, recap, caller.guild_id)
        edition, lab = cls(pages, posted.source_of(event, with_releases=bool(event.releases))), lab_of(bot)
        try:
            # Of two who end an event at once either may win, so each needs the file.
            with lab.place(("story", caller.interaction_id)):
                edition.files = (
                    await lab.run(files.make, source, "html", files.MOST_BYTES) if source.scenes else {}
                )
        except Refusal as refusal:
            edition.fault = str(refusal)
        except RuntimeError:
            log.exception("A story could not be made")
            edition.fault = "Something went wrong inside the bot."
        return edition

    @property
    def _is_small(self) -> bool:
        return len(self.files) <= 1 and sum(map(len, self.files.values())) <= _MOST_STORED

    async def announce(self, tx: Transaction) -> None:
        await announce(tx, self.pages, self.files if self._is_small else None, shows=self.source)

    async def follow_up(self, request: Request) -> None:
        """Post the files that were too large to go with the recap, or tell the caller why there are none."""
        await request.deliver()
        try:
            for number, (name, data) in enumerate(() if self._is_small else self.files.items(), 1):
                if sent := await request.public(Card([_part(number, len(self.files))]), {name: data}):
                    row = PostMessage(sent, request.caller.guild_id, request.caller.channel_id, self.source)
                    async with request.bot.database.write(row.guild_id) as connection:
                        await post_messages.add(connection, [row])
        except DISCORD_FAULTS:
            self.fault = "Discord would not take the file."
        if self.fault:
            await request.private(
                Card([f"The recap has no story with it. {escape(self.fault)} `/event story` gives it."])
            )


def _part(number: int, count: int) -> str:
    return f"The story, part {number} of {count}." if count > 1 else "The story."
