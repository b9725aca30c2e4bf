"""Files as people really save them give the same result as a clean one."""

import unicodedata

import pytest

from bot.services.imports.spreadsheets.reading import read_file
from rules.freakfest.character import Character
from rules.refusal import Refusal
from tests.bot.services.imports.files import read, workbook

HEADER, ZOE, BEN = "Name,Strength,Dexterity,Intelligence,Health", "Zoë,2,-1,0,20", "Ben Ito,3,1,4,15"
CLEAN = f"{HEADER}\n{ZOE}\n{BEN}\n"
ROWS = [HEADER.split(","), ["Zoë", 2, -1, 0, 20], ["Ben Ito", 3, 1, 4, 15]]
ROSTER = [Character("Zoë", 2, -1, 0, 20, 20), Character("Ben Ito", 3, 1, 4, 15, 15)]


def headed(header):
    return CLEAN.replace(HEADER, header)


def each_line(change):
    return "\n".join(map(change, CLEAN.splitlines()))


FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "markdown table": f"|{HEADER}|\n|---,---,---,---,---|\n|{ZOE}|\n|{BEN}|".replace(",", " | "),
    "spaces after separators": CLEAN.replace(",", ", "),
    "spaces around values": CLEAN.replace(",", " , "),
    "every cell quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": each_line(lambda line: line + ",,"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "mixed line ends": f"{HEADER}\r\n{ZOE}\n{BEN}\r",
    "no last line end": CLEAN.strip(),
    "end-of-file mark": CLEAN + "\x1a",
    **{
        encoding: CLEAN.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "two byte order marks": ("\ufeff" + CLEAN).encode("utf-8-sig"),
    "accents apart": unicodedata.normalize("NFD", CLEAN),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "padding of zeros": CLEAN.replace("Ito", "Ito\0\0"),
    "terminal colours": CLEAN.replace("Zoë", "\x1b[32mZoë\x1b[0m"),
    "title": "Season 3 roster\n\n" + CLEAN,
    "title with another separator": "Names, stats, health, and so on\n" + CLEAN.replace(",", ";"),
    "comments": f"# Exported: today\n{HEADER}\n{ZOE}\n# The new ones\n{BEN}",
    "code fence": f"```csv\n{CLEAN}```\n",
    "groups above the header": "Character,Stats,,,\n" + CLEAN,
    "units below the header": headed(f"{HEADER}\n,-,-,-,-"),
    "empty rows": f"\n\n{HEADER}\n\n{ZOE}\n   \n,,,,\n{BEN}\n,,,,\n\n",
    "header repeated": f"{HEADER}\n{ZOE}\n{HEADER}\n{BEN}",
    "totals": CLEAN + "Total,5,0,4,35\n",
    "extra columns": f'#,{HEADER},Notes,Type,Level\n1,{ZOE},"Tall,\nloud",PC,x\n2,{BEN},,NPC,',
    "columns reversed": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "header case and spacing": headed(" NAME ,strength,DEXTERITY ,Intel ligence,  health"),
    "short headers": headed("Character,STR,DEX,INT,HP"),
    "decorated headers": headed("character_name,Str.,Dexterity (DEX),**INT**,Hit-Points:"),
    "plus signs": CLEAN.replace(",2,", ",+2,").replace(",0,", ",+0,"),
    "points": CLEAN.replace(",2,-1,", ",2.0,-1.00,"),
    "decimal commas": CLEAN.replace(",", ";").replace(";2;", ";2,0;"),
    "exponents": CLEAN.replace(",20", ",2.00E+01"),
    "typographic minus": CLEAN.replace("-1", "−1"),
    "dash for minus": CLEAN.replace("-1", "– 1"),
    "trailing minus": CLEAN.replace("-1", "1-"),
    "full-width digits": CLEAN.replace("20", "２０"),
    "guarded numbers": CLEAN.replace("-1", "'-1"),
    "workbook": workbook(Roster=ROWS),
    "workbook of text": workbook(Roster=[[*map(str, row)] for row in ROWS]),
    "workbook with a title and a margin": workbook(Roster=[["Season 3"], [], *(["", *row] for row in ROWS)]),
    "workbook with other worksheets": workbook(Intro=[["Read me"]], Roster=ROWS, Blank=[]),
    "workbook with a hidden copy": workbook(Roster=ROWS, Old=ROWS, hidden=["Old"]),
    "workbook with formulas": workbook(Roster=[ROWS[0], ["Zoë", ("=1+1", 2), -1, 0, 20], ROWS[2]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_the_clean_file(form):
    assert read(FORMS[form]) == ROSTER


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Renée O’Neil", "cp1252"),
        ("Björn Ødegård", "cp1252"),
        ("João “Zé” Conceição", "cp1252"),
        ("André Müller", "mac_roman"),
        ("Łukasz Żółć", "cp1250"),
        ("Иван Петров", "cp1251"),
        ("山田たろう", "cp932"),
        ("김민준 이서연 박지훈 최수아", "cp949"),
        ("王小明", "gbk"),
        ("陳大文", "cp950"),
        ("Éowyn", "cp1252"),
    ],
)
def test_a_legacy_encoding_is_recognised_and_the_guess_is_owned_up_to(name, encoding):
    file = read_file(CLEAN.replace("Zoë", name).encode(encoding))
    assert file.characters[0].name == name
    assert "CSV UTF-8" in file.notices[0]


def test_whatever_is_passed_over_is_named():
    rows = [[*ROWS[0], "Snack"], *ROWS[1:], ["Total", 5, 0, 4, 35]]
    assert read_file(workbook(Intro=[["Hello"]], Cast=rows)).notices == [
        "The worksheet “Intro” has no roster or catalog, and is ignored.",
        "Columns ignored: Snack.",
        "Worksheet “Cast”, row 4 holds totals, and is ignored.",
    ]


@pytest.mark.parametrize("name", ["Total", "None", "#1 Fan", "007", "Name"])
def test_a_character_may_be_named_like_something_that_is_passed_over(name):
    assert read(f"{CLEAN}{name},1,1,1,9")[-1] == Character(name, 1, 1, 1, 9, 9)


def test_an_effects_column_may_be_singular_or_plural():
    (record,) = read_file(b"Name,Type,Reroll,Cure,Advantages,Heal\nCharm,item,1,bleeding,dodge,2").entries
    assert [record.values[it] for it in ("rerolls", "cures", "advantage", "heals")] == [
        1,
        ("bleeding",),
        ("dodge",),
        2,
    ]


@pytest.mark.parametrize(
    ("typed", "meant"), [("Bonsu", "Bonus"), ("Advantge", "Advantage"), ("Prcie", "Price")]
)
def test_a_catalogs_column_that_is_nearly_a_field_is_refused(typed, meant):
    with pytest.raises(Refusal, match=f"{typed}.*Did you mean {meant}"):
        read_file(f"Name,Type,Weight,{typed}\nLamp,item,2,dodge".encode())
