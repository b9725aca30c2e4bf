"""Files that are not what they should be."""

import json
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from rules.refusal import Refusal
from tests.bot.services.imports.dnd.samples import beyond, foundry, modifier, monster, opened
from tests.bot.services.imports.files import read, refusal

REFUSED = {
    "a PDF": b"%PDF-1.7\n1 0 obj",
    "keys title and pages": {"title": "Notes", "pages": []},
    "unknown shape": [1, 2],
    "an empty list": [],
    "privacy to Public": {"success": False, "message": "No", "data": {"serverMessage": "No"}},
    "only lists names": {"count": 1, "results": [{"index": "imp", "name": "Imp", "url": "/imp"}]},
    "cut short at line 1": json.dumps(monster())[:-9],
    "over 64 levels": "[" * 100_000,
    "over 100,000 lines": "a\n" * 100_001,
    "far too long": '{"a": ' + "9" * 5000 + "}",
    "over 1,000 creatures": [monster()] * 1001,
    "Entry 2 (Elk): “strength” should be a number": [monster(), monster("Elk", strength="big")],
    "no value for “hit_points”": monster(hit_points=None),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause(cause):
    assert cause in refusal(REFUSED[cause])


def test_a_megabyte_of_story_fits_and_is_not_kept():
    sheet, _ = opened(beyond(notes={"backstory": '[{"' * 300_000}))
    assert sheet == opened(beyond())[0]


def spoiled(value, odd):
    """The document with each one of its parts, in turn, replaced."""
    yield odd
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for part in spoiled(value[key], odd):
            copy = value.copy()
            copy[key] = part
            yield copy


@pytest.mark.parametrize("odd", [None, "\ud800", -1, 1e300, [[]], {"value": {}}], ids=ascii)
def test_a_value_of_the_wrong_kind_is_never_a_crash(odd):
    documents = [beyond(modifier("bonus", "armor-class", 1), stats=beyond()["stats"]), foundry(), monster()]
    for document in (each for whole in documents for each in spoiled(whole, odd) if isinstance(each, dict)):
        with suppress(Refusal):
            [sheet] = read(document)
            assert 1 <= sheet.level <= 30


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"id": 1,', '"id": 1.0,'),
        ("proficiency", "Ｐroficiency."),
        ("Wren", "\\u001b[32mWren"),
        ("", "// Mine\n"),
    ],
)
def test_json_that_a_person_or_another_program_has_touched(old, new):
    assert opened(json.dumps(beyond()).replace(old, new, 1)) == opened(beyond())


def test_the_readers_wait_for_a_file():
    code = "import sys, bot.cogs.imports.commands, bot.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not re.search(r"imports\.dnd\.(reading|beyond|foundry|monsters|statblocks|documents)", loaded)
