"""The way back from a command that destroyed something."""

from collections.abc import Sequence
from dataclasses import replace

from bot.services.admin.reversals import Reversal
from bot.views.cards import Card, button


def with_undo(pages: Sequence[Card], reversal: Reversal) -> list[Card]:
    """The cards, with an Undo button on the last if there is anything to undo."""
    *first, last = pages
    rows = [*last.rows, [button("Undo", "reverse", reversal.id)]] if reversal.id else last.rows
    return [*first, replace(last, rows=rows)]
