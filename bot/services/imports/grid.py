"""A file's cells as tidy text, and how many of them are allowed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from rules.refusal import Refusal

MEGABYTE = 1024 * 1024
MOST_BYTES = 2 * MEGABYTE
MOST_UNPACKED = 20 * MEGABYTE
MOST_ROWS = 5000
#: Empty columns to the right do not count.
MOST_COLUMNS = 1000
#: How far down the header may be, in rows that are not empty.
HEAD = 50

#: On one letter. Normalizing takes time that grows with the square of them.
_MOST_ACCENTS = 200
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")


@dataclass(frozen=True, slots=True)
class Row:
    #: As a spreadsheet program numbers it.
    number: int
    #: The cells that are not empty, by their column from 0.
    cells: dict[int, str]
    width: int


@dataclass(frozen=True, slots=True)
class Grid:
    #: The rows that are not empty.
    rows: list[Row]
    #: The worksheet's name. A text file has none.
    title: str = ""

    @classmethod
    def of(cls, lines: Iterable[Sequence[str]], title: str = "") -> "Grid":
        rows = []
        for number, line in enumerate(lines, 1):
            if "".join(line[MOST_COLUMNS:]).strip():
                require_few_columns(len(line))
            filled = ((index, cell) for index, cell in enumerate(line[:MOST_COLUMNS]) if cell)
            if cells := {index: text for index, cell in filled if (text := tidy(cell))}:
                rows.append(Row(number, cells, len(line)))
                require_few_rows(len(rows) - HEAD)
        return cls(rows, title)

    def place(self, row: Row) -> str:
        return f"Worksheet “{self.title}”, row {row.number}" if self.title else f"Row {row.number}"


def visible(text: str) -> str:
    return _UNSEEN.sub("", text)


def tidy(cell: str) -> str:
    text = visible(cell)
    if len(text) > _MOST_ACCENTS and not text.isascii():
        runs = groupby(text, lambda character: unicodedata.category(character).startswith("M"))
        if any(accents and len(list(run)) > _MOST_ACCENTS for accents, run in runs):
            raise Refusal(
                f"The cell that begins “{text[:10]}” has over {_MOST_ACCENTS} accents on one letter."
            )
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip()


def column_letter(index: int) -> str:
    """0 is A, and 26 is AA."""
    from xlsxwriter.utility import xl_col_to_name  # type: ignore[import-untyped]

    return str(xl_col_to_name(index))


def require_small(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal(
            f"That file is over {MOST_BYTES // MEGABYTE} MB. Split it, or remove what is not needed."
        )


def require_few_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise Refusal(f"That file has over {MOST_ROWS:,} rows. Split it, and import each part.")


def require_few_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        last = column_letter(MOST_COLUMNS - 1)
        raise Refusal(f"That file has over {MOST_COLUMNS:,} columns. Delete those after column {last}.")
