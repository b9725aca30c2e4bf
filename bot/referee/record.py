"""A match's history, as one viewer may read it."""

import re
from dataclasses import dataclass

from bot.referee.sitting import Look
from bot.store import matches
from rules import codec
from rules.entries import Entry, Tone


@dataclass(slots=True)
class Chapter:
    """What one action, and the automatic play after it, did."""

    number: int
    at: float
    voided: bool
    entries: list[Entry]


async def chapters(look: Look, after: int = 0) -> list[Chapter]:
    steps = await matches.log(look.visit.connection, look.scene.row.id, after)
    voided, viewer = {step.voids for step in steps}, look.viewer
    read = (
        Chapter(
            step.number,
            step.at,
            step.number in voided,
            look.scene.visible(codec.load_list(Entry, step.entries), viewer),
        )
        for step in steps
    )
    return [chapter for chapter in read if chapter.entries]


async def since_last_move(look: Look) -> list[Entry]:
    """All that came of the caller's last move, and what has happened to their seats since."""
    seats = look.viewer.seats
    if not seats:
        return []
    last_move = min(look.match.orders[seat].last_move for seat in seats)
    return [
        entry
        for chapter in await chapters(look, after=last_move - 1)
        if not chapter.voided
        for entry in chapter.entries
        if entry.tone is not Tone.PROSE
        and (chapter.number == last_move or any(_concerns(entry, seat) for seat in seats))
    ]


def _concerns(entry: Entry, seat: str) -> bool:
    named = (
        entry.seat == seat
        or seat in (entry.audience or ())
        or bool(entry.change and entry.change.seat == seat)
    )
    return named or bool(re.search(rf"(?<!\w){re.escape(seat)}(?!\w)", f"{entry.text} {entry.outcome}"))
