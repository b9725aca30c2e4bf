"""A character's saved rolls."""

from bot.services.dice.saved_roll_queries import MOST_SAVED, SavedRoll
from bot.services.dice.saved_rolls import Shelf, mark
from bot.views.cards import Card, Row, button, button_rows, cards
from bot.views.text import bold, clip, escape, small

_PER_PAGE = 9
#: Nine of this length fit a card even if every character is escaped.
_SHOWN = 160


def saved_page(shelf: Shelf, page: int = 0) -> Card:
    character, last = shelf.character, max(0, len(shelf.rolls) - 1) // _PER_PAGE
    page = max(0, min(page, last))
    rolls = shelf.rolls[page * _PER_PAGE :][:_PER_PAGE]
    lines = [
        f"{bold(f'Saved rolls of {character.name}')} · {len(shelf.rolls)} of {MOST_SAVED}",
        *(f"{bold(roll.name)} · {escape(clip(_one_line(roll), _SHOWN))}" for roll in rolls),
        small("`/roll` with save\\_as keeps a roll. Type its name as the dice to roll it."),
    ]
    deletes = [button(f"Delete {roll.name}", "unsave_roll", character.id, page, mark(roll)) for roll in rolls]
    turns = [("Previous", page - 1), ("Next", page + 1)]
    paging: Row = [button(label, "saved_rolls", character.id, to) for label, to in turns if 0 <= to <= last]
    return Card(["\n".join(lines)], [*button_rows(deletes), *([paging] if paging else [])])


def deletion(roll: SavedRoll) -> list[Card]:
    return cards([f"{bold(roll.name)} is deleted. It was {escape(_one_line(roll))}"])


def replacement(earlier: SavedRoll) -> list[Card]:
    return cards([f"That replaces the earlier {bold(earlier.name)}, which was {escape(_one_line(earlier))}"])


def _one_line(roll: SavedRoll) -> str:
    return " ".join(roll.expression.split())
