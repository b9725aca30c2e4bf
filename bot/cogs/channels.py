"""Changes to channels that a match has to live through."""

import asyncio
from contextlib import suppress

import discord
from discord.ext import commands

from bot.chat import faults
from bot.chat.base_bot import BaseBot
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.sending import Backlog
from bot.cogs.base import Cog
from bot.referee import delivery
from bot.referee.caller import Caller
from bot.referee.match_action import MatchAction
from bot.services.tournaments import queries as tournaments
from bot.store import matches

#: After so many, channels are asked for with a pause of seconds between, which leaves requests for play.
_UNPAUSED, _PAUSE = 50, 0.2


class Channels(Cog):
    def __init__(self, bot: BaseBot) -> None:
        super().__init__(bot)
        #: The servers that are late or in an outage, whose channels are looked over once they arrive.
        self._awaited: set[int] = set()
        self._asking, self._asked = asyncio.Lock(), 0

    @commands.Cog.listener()
    async def on_shard_ready(self, shard_id: int) -> None:
        guilds = [guild for guild in self.bot.guilds if guild.shard_id == shard_id]
        self._awaited.update(guild.id for guild in guilds)
        for guild in guilds:
            await self.on_guild_available(guild)

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._awaited.add(guild.id)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        if guild.id in self._awaited and not (guild.unavailable or self.bot.stopping):
            self._awaited.remove(guild.id)
            await self._look_over(guild)

    async def _look_over(self, guild: discord.Guild) -> None:
        """Look for channels in use that were deleted or locked while the bot was away."""
        self.bot.in_flight.adopt()
        for channel_id in await self._in_use(guild.id):
            if self.bot.stopping:
                return
            try:
                # An archived thread is not among those that a server arrives with.
                found = guild.get_channel_or_thread(channel_id) or await self._ask_for(channel_id)
            except DISCORD_FAULTS as fault:
                if faults.describe(fault) == faults.DELETED:
                    await self._channel_deleted(guild.id, channel_id)
            else:
                if isinstance(found, discord.Thread):
                    await self._note_lock(guild.id, channel_id, found.locked)

    async def _in_use(self, guild_id: int) -> list[int]:
        async with self.bot.database.read() as connection:
            cups = await tournaments.on_server(connection, guild_id, is_open=True)
            playing = await matches.open_on_server(connection, guild_id)
        in_use = [it.channel_id for it in playing if it.fault in (None, faults.LOCKED)]
        return [*dict.fromkeys([*(it.channel_id for it in cups), *in_use])]

    async def _ask_for(self, channel_id: int) -> object:
        """Fetch a channel, one at a time for all servers. Once the bot is stopping, return None."""
        async with self._asking:
            if self.bot.stopping:
                return None
            self._asked += 1
            if self._asked > _UNPAUSED:
                await asyncio.sleep(_PAUSE)
            return await self.bot.fetch_channel(channel_id)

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
        await self._thread_changed(
            event.guild_id, event.thread_id, event.data["thread_metadata"].get("locked", False)
        )

    @commands.Cog.listener()
    async def on_thread_join(self, thread: discord.Thread) -> None:
        await self._thread_changed(thread.guild.id, thread.id, thread.locked)

    async def _thread_changed(self, guild_id: int, thread_id: int, is_locked: bool) -> None:
        if not is_locked:
            await self.bot.outbox.deliver(Backlog(self.bot.outbox.notices, guild_id, thread_id))
            # Posting what waited clears its fault, so `_note_lock` has to read the match again.
            if (row := await self._match_in(guild_id, thread_id)) and row.fault:
                await self.bot.outbox.deliver_match(row)
        await self._note_lock(guild_id, thread_id, is_locked)

    async def _note_lock(self, guild_id: int, thread_id: int, is_locked: bool) -> None:
        """Stop the clock of a match whose thread is locked and tell the moderators, or start it again."""
        row = await self._match_in(guild_id, thread_id)
        if row is None or row.open_in is None or is_locked == (row.fault == faults.LOCKED):
            return
        if not is_locked:
            await self.bot.outbox.officiate(delivery.official(row), row.id, MatchAction.restart_clock)
            return
        async with self.bot.transaction(delivery.official(row)) as tx:
            is_still_here = await matches.note_fault(tx.connection, row, faults.LOCKED)
            loaded = await tx.load_match(row.id) if is_still_here else None
        if loaded:
            await self.bot.outbox.log.report(loaded, faults.LOCKED)

    async def _messages_deleted(self, guild_id: int | None, channel_id: int, message_ids: set[int]) -> None:
        row = await self._match_in(guild_id, channel_id)
        if row and row.prompt_id in message_ids:
            await self.bot.outbox.officiate(
                delivery.official(row), row.id, lambda action: delivery.prompt_deleted(action, message_ids)
            )

    async def _channel_deleted(self, guild_id: int, channel_id: int) -> None:
        self.bot.dispatch("channel_gone", guild_id, channel_id)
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
