"""What every cog is made of."""

import functools
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat.request import Request
from bot.chat.warden import Warden

P = ParamSpec("P")
C = TypeVar("C", bound="Cog")
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])

#: Options that mean the same wherever they appear.
_COMMON = {
    "post": "Your prose, shown with the roll",
    "turn_limit": "Time for each decision, such as 10m, 24h, 3d or off",
    "reason": "Why: it is announced and recorded",
    "seat": "Who, in this channel's match",
}


class Cog(commands.Cog):
    def __init__(self, bot: Warden) -> None:
        self.bot = bot

    async def cog_load(self) -> None:
        for _, handler in inspect.getmembers(self, lambda member: hasattr(member, "route_name")):
            self.bot.routes[handler.route_name] = functools.partial(_follow_route, handler)


class GroupCog(Cog, commands.GroupCog):
    """A cog whose commands are the subcommands of its name."""


def command(
    name: str | None = None,
) -> Callable[
    [Callable[Concatenate[C, Request, P], Coroutine[Any, Any, None]]], app_commands.Command[Any, ..., None]
]:
    """A slash command that is handed a Request. Its docstring describes it, and `Args:` its options."""

    def decorate(
        method: Callable[Concatenate[C, Request, P], Coroutine[Any, Any, None]],
    ) -> app_commands.Command[Any, ..., None]:
        @functools.wraps(method)
        async def callback(
            cog: C, interaction: discord.Interaction[Warden], /, *args: Any, **options: Any
        ) -> None:
            request = Request(interaction)
            await request.run(lambda: method(cog, request, *args, **options))

        parameters = inspect.signature(method).parameters
        common = {
            key: text
            for key, text in _COMMON.items()
            if key in parameters and f" {key}: " not in (method.__doc__ or "")
        }
        described: Any = app_commands.describe(**common)(callback)
        return app_commands.command(name=name or method.__name__)(described)

    return decorate


def route(name: str) -> Callable[[Handler], Handler]:
    """Handle the controls whose ids `bot.views.cards.route_id` made with this name.

    The method is handed a Request and then the id's parts, as `int` or `str` by its annotations.
    """

    def mark(handler: Handler) -> Handler:
        handler.route_name = name  # type: ignore[attr-defined]
        return handler

    return mark


async def _follow_route(
    handler: Callable[..., Awaitable[None]], interaction: discord.Interaction[Warden], rest: str
) -> None:
    request = Request(interaction)
    kinds = [parameter.annotation for parameter in inspect.signature(handler).parameters.values()][1:]
    parts = rest.split(":", len(kinds) - 1) if kinds else []
    await request.run(
        lambda: handler(request, *(kind(part) for kind, part in zip(kinds, parts, strict=True)))
    )
