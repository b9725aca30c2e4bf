"""A file that is wrong or ambiguous is refused, with its row, its column and the cause."""

import contextlib
import random

import pytest

from bot.services.imports.spreadsheets.reading import read_file
from rules.refusal import Refusal
from tests.bot.services.imports.files import read, refusal, repacked, workbook

HEADER = "Name,STR,DEX,INT"
ROWS = [HEADER.split(","), ["Ana", 1, 2, 3]]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("HP", "about 3", "not a whole number"),
        ("HP", "2.5", "not a whole number"),
        ("HP", "NaN", "not a whole number"),
        ("HP", "1e999", "not a whole number"),
        ("HP", "(2)", "not a whole number"),
        ("HP", "1.000", "decimals or thousands"),
        ("HP", '"1,000"', "decimals or thousands"),
        ("HP", "#DIV/0!", "formula error"),
        ("HP", "5000", "from 1 to 999"),
        ("Ranks", "Brawler 01", "needs Self Defense"),
        ("Ranks", "Medic; medic", "only once"),
        ("Gear", "Brick x25", "from 0 to 24"),
        ("Gear", "Bandage (0 charges)", "from 1 to 99"),
        ("Disadvantage", "luck", "“luck” is no roll"),
        ("Portrait", "me.png", "https://"),
        ("Player", "1.23457E+17", "rounded"),
        ("Player", "123456789012345000", "rounded"),
        ("Player", "99999999999999999999", "not a Discord id"),
    ],
)
def test_a_bad_cell(column, cell, cause):
    message = refusal(f"Roster\n\n{HEADER},{column}\nAna,1,2,3,\nBen,1,2,3,{cell}")
    assert message.startswith(f"Row 5, column E ({column}): ")
    assert cause in message


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (f"{HEADER}\nAna,1,,3", "Row 2, column C (DEX): The cell has no value"),
        (f"{HEADER}\nAna,1,2", "Row 2, column D (INT): The cell has no value"),
        (f"{HEADER}\n,1,2,3", "Row 2, column A (Name): The cell has no value"),
        (f"{HEADER}\nAna,99,2,3", "Row 2, column B (STR): Strength must be from -10 to 30"),
        (f"{HEADER}\nAna,1,2,3\nANA,1,2,3", "Row 3, column A (Name): ANA is already in the file (Row 2)"),
        (f"{HEADER}\nAna,1,5,2,3", "Row 2, column E: The row is longer than the header"),
        (f'{HEADER},Notes\nAna,1,2,3,"oops\nBen,1,2,3,', "Row 2: a quotation mark"),
        (f"{HEADER},Strength\nAna,1,2,3,4", "Row 1: Column B (STR) and column E (Strength) mean the same"),
        ("Name,STR,DEX\nAna,1,2", "Row 1: This looks like a Freak Fest roster, but it has no Intelligence"),
        (f"{HEADER},CON\nAna,1,2,3,4", "D&D roster, but it has no Wisdom or Charisma column"),
        ("Class,STR,DEX,INT\nJock,1,2,3", "Row 1: The table has no Name column"),
        ("Name,Damage,Heals\nOdd,1,1", "Row 1: Add a Type column"),
        ("Type,Name\nitem,Salve\nwepon,Axe", "Row 3, column A (Type): “wepon” is unclear"),
        ("Type,Name,Heals\nweapon,Axe,3", "Row 2, column C (Heals): This column is not for the type weapon"),
        ("Name,Damage\nAxe,lots", "Row 2, column B (Damage): Damage is a number or dice"),
        ("Type,Heals\nitem,3", "Row 1: The table has no Name column"),
        ("Type,Name,Damage,Heals", "no rows below it"),
        (HEADER, "no rows below it"),
        ("Ana,1,2,3", "No header row was found"),
        (" \n", "The file is empty"),
    ],
)
def test_a_bad_table(file, words):
    assert words in refusal(file)


