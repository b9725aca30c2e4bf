"""A player's home: what the features put on it, and the panel that shows it on one phone screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from discord import ui

from bot.store.characters import CharacterRow
from bot.views.cards import PLAIN_LIMIT, Accent, Card, button
from bot.views.text import clip, escape, fitting, joined, small

#: What fits a phone: things that await, and rows of buttons, on the home; and things on a page of their own.
_FIRST, _ROWS, _PAGE = 3, 5, 7
#: In characters: the width of a phone's row, and what a button takes besides its label.
_WIDTH, _PADDING = 37, 5
_LINE = 450


@dataclass(frozen=True, slots=True)
class Awaited:
    line: str
    since: float
    deadline: float | None = None


@dataclass(slots=True)
class Home:
    """Each method that a cog marks `@on_home` adds to it. All lines are Markdown, and short."""

    #: The caller's own, without a moderator's NPCs.
    characters: Sequence[CharacterRow]
    #: What waits for the caller. The daily message has these too.
    awaited: list[Awaited] = field(default_factory=list)
    #: What they may like to know or to join. It is listed after what waits.
    news: list[str] = field(default_factory=list)
    #: How their characters stand.
    lines: list[str] = field(default_factory=list)
    #: What they can do now.
    buttons: list[ui.Button[Any]] = field(default_factory=list)
    #: All else that is open and that they may see, whomever it awaits. `/match list all` shows it.
    also_open: list[str] = field(default_factory=list)
    #: Their active character is dead.
    needs_character: bool = False

    def active(self, kind: str) -> CharacterRow | None:
        return next((row for row in self.characters if row.kind == kind and row.active), None)

    @property
    def urgent(self) -> list[str]:
        """The lines of what waits: by deadline, and then oldest first."""
        return [it.line for it in sorted(self.awaited, key=lambda it: (it.deadline or math.inf, it.since))]


def home_card(home: Home, page: int = 0, outcome: str = "") -> Card:
    """Return the home with one page of its buttons. `outcome` is plain text on what has just been done."""
    listed = _listed(home)
    buttons = [button(f"See all {len(listed)}", "awaited", 0)] if len(listed) > _FIRST else []
    buttons += home.buttons
    rows = packed(buttons)
    if len(rows) > _ROWS:
        size = _ROWS - 1
        page %= math.ceil(len(rows) / size)
        rows = [*rows[page * size : (page + 1) * size], [button("More…", "home", page + 1)]]
    waiting = "\n".join([_heading(home), *listed[:_FIRST]])
    blocks = [clip(escape(outcome), 700), waiting, clip("\n".join(home.lines), 1600)]
    return Card(list(filter(None, blocks)), rows, _accent(home))


def awaited_page(home: Home, page: int) -> Card:
    listed = _listed(home)
    pages = max(1, math.ceil(len(listed) / _PAGE))
    page = max(0, min(page, pages - 1))
    heading = joined(_heading(home), f"page {page + 1} of {pages}" if pages > 1 else "")
    before, after = button("Previous", "awaited", page - 1), button("Next", "awaited", page + 1)
    before.disabled, after.disabled = page == 0, page == pages - 1
    shown = "\n".join([heading, *listed[page * _PAGE : (page + 1) * _PAGE]])
    return Card([shown], [[*([before, after] if pages > 1 else []), back()]], _accent(home))


def digest(home: Home, server: str, stop: ui.Button[Any]) -> Card:
    """Return what waits as an ordinary message, whose words a phone's notification shows."""
    lines = fitting([clip(line, _LINE) for line in home.urgent[:_PAGE]], PLAIN_LIMIT - 400, gap=1)
    more = [small(f"`/play`, on that server, has all {len(home.awaited)}.")] * (
        len(lines) < len(home.awaited)
    )
    return Card(["\n".join([f"{_heading(home)} · {server}", *lines, *more])], [[stop]], plain=True)


def back(label: str = "Back") -> ui.Button[Any]:
    """Return the button that leads to the home."""
    return button(label, "home", 0)


def packed(buttons: Sequence[ui.Button[Any]]) -> list[list[ui.Button[Any]]]:
    """Return rows that a phone need not wrap."""
    rows: list[list[ui.Button[Any]]] = []
    room = 0
    for each in buttons:
        if (width := len(each.label or "") + _PADDING) > room:
            rows.append([])
            room = _WIDTH
        rows[-1].append(each)
        room -= max(width, _WIDTH // 4)
    return rows


def _listed(home: Home) -> list[str]:
    return [clip(line, _LINE) for line in (*home.urgent, *home.news)]


def _heading(home: Home) -> str:
    return f"**Waiting for you: {len(home.awaited)}**" if home.awaited else "**Nothing is waiting for you.**"


def _accent(home: Home) -> Accent:
    return Accent.WAITING if home.awaited else Accent.PLAIN
