"""What a release offers to Discord. `python -m tests.released.surface FILE` records it."""

import asyncio
import inspect
import json
import sys
from pathlib import Path

from discord import app_commands

from bot.client import COGS, create_bot


def slash_commands(tree):
    """Each command's options, as `name: type` with a question mark on those that may be left out."""
    return {
        command.qualified_name: [
            f"{option.display_name}{'' if option.required else '?'}: {option.type.name}"
            for option in command.parameters
        ]
        for command in tree.walk_commands()
        if isinstance(command, app_commands.Command)
    }


def routes(client):
    """The kinds of the parts that follow each route's name in a control's id."""
    return {
        handler.route_name: [p.annotation.__name__ for p in inspect.signature(handler).parameters.values()][
            1:
        ]
        for cog in client.cogs.values()
        for _, handler in inspect.getmembers(cog, lambda member: hasattr(member, "route_name"))
    }


async def _record(file):
    async with create_bot("sqlite://") as client:
        for cog in COGS:
            await client.add_cog(cog(client))
        surface = {
            "commands": slash_commands(client.tree),
            "routes": routes(client),
        }
    file.write_text(json.dumps(surface, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(_record(Path(sys.argv[1])))
