"""Which channels somebody may read, and so hear about."""

from dataclasses import dataclass

import discord

from bot.chat.warden import Warden
from bot.referee.server import Visit
from bot.store import threads


@dataclass(slots=True)
class Sight:
    interaction: discord.Interaction[Warden]
    #: Of the threads that have been played in: Discord tells the bot nothing of archived or deleted ones.
    parents: dict[int, int | None]

    @classmethod
    async def of(cls, interaction: discord.Interaction[Warden], visit: Visit) -> "Sight":
        return cls(interaction, await threads.parents(visit.connection, visit.guild_id))

    def has(self, channel_id: int) -> bool:
        """A channel that is private or gone counts as unseen."""
        member, channel = self.interaction.user, self._readable_as(channel_id)
        if channel_id == self.interaction.channel_id:
            return True
        return bool(
            channel and isinstance(member, discord.Member) and channel.permissions_for(member).view_channel
        )

    def is_open_to_all(self, channel_id: int) -> bool:
        channel = self._readable_as(channel_id)
        return bool(channel and channel.permissions_for(channel.guild.default_role).view_channel)

    def is_unknown(self, channel_id: int) -> bool:
        return channel_id not in self.parents and not self._cached(channel_id)

    def _readable_as(self, channel_id: int) -> discord.abc.GuildChannel | discord.Thread | None:
        channel = self._cached(channel_id) or self._cached(self.parents.get(channel_id) or 0)
        return None if isinstance(channel, discord.Thread) and channel.is_private() else channel

    def _cached(self, channel_id: int) -> discord.abc.GuildChannel | discord.Thread | None:
        guild = self.interaction.guild
        return guild.get_channel_or_thread(channel_id) if guild else None
