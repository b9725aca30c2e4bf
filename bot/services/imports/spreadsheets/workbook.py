"""Excel workbooks."""

import io
import re
import zipfile
import zlib
from collections import Counter
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol  # type: ignore[import-untyped]

from bot.services.imports.grid import (
    HEAD,
    MEGABYTE,
    MOST_UNPACKED,
    Grid,
    require_few_columns,
    require_few_rows,
)
from bot.services.imports.spreadsheets.delimited import NOT_A_SPREADSHEET
from rules.refusal import Refusal

_MOST_CELLS = 2_000_000
_ERROR_CELL = re.compile(rb"""(<(?:\w+:)?c\s[^<>]{0,200}?\bt=["'])e(?=["'])""")
_STATED_COUNT = re.compile(rb"""\suniqueCount=["']\d+["']""")
_DAMAGE = (zipfile.BadZipFile, zlib.error, expat.ExpatError, CalamineError)
# What is raised for a part that is encrypted, cut short or strangely packed, or for a cell's bad address.
_ODDITIES = (RuntimeError, EOFError, OSError, ValueError, LookupError, AttributeError)


def read_workbook(data: bytes) -> list[Grid]:
    """The worksheets that are not hidden."""
    try:
        with CalamineWorkbook.from_filelike(_vetted(data)) as book:
            sheets = {
                sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            }
    except _DAMAGE + _ODDITIES:
        raise Refusal(f"{NOT_A_SPREADSHEET} If it is an xlsx, it is damaged.") from None
    return [Grid.of(([*map(_text, row)] for row in rows), title) for title, rows in sheets.items()]


def _text(value: object) -> str:
    # A number too long to have been kept exactly stays in its exponent form, where it shows.
    if isinstance(value, float | int) and not isinstance(value, bool):
        return f"{value:.15g}"
    return str(value)


def _vetted(data: bytes) -> io.BytesIO:
    """A copy of the workbook that is known to be small once it is read."""
    copy, survey = io.BytesIO(), _Survey()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as repacked:
        parts = {part.filename: part for part in packed.infolist()}
        _require_small_unpacked(sum(part.file_size for part in parts.values()))
        if "xl/workbook.xml" not in parts:
            raise Refusal(NOT_A_SPREADSHEET)
        for name, part in parts.items():
            if name.lower().endswith((".xml", ".rels")):
                with packed.open(part) as file:
                    xml = _STATED_COUNT.sub(b"", file.read(part.file_size))
                survey.read(xml)
                # Calamine reads #REF! and its kin as empty cells. As text, they are noticed.
                repacked.writestr(name, _ERROR_CELL.sub(rb"\1str", xml))
    _require_small_unpacked(survey.shared_text)
    if survey.tabs > survey.sheets or len(set(survey.targets)) < len(survey.targets):
        raise Refusal(
            "That workbook is damaged: several of its tabs are one worksheet. Save it again, or as CSV."
        )
    copy.seek(0)
    return copy


def _require_small_unpacked(size: int) -> None:
    if size > MOST_UNPACKED:
        raise Refusal(
            f"That workbook is over {MOST_UNPACKED // MEGABYTE} MB unpacked. Save just the table as CSV."
        )


class _Survey:
    """What calamine would allocate: the rectangle out to the farthest cell, and each use of a text."""

    def __init__(self) -> None:
        #: Calamine reads a worksheet afresh for each tab that leads to it, by way of a link's id and target.
        self.tabs = self.sheets = 0
        self.targets: list[str] = []
        self._area = 0
        self._lengths: list[int] = []
        self._uses: Counter[str] = Counter()

    @property
    def shared_text(self) -> int:
        return sum(self._lengths[int(index)] * uses for index, uses in self._uses.items())

    def read(self, xml: bytes) -> None:
        self._row = self._column = self._last_row = self._last_column = -1
        self._filled: set[int] = set()
        self._tag, self._shared = "", False
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.CharacterDataHandler = self._open, self._characters
        parser.StartDoctypeDeclHandler = self._doctype
        parser.Parse(xml, True)
        self._area += (self._last_row + 1) * (self._last_column + 1)

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        self._tag = name.rpartition(":")[2]
        address = attributes.get("r")
        match self._tag:
            case "row":
                self._row, self._column = int(address) - 1 if address else self._row + 1, -1
            case "c":
                next_cell = (self._row, self._column + 1)
                self._row, self._column = xl_cell_to_rowcol(address.upper()) if address else next_cell
                self._shared = attributes.get("t") == "s"
            case "v" | "is":
                self._fill()
            case "sheet":
                self.tabs += 1
                self.targets += [f"#{value}" for key, value in attributes.items() if key.endswith(":id")]
            case "worksheet" | "chartsheet" | "dialogsheet" | "macrosheet":
                self.sheets += 1
            case "Relationship" if attributes.get("Type", "").endswith("/worksheet"):
                target = attributes.get("Target", "").lower().replace("\\", "/")
                self.targets.append(target.rpartition("/")[2])
            case "si":
                self._lengths.append(0)

    def _fill(self) -> None:
        self._last_row = max(self._last_row, self._row)
        self._last_column = max(self._last_column, self._column)
        if self._area + (self._last_row + 1) * (self._last_column + 1) > _MOST_CELLS:
            raise Refusal(
                f"The workbook is too large: it has cells as far out as row {self._last_row + 1:,} and "
                f"column {self._last_column + 1:,}. Delete the stray ones, or save just the table as CSV."
            )
        require_few_columns(self._column + 1)

    def _characters(self, text: str) -> None:
        if self._tag == "v" and text.strip():
            self._filled.add(self._row)
            require_few_rows(len(self._filled) - HEAD)
            if self._shared:
                self._uses[text] += 1
        elif self._tag == "t" and self._lengths and self._row < 0:
            self._lengths[-1] += len(text)

    def _doctype(self, *_declaration: object) -> None:
        raise Refusal(NOT_A_SPREADSHEET)
