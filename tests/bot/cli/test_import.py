"""`dicewarden import`"""

import asyncio
import json

import pytest
from typer.testing import CliRunner

from bot.cli import app
from tests.bot.services.imports.dnd.samples import HOUND, foundry
from tests.support.databases import sql

ROSTER = "Name;STR;DEX;INT;HP;Class\nZoë;+2;−1;0;18;"


@pytest.fixture
def run(tmp_path, monkeypatch, database_url):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", database_url)

    def run(text, *options, typed=None):
        (tmp_path / "cast.csv").write_text(text, encoding="utf-8")
        return CliRunner().invoke(app, ["import", "cast.csv", *options], input=typed)

    return run


def stored(url):
    return asyncio.run(sql(url, "SELECT guild_id, owner_id, name FROM characters"))


def test_check_prints_the_records_and_touches_no_database(run, tmp_path):
    [zoe] = json.loads(run(ROSTER + "Stoner", "--check").stdout)
    wanted = {"name": "Zoë", "strength": 2, "dexterity": -1, "health": 18, "class_name": "Stoner"}
    assert zoe.items() >= wanted.items()
    [rex] = json.loads(
        run("Name,STR,DEX,CON,INT,WIS,CHA,Health,Snack\nRex,8,9,10,11,12,13,44,figs", "--check").stdout
    )
    assert rex.items() >= {"type": "dnd", "charisma": 13, "hp": 44, "size": "medium"}.items()
    assert [file.name for file in tmp_path.iterdir()] == ["cast.csv"]


def test_it_shows_the_changes_and_asks_before_storing(run, database_url):
    declined = run(ROSTER, "--server", "7", "--user", "8", typed="n\n")
    assert "New Freak Fest sheet Zoë: Strength 2" in declined.stdout
    assert (declined.exit_code, stored(database_url)) == (1, [])
    assert "Imported: 1 character added." in run(ROSTER, "--server", "7", "--user", "8", "--yes").stdout
    assert stored(database_url) == [(7, 8, "Zoë")]
    assert "Nothing to import" in run(ROSTER, "--server", "7").stdout


def test_it_needs_a_server_and_an_owner_for_new_characters(run):
    assert "--server" in str(run(ROSTER).exception)
    assert "Row 2: Zoë is new and has no player" in str(run(ROSTER, "--server", "7").exception)


def test_a_missing_file_is_one_sentence(tmp_path):
    result = CliRunner().invoke(app, ["import", str(tmp_path / "gone.csv"), "--check"])
    assert "gone.csv cannot be read" in str(result.exception)


def test_check_prints_whole_bonuses_and_the_previews_warnings(run):
    [osk] = json.loads(run(json.dumps(foundry(skills={"ath": {"value": 1}})), "--check").stdout)
    assert (osk["saves"], osk["skills"]) == ({"strength": 5, "constitution": 4}, {"athletics": 5})
    assert "Bog Hound: Two sizes" in run(HOUND.replace("Large", "Large or Huge"), "--check").stderr
    assert "Ana: Health is above" in run("Name,STR,DEX,INT,HP,Max HP\nAna,1,1,1,30,20", "--check").stderr
