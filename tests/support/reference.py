"""docs/commands.md, from the command tree. To rewrite it: `python -m tests.support.reference`."""

import asyncio
from pathlib import Path

from discord import AppCommandType, app_commands

from bot.client import COGS, create_bot

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
_OPENING = """\
# Command reference

Options in brackets may be left out. Names and option values are matched without regard to case, spaces or
hyphens, and a name's beginning is enough if it fits only one. `dicewarden --help` lists the command line.

This page is written from the bot's own command tree by `python -m tests.support.reference`.
"""


def leaves(command):
    return [command] if isinstance(command, app_commands.Command) else list(command.walk_commands())


def reference(tree):
    parts = [_OPENING]
    for top in sorted(tree.get_commands(type=AppCommandType.chat_input), key=lambda command: command.name):
        rows = [_row(command) for command in sorted(leaves(top), key=lambda command: command.name)]
        parts.append(
            "\n".join([f"## /{top.name}\n", "| Command | Does | Options |", "|---|---|---|", *rows, ""])
        )
    return "\n".join(parts)


def _row(command):
    options = [
        f"`{option.display_name if option.required else f'[{option.display_name}]'}` {option.description}"
        for option in command.parameters
    ]
    cells = [f"`/{command.qualified_name}`", command.description, "<br>".join(options)]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


async def _rewrite():
    async with create_bot("sqlite://") as bot:
        for cog in COGS:
            await bot.add_cog(cog(bot))
        PAGE.write_text(reference(bot.tree), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(_rewrite())
