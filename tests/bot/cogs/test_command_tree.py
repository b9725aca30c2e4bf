"""The public surface: that it fits Discord, and that the manual and /help describe it as it is."""

import re

import pytest
from discord import AppCommandType

from bot.views.help import TOPICS, help_card, welcome
from tests.support.awkward import commands
from tests.support.limits import assert_card_fits
from tests.support.reference import PAGE, leaves, reference
from tests.support.server import said

ROOT = PAGE.parents[1]


@pytest.fixture
def tree(server):
    return server.env.bot.tree


def characters_in(payload):
    own = len(payload["name"]) + len(payload.get("description", "")) + len(str(payload.get("value", "")))
    return own + sum(map(characters_in, [*payload.get("options", []), *payload.get("choices", [])]))


def test_every_command_fits_discords_limits_and_is_described(tree):
    for top in tree.get_commands(type=AppCommandType.chat_input):
        assert characters_in(top.to_dict(tree)) <= 8000, top.name
        assert len(leaves(top)) <= 25
    for name, command in commands(tree).items():
        assert len(command.parameters) <= 25
        for part in (command, *command.parameters):
            # discord.py writes an ellipsis for a description that is missing or that it had to cut.
            assert len(part.name) <= 32 and len(part.description) <= 100, (name, part.name)
            assert not part.description.endswith("…"), (name, part.name)


def test_the_reference_page_matches_the_command_tree(tree):
    assert PAGE.read_text(encoding="utf-8") == reference(tree), "run: python -m tests.support.reference"


def test_every_command_named_in_the_manual_the_help_or_a_message_exists(tree):
    known = commands(tree)
    groups = "|".join({name.split()[0] for name in known if " " in name})
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "bot").rglob("*.md")]
    for page in pages:
        named = re.findall(rf"`/((?:{groups}) \w+)", page.read_text(encoding="utf-8"))
        assert set(named) <= set(known), page.name
    for module in [*(ROOT / "bot").rglob("*.py"), *(ROOT / "rules").rglob("*.py")]:
        named = re.findall(
            rf"[ `]/((?:{groups}) (?!commands?\b|and\b)[a-z]+)", module.read_text(encoding="utf-8")
        )
        assert set(named) <= set(known), module


async def test_help_opens_on_the_next_step_and_turns_to_each_game(server):
    opened = await server.slash(server.ana, "help")
    assert opened.ephemeral and "/faceoff challenge" in said(opened)
    assert "Vigor" in said(await server.click(server.ana, "Dueling", opened))
    assert "Endurance" in said(await server.slash(server.ana, "help", topic="Face-Off"))
    assert "freakfest" in await server.refused(server.ana, "help", topic="chess")


def test_every_help_page_fits_a_message():
    for card in (welcome(), *map(help_card, TOPICS)):
        assert_card_fits(card)
