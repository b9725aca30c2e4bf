"""Whatever was written against a release keeps working: its names, arguments, commands and buttons."""

import importlib
import json
import subprocess
import sys
from functools import reduce
from pathlib import Path

import pytest

from tests.released.surface import arguments, routes, slash_commands


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.surface.json")), ids=lambda file: file.stem)
def then(request):
    return json.loads(request.param.read_text(encoding="utf-8"))


def split(signature):
    """The arguments that can be given by position, and the rest."""
    words = signature.split(", ") if signature else []
    stars = next((index for index, word in enumerate(words) if word.startswith("*")), len(words))
    return words[:stars], [word for word in words[stars:] if word != "*"]


def takes_every_old_call(old, new):
    (old_placed, old_named), (placed, named) = split(old), split(new)
    before, now = {*old_placed, *old_named}, {*placed, *named}
    in_place = [word.rstrip("=") for word in placed[: len(old_placed)]] == [w.rstrip("=") for w in old_placed]
    kept = all(word in now or f"{word}=" in now for word in before)
    return in_place and kept and all(word.endswith("=") or word.startswith("*") for word in now - before)


@pytest.mark.parametrize(
    ("new", "fits"),
    [("a, b=, c=, *, d=", True), ("a=, b=", True), ("b=, a", False), ("a, b", False), ("a, b=, *, c", False)],
)
def test_what_counts_as_the_same_arguments(new, fits):
    assert takes_every_old_call("a, b=", new) is fits


def test_every_module_name_and_argument_is_still_there(then):
    for path, names in then["python"].items():
        module = importlib.import_module(path)
        parent, _, child = path.rpartition(".")
        assert not parent or getattr(__import__(parent, fromlist=[child]), child) is module, path
        for name, signature in names.items():
            thing = reduce(getattr, name.split("."), module)
            assert signature is None or takes_every_old_call(signature, arguments(thing)), (path, name)


def test_a_star_import_gives_what_it_gave(then):
    for path, names in then["python"].items():
        given = {}
        exec(f"from {path} import *", given)
        is_listed = "__all__" in vars(importlib.import_module(path))
        assert is_listed or {name for name in names if "." not in name} <= given.keys(), path


def test_a_moved_module_is_still_an_attribute_of_its_package():
    program = (
        "import bot.client, rules.duel; rules.duel.moves.Hand, bot.referee.custody.settle, rules.spelling"
    )
    subprocess.run([sys.executable, "-c", program], check=True, cwd=Path(__file__).parents[2])


def test_every_command_takes_the_options_that_it_took(then, server):
    now = slash_commands(server.env.bot.tree)
    for name, options in then["commands"].items():
        assert all(option in now[name] or option.replace(":", "?:") in now[name] for option in options), name
        assert all("?" in option for option in now[name] if option not in options), name


def test_every_posted_button_finds_its_route(then, server):
    assert then["routes"].items() <= routes(server.env.bot).items()
