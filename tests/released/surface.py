"""What a release offers to code and to Discord. `python -m tests.released.surface FILE` records it."""

import ast
import asyncio
import importlib
import inspect
import json
import sys
from pathlib import Path

from discord import app_commands

import bot
from bot.client import COGS, create_bot

ROOT = Path(bot.__file__).parents[1]


def arguments(thing):
    """Such as `self, seat, reason=, *, own=`, or None for what is not a function or class of ours."""
    is_cached = hasattr(thing, "cache_info") and not inspect.ismethod(thing)
    thing = inspect.unwrap(thing) if is_cached else thing
    ours = getattr(thing, "__module__", "").partition(".")[0] in ("bot", "rules")
    if not ours or not (inspect.isfunction(thing) or inspect.ismethod(thing) or inspect.isclass(thing)):
        return None
    if inspect.isclass(thing) and not inspect.isfunction(thing.__init__):
        return None
    if inspect.isclass(thing) and not thing.__init__.__module__.startswith(("bot.", "rules.")):
        return None
    words = []
    for each in inspect.signature(thing).parameters.values():
        if each.kind is each.KEYWORD_ONLY and not any(word.startswith("*") for word in words):
            words.append("*")
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        words.append(f"{stars}{each.name}{'' if each.default is each.empty else '='}")
    return ", ".join(words)


def _defined(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from ((part.id, node) for part in ast.walk(target) if isinstance(part, ast.Name))


def _names(file, module):
    """What the module defines, and what a package's __init__ passes on."""
    tree, found = ast.parse(file.read_text(encoding="utf-8")), {}
    for name, node in _defined(tree.body):
        if not name.startswith("_"):
            thing = getattr(module, name)
            found[name] = arguments(thing)
            for member, _ in _defined(node.body) if isinstance(node, ast.ClassDef) else ():
                if not member.startswith("_") and hasattr(thing, member):
                    found[f"{name}.{member}"] = arguments(getattr(thing, member))
    return found | {name: arguments(getattr(module, name)) for name in getattr(module, "__all__", ())}


def python_names():
    files = sorted(file for package in ("bot", "rules") for file in (ROOT / package).rglob("*.py"))
    paths = {".".join(f.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): f for f in files}
    return {path: _names(file, importlib.import_module(path)) for path, file in paths.items()}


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
            "python": python_names(),
        }
    file.write_text(json.dumps(surface, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(_record(Path(sys.argv[1])))
