import csv
import io

import pytest
from pytest import approx
from typer.testing import CliRunner

from bot.cli import app
from rules.refusal import Refusal
from rules.registry import GAMES


def simulate(*arguments):
    return CliRunner().invoke(app, ["simulate", *map(str, arguments)], catch_exceptions=False)


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(simulate(*arguments, "--csv", "-").stdout)))


@pytest.mark.parametrize("game", GAMES)
def test_every_game_simulates_with_no_entrants_named(game):
    result = simulate(game, "-n", 5)
    assert "Stock player" in result.stdout
    assert "Matches: 5." in result.stdout
    assert "Playing" in result.stderr


def test_a_seed_repeats_the_csv():
    first, again, other = (
        rows("face-off", "stock", "trent", "-n", 200, "--seed", seed) for seed in (7, 7, 8)
    )
    assert first == again != other
    assert [(row["seat"], row["matches"]) for row in first] == [
        ("Stock player", "200"),
        ("Trent Fischman", "200"),
    ]
    assert sum(float(row["wins"]) for row in first) == approx(1)


def test_namesakes_are_numbered_and_sides_are_kept():
    found = rows("duel", "stock@Blue", "stock@Blue", "stock", "-n", 3, "-o", "vigor=modifier")
    sides = {row["seat"]: row["side"] for row in found}
    assert sides == {"Stock player": "Blue", "Stock player 2": "Blue", "Stock player 3": "Stock player 3"}


def test_each_npc_is_played_and_charted(tmp_path):
    found = rows("faceoff", "pronk", "--each-npc", "-n", 2, "--chart", tmp_path / "chart.png")
    assert len({row["against"] for row in found if row["seat"] == "Pronk"}) == 26
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_a_roster_files_characters_play_and_their_names_stay_text(tmp_path):
    roster = tmp_path / "party.csv"
    roster.write_text("name,str,dex,con,int,wis,cha\n=Giant,30,10,30,10,10,10\n[/b]Wisp,3,10,3,10,10,10\n")
    giant, _ = rows("faceoff", "--roster", roster, "-n", 20)
    assert (giant["seat"], float(giant["wins"])) == ("'=Giant", 1)
    assert "[/b]Wisp" in simulate("faceoff", "--roster", roster, "-n", 1).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chess"], "no game “chess”"),
        (["faceoff", "stock", "nobody"], "no Face Off entrant “nobody”"),
        (["faceoff", "stock"], "at least 2"),
        (["faceoff", "stock", "stock", "stock"], "room for 2"),
        (["faceoff", "-o", "best_of"], "NAME=VALUE"),
        (["faceoff", "-o", "best_of=4"], "not possible"),
        (["faceoff", "-o", "vigor=score"], "no Face Off option"),
        (["faceoff", "stock", "pronk", "--each-npc"], "one entrant"),
        (["faceoff", "--roster", "missing.csv"], "cannot be read"),
        (["faceoff", "--csv", "missing/out.csv"], "cannot be written"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(Refusal, match=cause):
        simulate(*arguments)
