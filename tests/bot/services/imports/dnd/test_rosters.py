"""Classes, saves and trained skills in spreadsheets."""

import pytest

from bot.services.imports.dnd.updating import updated
from bot.services.imports.import_report import remarks
from bot.services.imports.spreadsheets.building import build_sheet
from bot.services.imports.spreadsheets.reading import read_file
from bot.services.imports.spreadsheets.writing import roster_page, write_files
from rules.characters.fixed import fixed_numbers
from rules.freakfest.catalog import Catalog
from tests.bot.services.imports.dnd.samples import ABILITIES, HOUND, beyond, built, modifier, opened, taken
from tests.bot.services.imports.files import read, refusal
from tests.rules.characters.builds import made


def row(**cells):
    quoted = ",".join(f'"{cell}"' for cell in cells.values())
    return f"Name,STR,DEX,CON,INT,WIS,CHA,{','.join(cells)}\nOsk,16,14,14,10,12,8,{quoted}"


def exported(sheet):
    [file] = write_files([roster_page("D&D", "dnd", [sheet], Catalog())], "csv", "all").values()
    return file


def test_a_row_takes_classes_saves_and_trained_skills():
    cells = {
        "Saves": "dex, int +7",
        "Skills": "stealth, arcana expertise, bluff +3",
        "Features": "-divine smite",
    }
    [build] = read(row(Class="Paladin 6 / Sorcerer 2", **cells))
    sheet = build.sheet()
    assert sheet.level == 8
    assert sheet.save_bonuses() == dict(zip(ABILITIES, (4, 6, 3, 7, 5, 3), strict=True))
    assert sheet.skill_bonuses() == {"stealth": 5, "arcana": 6, "bluff": 3}
    assert ("slots 4/3/2" in sheet.features, "divine smite" in sheet.features) == (True, False)
    assert read(exported(build)) == [build]


@pytest.mark.parametrize(
    "file", [HOUND, beyond(modifier("bonus", "saving-throws", 1))], ids=["block", "beyond"]
)
def test_an_imported_sheet_comes_back_from_its_export(file):
    sheet, _ = built(file)
    assert read(exported(sheet)) == [sheet]


def test_homemade_classes_and_odd_subclasses_come_back():
    druid = taken("Druid", 3) | {"subclassDefinition": {"name": "Circle of Mud, Rain & Fog (2nd)"}}
    sheet, _ = built(beyond(classes=[druid, taken("Lamplighter", 2, first=False)]))
    assert read(exported(sheet)) == [sheet]
    assert read(row(Class="Level 7 eldritch knight"))[0].level == 7


def test_changing_only_the_level_of_an_export_moves_the_features():
    [sheet] = read(row(Class="monk", Level=3))
    [record] = read_file(exported(sheet).replace(b",8,3,", b",8,7,")).characters
    after = build_sheet(record, sheet, Catalog()).sheet()
    assert ("ki 7" in after.features, after.hp) == (True, 52)


def test_an_export_keeps_sources_and_fixed_numbers():
    typed = {
        "armor": "plate +1, natural 13 + dex",
        "bonuses": '"rope use" +dex, hp +2 per level',
        "rules": "2024",
    }
    build = made(
        "barbarian 20", ac=19, skills='stealth, stealth +6, "preception" +1', saves="int +0", **typed
    )
    assert read(exported(build)) == [build]


def test_an_export_of_release_1_1_changes_nothing_and_its_numbers_follow():
    [record] = read_file(
        row(Level=3, AC=13, HP=24, Class="monk", Saves="str +5", Skills="", Features="").encode()
    ).characters
    build = build_sheet(record, None, Catalog())
    assert (fixed_numbers(build), build_sheet(record, build, Catalog())) == ({}, build)


def test_a_species_and_lists_with_bars():
    sheet, _ = opened(row(Class="Halfling Rogue 3", Skills="Stealth|Deception", Saves="con|wis"))
    assert (sheet.size.name, sheet.skill_bonuses(), sheet.save_bonuses()["wisdom"]) == (
        "SMALL",
        {"stealth": 4, "deception": 1},
        3,
    )


