"""What can be a name."""

import pytest

from rules.names import clean_name, tidy_name
from rules.refusal import Refusal


@pytest.mark.parametrize(
    "name", ["\u200b", "\u034f\u034f", "\ufe0f \u200d", "\u0301", "\u3164", "\uffa0", "\u2800"]
)
def test_a_name_of_which_nothing_shows_is_refused(name):
    with pytest.raises(Refusal, match="at least one letter"):
        clean_name(name)
    assert tidy_name(name) == "Player"


@pytest.mark.parametrize("name", ["Zoe\u0308", "❤\ufe0f", "👩\u200d🚀", "कि", "李", "?"])
def test_marks_stay_on_what_they_belong_to(name):
    assert clean_name(name) == name