def test_several_problems_are_told_at_once_but_not_without_end():
    lines = refusal(HEADER + "\nAna,x,2,3" * 50).splitlines()
    assert [line[:5] for line in lines] == [*(f"Row {number}" for number in range(2, 10)), "There"]


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [("HP", ("=1/0", "#DIV/0!"), "formula error"), ("Player", 123456789012345678, "rounded")],
)
def test_a_workbooks_bad_cell_is_named_with_its_worksheet(column, cell, cause):
    message = refusal(workbook(Cast=[[], ["", *ROWS[0], column], ["", *ROWS[1], cell]]))
    assert message.startswith(f"Worksheet “Cast”, row 3, column F ({column}): ")
    assert cause in message


def test_five_thousand_rows_are_the_most():
    rows = [f"C{number},1,2,3" for number in range(5001)]
    assert len(read("\n\n".join(["Title", HEADER, *rows[:5000]]))) == 5000
    assert "over 5,000 rows" in refusal("\n".join([HEADER, *rows]))


@pytest.mark.parametrize(
    "separator", [",", ";", "\t", "|", None], ids=["csv", "semicolons", "tsv", "bars", "xlsx"]
)
def test_a_thousand_columns_are_the_most(separator):
    def file(columns):
        rows = [[*ROWS[0], *["x"] * (columns - 4)], ROWS[1]]
        return "\n".join(separator.join(map(str, row)) for row in rows) if separator else workbook(Cast=rows)

    assert len(read(file(1000))) == 1
    assert "over 1,000 columns" in refusal(file(1001))


def test_columns_count_in_any_row_unless_they_are_empty():
    assert "over 1,000 columns" in refusal(f"{HEADER}\nAna,1,2,3" + ",x" * 500_000)
    assert len(read(f"{HEADER}{',' * 16_380}\nAna,1,2,3{',' * 16_380}")) == 1


def test_a_tower_of_accents_is_refused():
    assert "accents on one letter" in refusal(f"{HEADER}\nAna" + "\u0301\u0316" * 60_000 + ",1,2,3")


def test_two_megabytes_are_the_most():
    assert "over 2 MB" in refusal(f"{HEADER}\nAna,1,2,3".ljust(2 * 1024 * 1024 + 1, "\n"))


def test_twenty_megabytes_unpacked_are_the_most():
    padded = repacked(workbook(Cast=ROWS), SHEET, lambda xml: xml + b" " * 21_000_000)
    assert "over 20 MB unpacked" in refusal(padded)


def test_a_long_text_counts_each_time_that_it_is_used():
    assert "over 20 MB unpacked" in refusal(workbook(Cast=[*ROWS, *[["x" * 30_000] * 30] * 30]))


def test_a_stray_cell_in_the_far_corner_is_refused_before_the_space_between_is_filled():
    stray = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    file = repacked(workbook(Cast=ROWS), SHEET, lambda xml: xml.replace(b"</sheetData>", stray))
    assert "row 1,048,576 and column 16,384" in refusal(file)


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a spreadsheet"),
        (b"\xd0\xcf\x11\xe0" + bytes(64), "old .xls"),
        (workbook(Cast=ROWS)[:900], "damaged"),
        (repacked(workbook(Cast=ROWS), SHEET, lambda xml: xml[:-30]), "damaged"),
        (b"\xef\xbb\xbf" + f"{HEADER}\nZoë,1,2,3".encode("cp1252"), "save it as CSV UTF-8"),
    ],
    ids=["picture", "xls", "cut short", "broken part", "mixed"],
)
def test_what_is_no_spreadsheet(file, words):
    assert words in refusal(file)


@pytest.mark.parametrize(
    "file", [f"{HEADER},Gear\nAna,1,2,3,Brick".encode(), workbook(Cast=ROWS)], ids=["csv", "xlsx"]
)
def test_damage_anywhere_is_read_or_refused_and_never_a_crash(file):
    chance = random.Random(1)
    for _ in range(150):
        damaged = bytearray(file)
        damaged[chance.randrange(len(file))] = chance.randrange(256)
        with contextlib.suppress(Refusal):
            assert len(read(bytes(damaged))) == 1


def test_a_misspelt_skill_is_refused_and_a_homemade_one_pointed_out():
    file = f"{HEADER},CON,WIS,CHA,Skills\nAna,9,9,9,9,9,9,stealth +1; preception +4"
    assert "Did you mean perception?" in refusal(file)
    [notice] = read_file(file.replace("preception", "rope use").encode()).notices
    assert notice.startswith("Row 2: No game knows the skill “rope use”.")