def test_a_class_that_is_unclear_is_named():
    assert "“Fighter/Wizard” is unclear" in opened(row(Class="Fighter/Wizard"))[1]
    assert "“cook” is unknown" in opened(row(Class="Cook"))[1]
    assert "The class is monk 3, and the level is 5" in refusal(row(Class="monk 3", Level=5))
    assert "The save “luck +1” is unclear" in refusal(row(Saves="luck +1"))


@pytest.mark.parametrize(("cell", "level"), [("8.0E+00", 8), ("１０", 10), ("0,25", 1), ("CR 3 (700 XP)", 3)])
def test_a_challenge_rating_as_a_spreadsheet_saves_it(cell, level):
    assert read(row(CR=cell))[0].level == level


def test_a_table_of_monsters_with_a_part_missing():
    assert "No challenge rating" in opened(row(CR="NA"))[1]
    assert "no Name column" in refusal(row(AC=14, Text=HOUND).replace("Name", "Group"))


@pytest.mark.parametrize(
    ("cells", "figures", "remark"),
    [
        ({"CR": 10, "AC": "NA", "HP": "NA"}, (12, 10), "AC is 12, HP is 10 and the size is Medium."),
        ({"Class": "fighter 5"}, (18, 44), "starting armor and HP is the class’s average."),
        ({"Class": "fighter 5", "AC": 12}, (12, 44), "so HP is the class’s average."),
        ({"Class": "cook", "HP": 7}, (12, 7), "so AC is 12 and the level is 1."),
    ],
)
def test_a_figure_that_a_row_lacks_is_named(cells, figures, remark):
    [record] = read_file(row(**cells).encode()).characters
    sheet = build_sheet(record, None, Catalog())
    [(_, note)] = remarks(record, None, sheet, Catalog())
    assert ((sheet.sheet().ac, sheet.sheet().hp), note.endswith(remark)) == (figures, True)


def test_a_stored_sheet_keeps_what_a_row_lacks():
    [before] = read(row(Class="fighter 5", AC=12, HP=30, Skills="stealth +5"))
    [record] = read_file(row(Class="fighter 5", Initiative="+7 (17)").encode()).characters
    after = build_sheet(record, before, Catalog())
    assert (after.ac, after.hp, after.skills) == (12, 30, {"stealth": 5, "initiative": 7})
    assert remarks(record, before, after, Catalog()) == []


@pytest.mark.parametrize(
    ("scores", "doubted"),
    [("3,2,2,1,1,4", "STR, DEX, CON, INT, WIS and CHA"), ("16,+2,14,3,+12,8", "DEX"), ("1,1,10,1,3,1", "")],
)
def test_scores_that_look_like_modifiers_are_queried(scores, doubted):
    warning = opened(row(Level=1).replace("16,14,14,10,12,8", scores))[1]
    assert f"modifier: {doubted}." in warning if doubted else not warning


def test_initiative_and_short_sizes():
    [sheet] = read(row(Initiative=2, Size="S"))
    assert (sheet.skills, sheet.sheet().initiative, sheet.size.name) == ({}, 2, "SMALL")
    assert "“16” is unclear" in opened(row(Armor=16))[1]
    assert "“fast” is unclear" in opened(row(Init="fast"))[1]


@pytest.mark.parametrize("year", ["2024", "2024.0", "2,024", "2.024"])
def test_rules_and_a_class_as_a_spreadsheet_saves_them(year):
    assert "slots 2" in opened(row(Class="Ｐａｌａｄｉｎ", Rules=year))[0].features


def test_a_row_keeps_the_starting_class_first():
    [record] = read_file(row(Class="Sorcerer 2 / Paladin 6").encode()).characters
    build = updated(made("paladin 6"), record.values, record)
    assert ([it.name for it in build.classes], build.sheet().ac) == (["paladin", "sorcerer"], 18)


def test_advantage_comes_back_from_an_export():
    build = made("rogue 3", bonuses="stealth advantage")
    assert read(exported(build)) == [build]
