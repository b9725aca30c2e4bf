"""The outbox's source for news outside matches, and for cards that are kept up to date."""

import logging
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from http import HTTPStatus
from typing import TYPE_CHECKING, Any, Protocol

import discord
from discord import ui

from bot.chat import faults
from bot.chat.faults import DISCORD_FAULTS
from bot.chat.reply import Reply, command_ids
from bot.chat.rewording import Rewording, reword
from bot.chat.sending import Backlog, Source, or_a_note, pinging, send
from bot.referee.caller import Caller
from bot.referee.transaction import Transaction
from bot.store import notices, post_messages
from bot.store.notices import NoticeRow
from bot.store.post_messages import PostMessage
from bot.views.cards import TEXT_LIMIT, Accent, Card, Picture
from bot.views.text import clip, escape, length, small
from rules import codec

if TYPE_CHECKING:
    from bot.chat.outbox import Outbox

log = logging.getLogger(__name__)
_LATER = (
    "That is saved, so don't repeat it. The bot could not post it, and will once it can: /setup checks why."
)
#: As many as one message can ping.
_MOST_PINGS = 100
_TOO_MANY_EDITS = 30046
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


def _in_words(card: Card) -> Card:
    """Return a card with its picture's description, as far as there is room, in the place of the picture."""
    words = small(escape(clip(card.picture.description, 1024))) if card.picture else ""
    fits = words and sum(map(length, [*card.blocks, words])) <= TEXT_LIMIT
    return replace(card, blocks=[*card.blocks, words] if fits else card.blocks, picture=None)


@dataclass(slots=True)
class _Notice:
    pages: list[_Page]
    #: In base64, by name.
    files: dict[str, str] = field(default_factory=dict)
    #: Who is pinged.
    users: list[int] = field(default_factory=list)
    roles: list[int] = field(default_factory=list)
    #: It is a direct message, and its row has the user's id for a channel's.
    direct: bool = False
    #: Where the posts on its pages are stored. See `bot.store.post_messages`.
    shows: str = ""
    #: In the place of any pages: edits of messages that are in the channel already.
    rewordings: list[Rewording] = field(default_factory=list)


async def announce(
    tx: Transaction,
    pages: Sequence[Card],
    files: Mapping[str, bytes] | None = None,
    *,
    users: Sequence[int] = (),
    roles: Sequence[int] = (),
    card: str = "",
    channel_id: int | None = None,
    as_reply: bool = True,
    shows: str = "",
) -> None:
    """Store news in the transaction that it tells of. The channel gets it afterwards, even after a crash.

    It goes to the caller's channel unless another is named. Its last page may be a live `card`.
    `shows` is what `bot.referee.passages.tell` gave for the same news.
    """
    texts = {name: b64encode(data).decode() for name, data in (files or {}).items()}
    notice = _Notice([_Page.of(page) for page in pages], texts, list(users)[:_MOST_PINGS], list(roles))
    notice.shows = shows
    await tx.add_notice(channel_id or tx.caller.channel_id, codec.dump(notice), card, as_reply=as_reply)


async def amend(tx: Transaction, channel_id: int, rewordings: Sequence[Rewording]) -> None:
    """Like `announce`, for edits of what a channel has been told."""
    await tx.add_notice(channel_id, codec.dump(_Notice([], rewordings=list(rewordings))), as_reply=True)


async def write_to(tx: Transaction, user_id: int, pages: Sequence[Card]) -> None:
    """Like `announce`, for a direct message. It is dropped if the user takes none."""
    await tx.add_notice(user_id, codec.dump(_Notice([_Page.of(page) for page in pages], direct=True)))


@dataclass(slots=True)
class Drawing:
    card: Card
    #: The message that shows it, if there is one.
    message_id: int | None
    #: Whether it is posted again if that message has gone.
    is_wanted: bool


class LiveCard(Protocol):
    """One kind of message that is edited as its subject changes. `key` names the subject."""

    async def draw(self, tx: Transaction, key: int) -> Drawing | None: ...

    async def place(self, tx: Transaction, key: int, message_id: int | None) -> None:
        """Note which message shows it now, or that none does."""


