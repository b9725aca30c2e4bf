"""A match's log, and the lines of the moderators' log channel.

A match's page is found by its step, so the rest of its log is never read.
"""

from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass

from bot.referee import history
from bot.referee.history import Chapter
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchReader
from bot.store.audit import AuditRow
from bot.views.cards import Card, button, cards, page_of
from bot.views.entries import story
from bot.views.text import bold, channel, clip, escape, length, moment, small, user
from rules import codec
from rules.entries import Entry

_LINES = 20
#: Leaves room for the heading and the footer.
_TEXT = 3500


@dataclass(frozen=True, order=True, slots=True)
class Place:
    """A line of the log."""

    step: int
    line: int = 0


async def log_from(reader: MatchReader, start: Place | None = None, *, backwards: bool = True) -> Card:
    """The page that begins at a place or, backwards, ends just before it. With no place, the last."""
    start = start or Place(reader.loaded.row.last_step + 1)
    lines, more = await _fill(reader, start, backwards)
    heading = f"{bold(reader.game.title)} · {'Log' if lines else 'Nothing has happened yet.'}"
    if not lines:
        return Card([heading])
    first, last = min(lines), max(lines)
    text = "\n".join(lines[place] for place in sorted(lines)).strip()
    earlier, later = (more, start.step <= reader.loaded.row.last_step) if backwards else (True, more)
    if not (earlier or later):
        return Card([heading, text])
    back = button("Previous", "steps", reader.loaded.row.id, first.step, first.line, 1)
    on = button("Next", "steps", reader.loaded.row.id, last.step, last.line + 1, 0)
    back.disabled, on.disabled = not earlier, not later
    steps = f"Step {first.step}" if first.step == last.step else f"Steps {first.step} to {last.step}"
    return Card([heading, *filter(None, [text]), small(steps)], [[back, on]])


def log_page(loaded: LoadedMatch, chapters: Sequence[Chapter], page: int) -> Card:
    """Return a page by its number, which takes every chapter."""
    lines = [line for chapter in chapters for line in _lines(chapter)]
    heading = f"{bold(loaded.game.title)} · {'Log' if lines else 'Nothing has happened yet.'}"
    return page_of(heading, lines, page, "log", loaded.row.id)


async def _fill(reader: MatchReader, start: Place, backwards: bool) -> tuple[dict[Place, str], bool]:
    """As many lines as a page holds, and whether there are more beyond them."""
    lines: dict[Place, str] = {}
    room = _TEXT
    async with aclosing(history.chapters_from(reader, start.step, backwards=backwards)) as chapters:
        async for chapter in chapters:
            numbered = [(Place(chapter.number, index), line) for index, line in enumerate(_lines(chapter))]
            for place, line in reversed(numbered) if backwards else numbered:
                if (place < start) != backwards:
                    continue
                room -= length(line := clip(line, _TEXT - 1)) + 1
                if room < 0 or len(lines) == _LINES:
                    return lines, True
                lines[place] = line
    return lines, False


def _lines(chapter: Chapter) -> list[str]:
    void = " · 🚫 **undone: these dice are void**" if chapter.voided else ""
    return [small(f"Step {chapter.number} · {moment(chapter.at)}{void}"), *story(chapter.entries)]


def audit_cards(row: AuditRow) -> list[Card]:
    lines = [f"{user(row.user_id)} {escape(row.act)}" if row.user_id and row.act else escape(row.act)]
    lines += ["⚠️ **On their own character**"] if row.own_character else []
    lines += [f"Reason: {escape(row.reason)}"] if row.reason else []
    lines += story(codec.load_list(Entry, row.entries))
    place = channel(row.channel_id) if row.channel_id else "The command line"
    return cards([*filter(None, lines), small(f"{place} · {moment(row.at)}")])
