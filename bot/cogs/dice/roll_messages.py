"""A roll, die by die, and a character's saved rolls."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

from bot.services.dice.names import SavedRoll
from bot.services.dice.rolls import Throw
from bot.services.dice.saved_rolls import LISTING, MOST_SAVED, Shelf, mark
from bot.sheet_kinds import TITLES
from bot.views.cards import Accent, Card, Row, button, button_rows, cards
from bot.views.entries import story
from bot.views.text import bold, clip, escape, length, number, small
from rules.dice import Face, Piece, Result
from rules.entries import Entry, Told, Tone

#: Characters of working that one roll may show. Past that it shows only a taste, and attaches the rest.
_ROOM = 2000
_TASTE = 200
_NATURALS = {20: "✨ natural 20", 1: "💀 natural 1"}
_BEFORE_A_PENALTY = re.compile(r"(?<![^ (])-(?= ?[0-9]+ \[)")
_PER_PAGE = 9
#: Nine of this length fit a card even if every character is escaped.
_SHOWN = 160


def roll_message(roll_id: int, throw: Throw, saved_as: str = "") -> tuple[list[Card], dict[str, bytes]]:
    """The cards, and the file that holds every die if they don't fit."""
    roll = throw.roll
    workings = [_working(result.pieces) for result in roll.results]
    files = {}
    if sum(map(length, workings)) > _ROOM:
        workings = [_taste(result.pieces, _TASTE // len(roll.results)) for result in roll.results]
        files["roll.txt"] = f"{roll}\n".encode()
    verb = "secretly rolls" if throw.secret else "rolls"
    heading = f"{'🔒' if throw.secret else '🎲'} {bold(throw.roller)} {verb} {_notation(roll.expression)}"
    lines = [f"{heading} · {escape(roll.label)}" if roll.label else heading]
    lines += map(_result, workings, roll.results)
    if len(roll.results) > 1 and roll.results[0].compared is not None:
        lines.append(f"Successes: **{roll.total}** of {len(roll.results)}")
    elif len(roll.results) > 1:
        lines.append(f"Total: **{number(roll.total)}**")
    lines += [small(f"⚠️ {escape(reading)}") for reading in roll.readings]
    if throw.character:
        lines.append(sheet_line(throw.character, throw.kind))
    if saved_as:
        lines.append(small(f"Saved as {bold(saved_as)}. Rolling “{LISTING}” lists your saved rolls."))
    if files:
        lines.append(small("Too long to show: the file has it all."))
    prose = story([Entry(throw.roller, throw.post, Tone.PROSE)] if throw.post else [])
    return cards(prose, lines, rows=[[button("Roll again", "reroll", roll_id)]]), files


def as_told(throw: Throw, character: str) -> list[Entry]:
    """Return a roll and its post as the story has them."""
    roll, label = throw.roll, throw.roll.label and f"for {throw.roll.label}:"
    working = clip(" · ".join(map(str, roll.results)), 300)
    told = Told(lead=f"{character} rolls", rest=label, amount=roll.total, working=working)
    return [Entry(throw.roller, throw.post, Tone.PROSE), Entry(None, "", Tone.ROLL, told=told)]


def sheet_line(character: str, kind: str) -> str:
    """A roll that was stored before kinds were has none."""
    return small(f"With the stats of {escape(character)}" + (f" ({TITLES[kind]} sheet)" if kind else ""))


def secret_stub(roll_id: int, throw: Throw) -> Card:
    """What the channel sees of a secret roll."""
    text = f"🔒 {bold(throw.roller)} rolls in secret.\n{small('For them and the moderators only.')}"
    return Card([text], [[button("Show me", "peek", roll_id)]], Accent.STOPPED)


def _result(working: str, result: Result) -> str:
    kept = Counter(p.face for p in result.pieces if isinstance(p, Face) and p.natural and not p.dropped)
    naturals = [mark if kept[n] == 1 else f"{mark} ×{kept[n]}" for n, mark in _NATURALS.items() if kept[n]]
    outcome = f"= **{number(result.total)}**"
    if result.unrounded is not None:
        outcome = f"= {str(result.unrounded).replace('-', '−')} → **{number(result.total)}**"
    if result.compared is not None:
        outcome = f"→ **{str(result.compared).replace('-', '−')}**, {result.verdict}"
    return " · ".join([f"{working} {outcome}", *naturals])


def _working(pieces: Iterable[Piece]) -> str:
    runs = ((dropped, "".join(map(_piece, run))) for dropped, run in groupby(pieces, lambda p: p.dropped))
    return "".join(f"~~{text}~~" if dropped else text for dropped, text in runs)


def _taste(pieces: Sequence[Piece], room: int) -> str:
    shown = sum(used <= room for used in accumulate(len(piece.text) for piece in pieces))
    return _working(pieces[:shown]) + ("…" if shown < len(pieces) else "")


def _piece(piece: Piece) -> str:
    if isinstance(piece, Face):
        return f"**{piece.text}**" if piece.natural and not piece.dropped else piece.text
    return _notation(piece.text)


def _notation(text: str) -> str:
    """A negative stat has the minus sign that it has on the sheet."""
    return escape(_BEFORE_A_PENALTY.sub("−", text))


def saved_page(shelf: Shelf, page: int = 0) -> Card:
    character, last = shelf.character, max(0, len(shelf.rolls) - 1) // _PER_PAGE
    page = max(0, min(page, last))
    rolls = shelf.rolls[page * _PER_PAGE :][:_PER_PAGE]
    lines = [
        f"{bold(f'Saved rolls of {character.name}')} · {len(shelf.rolls)} of {MOST_SAVED}",
        *(f"{bold(roll.name)} · {escape(clip(one_line(roll), _SHOWN))}" for roll in rolls),
        small("`/roll` with save\\_as keeps a roll. Type its name as the dice to roll it."),
    ]
    deletes = [button(f"Delete {roll.name}", "unsave_roll", character.id, page, mark(roll)) for roll in rolls]
    turns = [("Previous", page - 1), ("Next", page + 1)]
    paging: Row = [button(label, "saved_rolls", character.id, to) for label, to in turns if 0 <= to <= last]
    return Card(["\n".join(lines)], [*button_rows(deletes), *([paging] if paging else [])])


def one_line(roll: SavedRoll) -> str:
    return " ".join(roll.expression.split())
