"""Reading a simulated channel's messages."""

from collections.abc import Iterator
from typing import TypeVar

import discord

Part = TypeVar("Part", bound=discord.Component)


def parts(message: discord.Message, kind: type[Part]) -> list[Part]:
    """The message's components of one kind, however deeply they are nested."""

    def walk(components: list[discord.Component]) -> Iterator[discord.Component]:
        for component in components:
            yield component
            yield from walk(getattr(component, "children", []))

    return [part for part in walk(list(message.components)) if isinstance(part, kind)]


def text_of(message: discord.Message) -> str:
    blocks = [part.content for part in parts(message, discord.TextDisplay)]
    return "\n".join(filter(None, [message.content, *blocks]))


def labels_of(message: discord.Message) -> list[str]:
    return [part.label or "" for part in parts(message, discord.Button)]
