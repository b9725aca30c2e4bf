"""Reaches the moderators: their log channel, or failing that their direct messages."""

import logging
from contextlib import suppress
from dataclasses import replace

import discord

from bot.chat.context import name_in_logs
from bot.chat.faults import DISCORD_FAULTS, lies_in_message
from bot.chat.locks import Locks
from bot.referee import delivery
from bot.referee.caller import Caller
from bot.referee.referee import Referee
from bot.referee.scene import Scene
from bot.store import audit
from bot.views.audit import audit_cards
from bot.views.text import channel, escape

log = logging.getLogger(__name__)


class Logbook:
    def __init__(self, client: discord.Client, referee: Referee) -> None:
        self._client, self._referee = client, referee
        self._locks = Locks()

    async def flush(self, guild_id: int) -> bool:
        """Post what the log channel has yet to get, in order. False if it would not take it."""
        name_in_logs(server=guild_id)
        async with self._locks[guild_id]:
            async with self._referee.visit(Caller(guild_id, 0)) as visit:
                rows = await audit.unposted(visit.connection, guild_id)
            if visit.settings.log_channel is None:
                return False
            target = self._client.get_partial_messageable(visit.settings.log_channel, guild_id=guild_id)
            for row in rows:
                try:
                    await _post(row, target)
                except DISCORD_FAULTS as fault:
                    log.warning("The log channel refused a message: %s", fault)
                    return False
                async with self._referee.database.write(guild_id) as connection:
                    await audit.mark_posted(connection, guild_id, row.id)
        return True

    async def report(self, scene: Scene, fault: str) -> None:
        """Tell someone who can mend a match's channel."""
        row = scene.row
        async with self._referee.visit(delivery.official(row), write=True) as visit:
            await visit.audit(f"A {scene.title} cannot be posted. {fault}")
        if await self.flush(row.guild_id):
            return
        guild = self._client.get_guild(row.guild_id)
        text = f"A {scene.title} in {channel(row.channel_id)} cannot be posted. {escape(fault)}"
        for user_id in {scene.match.starter_id, guild.owner_id if guild else None}:
            if user_id:
                with suppress(*DISCORD_FAULTS):
                    await (await self._client.create_dm(discord.Object(user_id))).send(text)


async def _post(row: audit.AuditRow, target: discord.PartialMessageable) -> None:
    try:
        for page, card in enumerate(audit_cards(row)):
            await target.send(view=card.view(), nonce=f"a{row.id}-{page}")
    except discord.HTTPException as fault:
        if not lies_in_message(fault):
            raise
        # Tried again as it is, this record would hold up all those after it for good.
        bare = replace(row, act="did something whose words Discord will not show", reason="", entries="[]")
        await target.send(view=audit_cards(bare)[0].view(), nonce=f"a{row.id}n")
