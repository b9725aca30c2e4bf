"""What a migration has to leave until the bot can see a server."""

from contextlib import suppress

import discord
from sqlalchemy import select, update

from bot.chat.audiences import audience_of
from bot.cogs.base import Cog
from bot.referee.transaction import Transaction
from bot.store import matches
from bot.store.tables import WITH_AUDIENCE
from rules.refusal import Refusal

#: The migration's timer for each server, and how it begins an audience that is that of a channel, by id.
#: Until it is filled in, such an audience has nobody in it.
_TIMER, _PENDING = "audiences", '{"partial":true,"of":'
_LATER = 600


class Upgrading(Cog):
    async def cog_load(self) -> None:
        self.bot.clock.timers[_TIMER] = self._finish

    async def _finish(self, tx: Transaction, key: int) -> None:
        guild = self.bot.get_guild(tx.guild_id)
        if guild is None or guild.unavailable:
            await tx.set_timer(_TIMER, key, tx.now + _LATER)
            return
        await _fill_audiences(tx, guild)
        await _mark_matches(tx)


async def _fill_audiences(tx: Transaction, guild: discord.Guild) -> None:
    """Give what was stored with no audience the one that its channel has now."""
    for table in WITH_AUDIENCE:
        here, audience = table.c.guild_id == guild.id, table.c.audience
        pending = select(audience).where(here, audience.startswith(_PENDING)).distinct()
        for stored in await tx.connection.scalars(pending):
            now = audience_of(guild.get_channel_or_thread(int(stored[len(_PENDING) : -1])))
            await tx.connection.execute(update(table).where(here, audience == stored).values(audience=now))


async def _mark_matches(tx: Transaction) -> None:
    """Mark the won and the idle matches as waiting for the moderators, which earlier releases did not."""
    for row in await matches.open_on_server(tx.connection, tx.guild_id):
        with suppress(Refusal, ValueError):
            if (loaded := await tx.load_match(row.id)) and loaded.awaits_moderator:
                await matches.change(tx.connection, row.id, awaits_moderator=True)
