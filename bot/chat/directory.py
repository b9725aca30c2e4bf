"""The channels that the bot can see."""

import re

import discord

from bot.chat.audiences import audience_of
from bot.referee.channels import Channel, Directory
from rules.names import fold

_MENTION = re.compile(r"<#(\d{1,20})>|(\d{17,20})")


class CachedChannels(Directory):
    def __init__(self, client: discord.Client) -> None:
        self._client = client

    def by_id(self, guild_id: int, channel_id: int) -> Channel | None:
        guild = self._client.get_guild(guild_id)
        found = guild.get_channel_or_thread(channel_id) if guild else None
        if not (found and (audience := audience_of(found))):
            return None
        parent_id = found.parent_id if isinstance(found, discord.Thread) else 0
        return Channel(channel_id, audience, parent_id, found.name)

    def named(self, guild_id: int, name: str) -> list[Channel]:
        guild = self._client.get_guild(guild_id)
        every: list[discord.TextChannel | discord.Thread] = (
            [*guild.text_channels, *guild.threads] if guild else []
        )
        if mention := _MENTION.fullmatch(name):
            ids = [it.id for it in every if it.id == int(mention[1] or mention[2])]
        else:
            ids = [it.id for it in every if fold(it.name) == fold(name)]
            # Many servers put an emoji before a channel's name.
            ids = ids or [it.id for it in every if _letters(it.name) == _letters(name) != ""]
        return [found for id_ in ids if (found := self.by_id(guild_id, id_))]


def _letters(name: str) -> str:
    return re.sub(r"\W", "", fold(name))
