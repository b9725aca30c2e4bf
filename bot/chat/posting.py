"""Puts a match's steps into its channel as messages."""

import asyncio
import json
import logging
from contextlib import suppress
from functools import partial

import discord

from bot.chat import faults
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.presses import Presses
from bot.chat.reply import Reply, command_ids
from bot.referee.delivery import Bulletin
from bot.referee.scene import Scene
from bot.views import text
from bot.views.announcement import Kept, announcement, notified, refreshed, story_of
from bot.views.cards import Card, cards
from rules import codec
from rules.entries import Entry, Tone

log = logging.getLogger(__name__)

#: More than this are put into words off the event loop.
_MANY_ENTRIES = 200


class Posting:
    """One run through a backlog. Its last announced step gets the board and buttons, and the rest a story."""

    def __init__(self, client: discord.Client, backlog: list[Bulletin], reply: Reply | None) -> None:
        self._client, self._reply, self.backlog = client, reply, backlog
        #: Kept up with what has been posted.
        self.row = row = backlog[0].scene.row
        self._channel = client.get_partial_messageable(row.channel_id, guild_id=row.guild_id)
        self._prompt = next((bulletin for bulletin in reversed(backlog) if bulletin.announced), None)
        self._heard = row.posted
        #: The message that has the buttons now, and what it becomes once they are out of date.
        self._old = (row.prompt_id, _kept(row.prompt_text)) if row.prompt_id and row.prompt_text else None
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
        if self._prompt and reply and old and reply.message_id == old[0]:
            if await reply.update(old[1].card(self.row.id)):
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
            note, advice = f"Step {bulletin.number} could not be shown here.", "/match export has it."
            alert = any(entry.alert for entry in bulletin.entries)
            await self._post(
                bulletin, [Entry(None, note, Tone.CLOCK, alert=alert, advice=advice)], f"{nonce}n"
            )
        self.row.posted = bulletin.number

    async def retire_old_prompt(self, presses: Presses | None = None) -> None:
        """Take its buttons away or, if a round has only gained a move, show that on its board."""
        if self._acknowledging:
            await self._acknowledging
        if self._old is None or not self.complete:
            return
        (message_id, kept), latest = self._old, self.backlog[-1]
        if self._prompt:
            card: Card | None = kept.card(self.row.id)
        else:
            card = refreshed(latest.scene, kept, self._address(latest)) if latest.scene.in_round else None
        if card is None:
            return
        edit = card.message(command_ids(self._client))
        edit["allowed_mentions"] = discord.AllowedMentions.none()
        if press := presses and presses.on(message_id):
            with suppress(*DISCORD_FAULTS):
                await press.edit_original_response(**edit)
                return
        # Nothing depends on this edit: an old button is refused anyway.
        with suppress(*DISCORD_FAULTS):
            await self._channel.get_partial_message(message_id).edit(**edit)

    async def tell_of_failed_plan(self) -> None:
        """The reason would give the plan away, so it goes by direct message, if the player takes those."""
        scene, row = self.backlog[-1].scene, self.row
        due = f" Answer by {text.moment(row.deadline)}." if row.deadline and scene.in_round else ""
        for seat in scene.failed_since(self._heard):
            why = scene.match.orders[seat.name].plan_failed
            news = f"{scene.match.title or scene.game.title}: {seat.name}’s move could not be played. {why}"
            where = text.address(row.guild_id, row.channel_id, row.prompt_id)
            if user_id := scene.match.player_of(seat):
                with suppress(*DISCORD_FAULTS):
                    dm = await self._client.create_dm(discord.Object(user_id))
                    await dm.send(f"{text.escape(news)}{due}\n{where}")

    async def _post(self, bulletin: Bulletin, entries: list[Entry], nonce: str) -> None:
        scene, quiet = bulletin.scene, discord.AllowedMentions.none()
        if bulletin is self._prompt:
            match, mentions = scene.match, self._mentions(bulletin)
            calling = (
                self._is_for_moderators(bulletin)
                or bool(notified(scene, entries))
                or match.reminded == bulletin.number
                or (scene.in_round and match.round_called > self._heard)
            )
            opening = match.began > self._heard
            tell = partial(
                announcement, scene, entries, self._address(bulletin), calling=calling, opening=opening
            )
            pages, kept = await asyncio.to_thread(tell) if len(entries) > _MANY_ENTRIES else tell()
            self.row.prompt_id = await self._send(bulletin, pages, nonce, mentions)
            self.row.prompt_text = codec.dump(kept)
        elif bulletin.announced and entries:
            await self._send(bulletin, cards(*story_of(scene, entries)), nonce, quiet)

    async def _send(
        self, bulletin: Bulletin, pages: list[Card], nonce: str, mentions: discord.AllowedMentions
    ) -> int | None:
        """Gives the last page's id."""
        message_id = None
        for page, card in enumerate(pages):
            pings = mentions if card is pages[-1] else discord.AllowedMentions.none()
            message_id = await self._respond(bulletin, card, pings)
            if message_id is None:
                message = card.message(command_ids(self._client))
                message_id = (
                    await self._channel.send(**message, nonce=f"{nonce}-{page:x}", allowed_mentions=pings)
                ).id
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

    def _mentions(self, bulletin: Bulletin) -> discord.AllowedMentions:
        """Who is pinged: those newly called, but not by their own press, and the moderators if needed."""
        scene, role_id = bulletin.scene, bulletin.settings.moderator_role
        for_moderators = self._is_for_moderators(bulletin)
        users = {*self._called(bulletin), *notified(scene, bulletin.entries)}
        if for_moderators and not role_id:
            users.add(self._nearest_moderator(scene))
        if self.row.fault is None:
            users.discard(bulletin.user_id or 0)
        return discord.AllowedMentions(
            everyone=False,
            users=[discord.Object(user_id) for user_id in sorted(users) if user_id],
            roles=[discord.Object(role_id)] if role_id and for_moderators else False,
            replied_user=False,
        )

    def _called(self, bulletin: Bulletin) -> list[int]:
        """A round calls everyone as it opens and with its reminder. In between, only for a failed move."""
        scene, match = bulletin.scene, bulletin.scene.match
        if not scene.in_round:
            return [scene.awaited_user or 0] if self._is_new(scene) else []
        if max(match.round_called, match.reminded) > self._heard or self.row.fault is not None:
            return scene.called_users
        return [match.player_of(seat) for seat in scene.failed_since(self._heard)]

    def _is_new(self, scene: Scene) -> bool:
        return scene.ask is not None and (scene.match.called > self._heard or self.row.fault is not None)

    def _is_for_moderators(self, bulletin: Bulletin) -> bool:
        asks_them = self._is_new(bulletin.scene) and bulletin.scene.awaited_user is None
        return asks_them or any(entry.alert for entry in bulletin.entries)

    def _address(self, bulletin: Bulletin) -> str:
        """How to address the moderators."""
        if role_id := bulletin.settings.moderator_role:
            return text.role(role_id)
        moderator = self._nearest_moderator(bulletin.scene)
        return text.user(moderator) if moderator else "Moderators"

    def _nearest_moderator(self, scene: Scene) -> int:
        """With no moderator role: whoever runs the match without playing in it, else the server's owner."""
        starter, guild = scene.match.starter_id, self._client.get_guild(scene.row.guild_id)
        if starter and (scene.game.holds_sheets or not scene.match.own_seat(starter)):
            return starter
        return (guild and guild.owner_id) or starter


def _kept(stored: str) -> Kept:
    """Release 1.0 stored just a list of blocks."""
    return Kept(json.loads(stored)) if stored.startswith("[") else codec.load(Kept, stored)
