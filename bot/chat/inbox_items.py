"""What a feature hands to the moderators' inbox. It lists a source of these in `BaseBot.inbox_sources`."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from discord import ui

from bot.referee.transaction import Transaction

#: Markdown, which a list cuts short, and up to three buttons that settle it.
#: They are pressed as if in the item's own channel.
Drawn = tuple[str, Sequence[ui.Button[Any]]]


@dataclass(slots=True)
class Item:
    #: Short, with no colon, and never that of a later item.
    key: str
    #: Since when it has waited.
    at: float
    #: Only moderators who can read that see it. 0 is for all of them.
    channel_id: int
    #: Called only for the page that is shown.
    draw: Callable[[], Awaitable[Drawn]]
    #: The message to link to.
    message_id: int | None = None
    #: Looks that message up, where it takes a query. It too is called only for what is shown.
    find_message: Callable[[], Awaitable[int | None]] | None = None


Source = Callable[[Transaction], Awaitable[list[Item]]]