class Notices(Source):
    def __init__(self, outbox: "Outbox") -> None:
        self._outbox, self._referee, self._client = outbox, outbox.referee, outbox.client
        self.live_cards: dict[str, LiveCard] = {}
        #: Messages by notice, until the database has taken note of them, so that they are not posted again.
        self._posted: dict[int, int | None] = {}
        self._shown: dict[int, list[PostMessage]] = {}

    async def post(self, backlog: Backlog, reply: Reply | None) -> None:
        async with self._referee.database.read() as connection:
            waiting = await notices.waiting(connection, backlog.guild_id, backlog.channel_id)
        own = [row for row in waiting if reply and row.interaction_id == reply.interaction.id]
        while waiting:
            first = waiting[0]
            # One drawing shows every change.
            rows = (
                [first]
                if first.message
                else [it for it in waiting if it.card == first.card and not it.message]
            )
            waiting = [row for row in waiting if row not in rows]
            try:
                await self._post(rows, reply if any(row in own for row in rows) else None)
            except DISCORD_FAULTS:
                # A response needs no permission, so the caller's own news does not wait behind this.
                for row in own if reply and reply.in_the_open else ():
                    await self._post([row], reply) if row in waiting else None
                raise

    async def failed(self, backlog: Backlog, fault: Exception, reply: Reply | None, is_final: bool) -> None:
        if reply and not reply.answered:
            await reply.private(_LATER)

    async def _post(self, rows: list[NoticeRow], reply: Reply | None) -> None:
        row = rows[0]
        if row.id not in self._posted:
            try:
                self._posted[row.id] = await (self._send if row.message else self._redraw)(row, reply)
            except discord.HTTPException as fault:
                if faults.describe(fault) != faults.DELETED:
                    raise
        await self._place(row, self._posted.get(row.id), done=rows)
        self._posted.pop(row.id, None)
        self._shown.pop(row.id, None)

    async def _place(self, row: NoticeRow, message_id: int | None, done: Sequence[NoticeRow]) -> None:
        shown = self._shown.get(row.id, [])
        if not (row.card and message_id):
            async with self._referee.database.write(row.guild_id) as connection:
                await post_messages.add(connection, shown)
                return await notices.remove(connection, *done)
        kind, key = self._card_of(row)
        async with self._referee.transaction(Caller(row.guild_id, row.channel_id)) as tx:
            await notices.remove(tx.connection, *done)
            await post_messages.add(tx.connection, shown)
            await kind.place(tx, key, message_id)
        return self._outbox.send_soon(tx.touched)

    async def _send(self, row: NoticeRow, reply: Reply | None, notice: _Notice | None = None) -> int | None:
        notice = notice or codec.load(_Notice, row.message)
        files = {name: b64decode(text) for name, text in notice.files.items()}
        pages, mentions = [page.card() for page in notice.pages], pinging(notice.users, notice.roles)
        if notice.direct:
            await self._send_directly(row, pages)
            return None
        if notice.rewordings:
            await reword(self._outbox, row.guild_id, row.channel_id, notice.rewordings, reply)
            return None
        sent: list[int] = []
        post = partial(send, self._client, row.channel_id, reply=reply, sent=sent)

        async def with_files_if_allowed() -> int | None:
            try:
                return await post(pages, f"n{row.id:x}", files=files, mentions=mentions)
            except discord.HTTPException as fault:
                if not files or fault.status not in (
                    HTTPStatus.FORBIDDEN,
                    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
                ):
                    raise
            return await post([*pages[:-1], _in_words(pages[-1])], f"n{row.id:x}", mentions=mentions)

        last = await or_a_note(with_files_if_allowed, lambda: post([Card([_FILTERED])], f"n{row.id:x}n"))
        if source := notice.shows or row.card:
            self._shown[row.id] = [PostMessage(id_, row.guild_id, row.channel_id, source) for id_ in sent]
        return last

    async def _send_directly(self, row: NoticeRow, pages: list[Card]) -> None:
        try:
            channel = await self._client.create_dm(discord.Object(row.channel_id))
            await send(self._client, channel.id, pages, f"n{row.id:x}")
        except DISCORD_FAULTS as fault:
            if faults.will_pass(fault):
                raise

    async def _redraw(self, row: NoticeRow, pressed: Reply | None) -> int | None:
        """Edit a live card, or post it again if it has gone or takes no edit. Return a new message's id."""
        caller, (kind, key) = Caller(row.guild_id, row.channel_id), self._card_of(row)
        async with self._referee.read(caller) as tx:
            drawing = await kind.draw(tx, key)
        if drawing is None:
            return None
        if drawing.message_id:
            if pressed and pressed.message_id == drawing.message_id and await pressed.update(drawing.card):
                return None
            channel = self._client.get_partial_messageable(row.channel_id)
            edit: dict[str, Any] = drawing.card.message(command_ids(self._client)) | {
                "allowed_mentions": pinging()
            }
            try:
                await channel.get_partial_message(drawing.message_id).edit(**edit)
            except DISCORD_FAULTS as fault:
                if faults.will_pass(fault) and getattr(fault, "code", None) != _TOO_MANY_EDITS:
                    await pressed.private(drawing.card) if pressed else None
                    raise
                log.warning("A card could not be edited: %s", faults.in_brief(fault))
            else:
                return None
        if not drawing.is_wanted:
            return None
        async with self._referee.transaction(caller) as tx:
            await kind.place(tx, key, None)
        return await self._send(row, None, _Notice([_Page.of(drawing.card)]))

    def _card_of(self, row: NoticeRow) -> tuple[LiveCard, int]:
        kind, _, key = row.card.partition(":")
        return self.live_cards[kind], int(key)
