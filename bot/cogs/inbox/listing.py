"""The inbox as one moderator sees it: all that waits in the channels that they can read, a page at a time."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import discord
from discord import ui

from bot.chat.audiences import HIDDEN_NAME
from bot.chat.inbox_items import Item
from bot.chat.request import Request
from bot.referee.transaction import Transaction
from bot.store import memos
from bot.views.cards import ROUTE_PREFIX, Accent, Card, button
from bot.views.text import address, channel, joined, moment, small, user
from rules.refusal import Refusal

PAGE = 5
#: The routes that are not pressed by way of the inbox: they open a form, or are about the caller's channel.
DIRECT = ("inboxreply", "inboxreject", "bring")


async def items_for(request: Request, tx: Transaction) -> list[Item]:
    """Return the notes, and then all else, oldest first."""
    tx.require_moderator()
    found = [item for source in request.bot.inbox_sources.values() for item in await source(tx)]
    readable = {id_: await may_read(request, id_) for id_ in {item.channel_id for item in found}}
    return sorted((it for it in found if readable[it.channel_id]), key=lambda it: (it.key[0] != "n", it.at))


async def item_of(request: Request, key: str, *, is_claim: bool = False) -> Item:
    """Return an item that still waits. Refuses one that another moderator has taken on."""
    async with request.read() as tx:
        item = next((it for it in await items_for(request, tx) if it.key == key), None)
        owner = (await memos.claimed(tx.connection, tx.guild_id)).get(key, request.user_id)
    if item is None:
        raise Refusal("That has been settled, or has changed, since it was listed.")
    if owner != request.user_id and not is_claim:
        raise Refusal("Another moderator has taken that on. Press Take over if you are to settle it.")
    return item


@asynccontextmanager
async def redrawing(request: Request, page: int) -> AsyncIterator[None]:
    """Show the inbox as it stands after a press, even one that is refused."""
    await request.require_moderator()
    await request.defer()
    try:
        yield
        await request.deliver()
    finally:
        request.keeps_message = False
        await request.update(await page_of_inbox(request, page))


async def may_read(request: Request, channel_id: int) -> bool:
    """A channel that is gone, or closed to the bot, is for every moderator to see to."""
    member, found = request.interaction.user, request.bot.get_channel(channel_id)
    if (
        not channel_id
        or channel_id == request.interaction.channel_id
        or not isinstance(member, discord.Member)
    ):
        return True
    try:
        # An archived thread is not in the cache.
        found = found or await request.bot.fetch_channel(channel_id)
    except (discord.NotFound, discord.Forbidden):
        return True
    parent = request.bot.get_channel(found.parent_id) if isinstance(found, discord.Thread) else found
    if not isinstance(parent, discord.abc.GuildChannel) or parent.name == HIDDEN_NAME:
        return True
    rights = parent.permissions_for(member)
    if (
        rights.view_channel
        and isinstance(found, discord.Thread)
        and found.is_private()
        and not rights.manage_threads
    ):
        try:
            await found.fetch_member(member.id)
        except discord.HTTPException as fault:
            return not isinstance(fault, discord.NotFound)
    return rights.view_channel


async def page_of_inbox(request: Request, page: int = 0) -> Card:
    async with request.read() as tx:
        items, claims = await items_for(request, tx), await memos.claimed(tx.connection, tx.guild_id)
        pages = max(1, -(-len(items) // PAGE))
        page = max(0, min(page, pages - 1))
        shown = [(item, await item.draw()) for item in items[page * PAGE : (page + 1) * PAGE]]
    heading = f"**Inbox: {len(items)}**" if items else "**Inbox** · Nothing needs a moderator."
    card = Card([joined(heading, f"page {page + 1} of {pages}" if pages > 1 else "")])
    card.accent = Accent.WAITING if items else Accent.DONE
    for item, (words, buttons) in shown:
        owner = claims.get(item.key)
        link = f"[Open]({address(tx.guild_id, item.channel_id, item.message_id)})"
        place = f"{channel(item.channel_id)} · {link}" if item.channel_id else ""
        since = moment(item.at, "R") if item.at else ""
        card.blocks.append(
            f"{words}\n{small(joined(place, since, (owner and f'🙋 {user(owner)} has this') or ''))}"
        )
        label = "Mine" if owner is None else "Let go" if owner == request.user_id else "Take over"
        mine = [] if item.key[0] == "n" else [button(label, "inboxclaim", page, item.key, owner or 0)]
        is_open = owner in (None, request.user_id)
        card.under[len(card.blocks) - 1] = [*(_by_way(it, page, item) for it in buttons if is_open), *mine]
    back, on = button("Previous", "inbox", page - 1), button("Next", "inbox", page + 1)
    back.disabled, on.disabled = page == 0, page == pages - 1
    card.rows = [[*([back, on] if pages > 1 else []), button("Refresh", "inbox", page)]]
    return card


def _by_way(control: ui.Button[Any], page: int, item: Item) -> ui.Button[Any]:
    """Return a feature's button as one that the inbox checks first, and is drawn again after."""
    pressed = (control.custom_id or "").removeprefix(f"{ROUTE_PREFIX}:")
    route = "inboxdirect" if pressed.partition(":")[0] in DIRECT else "inboxdo"
    return button(control.label or "", route, page, item.key, pressed, style=control.style)
