"""CSV, TSV and their kin, and the text of a file that does not say how it was encoded."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from bot.services.imports.grid import HEAD, MOST_COLUMNS, Grid
from bot.services.imports.spreadsheets.headers import heads_a_table, likeness
from rules.refusal import Refusal

_SEPARATORS = ",;\t|"
NOT_A_SPREADSHEET = (
    "That file is not a spreadsheet that can be read. Save it as CSV, TSV, xlsx, JSON or text."
)
_SAVE_AGAIN = "Save it as CSV UTF-8 or UTF-8 text."

#: What spreadsheet programs save. Given every encoding to choose from, chardet takes `Éowyn` for cp437.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac_roman", "cp1250", "cp1251", "cp1253", "cp949", "cp932", "gb18030", "big5"),
)


def decode(data: bytes) -> tuple[str, str | None]:
    """The text and, if its encoding is not Unicode, what it was taken for."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise Refusal(NOT_A_SPREADSHEET)
    guess = None if encoding.lower().startswith(("utf", "ascii")) else encoding
    try:
        return data.decode(encoding), guess
    except UnicodeDecodeError as error:
        raise Refusal(
            f"The file is damaged at byte {error.start:,}, or mixes encodings. {_SAVE_AGAIN}"
        ) from None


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
