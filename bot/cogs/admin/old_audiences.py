"""Gives what was stored with no audience the one that its channel has when the bot first looks."""

from sqlalchemy import select, update

from bot.chat.audiences import audience_of
from bot.cogs.base import Cog
from bot.referee.transaction import Transaction
from bot.store.tables import metadata

#: The migration's timer for each server, and how it begins an audience that is that of a channel, by id.
#: Until it is filled in, such an audience has nobody in it.
_TIMER, _PENDING = "audiences", '{"partial":true,"of":'
_LATER = 600


class OldAudiences(Cog):
    async def cog_load(self) -> None:
        self.bot.clock.timers[_TIMER] = self._fill

    async def _fill(self, tx: Transaction, key: int) -> None:
        guild = self.bot.get_guild(tx.guild_id)
        if guild is None or guild.unavailable:
            await tx.set_timer(_TIMER, key, tx.now + _LATER)
            return
        for table in (
            table for table in metadata.sorted_tables if {"audience", "guild_id"} <= {*table.c.keys()}
        ):
            here, audience = table.c.guild_id == guild.id, table.c.audience
            pending = select(audience).where(here, audience.startswith(_PENDING)).distinct()
            for stored in await tx.connection.scalars(pending):
                now = audience_of(guild.get_channel_or_thread(int(stored[len(_PENDING) : -1])))
                filled = update(table).where(here, audience == stored).values(audience=now)
                await tx.connection.execute(filled)
