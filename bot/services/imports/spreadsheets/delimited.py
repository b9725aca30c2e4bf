"""CSV, TSV and their kin."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from bot.services.imports.grid import HEAD, MOST_COLUMNS, Grid
from bot.services.imports.spreadsheets.headers import heads_a_table, likeness
from rules.refusal import Refusal

_SEPARATORS = ",;\t|"


def read_delimited(text: str) -> Grid:
    """Split by whichever separator brings out the most column names."""
    separator = max(_SEPARATORS, key=lambda separator: _best_header(text, separator))
    return Grid.of(_lines(text, separator))


def has_header(text: str) -> bool:
    return any(heads_a_table(line) for separator in _SEPARATORS for line in _head(text, separator))


def _best_header(text: str, separator: str) -> int:
    return max(map(likeness, _head(text, separator)), default=0)


def _head(text: str, separator: str) -> Iterator[list[str]]:
    with suppress(Refusal):
        for line in islice(filter(any, _lines(text, separator)), HEAD):
            yield line[:MOST_COLUMNS]


def _lines(text: str, separator: str) -> Iterator[list[str]]:
    file = io.StringIO(text, newline=None)
    read = 0
    try:
        # Forgiven, a stray quotation mark could swallow whole rows.
        for line in csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True):
            yield line
            read += 1
    except csv.Error:
        raise Refusal(
            f"Row {read + 1}: a quotation mark opens a cell and does not close it at its end, "
            "or the cell is far too long."
        ) from None
