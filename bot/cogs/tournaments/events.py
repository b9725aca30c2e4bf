"""Whatever wakes a tournament: a result, the clock, a restart, a deleted thread."""

import discord
from discord.ext import commands

from bot.chat.base_bot import BaseBot
from bot.cogs.base import LabCog
from bot.cogs.tournaments import messages
from bot.cogs.tournaments.director import Director
from bot.referee.caller import Caller
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.services.tournaments import leaving, outcomes, queries
from bot.services.tournaments.progress import Progress, find
from bot.services.tournaments.queries import TournamentRow
from bot.services.tournaments.state import TIMER


class Running(LabCog):
    def __init__(self, bot: BaseBot) -> None:
        super().__init__(bot)
        self.director = Director(bot)

    async def cog_load(self) -> None:
        await super().cog_load()
        self.bot.clock.timers[TIMER] = self.director.on_timer
        if outcomes.watch not in self.bot.referee.watchers:
            self.bot.referee.watchers.append(outcomes.watch)
            self.bot.also_open.append(_open_lines)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        async with self.bot.database.read() as connection:
            unfinished = await queries.all_open(connection, self.bot.own_shards)
        for guild_id, tournament_id in unfinished:
            self.director.wake(guild_id, tournament_id)

    @commands.Cog.listener()
    async def on_match_settled(self, action: MatchAction) -> None:
        """Its own matches set a tournament's timer. Any other may have kept its channel busy."""
        row = await self._open_in(action.loaded.row.guild_id, action.loaded.row.channel_id)
        if row and action.tx.touched.due is None:
            self.director.wake(row.guild_id, row.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._channel_deleted(event.guild_id, event.thread_id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._channel_deleted(channel.guild.id, channel.id)

    async def _channel_deleted(self, guild_id: int, channel_id: int) -> None:
        row = await self._open_in(guild_id, channel_id)
        if row and row.channel_id != channel_id:
            self.director.deleted.add(channel_id)
            self.director.wake(guild_id, row.id)
        elif row:
            async with self.bot.transaction(Caller(guild_id, channel_id)) as tx:
                progress = await find(tx, row.id)
                if progress.status != "finished":
                    await leaving.end(tx, progress)
                    await tx.audit(f"ends {progress.tournament.name}, whose channel has been deleted")

    async def _open_in(self, guild_id: int, channel_id: int) -> TournamentRow | None:
        if self.bot.stopping:
            return None
        self.bot.in_flight.adopt()
        async with self.bot.database.read() as connection:
            row = await queries.in_channel(connection, guild_id, channel_id)
        return row if row and row.open_in is not None else None


async def _open_lines(tx: Transaction) -> list[str]:
    rows = await queries.on_server(tx.connection, tx.guild_id, is_open=True)
    return [messages.open_line(Progress(row)) for row in rows if tx.sight.sees(row.channel_id, row.audience)]
