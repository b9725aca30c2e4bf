"""A thread for each of a tournament's matches."""

import logging
from typing import Final

import discord

from bot.chat import faults
from bot.views.text import clip

log = logging.getLogger(__name__)

_WEEK_IN_MINUTES: Final = 10080


def may(client: discord.Client, channel_id: int, **needed: bool) -> bool:
    """As far as the cache knows. Refused requests count against the bot, so they are not tried."""
    channel = client.get_channel(channel_id)
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or channel.guild.me is None:
        return True
    return channel.permissions_for(channel.guild.me) >= discord.Permissions(**needed)


def has_threads(client: discord.Client, channel_id: int) -> bool:
    is_text = isinstance(client.get_channel(channel_id), discord.TextChannel | None)
    return is_text and may(client, channel_id, create_public_threads=True, send_messages_in_threads=True)


async def new_thread(
    client: discord.Client, channel_id: int, name: str, taken: set[int | None]
) -> int | None:
    """None if Discord will not allow one. An outage is raised, to be waited out."""
    name, channel = clip(name, 100), client.get_channel(channel_id)
    for thread in channel.threads if isinstance(channel, discord.TextChannel) else ():
        # One that was made just before a crash, or before its match turned out to be needless.
        is_own = client.user is not None and thread.owner_id == client.user.id
        if (
            is_own
            and thread.name == name
            and not (thread.id in taken or thread.last_message_id or thread.locked)
        ):
            return thread.id
    try:
        made = await client.http.start_thread_without_message(
            channel_id,
            name=name,
            auto_archive_duration=_WEEK_IN_MINUTES,
            type=discord.ChannelType.public_thread.value,
        )
    except discord.HTTPException as fault:
        if faults.describe(fault) == faults.UNREACHABLE:
            raise
        log.warning("A thread could not be made: %s", faults.in_brief(fault))
        return None
    return int(made["id"])
