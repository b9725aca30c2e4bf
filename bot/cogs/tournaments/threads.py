"""Whether a tournament's matches can have threads, and making and archiving those."""

import logging
from collections.abc import Iterator
from typing import Final

import discord

from bot.chat import faults
from bot.chat.base_bot import BaseBot
from bot.chat.faults import DISCORD_FAULTS
from bot.referee.transaction import Transaction
from bot.services.tournaments.outcomes import ARCHIVE_AFTER
from bot.services.tournaments.state import ARCHIVE_TIMER
from bot.store import matches
from bot.views.text import clip

log = logging.getLogger(__name__)

_WEEK_IN_MINUTES: Final = 10080
_ANNOUNCEMENT_THREAD: Final = 10
_PUBLIC_THREAD: Final = 11


def may(client: discord.Client, channel_id: int, **needed: bool) -> bool:
    """As far as the cache knows. Refused requests count against the bot, so they are not tried."""
    channel = client.get_channel(channel_id)
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or channel.guild.me is None:
        return True
    return channel.permissions_for(channel.guild.me) >= discord.Permissions(**needed)


def why_no_threads(client: discord.Client, channel_id: int) -> str:
    """Return why a tournament's matches must be played in its own channel, or "" if they need not."""
    channel = client.get_channel(channel_id)
    is_text = isinstance(channel, discord.TextChannel | None)
    if not (is_text and may(client, channel_id, create_public_threads=True, send_messages_in_threads=True)):
        return "the bot cannot make threads"
    return "not all players may send messages in threads" if keeps_players_out_of_threads(channel) else ""


def keeps_players_out_of_threads(channel: object) -> bool:
    """Return whether some who may write in a channel may not in its threads, or no reader may."""
    if not isinstance(channel, discord.TextChannel):
        return False
    readers = [it for it in _players_permissions(channel) if it.view_channel]
    silenced = [it for it in readers if not it.send_messages_in_threads]
    return any(it.send_messages for it in silenced) or 0 < len(silenced) == len(readers)


def _players_permissions(channel: discord.TextChannel) -> Iterator[discord.Permissions]:
    """Yield what each role, and each member with an overwrite, has there. Who holds a role is not known."""
    guild = channel.guild
    overwrites = {target.id: overwrite.pair() for target, overwrite in channel.overwrites.items()}
    for id_ in {*overwrites, *(role.id for role in guild.roles)} - {guild.me.id, guild.owner_id}:
        role = guild.get_role(id_) or guild.default_role
        held = role.permissions | guild.default_role.permissions
        if role.is_bot_managed() or held.administrator or held.manage_guild:
            continue
        for allow, deny in filter(None, map(overwrites.get, (guild.id, id_))):
            held.handle_overwrite(allow.value, deny.value)
        yield held


async def new_thread(
    client: discord.Client, channel_id: int, name: str, taken: set[int | None]
) -> int | None:
    """None if Discord will not allow one. An outage is raised, to be waited out."""
    name, channel = clip(name, 100), client.get_channel(channel_id)
    for thread in channel.threads if isinstance(channel, discord.TextChannel) else ():
        # One that was made just before a crash, or before its match turned out to be needless.
        is_own = client.user is not None and thread.owner_id == client.user.id
        is_unused = not (thread.id in taken or thread.last_message_id or thread.locked)
        if is_own and is_unused and thread.name == name:
            return thread.id
    is_news = isinstance(channel, discord.TextChannel) and channel.is_news()
    try:
        made = await client.http.start_thread_without_message(
            channel_id,
            name=name,
            auto_archive_duration=_WEEK_IN_MINUTES,
            type=_ANNOUNCEMENT_THREAD if is_news else _PUBLIC_THREAD,
        )
    except discord.HTTPException as fault:
        if faults.describe(fault) == faults.UNREACHABLE:
            raise
        log.warning("A thread could not be made: %s", faults.in_brief(fault))
        return None
    return int(made["id"])


async def archive_when_told(bot: BaseBot, tx: Transaction, match_id: int) -> None:
    """Archive a finished match's thread once all of it is posted, unless a match is open there again."""
    stored = await matches.by_id(tx.connection, tx.guild_id, match_id)
    if stored is None or await matches.open_in(tx.connection, tx.guild_id, stored.row.channel_id):
        return
    if stored.row.posted >= stored.row.last_step:
        bot.in_flight.start(_archive(bot, stored.row.channel_id))
    elif stored.row.fault in (None, faults.UNREACHABLE):
        await tx.set_timer(ARCHIVE_TIMER, match_id, tx.now + ARCHIVE_AFTER)


async def _archive(client: discord.Client, thread_id: int) -> None:
    try:
        await client.http.edit_channel(thread_id, archived=True)
    except DISCORD_FAULTS as fault:
        # Discord archives it after a week anyway.
        log.warning("A thread could not be archived: %s", faults.in_brief(fault))
