"""Every bracket and table is cut into pictures that a phone shows whole."""

import struct

import pytest

from bot.services.tournaments.pictures import sketches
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
