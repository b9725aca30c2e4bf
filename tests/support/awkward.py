"""The longest awkward text for every text option of the command tree."""

from discord import AppCommandOptionType as Kind
from discord import app_commands

PATTERNS = ("a,", "a ", ",", " ", "a\n", "1", "1d6+", "(", "a:", "-", "all,", "with ", "\\", "é😀", "<@1>")
_OPENINGS = {"choice": "attack "}
_PLAIN = {"target": "Ben", "targets": "Ben", "seat": "Ben", "character": "Ana", "amount": "1", "dice": "1d6"}
_PLAIN |= {"choice": "pass", "maneuver": "attack", "name": "Chair", "kind": "melee", "damage": "1"}


def commands(tree):
    found = (command for command in tree.walk_commands() if isinstance(command, app_commands.Command))
    return {command.qualified_name: command for command in found}


def required_options(command):
    """Something of the right type for each option that cannot be left out."""
    plain = {Kind.integer: 10, Kind.attachment: ("cast.csv", b"Name")}
    return {
        option.display_name: _PLAIN.get(option.name, "x")
        if option.type is Kind.string
        else plain[option.type]
        for option in command.parameters
        if option.required
    }


def awkward_uses(command, patterns=PATTERNS):
    """Options for the command, with each of its text options in turn as long as it may be."""
    for option in command.parameters:
        for pattern in patterns if option.type is Kind.string else ():
            text = _OPENINGS.get(option.name, "") + pattern * option.max_value
            yield (
                option.display_name,
                required_options(command) | {option.display_name: text[: option.max_value]},
            )
