"""The inbox on a phone's screen: a page of it, one thing that is opened, and the notes."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from discord import ui

from bot.store.memos import Memo
from bot.views.cards import Accent, Card, button, cards
from bot.views.text import escape, joined, moment, small, user

#: A phone's characters to a line, and lines to a screen. A row of buttons takes two.
_WIDTH, _HEIGHT = 36, 27
#: The characters of a thing in a list, and of the latest note above it.
_BRIEF, _NOTE = 90, 50
#: So many things are shown whole, if they fit.
_FEW = 3
#: The label of the button that leads from an opened thing to the list.
BACK = "Back"
_EMPHASIS = re.compile(r"(\\.)|\*\*|\[([^\[\]]*)\]\(https://\S+\)")
_UNSEEN = re.compile(r"\(https://discord\.com/\S+\)|-# ")
_MENTION = re.compile(r"(?<!\\)<[^<>\s]+>")


@dataclass(frozen=True, slots=True)
class Shown:
    """One item as the caller sees it."""

    key: str
    words: str
    buttons: Sequence[ui.Button[Any]]
    #: Markdown for its channel, and the address of its post. Either may be empty.
    place: str
    link: str
    at: float
    #: The moderator who has taken it on.
    owner: int | None

    @property
    def claim(self) -> str:
        return f"🙋 {user(self.owner)} has this" if self.owner else ""

    @property
    def since(self) -> str:
        return moment(self.at, "R") if self.at else ""

    @property
    def whole(self) -> str:
        facts = joined(self.place, self.link and f"[Open]({self.link})", self.since, self.claim)
        return joined(self.words, facts and small(facts), by="\n")


def page_card(shown: Sequence[Shown], count: int, page: int, pages: int, notes: Sequence[Memo]) -> Card:
    """Return a few things with their buttons, or else a numbered list whose buttons open them."""
    heading = f"**Inbox: {count}**" if count else "**Inbox** · Nothing needs a moderator."
    heading = joined(heading, f"page {page + 1} of {pages}" if pages > 1 else "")
    heading += f"\n{small('📝 ' + _brief(escape(notes[0].text), _NOTE))}" if notes else ""
    back, on = button("Previous", "inbox", page - 1), button("Next", "inbox", page + 1)
    back.disabled, on.disabled = page == 0, page == pages - 1
    row = [*([back, on] if pages > 1 else []), button("Refresh", "inbox", page)]
    row += [button(f"Notes: {len(notes)}", "inboxnotes", 0)] if notes else []
    accent = Accent.WAITING if count else Accent.DONE
    whole = Card([heading, *(it.whole for it in shown)], [row], accent)
    whole.under = {number: it.buttons for number, it in enumerate(shown, 1)}
    if count <= _FEW and _height(whole) <= _HEIGHT:
        return whole
    lines, openers = [], []
    for number, it in enumerate(shown, 1):
        facts = it.claim or joined(it.place, it.since)
        lines += [f"**{number}** {_brief(it.words, _BRIEF)}", *([small(facts)] if facts else [])]
        openers.append(button(str(number), "inboxitem", page, it.key))
    return Card([heading, "\n".join(lines)], [openers, row], accent)


def item_cards(shown: Shown, page: int) -> list[Card]:
    rows = [shown.buttons, [button(BACK, "inbox", page)]]
    return cards(shown.whole.splitlines(), rows=rows, accent=Accent.WAITING)


def note_card(notes: Sequence[Memo], page: int) -> Card:
    """Return one note. There must be one."""
    note = notes[page := max(0, min(page, len(notes) - 1))]
    newer, older = button("Newer", "inboxnotes", page - 1), button("Older", "inboxnotes", page + 1)
    newer.disabled, older.disabled = page == 0, page == len(notes) - 1
    about = small(joined(user(note.user_id or 0), moment(note.at, "R")))
    row = [*([newer, older] if len(notes) > 1 else []), button("Done", "inboxnotedone", page, note.id)]
    words = f"**Note {page + 1} of {len(notes)}**\n📝 {escape(note.text)}\n{about}"
    return Card([words], [[*row, button(BACK, "inbox", 0)]])


def _brief(markdown: str, room: int) -> str:
    """Return the first words on one line, with no emphasis or link that a cut would leave open."""
    lines = (re.sub(r"^(-#|>) ", "", line) for line in markdown[: 10 * room].splitlines())
    bare = _EMPHASIS.sub(lambda found: found[1] or found[2] or "", joined(*lines))
    return textwrap.shorten(bare, room, placeholder="…")


def _height(card: Card) -> int:
    text = _MENTION.sub("x" * 12, _UNSEEN.sub("", "\n".join(card.blocks)))
    return sum(1 + len(line) // _WIDTH for line in text.splitlines()) + 2 * (len(card.rows) + len(card.under))
