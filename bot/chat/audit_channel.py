"""The outbox's source for the moderators' log channel, which takes nothing while players can read it."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import discord

from bot.chat.audiences import audience_of, member_of
from bot.chat.reply import Reply
from bot.chat.sending import Backlog, Source, or_a_note, send, tell_directly
from bot.referee import audience, delivery
from bot.referee.caller import Caller
from bot.referee.loaded_match import LoadedMatch
from bot.referee.server import ServerSettings
from bot.store import audit
from bot.views.cards import cards
from bot.views.log import audit_cards
from bot.views.text import channel, escape

if TYPE_CHECKING:
    from bot.chat.outbox import Outbox


async def is_read_by_players(log_channel: object, moderator_role: int | None) -> bool:
    """Return whether anyone who does not moderate is let into a channel that the bot knows."""
    readers = audience.read(audience_of(log_channel))
    if readers.partial or not isinstance(log_channel, discord.abc.GuildChannel):
        return False
    if readers.everyone or {*readers.roles, *readers.allowed_roles} - {*readers.denied_roles, moderator_role}:
        return True
    for user_id in readers.allowed_users:
        member = await member_of(log_channel.guild, user_id)
        if member and not (
            member.bot or member.guild_permissions.manage_guild or member.get_role(moderator_role or 0)
        ):
            return True
    return False


class AuditChannel(Source):
    def __init__(self, outbox: "Outbox") -> None:
        self._outbox, self._referee, self._client = outbox, outbox.referee, outbox.client
        #: The log channels that are open to players, and whose moderators have been told so.
        self._open: set[int] = set()

    async def post(self, backlog: Backlog, reply: Reply | None) -> None:
        async with self._referee.read(Caller(backlog.guild_id, 0)) as tx:
            rows = await audit.unposted(tx.connection, backlog.guild_id)
        if tx.settings.log_channel != backlog.channel_id:
            return
        for row in rows:
            if await self.is_held_back(backlog.guild_id, tx.settings, reply):
                return
            bare = replace(
                row, act="did something whose words Discord will not show", reason="", entries="[]"
            )
            post = partial(send, self._client, backlog.channel_id)
            await or_a_note(
                partial(post, audit_cards(row), f"a{row.id}"), partial(post, audit_cards(bare), f"a{row.id}n")
            )
            async with self._referee.database.write(backlog.guild_id) as connection:
                await audit.mark_posted(connection, backlog.guild_id, row.id)

    async def failed(self, backlog: Backlog, fault: Exception, reply: Reply | None, is_final: bool) -> None:
        if reply and reply.is_from_moderator:
            await reply.private("That is recorded, but the log channel would not take it. /setup checks why.")

    async def is_held_back(self, guild_id: int, settings: ServerSettings, reply: Reply | None = None) -> bool:
        """Return whether players can read the log channel. If so, tell the moderators."""
        channel_id = settings.log_channel or 0
        if not await is_read_by_players(self._client.get_channel(channel_id), settings.moderator_role):
            self._open.discard(channel_id)
            return False
        words = (
            f"Players can read the log channel {channel(channel_id)}, so the bot posts nothing there. "
            "Make it private, or choose another with /setup, and what is waiting is posted."
        )
        if reply and reply.is_from_moderator:
            await reply.private(cards([words]))
        if channel_id not in self._open:
            self._open.add(channel_id)
            await tell_directly(self._client, [self._owner(guild_id)], words)
        return True

    async def report(self, loaded: LoadedMatch, fault: str) -> None:
        """Tell someone who can mend a match's channel: in the log channel, or else directly."""
        row = loaded.row
        async with self._referee.transaction(delivery.official(row)) as tx:
            await tx.audit(f"A {loaded.title} cannot be posted. {fault}")
        await self._outbox.send(tx.touched)
        async with self._referee.database.read() as connection:
            is_logged = tx.settings.log_channel and not await audit.unposted(connection, row.guild_id)
        if not is_logged:
            text = f"A {loaded.title} in {channel(row.channel_id)} cannot be posted. {escape(fault)}"
            await tell_directly(self._client, [loaded.match.starter_id, self._owner(row.guild_id)], text)

    def _owner(self, guild_id: int) -> int | None:
        guild: discord.Guild | None = self._client.get_guild(guild_id)
        return guild.owner_id if guild else None
