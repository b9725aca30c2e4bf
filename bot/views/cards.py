"""The one shape of message that the bot sends: blocks of text, then rows of controls."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any
from urllib.parse import urlsplit

import discord
from discord import ui

from bot.views.text import clip, length, linked, small

#: Discord allows 4,000 characters of text in a message.
TEXT_LIMIT = 3950
PLAIN_LIMIT = 1950
#: A message has 40 parts at most. A block takes up to this many, and its controls take theirs.
_PARTS, _PARTS_PER_BLOCK = 38, 3
_BUTTONS_PER_ROW = 5
ROUTE_PREFIX = "dw"
# All in emoji or escapes, each of which counts twice, this much still fits a card.
_PART_OF_A_LINE = re.compile(r"(?>\\.|.){1,1900}(?:\s|$)|(?>\\.|.){1,1900}", re.DOTALL)

Row = Sequence[ui.Item[Any]]
CHART = "chart.png"
_LINES = 20
#: Leaves room for the heading and the page number.
_TEXT = 3500
_ATTACHMENT = re.compile(
    r"https://(cdn\.discordapp\.com|media\.discordapp\.net)/(ephemeral-)?attachments/", re.I
)
_EXPIRING = ("ex", "is", "hm")


class Accent(IntEnum):
    PLAIN = 0x5865F2
    WAITING = 0xF0B232
    DONE = 0x23A55A
    STOPPED = 0x80848E


@dataclass(slots=True)
class Picture:
    """An attached image, or one at an address."""

    url: str
    description: str


@dataclass(slots=True)
class Card:
    blocks: list[str]
    rows: Sequence[Row] = field(default_factory=list)
    accent: Accent = Accent.PLAIN
    picture: Picture | None = None
    #: Names of attachments to show: a message of this kind hides those that it does not name.
    files: Sequence[str] = ()
    #: The address of a picture to stand beside a block, by the block's index.
    portraits: dict[int, str] = field(default_factory=dict)
    #: Sent as an ordinary message, whose words a phone's notification shows. It holds PLAIN_LIMIT, and no
    #: picture.
    plain: bool = False
    #: Buttons to stand right under a block, by the block's index.
    under: dict[int, Row] = field(default_factory=dict)

    def message(self, command_ids: Mapping[str, int] | None = None) -> dict[str, Any]:
        """The arguments that send it, or edit a message into it. Commands become links if there is room."""
        blocks = [linked(block, command_ids or {}) for block in self.blocks]
        if sum(map(length, blocks)) + len(blocks) > (PLAIN_LIMIT if self.plain else TEXT_LIMIT) + 40:
            blocks = self.blocks
        if not self.plain:
            return {"view": replace(self, blocks=blocks).view()}
        view = ui.View(timeout=None)
        for number, row in enumerate(self.rows):
            for item in row:
                item.row = number
                view.add_item(item)
        view.stop()
        return {"content": "\n".join(blocks), "view": view}

    def view(self) -> ui.LayoutView:
        container: ui.Container[ui.LayoutView] = ui.Container(accent_colour=int(self.accent))
        for index, block in enumerate(self.blocks):
            if index and not self.portraits.keys() & {index - 1, index} and index - 1 not in self.under:
                container.add_item(ui.Separator())
            url = self.portraits.get(index)
            container.add_item(
                ui.Section(block, accessory=ui.Thumbnail(lasting(url))) if url else ui.TextDisplay(block)
            )
            if buttons := self.under.get(index):
                container.add_item(ui.ActionRow(*buttons))
        if picture := self.picture:
            item = discord.MediaGalleryItem(lasting(picture.url), description=clip(picture.description, 1024))
            container.add_item(ui.MediaGallery(item))
        for name in self.files:
            container.add_item(ui.File(f"attachment://{name}"))
        for row in self.rows:
            container.add_item(ui.ActionRow(*row))
        view = ui.LayoutView(timeout=None)
        view.add_item(container)
        # Controls are routed by their ids, so discord.py has nothing to remember about a message.
        view.stop()
        return view


def lasting(address: str) -> str:
    """Return an attachment's address without the signature that expires, so that Discord renews it."""
    if not _ATTACHMENT.match(address):
        return address
    parts = urlsplit(address)
    kept = [pair for pair in parts.query.split("&") if pair and pair.partition("=")[0] not in _EXPIRING]
    return parts._replace(query="&".join(kept)).geturl()


