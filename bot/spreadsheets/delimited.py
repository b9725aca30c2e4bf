"""CSV, TSV and their kin."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from bot.spreadsheets.grid import HEAD, MOST_COLUMNS, Grid
from bot.spreadsheets.headers import likeness
from rules.refusal import Refusal

_SEPARATORS = ",;\t|"


def read_delimited(text: str) -> Grid:
    """Split by whichever separator brings out the most column names."""
    separator = max(_SEPARATORS, key=lambda separator: _best_header(text, separator))
    grid = Grid.of(_lines(text, separator))
    # Stray quotes are forgiven within a line, but across lines they could swallow whole rows.
    if any("\n" in cell for row in grid.rows for cell in row.cells.values()):
        return Grid.of(_lines(text, separator, strict=True))
    return grid


def _best_header(text: str, separator: str) -> int:
    best = 0
    with suppress(Refusal):
        for line in islice(filter(any, _lines(text, separator)), HEAD):
            best = max(best, likeness(line[:MOST_COLUMNS]))
    return best


def _lines(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    file = io.StringIO(text, newline=None)
    read = 0
    try:
        for line in csv.reader(file, delimiter=separator, skipinitialspace=True, strict=strict):
            yield line
            read += 1
    except csv.Error:
        raise Refusal(
            f"Row {read + 1}: a quotation mark opens a cell and never closes it, or the cell is far too long."
        ) from None
