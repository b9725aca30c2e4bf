"""What is exported imports again unchanged, and no cell of it runs as a formula."""

import csv
import io
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.services.imports.spreadsheets.building import build_entries
from bot.services.imports.spreadsheets.reading import read_file
from bot.services.imports.spreadsheets.writing import FORMATS, catalog_page, roster_page, write_files
from rules.characters.build import Build
from rules.freakfest.catalog import Catalog, Item, Npc, Weapon
from rules.freakfest.catalog.shipped import SHIPPED
from rules.freakfest.character import Character, Gear, Place, Wear
from rules.names import clean_name, fold
from rules.sheet import Size
from tests.bot.services.imports.files import read

CATALOG = Catalog.holding(SHIPPED)
FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "＝1", "'=1", "#REF!"]

pieces = st.sampled_from([*"aZ9é表,;|\"'()=+-@# ", "x2", "2x", "none", "(jammed)", "#N/A", "Name"])
names = st.lists(pieces, min_size=1, max_size=4).map("".join).filter(fold).map(clean_name)
gear = st.builds(Gear, names, st.sampled_from(Wear), st.sampled_from(Place), st.integers(1, 3))


def exported(pages, format_):
    return list(write_files(pages, format_, "all").values())


@pytest.mark.parametrize("format_", FORMATS)
def test_every_kind_comes_back_as_it_was(format_):
    inventory = [Gear("Pistol", Wear.BROKEN, Place.CONFISCATED), Gear("First Aid Kit", charges=1)]
    ana = Character("Ana", -2, 0, 5, -3, 15, "Nerd", ("Self Defense", "Medic"), inventory, "dexterity")
    bruna = Build("Bruna", 18, hp=1200, size=Size.HUGE, features=("ki 5", "rage"), skills={"bluff": -1})
    bruna.portrait = "https://example.com/bruna.png"
    pages = [
        catalog_page(CATALOG),
        roster_page("Freak Fest", "freakfest", [ana], CATALOG, [123456789012345000]),
        roster_page("D&D", "dnd", [bruna], CATALOG),
    ]
    files = exported(pages, format_)
    assert [thing for file in files for thing in read(file)] == [*CATALOG, ana, bruna]
    assert [row.player for file in files for row in read_file(file).characters] == [123456789012345000, None]
    assert not any(read_file(file).notices for file in files)


@pytest.mark.parametrize("format_", FORMATS)
def test_prices_secrets_bosses_and_coins_come_back_as_they_were(format_):
    attacks = ("Claw 1d6+2", "Long Bite 2d6 -3 to hit")
    portrait = "https://example.com/it.png"
    boss = Npc("It", health=90, secret=True, attacks=attacks, actions=2, armour=3, portrait=portrait)
    catalog = Catalog.holding([Item("Map", price=0), Weapon("Rake", price=12, secret=True), boss])
    ana = Character("Ana", coins=1200)
    files = exported([catalog_page(catalog), roster_page("Freak Fest", "freakfest", [ana], catalog)], format_)
    assert [thing for file in files for thing in read(file)] == [*catalog, ana]


def test_new_columns_come_after_those_of_release_1():
    header = catalog_page(CATALOG).header
    assert header[6:10] == ["Targets", "Stuns", "Heals", "Charges"]
    assert header[40:48] == ["Note", "Example", "Price", "Secret", "Attacks", "Actions", "Armour", "Portrait"]
    assert roster_page("D&D", "dnd", [], CATALOG).header[11:16] == [
        "Features",
        "Skills",
        "Portrait",
        "Class",
        "Saves",
    ]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    names,
    names,
    st.lists(names, max_size=2, unique_by=fold),
    st.lists(gear, max_size=2),
    st.sampled_from(FORMATS),
)
def test_any_names_come_back_as_they_were(name, class_name, ranks, inventory, format_):
    character = Character(name, class_name=class_name, ranks=tuple(ranks), inventory=inventory)
    [file] = exported([roster_page("Cast", "freakfest", [character], CATALOG)], format_)
    assert read(file) == [character]


def test_a_value_that_reading_would_tidy_is_no_change():
    catalog = Catalog.holding([Weapon(unicodedata.normalize("NFD", "Épée"), damage="+3", note="Sharp. ")])
    [file] = exported([catalog_page(catalog)], "csv")
    [(before, after)] = build_entries(read_file(file).entries, catalog)
    assert before == after


@pytest.mark.parametrize("text", FORMULAS)
def test_no_cell_runs_as_a_formula(text):
    item = Item(text, note=text)
    pages = [catalog_page(Catalog.holding([item]))]
    [plain], [book] = exported(pages, "csv"), exported(pages, "xlsx")
    _, row = csv.reader(io.StringIO(plain.decode("utf-8-sig")))
    assert [cell for cell in row if text in cell] == [f"'{text}"] * 2
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet1.xml")
    assert read(plain) == read(book) == [item]


def test_more_than_one_import_could_take_is_split():
    cast = [Character(f"C{number}") for number in range(5001)]
    files = write_files([roster_page("Freak Fest", "freakfest", cast, CATALOG)], "csv", "all")
    assert list(files) == ["freakfest-1.csv", "freakfest-2.csv"]
    assert [character for file in files.values() for character in read(file)] == cast
