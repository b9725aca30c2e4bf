"""From a file's bytes to its records."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from bot.services.imports.grid import Grid, Row, require_few_rows, require_small, visible
from bot.services.imports.records import Problems, Record, Spreadsheet, first_few, refusal_at
from bot.services.imports.spreadsheets import cells
from bot.services.imports.spreadsheets.columns import READ, REQUIRED, UNSAID
from bot.services.imports.spreadsheets.delimited import decode, has_header, read_delimited
from bot.services.imports.spreadsheets.dnd_rows import as_sheet_fields
from bot.services.imports.spreadsheets.headers import NO_HEADER, PLAYER_KEYS, NoTable, Table
from bot.services.imports.spreadsheets.writing import STANDING_COLUMNS
from bot.sheet_kinds import DND, FREAK_FEST
from rules.characters.typed import skill_warning
from rules.freakfest.catalog import KINDS, WeaponKind
from rules.refusal import Refusal

T = TypeVar("T")

NO_STAT_BLOCK = "That is not a stat block. It needs a name, Armor Class, Hit Points and the six scores."
_ZIP = b"PK"
#: How the old .xls begins, and an xlsx with a password too.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_PDF = b"%PDF-"
_PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF")
_INSTEAD = (
    "Send the character as JSON from D&D Beyond or Foundry, copy a stat block’s text into /character paste, "
    "or type the figures into /character create."
)
_TYPES = {kind: kind for kind in KINDS} | {kind.value: "weapon" for kind in WeaponKind}
#: What a program may write in a column that is not for the row, in place of leaving it empty.
_UNSET = {"0", "no", "false"}
_TOTALS = {"total", "totals", "total:", "sum", "grandtotal"}
_MOST_ODD_SKILLS = 6


def read_file(data: bytes) -> Spreadsheet:
    """The format is told from the bytes, whatever the file is called."""
    require_small(len(data))
    file = Spreadsheet()
    _require_readable(data)
    if data.startswith(_ZIP):
        from bot.services.imports.spreadsheets.workbook import read_workbook

        _read_grids(read_workbook(data), file)
    else:
        _read_text(data, file)
    odd = list(islice(_odd_skills(file.characters), _MOST_ODD_SKILLS + 1))
    file.notices += odd[:_MOST_ODD_SKILLS]
    if odd[_MOST_ODD_SKILLS:]:
        file.notices.append("There are more such skills. /character show points out each sheet’s.")
    return file


def pasted_file(text: str) -> bytes:
    """The file for pasted text. What is like nothing known is refused here, with no word of files."""
    from bot.services.imports.dnd.reading import json_in, stat_blocks_in

    text = visible(text)
    if not (json_in(text) or has_header(text) or stat_blocks_in(text)):
        raise Refusal(NO_STAT_BLOCK)
    return text.encode(errors="replace")


def _require_readable(data: bytes) -> None:
    if data.startswith(_COMPOUND_FILE):
        raise Refusal("That is an old .xls file, or has a password. Save it as xlsx without one, or as CSV.")
    if data[:1024].lstrip().startswith(_PDF):
        raise Refusal(f"That is a PDF, which the bot cannot read. {_INSTEAD}")
    if data.startswith(_PICTURES):
        raise Refusal(f"That is a picture, not a spreadsheet or text. {_INSTEAD}")


def _read_text(data: bytes, file: Spreadsheet) -> None:
    from bot.services.imports.dnd.reading import json_in, read_documents, read_stat_blocks

    text, encoding = decode(data)
    if not text.strip():
        raise Refusal("The file is empty.")
    notice = f"The file was read as {encoding} text. If names look wrong, save it as CSV UTF-8 or UTF-8 text."
    guess = [notice] if encoding else []
    file.notices += guess
    try:
        if document := json_in(text):
            read_documents(document, file)
        elif has_header(text) or not read_stat_blocks(text, file):
            _read_grids([read_delimited(text)], file)
    except Refusal as refusal:
        # A wrong guess at the encoding may be the cause.
        raise Refusal("\n".join([str(refusal), *guess])) if guess else refusal from None


def _read_grids(grids: list[Grid], file: Spreadsheet) -> None:
    readers = []
    for grid in grids:
        try:
            readers.append(_TableReader(Table.find(grid)))
        except NoTable:
            if grid.rows:
                file.notices.append(f"The worksheet “{grid.title}” has no roster or catalog, and is ignored.")
    if not readers:
        raise Refusal(NO_HEADER)
    require_few_rows(sum(len(reader.rows) for reader in readers))
    with Problems() as problems:
        for reader in readers:
            for row in reader.rows:
                with problems.noted():
                    record = reader.record(row)
                    (file.entries if record.kind in KINDS else file.characters).append(record)
            file.notices += reader.notices
    if not file.characters and not file.entries:
        raise Refusal("The file has a header, but no rows below it.")


def _odd_skills(records: list[Record]) -> Iterator[str]:
    """A warning for each skill that no game knows, where it first stands."""
    seen: set[str] = set()
    for record in records:
        skills = record.values.get("skills")
        for skill in skills if isinstance(skills, dict) else ():
            if skill not in seen and (warning := skill_warning(skill)):
                yield f"{record.place}: {warning}"
            seen.add(skill)


class _TableReader:
    def __init__(self, table: Table) -> None:
        self._table, self._kind = table, table.kind()
        self._layouts = {kind: table.layout(kind) for kind in ([self._kind] if self._kind else KINDS)}
        table.require_no_slips(self._layouts)
        self._labels = {
            kind: {field: table.label(index) for field, index in layout.items()}
            for kind, layout in self._layouts.items()
        }
        self._fields = {index for layout in self._layouts.values() for index in layout.values()}
        self._name = next(iter(self._layouts.values()))["name"]
        self._types = [] if self._kind else table.type_columns()
        players = map(table.column, PLAYER_KEYS) if self._kind in REQUIRED else ()
        self._players = [index for index in players if index is not None]

        self.rows = list(filter(self._is_record, table.body))
        self.notices = []
        used = {*self._fields, *self._types, *self._players}
        if self._kind == FREAK_FEST:
            standing = {index for index, cell in table.header.cells.items() if cell in STANDING_COLUMNS}
            used |= standing
            if any(index in row.cells for row in self.rows for index in standing):
                self.notices.append(
                    "Room and Conditions are not read: /room put and /mod condition change them."
                )
        if unused := [cell[:30] for index, cell in table.header.cells.items() if index not in used]:
            self.notices.append(f"Columns ignored: {first_few(unused)}.")
            has_gear = any(cells.keyword(name).startswith(("weapon", "item")) for name in unused)
            if self._kind == FREAK_FEST and has_gear:
                self.notices.append("Weapons and items are read from one column, named Gear.")
        if self._ends_in_totals():
            self.notices.append(f"{table.grid.place(self.rows.pop())} holds totals, and is ignored.")

    def record(self, row: Row) -> Record:
        # In a text file, a separator too many has shifted every cell after it.
        if not self._table.grid.title and max(row.cells) >= self._table.header.width:
            cause = "The row is longer than the header. Put quotation marks around a cell that holds a list."
            raise self._refusal(row, max(row.cells), cause)
        kind = self._kind or self._type_of(row)
        values = {}
        for field, index in self._layouts[kind].items():
            form, cell = READ[kind][field].form, row.cells.get(index, "")
            is_off = form.may_be_off and cells.keyword(cell) in _UNSET
            if cell and (form.literal or not (is_off or cells.is_nothing(cell))):
                values[field] = self._read(row, index, form.read)
            elif field == "name" or field in REQUIRED.get(kind, ()):
                raise self._refusal(row, index, f"The cell has no value, and every row needs its {field}.")
            elif form.empty is not UNSAID:
                values[field] = form.empty
        named = [index for index in self._players if not cells.is_nothing(row.cells.get(index, ""))]
        player = self._read(row, named[0], cells.player) if named else None
        labels = self._labels[kind] | ({"player": self._table.label(named[0])} if named else {})
        record = Record(kind, str(values["name"]), values, player, self._table.grid.place(row), labels)
        if kind != DND:
            return record
        typed = {field: row.cells.get(index, "") for field, index in self._layouts[kind].items()}
        return as_sheet_fields(record, typed)

    def _type_of(self, row: Row) -> str:
        """What a row of a mixed catalog is. It may fill only the columns of that kind."""
        said = [index for index in self._types if cells.keyword(row.cells.get(index, "")) in _TYPES]
        wrong = [index for index in self._types if index in row.cells and index not in said]
        telling = (wrong or said or self._types)[0]
        kind = self._read(row, telling, lambda cell: cells.one_of(cell, _TYPES, KINDS))
        foreign = self._fields.intersection(row.cells).difference(self._layouts[kind].values(), said)
        for index in sorted(foreign):
            cell = row.cells[index]
            if not cells.is_nothing(cell) and cells.keyword(cell) not in _UNSET:
                cause = f"This column is not for the type {kind}. Leave the cell empty."
                raise self._refusal(row, index, cause)
        return kind

    def _read(self, row: Row, index: int, read: Callable[[str], T]) -> T:
        try:
            return read(cells.as_typed(row.cells.get(index, "")))
        except Refusal as refusal:
            raise self._refusal(row, index, refusal) from None

    def _refusal(self, row: Row, index: int, cause: object) -> Refusal:
        return refusal_at(self._table.grid.place(row), self._table.label(index), cause)

    def _is_record(self, row: Row) -> bool:
        """Not a comment, a code fence, a rule of dashes or the header again."""
        first, *others = row.cells.values()
        if (not others and first.startswith(("#", "```"))) or row.cells == self._table.header.cells:
            return False
        return not all(cells.is_nothing(row.cells.get(index, "")) for index in self._fields)

    def _ends_in_totals(self) -> bool:
        if len(self.rows) < 2:
            return False
        *above, last = self.rows
        captions = (last.cells.get(index, "") for index in (self._name, min(last.cells)))
        if _TOTALS.isdisjoint(map(cells.keyword, captions)):
            return False
        sums = {index: total for index in self._fields if (total := _number(last, index)) is not None}
        return bool(sums) and all(
            sum(_number(row, i) or 0 for row in above) == total for i, total in sums.items()
        )


def _number(row: Row, index: int) -> int | None:
    with suppress(Refusal):
        return cells.whole_number(row.cells.get(index, ""))
    return None