class BesidePortrait(list[str]):
    """A block's lines, and the address of the picture that stands beside them."""

    def __init__(self, lines: Iterable[str], portrait: str) -> None:
        super().__init__(lines)
        self.portrait = portrait


def cards(*blocks: Iterable[str], rows: Sequence[Row] = (), accent: Accent = Accent.PLAIN) -> list[Card]:
    """Blocks of lines on as many cards as they need. A block that fits on one card is never split."""
    pages = [Card([], accent=accent)]
    most_blocks = max(1, (_PARTS - sum(1 + len(row) for row in rows)) // _PARTS_PER_BLOCK)
    for block in blocks:
        for number, piece in enumerate(_pieces(block)):
            last = pages[-1].blocks
            if sum(map(length, last)) + length(piece) > TEXT_LIMIT or len(last) == most_blocks:
                pages.append(Card([], accent=accent))
            if isinstance(block, BesidePortrait) and not number:
                pages[-1].portraits[len(pages[-1].blocks)] = block.portrait
            pages[-1].blocks.append(piece)
    pages[-1].rows = rows
    return pages


def _pieces(lines: Iterable[str]) -> list[str]:
    pieces: list[list[str]] = []
    room = 0
    for line in (part for whole in lines for part in _fitting(whole)):
        if length(line) >= room:
            pieces.append([])
            room = TEXT_LIMIT
        pieces[-1].append(line)
        room -= length(line) + 1
    return [text for piece in pieces if (text := "\n".join(piece).strip())]


def _fitting(line: str) -> list[str]:
    """A line that no card could hold is broken, at a space if it has one and never inside an escape."""
    return [line] if length(line) < TEXT_LIMIT else _PART_OF_A_LINE.findall(line)


def route_id(route: str, *parts: object) -> str:
    """A control's id: the route that handles it, and what it is about. Only the last part may have colons."""
    return ":".join([ROUTE_PREFIX, route, *map(str, parts)])


def button(
    label: str, route: str, *parts: object, style: discord.ButtonStyle = discord.ButtonStyle.secondary
) -> ui.Button[Any]:
    return ui.Button(label=clip(label, 80), custom_id=route_id(route, *parts), style=style)


def text_box(
    label: str, name: str, longest: int, text: str = "", *, hint: str = "", required: bool = True
) -> ui.Label[Any]:
    """Return a form's field, which opens on `text`. A post gets several lines."""
    box: ui.TextInput[Any] = ui.TextInput(
        custom_id=name,
        style=discord.TextStyle.paragraph if name == "post" else discord.TextStyle.short,
        max_length=longest,
        required=required,
        default=text[:longest] or None,
    )
    return ui.Label(text=label, description=clip(hint, 100) or None, component=box)


def highlight(is_on: bool) -> discord.ButtonStyle:
    """Return the style of a button that may stand out from its row."""
    return discord.ButtonStyle.primary if is_on else discord.ButtonStyle.secondary


def button_rows(buttons: Sequence[ui.Button[Any]], most_rows: int = 3) -> list[Row]:
    """Three to a row, which is what fits across a phone, unless that would take too many rows."""
    width = 3 if len(buttons) <= 3 * most_rows else _BUTTONS_PER_ROW
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]


def chart(description: str) -> Picture:
    return Picture(f"attachment://{CHART}", description)


def page_of(heading: str, lines: Iterable[str], page: int, route: str, *parts: object) -> Card:
    """The route's handler is given the `parts` and then the page to show, counted from 0."""
    pages: list[list[str]] = []
    for line in (clip(line, _TEXT) for line in lines):
        if not pages or len(pages[-1]) == _LINES or sum(map(length, [*pages[-1], line])) > _TEXT:
            pages.append([])
        pages[-1].append(line)
    if len(pages) <= 1:
        return Card([heading, *map("\n".join, pages)])
    page = max(0, min(page, len(pages) - 1))
    back, on = button("Previous", route, *parts, page - 1), button("Next", route, *parts, page + 1)
    back.disabled, on.disabled = page == 0, page == len(pages) - 1
    footer = small(f"Page {page + 1} of {len(pages)}")
    return Card([heading, *filter(None, ["\n".join(pages[page]).strip()]), footer], [[back, on]])
