"""Files for the tests to read."""

import io
import json
import zipfile

import pytest
import xlsxwriter

from bot.services.imports.import_plan import read_alone
from bot.services.imports.spreadsheets.reading import read_file
from rules.refusal import Refusal


def read(file):
    """The sheets and entries in a file, which is bytes, text, or a document to save as JSON."""
    file = json.dumps(file) if isinstance(file, dict | list) else file
    return [thing for _, thing in read_alone(read_file(file.encode() if isinstance(file, str) else file))]


def refusal(file):
    with pytest.raises(Refusal) as refused:
        read(file)
    return str(refused.value)


def workbook(hidden=(), **sheets):
    """Each worksheet is a list of rows. A tuple is a formula and its last result."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for y, row in enumerate(rows):
                for x, cell in enumerate(row):
                    if isinstance(cell, tuple):
                        sheet.write_formula(y, x, cell[0], None, cell[1])
                    else:
                        sheet.write(y, x, cell)
            if title in hidden:
                sheet.hide()
    return file.getvalue()


def repacked(data, part, change):
    """A workbook with one of its parts changed."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return file.getvalue()
