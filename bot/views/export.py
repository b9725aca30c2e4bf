"""A match's record as a file. Everything in it has passed through the viewer's eyes."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime

from bot.formulas import inert
from bot.referee.history import Chapter
from bot.referee.scene import Scene
from bot.views.board import board_lines
from bot.views.entries import story
from bot.views.text import escape
from rules.board import Viewer
from rules.entries import Entry
from rules.names import listing, signed
from rules.typed_answers import spelled_answers

FORMAT = 1
_CSV_HEADER = "step,time,seat,roll,sides,faces,dropped,modifiers,total,outcome,voided"
#: A sum with no dice is a roll only if it opens with such a term: an earlier total, which it changes.
_EARLIER_TOTALS = ("rolled", "damage")


def as_json(scene: Scene, viewer: Viewer, chapters: Sequence[Chapter]) -> str:
    ask = scene.ask
    waiting = ask and {
        "seat": ask.seat,
        "key": ask.key,
        "options": [] if scene.is_secret(ask, viewer) else spelled_answers(ask),
    }
    record = {
        "format": FORMAT,
        "game": scene.game.key,
        "status": scene.match.status,
        "winners": scene.winners,
        "seats": [
            {"name": seat.name}
            | {meter.name.lower(): meter.value for meter in seat.meters}
            | {"side": seat.side, "fate": seat.fate, "condition": seat.condition, "notes": seat.notes}
            for seat in scene.board(viewer).seats
        ],
        "waiting": waiting,
        "steps": [
            {
                "number": chapter.number,
                "at": _utc(chapter.at).isoformat(),
                "voided": chapter.voided,
                "entries": [asdict(entry) for entry in chapter.entries],
            }
            for chapter in chapters
        ],
    }
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def as_markdown(scene: Scene, viewer: Viewer, chapters: Sequence[Chapter]) -> str:
    result = f", won by {escape(listing(scene.winners))}" if scene.winners else ""
    parts = [f"# {scene.game.title}", f"Status: {scene.match.status}{result}."]
    for chapter in chapters:
        void = " (undone: these dice are void)" if chapter.voided else ""
        parts.append(f"### Step {chapter.number}, {_utc(chapter.at):%Y-%m-%d %H:%M} UTC{void}")
        parts += [_paragraph(story([entry])) for entry in chapter.entries]
    standing = board_lines(scene.game.title, scene.board(viewer))
    parts += ["## How it stands", _paragraph(standing)]
    return "\n\n".join(parts) + "\n"


def _paragraph(lines: Sequence[str]) -> str:
    """Discord's lines as common Markdown, which has no small print and joins lines unless told not to."""
    return "  \n".join(line.removeprefix("-# ") for line in "\n".join(lines).strip().splitlines())


def as_csv(scene: Scene, viewer: Viewer, chapters: Sequence[Chapter]) -> str:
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
FORMATS: dict[str, tuple[str, Callable[[Scene, Viewer, Sequence[Chapter]], str]]] = {
    "markdown": ("md", as_markdown),
    "json": ("json", as_json),
    "csv": ("csv", as_csv),
}
