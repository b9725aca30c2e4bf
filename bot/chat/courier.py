"""Tells each channel of its match's stored steps, in order, and copes when it cannot."""

import asyncio
import json
import logging
from collections.abc import Callable
from contextlib import suppress

import discord

from bot.chat import faults
from bot.chat.locks import Locks
from bot.chat.logbook import Logbook
from bot.chat.reply import DISCORD_FAULTS, Reply
from bot.referee import delivery
from bot.referee.caller import Caller
from bot.referee.delivery import Bulletin
from bot.referee.referee import NoMatch, Referee
from bot.referee.sitting import Moot, Sitting
from bot.store.matches import MatchRow
from bot.views import match as views
from bot.views import text
from bot.views.cards import Accent, Card, cards
from bot.views.entries import story

log = logging.getLogger(__name__)

#: Seconds between tries while Discord is unreachable. After the last, the match waits for a person.
_RETRIES = (10, 30, 120, 600)
_UNKNOWN_MEMBER = 10007


class Courier:
    def __init__(
        self, client: discord.Client, referee: Referee, logbook: Logbook, wake: Callable[[float | None], None]
    ) -> None:
        """`wake` tells the clock of a time at which something is due."""
        self._client, self._referee, self._logbook, self._wake = client, referee, logbook, wake
        self._locks = Locks()
        self._retries: dict[int, asyncio.Task[None]] = {}

    async def announce(self, sitting: Sitting, reply: Reply | None = None) -> None:
        """Do all that follows from a committed sitting."""
        self._wake(sitting.scene.row.due)
        await self.deliver(sitting.caller.guild_id, sitting.scene.row.id, reply)

    async def officiate(self, caller: Caller, match_id: int | None, act: Callable[[Sitting], None]) -> None:
        """Act on a match as the referee, unless that has become needless."""
        with suppress(Moot, NoMatch):
            async with self._referee.sitting(caller, match_id) as sitting:
                act(sitting)
            await self.announce(sitting)

    async def deliver(self, guild_id: int, match_id: int, reply: Reply | None = None, tries: int = 0) -> None:
        async with self._locks[match_id]:
            backlog = await delivery.backlog(self._referee, guild_id, match_id)
            if not backlog:
                return
            known_fault = backlog[0].scene.row.fault
            if known_fault:
                self._wake(await delivery.clear_fault(self._referee, backlog[0].scene.row))
                backlog = await delivery.backlog(self._referee, guild_id, match_id)
            try:
                await self._post_all(backlog, reply)
            except DISCORD_FAULTS as error:
                await self._give_up(backlog[-1], error, known_fault, reply, tries)
                return
        await self._check_presence(backlog[-1], reply)

    def close(self) -> None:
        for task in self._retries.values():
            task.cancel()

    async def _post_all(self, backlog: list[Bulletin], reply: Reply | None) -> None:
        row = backlog[0].scene.row
        target = self._client.get_partial_messageable(row.channel_id, guild_id=row.guild_id)
        latest = next((bulletin for bulletin in reversed(backlog) if bulletin.announced), None)
        for bulletin in backlog:
            stale = None
            if bulletin is latest:
                stale = await self._post_prompt(bulletin, row, target, reply)
            elif bulletin.announced and bulletin.entries:
                await self._send(bulletin, cards(story(bulletin.entries)), target, reply, None)
            row.posted = bulletin.number
            await delivery.mark_posted(self._referee, row)
            if stale:
                # Nothing depends on this edit: an old button is refused anyway.
                with suppress(*DISCORD_FAULTS):
                    await target.get_partial_message(stale[0]).edit(view=stale[1].view())

    async def _post_prompt(
        self, bulletin: Bulletin, row: MatchRow, target: discord.PartialMessageable, reply: Reply | None
    ) -> tuple[int, Card] | None:
        """Post the step with the board and buttons. Gives the old prompt, if it has yet to lose its own."""
        stale = None
        if row.prompt_id and row.prompt_text:
            stale = row.prompt_id, Card(json.loads(row.prompt_text), accent=Accent.STOPPED)
            if reply and reply.message_id == row.prompt_id:
                await reply.update(stale[1])
                stale = None
        moderators, mentions = self._mentions(bulletin)
        pages, kept = views.bulletin(bulletin.scene, bulletin.entries, moderators)
        row.prompt_id = await self._send(bulletin, pages, target, reply, mentions)
        row.prompt_text = json.dumps(kept)
        return stale

    async def _send(
        self,
        bulletin: Bulletin,
        pages: list[Card],
        target: discord.PartialMessageable,
        reply: Reply | None,
        mentions: discord.AllowedMentions | None,
    ) -> int | None:
        message_id = None
        mentions = mentions or discord.AllowedMentions.none()
        for page, card in enumerate(pages):
            message_id = None
            # As a command's response, the message also shows who used which command.
            if (
                reply
                and reply.fresh
                and not reply.message_id
                and reply.interaction.id == bulletin.interaction_id
            ):
                with suppress(*DISCORD_FAULTS):
                    message_id = await reply.public(card, mentions=mentions)
            if message_id is None:
                nonce = f"{bulletin.scene.row.id:x}-{bulletin.number:x}-{page:x}"
                message_id = (await target.send(view=card.view(), nonce=nonce, allowed_mentions=mentions)).id
        return message_id

    def _mentions(self, bulletin: Bulletin) -> tuple[str, discord.AllowedMentions]:
        """How to address the moderators, and who is pinged: the newly awaited, and moderators if needed."""
        scene, role_id = bulletin.scene, bulletin.settings.moderator_role
        called = scene.ask is not None and scene.match.called > scene.row.posted
        users = {scene.awaited_user} if called else set()
        needed = None in users or any(entry.alert for entry in bulletin.entries)
        if role_id:
            address = text.role(role_id)
        else:
            guild = self._client.get_guild(scene.row.guild_id)
            # Whoever runs a match without playing in it is the nearest thing to its moderator.
            runs_it = scene.game.holds_sheets or not scene.match.own_seat(scene.match.starter_id)
            moderator = guild.owner_id if guild and guild.owner_id and not runs_it else scene.match.starter_id
            address = text.user(moderator)
            users |= {moderator} if needed else set()
        return address, discord.AllowedMentions(
            everyone=False,
            users=[discord.Object(user_id) for user_id in users if user_id],
            roles=[discord.Object(role_id)] if role_id and needed else False,
            replied_user=False,
        )

    async def _give_up(
        self, bulletin: Bulletin, error: Exception, known: str | None, reply: Reply | None, tries: int
    ) -> None:
        row, fault = bulletin.scene.row, faults.describe(error)
        log.warning("Match %d of server %d could not be posted: %s", row.id, row.guild_id, error)
        await delivery.mark_fault(self._referee, row, fault)
        if reply:
            await reply.private(f"All is saved, but the bot could not post it. {fault}")
        if fault == faults.UNREACHABLE and tries < len(_RETRIES):
            if row.id not in self._retries:
                self._retries[row.id] = asyncio.create_task(self._retry(row, tries))
        elif fault != known or tries:
            await self._logbook.report(bulletin.scene, fault)

    async def _retry(self, row: MatchRow, tries: int) -> None:
        await asyncio.sleep(_RETRIES[tries])
        del self._retries[row.id]
        await self.deliver(row.guild_id, row.id, tries=tries + 1)

    async def _check_presence(self, bulletin: Bulletin, reply: Reply | None) -> None:
        """Without the members intent Discord does not say who leaves, so ask after whoever is called."""
        scene, user_id = bulletin.scene, bulletin.scene.awaited_user
        if (
            not user_id
            or scene.match.called != bulletin.number
            or (reply and reply.interaction.user.id == user_id)
        ):
            return
        try:
            await self._client.http.get_member(scene.row.guild_id, user_id)
        except DISCORD_FAULTS as fault:
            if isinstance(fault, discord.NotFound) and fault.code == _UNKNOWN_MEMBER:
                caller = delivery.official(scene.row)
                await self.officiate(
                    caller, scene.row.id, lambda sitting: delivery.player_left(sitting, user_id)
                )
