"""Puts a match's steps into its channel as messages."""

import asyncio
import json
from contextlib import suppress
from functools import partial

import discord

from bot.chat.faults import DISCORD_FAULTS
from bot.chat.reply import Reply, command_ids
from bot.chat.sending import or_a_note, pinging, send, tell_directly
from bot.referee.delivery import UnpostedStep
from bot.referee.loaded_match import LoadedMatch
from bot.store.post_messages import PostMessage
from bot.views import text
from bot.views.announcement import Kept, announcement, notified, refreshed, story_of
from bot.views.cards import Card, cards
from rules import codec
from rules.entries import Entry, Tone

#: More than this are put into words off the event loop.
_MANY_ENTRIES = 200


class Posting:
    """One run through a backlog. Its last announced step gets the board and buttons, and the rest a story."""

    def __init__(self, client: discord.Client, backlog: list[UnpostedStep], reply: Reply | None) -> None:
        self._client, self._reply, self.backlog = client, reply, backlog
        #: Kept up with what has been posted.
        self.row = row = backlog[0].loaded.row
        self._channel = client.get_partial_messageable(row.channel_id, guild_id=row.guild_id)
        self._prompt = next((unposted for unposted in reversed(backlog) if unposted.announced), None)
        self._heard = row.posted
        #: The message that has the buttons now, and what it becomes once they are out of date.
        self._old = (row.prompt_id, kept_of(row.prompt_text)) if row.prompt_id and row.prompt_text else None
        #: The messages that it has posted which show posts or open the match.
        self.shown: list[PostMessage] = []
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

    async def post(self, unposted: UnpostedStep) -> None:
        nonce = f"{self.row.id:x}-{unposted.number:x}"
        words, advice = f"Step {unposted.number} could not be shown here.", "/match export has it."
        note = Entry(None, words, Tone.CLOCK, alert=any(it.alert for it in unposted.entries), advice=advice)
        await or_a_note(
            lambda: self._post(unposted, unposted.entries, nonce),
            lambda: self._post(unposted, [note], f"{nonce}n"),
        )
        self.row.posted = unposted.number

    async def retire_old_prompt(self) -> None:
        """Take its buttons away or, if a round has only gained a move, show that on its board."""
        if self._acknowledging:
            await self._acknowledging
        if self._old is None or not self.complete:
            return
        (message_id, kept), latest = self._old, self.backlog[-1]
        if self._prompt or latest.loaded.match.position.over:
            card: Card | None = kept.card(self.row.id)
        else:
            card = refreshed(latest.loaded, kept, self._address(latest)) if latest.loaded.in_round else None
        if card is None:
            return
        edit = card.message(command_ids(self._client))
        edit["allowed_mentions"] = discord.AllowedMentions.none()
        # Nothing depends on this edit: an old button is refused anyway.
        with suppress(*DISCORD_FAULTS):
            await self._channel.get_partial_message(message_id).edit(**edit)

    async def tell_of_failed_plan(self) -> None:
        """The reason would give the plan away, so it goes by direct message, if the player takes those."""
        loaded, row = self.backlog[-1].loaded, self.row
        due = f" Answer by {text.moment(row.deadline)}." if row.deadline and loaded.in_round else ""
        for seat in loaded.failed_since(self._heard):
            why = loaded.match.orders[seat.name].plan_failed
            news = f"{loaded.match.title or loaded.game.title}: {seat.name}’s move could not be played. {why}"
            where = text.address(row.guild_id, row.channel_id, row.prompt_id)
            await tell_directly(
                self._client, [loaded.match.player_of(seat)], f"{text.escape(news)}{due}\n{where}"
            )

    async def _post(self, unposted: UnpostedStep, entries: list[Entry], nonce: str) -> None:
        loaded = unposted.loaded
        if unposted is self._prompt:
            match, mentions = loaded.match, self._mentions(unposted)
            alerts = self._is_for_moderators(unposted)
            calling = (
                alerts
                or bool(mentions.users or notified(loaded, entries))
                or match.reminded == unposted.number
                or (loaded.in_round and match.round_called > self._heard)
            )
            opening = match.began > self._heard
            tell = partial(
                announcement,
                loaded,
                entries,
                self._address(unposted),
                calling=calling,
                opening=opening,
                mid_round=alerts and match.round_called <= self._heard,
            )
            pages, kept = await asyncio.to_thread(tell) if len(entries) > _MANY_ENTRIES else tell()
            self.row.prompt_id = await self._send(unposted, pages, nonce, mentions)
            self.row.prompt_text = codec.dump(kept)
        elif unposted.announced and entries:
            await self._send(unposted, cards(*story_of(loaded, entries)), nonce, pinging())

    async def _send(
        self, unposted: UnpostedStep, pages: list[Card], nonce: str, mentions: discord.AllowedMentions
    ) -> int | None:
        """Return the last page's id. Only that one pings, and only the first can be a command's response."""
        message_id, reply, here = None, self._reply, self.row.channel_id
        steps, began = (self.row.posted + 1, unposted.number), unposted.loaded.match.began
        is_noted = began >= steps[0] or any(entry.tone is Tone.PROSE for entry in unposted.entries)
        for page, card in enumerate(pages):
            is_response = reply and reply.fresh and not reply.message_id
            is_own = reply and (reply.interaction.id, reply.interaction.channel_id) == (
                unposted.interaction_id,
                here,
            )
            pings, answer = mentions if card is pages[-1] else None, reply if is_response and is_own else None
            message_id = await send(
                self._client, here, [card], f"{nonce}-{page:x}", mentions=pings, reply=answer
            )
            if is_noted and message_id:
                self.shown.append(
                    PostMessage(message_id, self.row.guild_id, here, f"match:{self.row.id}", *steps)
                )
        return message_id

    def _mentions(self, unposted: UnpostedStep) -> discord.AllowedMentions:
        """Who is pinged: those newly called, but not by their own press, and the moderators if needed."""
        loaded, role_id = unposted.loaded, unposted.settings.moderator_role
        for_moderators = self._is_for_moderators(unposted)
        users = {*self._called(unposted), *notified(loaded, unposted.entries)}
        if for_moderators and not role_id:
            users.add(self._nearest_moderator(loaded))
        if self.row.fault is None:
            users.discard(unposted.user_id or 0)
        return pinging(sorted(users), [role_id] if role_id and for_moderators else [])

    def _called(self, unposted: UnpostedStep) -> list[int]:
        """A round calls everyone as it opens and with its reminder. In between, whoever it comes to need."""
        loaded, match = unposted.loaded, unposted.loaded.match
        if not loaded.in_round:
            return [loaded.awaited_user or 0] if self._is_new(loaded) else []
        if max(match.round_called, match.reminded) > self._heard or self.row.fault is not None:
            return loaded.called_users
        late = [seat for seat in loaded.yet_to_move if match.orders[seat.name].called_in > self._heard]
        return [match.player_of(seat) for seat in (*late, *loaded.failed_since(self._heard))]

    def _is_new(self, loaded: LoadedMatch) -> bool:
        return loaded.ask is not None and (loaded.match.called > self._heard or self.row.fault is not None)

    def _is_for_moderators(self, unposted: UnpostedStep) -> bool:
        loaded = unposted.loaded
        asks_them = self._is_new(loaded) and loaded.awaited_user is None and not loaded.at_rest
        return asks_them or any(entry.alert for entry in unposted.entries)

    def _address(self, unposted: UnpostedStep) -> str:
        """How to address the moderators."""
        if role_id := unposted.settings.moderator_role:
            return text.role(role_id)
        moderator = self._nearest_moderator(unposted.loaded)
        return text.user(moderator) if moderator else "Moderators"

    def _nearest_moderator(self, loaded: LoadedMatch) -> int:
        """With no moderator role: whoever runs the match without playing in it, else the server's owner."""
        starter, guild = loaded.match.starter_id, self._client.get_guild(loaded.row.guild_id)
        if starter and (loaded.game.holds_sheets or not loaded.match.own_seat(starter)):
            return starter
        return (guild and guild.owner_id) or starter


def kept_of(stored: str) -> Kept:
    """Release 1.0 stored just a list of blocks."""
    return Kept(json.loads(stored)) if stored.startswith("[") else codec.load(Kept, stored)
