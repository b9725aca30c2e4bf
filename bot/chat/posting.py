"""Puts a match's steps into its channel as messages."""

import asyncio
import json
from contextlib import suppress
from functools import partial

import discord

from bot.chat.faults import DISCORD_FAULTS
from bot.chat.reply import Reply, command_ids
from bot.chat.sending import or_a_note, pinging, send, tell_directly
from bot.referee.delivery import Bulletin
from bot.referee.scene import Scene
from bot.views import text
from bot.views.announcement import Kept, announcement, notified, refreshed, story_of
from bot.views.cards import Card, cards
from rules import codec
from rules.entries import Entry, Tone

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
        words, advice = f"Step {bulletin.number} could not be shown here.", "/match export has it."
        note = Entry(None, words, Tone.CLOCK, alert=any(it.alert for it in bulletin.entries), advice=advice)
        await or_a_note(
            lambda: self._post(bulletin, bulletin.entries, nonce),
            lambda: self._post(bulletin, [note], f"{nonce}n"),
        )
        self.row.posted = bulletin.number

    async def retire_old_prompt(self) -> None:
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
            await tell_directly(
                self._client, [scene.match.player_of(seat)], f"{text.escape(news)}{due}\n{where}"
            )

    async def _post(self, bulletin: Bulletin, entries: list[Entry], nonce: str) -> None:
        scene = bulletin.scene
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
            await self._send(bulletin, cards(*story_of(scene, entries)), nonce, pinging())

    async def _send(
        self, bulletin: Bulletin, pages: list[Card], nonce: str, mentions: discord.AllowedMentions
    ) -> int | None:
        """Return the last page's id. Only that one pings, and only the first can be a command's response."""
        message_id, reply, here = None, self._reply, self.row.channel_id
        for page, card in enumerate(pages):
            is_response = reply and reply.fresh and not reply.message_id
            is_own = reply and (reply.interaction.id, reply.interaction.channel_id) == (
                bulletin.interaction_id,
                here,
            )
            pings, answer = mentions if card is pages[-1] else None, reply if is_response and is_own else None
            message_id = await send(
                self._client, here, [card], f"{nonce}-{page:x}", mentions=pings, reply=answer
            )
        return message_id

    def _mentions(self, bulletin: Bulletin) -> discord.AllowedMentions:
        """Who is pinged: those newly called, but not by their own press, and the moderators if needed."""
        scene, role_id = bulletin.scene, bulletin.settings.moderator_role
        for_moderators = self._is_for_moderators(bulletin)
        users = {*self._called(bulletin), *notified(scene, bulletin.entries)}
        if for_moderators and not role_id:
            users.add(self._nearest_moderator(scene))
        if self.row.fault is None:
            users.discard(bulletin.user_id or 0)
        return pinging(sorted(users), [role_id] if role_id and for_moderators else [])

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
