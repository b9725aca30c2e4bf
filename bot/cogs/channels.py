"""Changes to channels that a match has to live through, and channels' audiences."""

from contextlib import suppress

import discord
from discord.ext import commands
from sqlalchemy import select, update

from bot.chat import faults
from bot.chat.audiences import audience_of
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.sending import Backlog
from bot.cogs.base import Cog
from bot.referee import delivery
from bot.referee.caller import Caller
from bot.referee.transaction import Transaction
from bot.store import matches
from bot.store.tables import metadata


class Channels(Cog):
    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._messages_deleted(event.guild_id, event.channel_id, {event.message_id})

    @commands.Cog.listener()
    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._messages_deleted(event.guild_id, event.channel_id, event.message_ids)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_deleted(channel.guild.id, channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._channel_deleted(event.guild_id, event.thread_id)

    @commands.Cog.listener()
    async def on_guild_channel_update(
        self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel
    ) -> None:
        if before.overwrites != after.overwrites:
            await self._permissions_changed(after.guild.id)

    @commands.Cog.listener()
    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        if before.permissions != after.permissions:
            await self._permissions_changed(after.guild.id)

    @commands.Cog.listener()
    async def on_member_update(self, before: discord.Member, after: discord.Member) -> None:
        # Without the members intent, Discord sends this for the bot alone.
        await self._permissions_changed(after.guild.id)

    @commands.Cog.listener()
    async def on_raw_thread_update(self, event: discord.RawThreadUpdateEvent) -> None:
        await self._thread_changed(event.guild_id, event.thread_id)

    @commands.Cog.listener()
    async def on_thread_join(self, thread: discord.Thread) -> None:
        await self._thread_changed(thread.guild.id, thread.id)

    async def _thread_changed(self, guild_id: int, thread_id: int) -> None:
        row = await self._match_in(guild_id, thread_id)
        await self.bot.outbox.deliver(Backlog(self.bot.outbox.notices, guild_id, thread_id))
        if row and row.fault:
            await self.bot.outbox.deliver_match(row)

    async def _messages_deleted(self, guild_id: int | None, channel_id: int, message_ids: set[int]) -> None:
        row = await self._match_in(guild_id, channel_id)
        if row and row.prompt_id in message_ids:
            await self.bot.outbox.officiate(
                delivery.official(row), row.id, lambda action: delivery.prompt_deleted(action, message_ids)
            )

    async def _channel_deleted(self, guild_id: int, channel_id: int) -> None:
        # The note of it cannot be posted, which stops the clock and tells the moderators.
        await self.bot.outbox.officiate(Caller(guild_id, channel_id), None, delivery.channel_deleted)

    async def _permissions_changed(self, guild_id: int) -> None:
        # A thread takes its permissions from its channel, so any of the server's matches may be mended.
        await self.bot.outbox.catch_up(guild_id, lambda row: row.fault not in (None, faults.DELETED))
        async with self.bot.referee.read(Caller(guild_id, 0)) as tx:
            settings = tx.settings
        with suppress(*DISCORD_FAULTS):
            await self.bot.outbox.log.is_held_back(guild_id, settings)

    async def _match_in(self, guild_id: int | None, channel_id: int) -> matches.MatchRow | None:
        async with self.bot.database.read() as connection:
            stored = await matches.in_channel(connection, guild_id or 0, channel_id)
        return stored.row if stored else None


#: The migration's timer for each server, and how it begins an audience that is that of a channel, by id.
#: Until it is filled in, such an audience has nobody in it.
_TIMER, _PENDING = "audiences", '{"partial":true,"of":'
_LATER = 600


class OldAudiences(Cog):
    """Gives what was stored with no audience the one that its channel has when the bot first looks."""

    async def cog_load(self) -> None:
        self.bot.clock.timers[_TIMER] = self._fill

    async def _fill(self, tx: Transaction, key: int) -> None:
        guild = self.bot.get_guild(tx.guild_id)
        if guild is None or guild.unavailable:
            await tx.set_timer(_TIMER, key, tx.now + _LATER)
            return
        for table in (it for it in metadata.sorted_tables if "audience" in it.c and "guild_id" in it.c):
            here, audience = table.c.guild_id == guild.id, table.c.audience
            pending = select(audience).where(here, audience.startswith(_PENDING)).distinct()
            for stored in await tx.connection.scalars(pending):
                now = audience_of(guild.get_channel_or_thread(int(stored[len(_PENDING) : -1])))
                filled = update(table).where(here, audience == stored).values(audience=now)
                await tx.connection.execute(filled)
