"""How anything that was stored reaches a channel: as a response if it can, and else under a nonce."""

import logging
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import discord

from bot.chat import faults
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.pings import calls_for
from bot.chat.reply import Files, Reply, command_ids, messages_of
from bot.views.cards import Card

log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Backlog:
    """All that one channel has yet to hear from one source."""

    source: "Source"
    guild_id: int
    channel_id: int
    match_id: int = 0


class Source:
    """A table of things to post. The outbox calls it under the channel's lock, and tries again for it."""

    async def post(self, backlog: Backlog, reply: Reply | None) -> Awaitable[None] | None:
        """Post in order, and raise what stops that. What it returns is awaited once the lock is free."""
        raise NotImplementedError

    async def failed(self, backlog: Backlog, fault: Exception, reply: Reply | None, is_final: bool) -> None:
        """Tell whoever should know. Unless it `is_final`, the outbox will try again by itself."""


def pinging(users: Iterable[int] = (), roles: Iterable[int] = ()) -> discord.AllowedMentions:
    users_, roles_ = ([discord.Object(id_) for id_ in ids if id_] for ids in (users, roles))
    return discord.AllowedMentions(
        everyone=False, users=users_ or False, roles=roles_ or False, replied_user=False
    )


async def send(
    client: discord.Client,
    channel_id: int,
    pages: Sequence[Card],
    nonce: str,
    *,
    files: Files | None = None,
    mentions: discord.AllowedMentions | None = None,
    reply: Reply | None = None,
    sent: list[int] | None = None,
) -> int | None:
    """Post pages, and return the last one's id. The files go with that one, and `sent` gains each one's id.

    Those whom a card would ping are pinged by a plain message before it, unless the channel takes none.
    """
    message_id, mentions, channel = None, mentions or pinging(), client.get_partial_messageable(channel_id)

    async def post(
        card: Card, part: str, pings: discord.AllowedMentions, attached: Files | None = None
    ) -> int:
        (message,) = messages_of(card, attached, command_ids(client))
        return (await channel.send(**message, nonce=f"{nonce}-{part}", allowed_mentions=pings)).id

    in_cards = mentions
    # A response needs no permission, so the cards may get through where these did not.
    with suppress(*DISCORD_FAULTS):
        for number, call in enumerate(calls_for(pages, mentions)):
            await post(call, f"p{number}", mentions)
        in_cards = pinging()
    for number, card in enumerate(pages, 1):
        message_id, attached = None, files if number == len(pages) else None
        pings = mentions if card.plain else in_cards
        if reply and reply.in_the_open:
            with suppress(*DISCORD_FAULTS):
                message_id = await reply.public(card, attached, pings)
        if message_id is None:
            message_id = await post(card, f"{number:x}", pings, attached)
        if sent is not None and message_id:
            sent.append(message_id)
    return message_id


async def or_a_note(post: Callable[[], Awaitable[T]], note: Callable[[], Awaitable[T]]) -> T:
    """Post a note in the place of a message that cannot be shown, which would hold up all that follows."""
    try:
        return await post()
    except Exception as fault:
        if not faults.lies_in_message(fault):
            raise
        report = log.warning if isinstance(fault, DISCORD_FAULTS) else log.exception
        report("A message could not be shown: %s", fault)
    return await note()


async def tell_directly(client: discord.Client, user_ids: Iterable[int | None], text: str) -> None:
    """Send a direct message to each who takes those."""
    for user_id in filter(None, dict.fromkeys(user_ids)):
        with suppress(*DISCORD_FAULTS):
            await (await client.create_dm(discord.Object(user_id))).send(text)
