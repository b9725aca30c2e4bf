import pytest

from bot.referee.durations import read_limit, write_limit
from rules.refusal import Refusal


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        ("10m", 600),
        ("24H", 86_400),
        ("3 days", 259_200),
        ("1h 30m", 5400),
        ("1.5h", 5400),
        ("1w", 604_800),
        ("Off", None),
    ],
)
def test_limits_are_read_as_people_write_them(typed, seconds):
    assert read_limit(typed) == seconds
    assert read_limit(write_limit(seconds)) == seconds


@pytest.mark.parametrize("typed", ["", "10", "soon", "-5m", "0m", "31d", "30s", "9" * 400 + "d"])
def test_anything_else_is_refused(typed):
    with pytest.raises(Refusal, match="turn limit"):
        read_limit(typed)
