"""Puts a match's steps into its channel as messages."""

import asyncio
import json
import logging
from contextlib import suppress

import discord

from bot.chat import faults
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.reply import Reply
from bot.referee.delivery import Bulletin
from bot.referee.scene import Scene
from bot.views import match as views
from bot.views import text
from bot.views.cards import Accent, Card, cards
from bot.views.entries import story
from rules.entries import Entry, Tone

log = logging.getLogger(__name__)


class Posting:
    """One run through a backlog. Its last announced step gets the board and buttons, and the rest a story."""

    def __init__(self, client: discord.Client, backlog: list[Bulletin], reply: Reply | None) -> None:
        self._client, self._reply, self.backlog = client, reply, backlog
        #: Kept up with what has been posted.
        self.row = row = backlog[0].scene.row
        self._channel = client.get_partial_messageable(row.channel_id, guild_id=row.guild_id)
        self._prompt = next((bulletin for bulletin in reversed(backlog) if bulletin.announced), None)
        self._heard = row.posted
        #: The message that has the buttons now, and the card that it becomes once they are out of date.
        self._old: tuple[int, Card] | None = None
        if self._prompt and row.prompt_id and row.prompt_text:
            self._old = row.prompt_id, Card(json.loads(row.prompt_text), accent=Accent.STOPPED)
        self._acknowledging: asyncio.Task[None] | None = None

    @property
    def complete(self) -> bool:
        return self.row.posted == self.backlog[-1].number

    def start_acknowledging(self) -> None:
        """The new messages do not wait for it."""
        self._acknowledging = asyncio.create_task(self.acknowledge())

    async def acknowledge(self) -> None:
        """Answer a press on the old prompt by taking its buttons away, which saves an edit."""
        reply, old = self._reply, self._old
        if reply and old and reply.message_id == old[0]:
            if await reply.update(old[1]):
                self._old = None
            # If that failed, the new prompt is answer enough.
            reply.refused = None

    async def post(self, bulletin: Bulletin) -> None:
        nonce = f"{self.row.id:x}-{bulletin.number:x}"
        try:
            await self._post(bulletin, bulletin.entries, nonce)
        except Exception as fault:
            if not faults.lies_in_message(fault):
                raise
            # Tried again as it is, this step would hold up all those after it for good.
            report = log.warning if isinstance(fault, DISCORD_FAULTS) else log.exception
            report("Step %d could not be shown: %s", bulletin.number, fault)
            note = f"Step {bulletin.number} could not be shown here. /match export has it."
            alert = any(entry.alert for entry in bulletin.entries)
            await self._post(bulletin, [Entry(None, note, Tone.CLOCK, alert=alert)], f"{nonce}n")
        self.row.posted = bulletin.number

    async def retire_old_prompt(self) -> None:
        if self._acknowledging:
            await self._acknowledging
        if self._old and self.complete:
            # Nothing depends on this edit: an old button is refused anyway.
            with suppress(*DISCORD_FAULTS):
                await self._channel.get_partial_message(self._old[0]).edit(
                    view=self._old[1].view(), allowed_mentions=discord.AllowedMentions.none()
                )

    async def _post(self, bulletin: Bulletin, entries: list[Entry], nonce: str) -> None:
        if bulletin is self._prompt:
            moderators, mentions = self._mentions(bulletin)
            pages, kept = views.bulletin(bulletin.scene, entries, moderators)
            self.row.prompt_id = await self._send(bulletin, pages, nonce, mentions)
            self.row.prompt_text = json.dumps(kept)
        elif bulletin.announced and entries:
            await self._send(bulletin, cards(story(entries)), nonce, discord.AllowedMentions.none())

    async def _send(
        self, bulletin: Bulletin, pages: list[Card], nonce: str, mentions: discord.AllowedMentions
    ) -> int | None:
        """Gives the last page's id."""
        message_id = None
        for page, card in enumerate(pages):
            message_id = await self._respond(bulletin, card, mentions)
            if message_id is None:
                view = card.view()
                sent = await self._channel.send(
                    view=view, nonce=f"{nonce}-{page:x}", allowed_mentions=mentions
                )
                message_id = sent.id
        return message_id

    async def _respond(self, bulletin: Bulletin, card: Card, mentions: discord.AllowedMentions) -> int | None:
        """As the response to its own command, a message also shows who used which command."""
        reply = self._reply
        if reply and reply.in_the_open and reply.fresh and not reply.message_id:
            sent = reply.interaction
            if (sent.id, sent.channel_id) == (bulletin.interaction_id, self.row.channel_id):
                with suppress(*DISCORD_FAULTS):
                    return await reply.public(card, mentions=mentions)
        return None

    def _mentions(self, bulletin: Bulletin) -> tuple[str, discord.AllowedMentions]:
        """How to address the moderators, and who is pinged: the newly awaited, and moderators if needed."""
        scene, role_id = bulletin.scene, bulletin.settings.moderator_role
        moderator = None if role_id else self._nearest_moderator(scene)
        address = text.role(role_id) if role_id else text.user(moderator) if moderator else "Moderators"

        newly_asked = scene.ask is not None and (
            scene.match.called > self._heard or self.row.fault is not None
        )
        player = scene.awaited_user if newly_asked else None
        for_moderators = (newly_asked and player is None) or any(entry.alert for entry in bulletin.entries)
        users = {player, moderator if for_moderators else None}
        return address, discord.AllowedMentions(
            everyone=False,
            users=[discord.Object(user_id) for user_id in users if user_id],
            roles=[discord.Object(role_id)] if role_id and for_moderators else False,
            replied_user=False,
        )

    def _nearest_moderator(self, scene: Scene) -> int:
        """With no moderator role: whoever runs the match without playing in it, else the server's owner."""
        starter, guild = scene.match.starter_id, self._client.get_guild(scene.row.guild_id)
        if starter and (scene.game.holds_sheets or not scene.match.own_seat(starter)):
            return starter
        return (guild and guild.owner_id) or starter
