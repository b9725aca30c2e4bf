"""A release's commands, options and posted buttons keep working."""

import json
from pathlib import Path

import pytest

from tests.released.surface import routes, slash_commands


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.surface.json")), ids=lambda file: file.stem)
def then(request):
    return json.loads(request.param.read_text(encoding="utf-8"))


def test_every_command_takes_the_options_that_it_took(then, server):
    now = slash_commands(server.env.bot.tree)
    for name, options in then["commands"].items():
        assert all(option in now[name] or option.replace(":", "?:") in now[name] for option in options), name
        assert all("?" in option for option in now[name] if option not in options), name


def test_every_posted_button_finds_its_route(then, server):
    assert then["routes"].items() <= routes(server.env.bot).items()
