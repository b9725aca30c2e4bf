"""The inbox as one moderator sees it: all that waits in the channels that they can read, a page at a time."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import discord
from discord import ui

from bot.chat.audiences import HIDDEN_NAME
from bot.chat.inbox_items import Item
from bot.chat.request import Request
from bot.cogs.inbox import panels
from bot.referee.transaction import Transaction
from bot.services.inbox import questions
from bot.store import memos
from bot.views.cards import ROUTE_PREFIX, Card, button
from bot.views.text import address, channel
from rules.refusal import Refusal

PAGE = 5
_SETTLED = "That has been settled, or has changed, since it was listed."
#: The routes that are not pressed by way of the inbox: they open a form, or are about the caller's channel.
DIRECT = ("inboxreply", "inboxreject", "bring")


async def items_for(request: Request, tx: Transaction) -> list[Item]:
    """Return all that waits for the caller, oldest first."""
    tx.require_moderator()
    found = [item for source in request.bot.inbox_sources.values() for item in await source(tx)]
    readable = {id_: await may_read(request, id_) for id_ in {item.channel_id for item in found}}
    return sorted((it for it in found if readable[it.channel_id]), key=lambda it: it.at)


async def item_of(request: Request, key: str, *, is_claim: bool = False) -> Item:
    """Return an item that still waits. Refuses one that another moderator has taken on."""
    async with request.read() as tx:
        item = next((it for it in await items_for(request, tx) if it.key == key), None)
        owner = (await memos.claimed(tx.connection, tx.guild_id)).get(key, request.user_id)
    if item is None:
        raise Refusal(_SETTLED)
    if owner != request.user_id and not is_claim:
        raise Refusal("Another moderator has taken that on. Press Take over if you are to settle it.")
    return item


@asynccontextmanager
async def redrawing(request: Request, page: int, key: str = "") -> AsyncIterator[None]:
    """Show the inbox, or the item of a `key`, as it stands after a press, even one that is refused."""
    await request.require_moderator()
    await request.defer()
    try:
        yield
        await request.deliver()
    finally:
        request.keeps_message = False
        await (show_item(request, page, key) if key else request.update(await page_of_inbox(request, page)))


async def may_read(request: Request, channel_id: int) -> bool:
    """A channel that is gone, or closed to the bot, is for every moderator to see to."""
    member = request.interaction.user
    if (
        not channel_id
        or channel_id == request.interaction.channel_id
        or not isinstance(member, discord.Member)
    ):
        return True
    try:
        found = await _channel(request, channel_id)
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


async def is_deleted(request: Request, channel_id: int) -> bool:
    try:
        await _channel(request, channel_id)
    except (discord.NotFound, discord.Forbidden) as fault:
        return isinstance(fault, discord.NotFound)
    return False


async def _channel(request: Request, channel_id: int) -> object:
    # An archived thread is not in the cache.
    return request.bot.get_channel(channel_id) or await request.bot.fetch_channel(channel_id)


async def page_of_inbox(request: Request, page: int = 0) -> Card:
    async with request.read() as tx:
        items, notes = await items_for(request, tx), await questions.notes(tx)
        pages = max(1, -(-len(items) // PAGE))
        page = max(0, min(page, pages - 1))
        shown = await _shown(request, tx, items[page * PAGE : (page + 1) * PAGE], page)
    return panels.page_card(shown, len(items), page, pages, notes)


async def show_item(request: Request, page: int, key: str) -> None:
    """Show one thing with all its words and buttons or, if it has been settled, the list."""
    async with request.read() as tx:
        shown = await _shown(request, tx, [it for it in await items_for(request, tx) if it.key == key], page)
    if not shown:
        await request.update(await page_of_inbox(request, page))
        raise Refusal(_SETTLED)
    *first, last = panels.item_cards(shown[0], page)
    await (request.private([*first, last]) if first else request.update(last))


async def _shown(request: Request, tx: Transaction, items: list[Item], page: int) -> list[panels.Shown]:
    claims, shown = await memos.claimed(tx.connection, tx.guild_id), []
    for item in items:
        (words, buttons), owner = await item.draw(), claims.get(item.key)
        place = link = ""
        if item.channel_id and await is_deleted(request, item.channel_id):
            place = "in a deleted channel"
        elif item.channel_id:
            message_id = await item.find_message() if item.find_message else item.message_id
            place, link = channel(item.channel_id), address(tx.guild_id, item.channel_id, message_id)
        label = "Mine" if owner is None else "Let go" if owner == request.user_id else "Take over"
        controls = [_by_way(it, page, item) for it in buttons if owner in (None, request.user_id)]
        controls.append(button(label, "inboxclaim", page, item.key, owner or 0))
        shown.append(panels.Shown(item.key, words, controls, place, link, item.at, owner))
    return shown


def _by_way(control: ui.Button[Any], page: int, item: Item) -> ui.Button[Any]:
    """Return a feature's button as one that the inbox checks first, and is drawn again after."""
    pressed = (control.custom_id or "").removeprefix(f"{ROUTE_PREFIX}:")
    route = "inboxdirect" if pressed.partition(":")[0] in DIRECT else "inboxdo"
    return button(control.label or "", route, page, item.key, pressed, style=control.style)
