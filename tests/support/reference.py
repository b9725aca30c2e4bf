"""docs/commands.md, from the command tree. To rewrite it: `python -m tests.support.reference`."""

import asyncio
from collections import Counter
from pathlib import Path

from discord import AppCommandType, app_commands

from bot.client import COGS, create_bot

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
_OPENING = """\
# Command reference

```
/freakfest attack target: rowdy  weapon: baseball bat
```

This attacks the Rowdy Fan with a Baseball Bat. Case, spaces and hyphens do not matter in a name, and its
beginning is enough if it fits only one. Below, options in brackets may be left out.

This page is written from the bot's own command tree by `python -m tests.support.reference`.
"""
#: An option that this many commands describe in the same words is described once, at the top.
_COMMON_FROM = 3


def leaves(command):
    return [command] if isinstance(command, app_commands.Command) else list(command.walk_commands())


def reference(tree):
    groups = {
        top.name: _by_name(leaves(top)) for top in _by_name(tree.get_commands(type=AppCommandType.chat_input))
    }
    common = _common_options(command for commands in groups.values() for command in commands)
    parts = [_OPENING, "## Common options\n", _lines(f"`{name}` {common[name]}" for name in sorted(common))]
    for name, commands in groups.items():
        parts += [f"## /{name}\n", *(_entry(command, common) for command in commands)]
    menu = _by_name(tree.get_commands(type=AppCommandType.message))
    parts += ["## In a message's Apps menu\n", _lines(f"**{command.name}**" for command in menu)]
    return "\n".join(parts)


def _by_name(commands):
    return sorted(commands, key=lambda command: command.name)


def _common_options(commands):
    """Return the most frequent description of each option that recurs, by the option's name."""
    uses = Counter((it.display_name, it.description) for command in commands for it in command.parameters)
    return dict(option for option, count in reversed(uses.most_common()) if count >= _COMMON_FROM)


def _entry(command, common):
    own, shared = [], []
    for option in command.parameters:
        name = f"`{option.display_name}`" if option.required else f"`[{option.display_name}]`"
        if common.get(option.display_name) == option.description:
            shared.append(name)
        else:
            own.append(f"{name} {option.description}")
    heading = f"**`/{command.qualified_name}`** {command.description}"
    return _lines([heading, *own, *([", ".join(shared)] if shared else [])])


def _lines(lines):
    return "<br>\n".join(lines) + "\n"


async def _rewrite():
    async with create_bot("sqlite://") as bot:
        for cog in COGS:
            await bot.add_cog(cog(bot))
        PAGE.write_text(reference(bot.tree), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(_rewrite())
