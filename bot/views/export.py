"""A match's record as a file. Everything in it has passed through the viewer's eyes."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from itertools import groupby

from bot.formulas import inert
from bot.referee.history import Chapter
from bot.referee.loaded_match import LoadedMatch
from bot.views.board import board_lines
from bot.views.entries import story
from bot.views.text import escape
from rules.board import Viewer
from rules.entries import Entry, Tone
from rules.names import listing, signed
from rules.typed_answers import spelled_answers

FORMAT = 1
_ENTRY_FIELDS = ("seat", "text", "tone", "roll", "pool", "outcome", "change", "audience", "alert")
#: An escape; a server's emoji; an address in angle brackets; a time; a mention. Others would be HTML.
_DISCORD_ONLY = re.compile(r"(\\.)|<a?(:\w+:)\d+>|<(https?://[^>]*)>|<t:(\d{1,11})(?::\w)?>|<[^>]*>")
_CSV_HEADER = "step,time,seat,roll,sides,faces,dropped,modifiers,total,outcome,voided"
#: A sum with no dice is a roll only if it opens with such a term: an earlier total, which it changes.
_EARLIER_TOTALS = ("rolled", "damage")


def as_json(loaded: LoadedMatch, viewer: Viewer, chapters: Sequence[Chapter]) -> str:
    waiting = None
    if ask := loaded.ask:
        options = (
            [] if loaded.is_secret(ask, viewer) else spelled_answers(ask, viewer.among((ask.seat or "",)))
        )
        waiting = {"seat": ask.seat, "key": ask.key, "options": options}
    record = {
        "format": FORMAT,
        "game": loaded.game.key,
        "status": loaded.match.status,
        "winners": loaded.winners,
        "seats": [
            {"name": seat.name}
            | {meter.name.lower(): meter.value for meter in seat.meters}
            | {"side": seat.side, "fate": seat.fate, "condition": seat.condition, "notes": seat.notes}
            for seat in loaded.board(viewer).seats
        ],
        "waiting": waiting,
        "steps": [
            {
                "number": chapter.number,
                "at": _utc(chapter.at).isoformat(),
                "voided": chapter.voided,
                "entries": [_exported(entry) for entry in chapter.entries],
            }
            for chapter in chapters
        ],
    }
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def _exported(entry: Entry) -> dict[str, object]:
    whole = asdict(replace(entry, told=None))
    return {name: whole[name] for name in _ENTRY_FIELDS}


def as_markdown(loaded: LoadedMatch, viewer: Viewer, chapters: Sequence[Chapter]) -> str:
    """The match as a story, by rounds. What was undone is left to the log and the other formats."""
    title, game = loaded.match.title, loaded.game.title
    began = f"begun on {_utc(chapters[0].at):%Y-%m-%d}" if chapters else ""
    result = f"won by {escape(listing(loaded.winners))}" if loaded.winners else loaded.match.status
    parts = [f"# {escape(title or game)}", " · ".join(filter(None, [title and game, began, result]))]
    told = [
        replace(entry, link="")
        for chapter in chapters
        for entry in chapter.entries
        if not (chapter.voided or entry.passing)
    ]
    while told and told[-1].tone is Tone.HEADING:
        told.pop()
    for is_heading, run in groupby(told, lambda entry: entry.tone is Tone.HEADING):
        entries = list(run)
        if is_heading:
            parts += [f"## {escape(' '.join(filter(None, [e.seat, e.text])))}" for e in entries]
        else:
            parts += _paragraphs(story(entries))
    board = board_lines(title or game, loaded.board(viewer), key=False)
    parts += ["## How it stands", *_paragraphs(["\n".join(board)])]
    return "\n\n".join(parts) + "\n"


def _paragraphs(lines: Sequence[str]) -> list[str]:
    """Discord's lines as common Markdown, which has no small print and joins lines unless told not to."""
    plain = (outside_discord(line) for line in lines if line)
    paragraphs = []
    for is_quoted, run in groupby(plain, lambda line: line.startswith(">")):
        if is_quoted:
            paragraphs.append("  \n".join(run))
        else:
            paragraphs += [line.replace("\n-# ", "\n").replace("\n", "  \n") for line in run]
    return paragraphs


def outside_discord(markdown: str) -> str:
    """Return Discord's Markdown with words for what only Discord can show."""
    return _DISCORD_ONLY.sub(_in_words, markdown)


def _in_words(found: re.Match[str]) -> str:
    if found[4]:
        return f"{_utc(int(found[4])):%Y-%m-%d %H:%M} UTC"
    # An address just before it would swallow the backslash.
    return "&lt;" if found[1] == r"\<" else found[1] or found[2] or found[3] or "@someone"


def as_csv(loaded: LoadedMatch, viewer: Viewer, chapters: Sequence[Chapter]) -> str:
    # The byte order mark is what makes Excel read the file as UTF-8.
    file = io.StringIO("\N{BYTE ORDER MARK}")
    file.seek(1)
    writer = csv.writer(file)
    writer.writerow(_CSV_HEADER.split(","))
    for chapter in chapters:
        for entry in chapter.entries:
            if figures := _figures(entry):
                row = [chapter.number, _utc(chapter.at).isoformat(), entry.seat or "", entry.text, *figures]
                writer.writerow(map(inert, [*row, entry.outcome, "yes" if chapter.voided else "no"]))
    return file.getvalue()


def _figures(entry: Entry) -> list[object]:
    def spaced(faces: Sequence[int]) -> str:
        return " ".join(map(str, faces))

    if entry.pool:
        built = ", ".join(f"{term.label} {signed(term.value)}" for term in entry.pool.built)
        return [entry.pool.sides, spaced(entry.pool.faces), "", built, entry.pool.net]
    roll = entry.roll
    if roll is None or (roll.terms and not roll.faces and roll.terms[0].label not in _EARLIER_TOTALS):
        return []
    terms = [f"times {roll.times}"] * (roll.times != 1) + [f"{t.label} {signed(t.value)}" for t in roll.terms]
    sides = roll.sides if roll.faces else ""
    return [sides, spaced(roll.faces), spaced(roll.dropped), ", ".join(terms), roll.total]


def _utc(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC)


#: Each format's file ending and writer.
FORMATS: dict[str, tuple[str, Callable[[LoadedMatch, Viewer, Sequence[Chapter]], str]]] = {
    "markdown": ("md", as_markdown),
    "json": ("json", as_json),
    "csv": ("csv", as_csv),
}
