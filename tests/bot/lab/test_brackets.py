"""Every bracket and table is cut into pictures that a phone shows whole."""

import struct

import pytest

from bot.lab.brackets import Box, Line, TableRow, bracket, table
from bot.services.tournaments.pictures import last_sketch, sketches
from bot.services.tournaments.progress import Progress
from bot.services.tournaments.queries import TournamentRow
from bot.services.tournaments.state import Entrant, Tournament
from rules import codec
from rules.tournaments import Format


def drawn(format, size):
    entrants = [Entrant(f"{'W' * 29} {number}") for number in range(size)]
    tournament = Tournament("$Cup$", "faceoff", format, 1, [], ["Swim"], entrants=entrants, begun=True)
    return Progress(TournamentRow(1, 1, 1, 1, 0, codec.dump(tournament)))


@pytest.mark.parametrize("format", [Format.KNOCKOUT, Format.DOUBLE_KNOCKOUT])
def test_each_match_is_in_one_picture_of_fifteen_at_most(format):
    for size in range(2, 65):
        progress = drawn(format, size)
        boxes = [len(sketch.draw.args[-1]) for sketch in sketches(progress)]
        assert sum(boxes) == len(progress.draw.pairings) and max(boxes) <= 15


@pytest.mark.parametrize("format", Format)
def test_the_largest_is_not_much_taller_than_wide(format):
    sketch = sketches(drawn(format, 64))[0]
    width, height = struct.unpack(">II", sketch.draw()[16:24])
    assert height <= 1.7 * width and "W 0" in sketch.description


def test_a_name_that_cannot_be_drawn_is_told_apart_by_its_seed():
    def picture(name, seed):
        return table("Cup", "Table", ["Won"], [TableRow(1, name, ["0"], seed)])

    assert picture("李小龍 🐉", 3) == picture("Seed #3", 1)
    assert picture("Żółć 龍", 4) == picture("Żółć #4", 1)


@pytest.mark.parametrize("format", [Format.ROUND_ROBIN, Format.GAMES])
def test_nobody_leads_before_anything_is_played(format):
    assert not any(row.leads for row in sketches(drawn(format, 5))[0].draw.args[-1])


def test_a_stored_name_of_marks_that_take_no_room_is_drawn_as_its_seed():
    def picture(name):
        return bracket("Cup", "Bracket", [Box([Line(name, 1), Line("Ana", 2)], "Final", 0, [])])

    assert picture("\u034f\ufe0f") == picture("\u0301") == picture("Seed #1")


@pytest.mark.parametrize("format", [Format.KNOCKOUT, Format.DOUBLE_KNOCKOUT])
def test_a_match_is_drawn_below_those_that_lead_to_it_and_the_final_last(format):
    for size in (2, 5, 8, 16, 64):
        progress = drawn(format, size)
        for boxes in (sketch.draw.args[-1] for sketch in sketches(progress)):
            assert all(source < number for number, box in enumerate(boxes) for source in box.sources)
        assert last_sketch(progress).draw.args[-1][-1].tag == "Final"
