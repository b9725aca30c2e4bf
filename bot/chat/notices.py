"""Sees that a channel hears of what was stored outside any match, as the courier does for matches."""

import logging
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import discord
from discord import ui

from bot.chat import faults
from bot.chat.background import Errands
from bot.chat.faults import DATABASE_FAULTS, DISCORD_FAULTS
from bot.chat.locks import Locks
from bot.chat.reply import Reply, command_ids, messages_of
from bot.referee.server import Visit
from bot.store import notices
from bot.store.database import Database
from bot.store.notices import NoticeRow
from bot.store.shards import Shards
from bot.views.cards import Accent, Card, Picture
from rules import codec

log = logging.getLogger(__name__)

_LATER = (
    "That is saved, so don't repeat it. The bot could not post it, and will once it can: /setup checks why."
)
_FILTERED = "Something was done here, and is saved, whose words Discord will not show."


@dataclass(slots=True)
class _Page:
    """A card of text and buttons, as it is stored."""

    blocks: list[str]
    #: Each button's label, id and style.
    rows: list[list[tuple[str, str, int]]] = field(default_factory=list)
    accent: int = Accent.PLAIN
    picture: Picture | None = None
    plain: bool = False

    @classmethod
    def of(cls, card: Card) -> "_Page":
        return cls(
            card.blocks,
            [[_described(item) for item in row] for row in card.rows],
            card.accent,
            card.picture,
            card.plain,
        )

    def card(self) -> Card:
        rows = [
            [
                ui.Button[Any](label=label, custom_id=id_, style=discord.ButtonStyle(style))
                for label, id_, style in row
            ]
            for row in self.rows
        ]
        return Card(self.blocks, rows, Accent(self.accent), self.picture, plain=self.plain)


def _described(item: ui.Item[Any]) -> tuple[str, str, int]:
    assert isinstance(item, ui.Button) and item.label and item.custom_id
    return item.label, item.custom_id, item.style.value


@dataclass(slots=True)
class _Notice:
    pages: list[_Page]
    #: In base64, by name.
    files: dict[str, str] = field(default_factory=dict)
    #: Who is pinged.
    users: list[int] = field(default_factory=list)
    roles: list[int] = field(default_factory=list)
    about: str = ""


async def keep_notice(
    visit: Visit,
    pages: Sequence[Card],
    files: Mapping[str, bytes] | None = None,
    *,
    users: Sequence[int] = (),
    roles: Sequence[int] = (),
    about: str = "",
) -> None:
    """Store news for the caller's channel, in the transaction that stores what it tells of.

    Given `about`, the listeners of `on_notice_posted` get the server, that text and the last message's id.
    """
    texts = {name: b64encode(data).decode() for name, data in (files or {}).items()}
    notice, caller = (
        _Notice([_Page.of(card) for card in pages], texts, list(users), list(roles), about),
        visit.caller,
    )
    row = NoticeRow(
        0, caller.guild_id, caller.channel_id, caller.user_id, caller.interaction_id, codec.dump(notice)
    )
    await notices.add(visit.connection, row)


class Notices:
    def __init__(self, client: discord.Client, database: Database, shards: Shards, errands: Errands) -> None:
        self._client, self._database, self._shards, self._errands = client, database, shards, errands
        self._locks = Locks()
        #: What was posted while the database would not take note of it, so that it is not posted again.
        self._posted: set[int] = set()

    async def deliver(
        self, guild_id: int, channel_id: int, reply: Reply | None = None, tries: int = 0
    ) -> None:
        """Post whatever the channel has yet to hear. If the caller's own news must wait, they are told."""
        self._errands.adopt()
        try:
            async with self._locks[channel_id]:
                await self._post_all(guild_id, channel_id, reply)
        except DISCORD_FAULTS + DATABASE_FAULTS as fault:
            log.warning("News could not be posted: %s", faults.in_brief(fault))
            if not isinstance(fault, discord.HTTPException) or faults.describe(fault) == faults.UNREACHABLE:
                self._errands.retry(
                    ("notices", channel_id),
                    tries,
                    lambda: self.deliver(guild_id, channel_id, tries=tries + 1),
                )
            if reply and not (reply.in_the_open and reply.answered):
                await reply.private(_LATER)

    async def catch_up(self, guild_id: int | None = None) -> None:
        """Every channel that is behind, on one server or on all."""
        async with self._database.read() as connection:
            behind = await notices.channels_behind(connection, self._shards, guild_id)
        for server, channel_id in behind:
            await self.deliver(server, channel_id)

    async def _post_all(self, guild_id: int, channel_id: int, reply: Reply | None) -> None:
        async with self._database.read() as connection:
            waiting = await notices.waiting(connection, guild_id, channel_id)
        # A response needs no permission, so the caller's own news does not queue behind what was refused.
        own = reply.interaction.id if reply else None
        for row in sorted(waiting, key=lambda row: row.interaction_id != own):
            if row.id not in self._posted:
                await self._post(row, reply if row.interaction_id == own else None)
                self._posted.add(row.id)
            async with self._database.write(guild_id) as connection:
                await notices.remove(connection, row)
            self._posted.remove(row.id)

    async def _post(self, row: NoticeRow, reply: Reply | None) -> None:
        try:
            await self._send(row, codec.load(_Notice, row.message), f"n{row.id:x}", reply)
        except discord.HTTPException as fault:
            if faults.lies_in_message(fault):
                # Tried again as it is, this would hold up all the news after it for good.
                await self._send(row, _Notice([_Page([_FILTERED])]), f"n{row.id:x}n", reply)
            elif faults.describe(fault) != faults.DELETED:
                raise

    async def _send(self, row: NoticeRow, notice: _Notice, nonce: str, reply: Reply | None) -> None:
        channel = self._client.get_partial_messageable(row.channel_id)
        users, roles = ([discord.Object(id_) for id_ in ids] or False for ids in (notice.users, notice.roles))
        mentions = discord.AllowedMentions(everyone=False, users=users, roles=roles, replied_user=False)
        for number, page in enumerate(notice.pages, 1):
            last = number == len(notice.pages)
            files = {name: b64decode(text) for name, text in notice.files.items() if last}
            message_id = None
            if reply and reply.in_the_open:
                with suppress(*DISCORD_FAULTS):
                    message_id = await reply.public(page.card(), files, mentions)
            if message_id is None:
                (message,) = messages_of(page.card(), files, command_ids(self._client))
                message_id = (
                    await channel.send(**message, nonce=f"{nonce}-{number:x}", allowed_mentions=mentions)
                ).id
            if last and notice.about:
                self._client.dispatch("notice_posted", row.guild_id, notice.about, message_id)
