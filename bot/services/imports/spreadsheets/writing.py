"""From sheets and catalog entries to files that import again."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.formulas import inert
from bot.services.imports.grid import MOST_BYTES, MOST_ROWS
from bot.services.imports.spreadsheets import dnd_rows
from bot.services.imports.spreadsheets.columns import COLUMNS, Thing, kind_of
from bot.services.imports.spreadsheets.gear import write_gear
from rules.characters.build import Build
from rules.freakfest.catalog import KINDS, Catalog
from rules.freakfest.character import Character

FORMATS = ("csv", "xlsx", "tsv")
#: People's formulas refer to these by their place, so any other column comes after them.
_FIRST_CATALOG_COLUMNS = (
    "Type, Name, Kind, Damage, Level, Family, Targets, Stuns, Heals, Charges, Kit, Strength, Dexterity, "
    "Intelligence, Health, Class, Ranks, Gear, Damage reduction, Disadvantage, Disadvantage choice, "
    "Final push, Repairs on, Puzzle minutes, Needs, Covers, Penalty, Bands, Damage bonus, Self damage under, "
    "Hits, Hits stat, Weapon level, Knockout from, Natural 20 kills, Repairs, Survives backfire, Trick shot, "
    "Healing pool, Self healing, Note, Example, Price, Secret, Attacks, Actions, Armour, Portrait"
)

#: A server's Freak Fest roster has these last. They are for reading, and no import takes them.
STANDING_COLUMNS = ("Room", "Conditions")

Cell = str | int


@dataclass(frozen=True, slots=True)
class Page:
    """One table: a worksheet, or a text file."""

    title: str
    header: list[str]
    rows: list[list[Cell]]


def roster_page(
    title: str, kind: str, sheets: Iterable[Thing], catalog: Catalog, players: Iterable[int] | None = None
) -> Page:
    header = [column.header for column in COLUMNS[kind].values()]
    rows = [list(cells_of(sheet, catalog).values()) for sheet in sheets]
    if players is not None:
        header.insert(1, "Player")
        # As a bare number, an id would be rounded by the first spreadsheet to open it.
        for row, player in zip(rows, players, strict=True):
            row.insert(1, f"<@{player}>")
    return Page(title, header, rows)


def catalog_page(catalog: Catalog) -> Page:
    """Every kind in one table, with the columns that most rows use nearest the names."""
    headers = (column.header for kind in KINDS for column in COLUMNS[kind].values())
    header = list(dict.fromkeys([*_FIRST_CATALOG_COLUMNS.split(", "), *headers]))
    entries = [{"Type": kind_of(entry), **cells_of(entry, catalog)} for entry in catalog]
    return Page("Catalog", header, [[entry.get(name, "") for name in header] for entry in entries])


def write_files(pages: Sequence[Page], format_: str, stem: str) -> dict[str, bytes]:
    """By file name: one workbook, or a text file for each page. What one import could not take is split."""
    if format_ == "xlsx" and (whole := _importable(pages, format_)):
        return {f"{stem}.xlsx": whole}
    files = {}
    for page in pages:
        name = "".join(filter(str.isalpha, page.title.lower().replace("&", "n")))
        parts = _parts(page, format_)
        for number, part in enumerate(parts, 1):
            files[f"{name}-{number}.{format_}" if len(parts) > 1 else f"{name}.{format_}"] = part
    return files


def cells_of(thing: Thing, catalog: Catalog) -> dict[str, Cell]:
    """Its row, by header."""
    special = dnd_rows.written(thing) if isinstance(thing, Build) else {}
    if isinstance(thing, Character):
        special["inventory"] = write_gear(thing.inventory, catalog)
    return {
        column.header: special[field] if field in special else column.form.write(getattr(thing, field))
        for field, column in COLUMNS[kind_of(thing)].items()
    }


def _parts(page: Page, format_: str) -> list[bytes]:
    if whole := _importable([page], format_):
        return [whole]
    half = len(page.rows) // 2
    halves = (page.rows[:half], page.rows[half:])
    return [part for rows in halves for part in _parts(replace(page, rows=rows), format_)]


def _importable(pages: Sequence[Page], format_: str) -> bytes | None:
    rows = [row for page in pages for row in page.rows]
    # A workbook packs its text, so that is measured before it is written as well.
    if len(rows) > MOST_ROWS or sum(len(str(cell)) for row in rows for cell in row) > MOST_BYTES:
        return None
    data = _workbook(pages) if format_ == "xlsx" else _delimited(pages[0], "\t" if format_ == "tsv" else ",")
    return data if len(data) <= MOST_BYTES else None


def _delimited(page: Page, separator: str) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(page.header)
    writer.writerows(map(inert, row) for row in page.rows)
    # The byte order mark is what makes Excel read the file as UTF-8.
    return file.getvalue().encode("utf-8-sig")


def _workbook(pages: Sequence[Page]) -> bytes:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
        for page in pages:
            sheet = book.add_worksheet(page.title)
            sheet.write_row(0, 0, page.header, bold)
            for y, row in enumerate(page.rows, 1):
                for x, cell in enumerate(row):
                    if isinstance(cell, int):
                        sheet.write_number(y, x, cell)
                    elif cell:
                        sheet.write_string(y, x, inert(cell), text)
            sheet.freeze_panes(1, page.header.index("Name") + 1)
            sheet.autofit()
    return file.getvalue()
