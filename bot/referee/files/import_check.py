"""What can be judged of a spreadsheet without a database."""

from bot.referee.characters import sheets
from bot.sheet_kinds import FREAK_FEST, AnySheet
from bot.spreadsheets.building import build_entries, build_sheet, require_once
from bot.spreadsheets.columns import Thing
from bot.spreadsheets.records import Problems, Record, Spreadsheet
from rules.freakfest.catalog import Catalog
from rules.freakfest.catalog.shipped import SHIPPED
from rules.names import fold


def read_alone(file: Spreadsheet) -> list[tuple[Record, Thing]]:
    """With no server to consult, names that the shipped catalog lacks are taken on trust."""
    entries = [entry for _, entry in build_entries(file.entries, Catalog())]
    catalog = Catalog.holding([*SHIPPED, *entries])
    read: list[tuple[Record, Thing]] = list(zip(file.entries, entries, strict=True))
    seen: dict[object, Record] = {}
    with Problems() as problems:
        for record in file.characters:
            with problems.noted():
                require_once(record, seen.setdefault(identity(record, record.player), record))
                read.append((record, checked_sheet(record, None, catalog, partial_catalog=True)))
    return read


def checked_sheet(
    record: Record, before: AnySheet | None, catalog: Catalog, partial_catalog: bool = False
) -> AnySheet:
    sheet = build_sheet(record, before, catalog, partial_catalog=partial_catalog)
    # The sheet's own rules have passed by now, which leaves its portrait.
    with record.blamed("portrait"):
        sheets.check(sheet)
    return sheet


def identity(record: Record, player: int | str | None) -> tuple[object, ...]:
    """A Freak Fest name is one character on the whole server. D&D names need differ only for one player."""
    return record.kind, fold(record.name), None if record.kind == FREAK_FEST else player
