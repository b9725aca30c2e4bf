"""No option takes more than it says, and the most that it takes is answered."""

import pytest
from discord import AppCommandOptionType as Kind
from discord import AppCommandType

from rules.asks import Answer, Ask, Field, Option
from rules.names import split_names
from rules.refusal import Refusal
from rules.typed_answers import read_answer
from tests.bot.cogs.duel.duels import open_duel
from tests.support.awkward import PATTERNS, awkward_uses, commands
from tests.support.scenes import encounter
from tests.support.server import said


def leaves(payload):
    for option in payload.get("options", []):
        yield from leaves(option) if option["type"] <= Kind.subcommand_group.value else [option]


def test_discord_is_told_the_bounds_of_every_text_and_number(server):
    tree = server.env.bot.tree
    options = [
        option
        for top in tree.get_commands(type=AppCommandType.chat_input)
        for option in leaves(top.to_dict(tree))
    ]
    texts = [option for option in options if option["type"] == Kind.string.value]
    numbers = [option for option in options if option["type"] in (Kind.integer.value, Kind.number.value)]
    assert texts and all(100 <= option["max_length"] <= 6000 for option in texts)
    assert numbers and all(option["min_value"] <= -9999 and option["max_value"] >= 9999 for option in numbers)


def test_every_list_has_room_for_25_of_the_longest_names(server):
    lists = {
        (name, key): option.max_value
        for name, command in commands(server.env.bot.tree).items()
        for key, option in command._params.items()
        if getattr(option._annotation, "_several", False) or (name, key) == ("mod condition", "seat")
    }
    assert ("mod give", "character") in lists
    assert not [option for option, most in lists.items() if most < len(", ".join(["x" * 32] * 25))]


async def test_the_bot_checks_them_too_for_a_client_with_an_older_form_of_the_command(server, monkeypatch):
    for top in server.env.bot.tree.get_commands(type=AppCommandType.chat_input):
        payload = top.to_dict(server.env.bot.tree)
        for option in leaves(payload):
            for bound in ("max_length", "min_value", "max_value"):
                option.pop(bound, None)
        monkeypatch.setattr(top, "to_dict", lambda tree, payload=payload: payload)
    await server.env.bot.tree.sync()
    await encounter(server)

    assert "1,200 characters, not 6,000" in await server.refused(
        server.ana, "freakfest attack", target="a," * 3000
    )
    assert "99,999" in await server.refused(server.mod, "mod day", days=10**9)


async def test_the_longest_awkward_text_is_answered_in_every_text_option(server):
    await encounter(server)
    tried = 0
    for number, (name, command) in enumerate(commands(server.env.bot.tree).items()):
        if name not in ("mod end", "mod pause", "odds"):
            for _, options in awkward_uses(command, ("a,", PATTERNS[1 + number % (len(PATTERNS) - 1)])):
                result = await server.slash(
                    server.mod if name.startswith(("mod", "setup")) else server.ana, name, **options
                )
                assert "went wrong" not in said(result), name
                tried += 1
    assert tried > 300


async def test_a_plan_of_hundreds_of_things_is_refused_at_once(server):
    await open_duel(server, {server.ana: "", server.ben: ""})
    assert "60 things at most" in await server.refused(
        server.ana, "match plan", choice="attack " + "a," * 500
    )


def test_a_name_with_commas_is_still_found_in_a_long_list():
    assert split_names("a," * 3000 + "Cleo, the Bold", ["Cleo, the Bold"]) == ["a"] * 3000 + [
        "Cleo, the Bold"
    ]


def test_an_answer_of_thousands_of_words_names_no_option():
    target = Field.among("target", "Target", ["Ben", "Cleo, the Bold"])
    ask = Ask("Ana", "move", "", [Option("attack", "Attack", fields=[target])], Answer("attack"), None)
    assert read_answer(ask, "at tack Cleo, the Bold") == Answer.of("attack", target="Cleo, the Bold")
    with pytest.raises(Refusal, match="is not possible now"):
        read_answer(ask, "a " * 3000)
