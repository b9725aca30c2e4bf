"""What every cog is made of."""

import functools
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager
from types import UnionType
from typing import Annotated, Any, Concatenate, Optional, ParamSpec, TypeVar, Union, get_args, get_origin
from weakref import WeakKeyDictionary

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat.base_bot import BaseBot
from bot.chat.mentions import in_words
from bot.chat.request import Request
from bot.cogs import bounds
from bot.cogs.suggest import Suggest
from bot.lab.lab import Lab
from bot.referee.jobs import Job

P = ParamSpec("P")
C = TypeVar("C", bound="Cog")
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])
#: Options that mean the same wherever they appear.
_COMMON = {
    "post": "Your prose, shown with the roll",
    "turn_limit": "Time for each decision, such as 10m, 24h, 3d or off",
    "reroll": "Whether to spend a reroll if the roll fails",
    "reason": "Why: it is announced and recorded",
    "title": "Names it in lists, results and recaps",
    "pace": "turns, or rounds: everyone is called at once, for one move a round",
    "surge": "When to spend your surge bonus on this roll: rescue, spend or keep",
    "seat": "Who, in this channel's match",
}


class Cog(commands.Cog):
    def __init__(self, bot: BaseBot) -> None:
        self.bot = bot

    async def cog_load(self) -> None:
        own_classes = [it for it in type(self).__mro__ if it not in commands.GroupCog.__mro__]
        for owner in reversed(own_classes):
            for name, member in vars(owner).items():
                if route_name := getattr(member, "route_name", None):
                    handler = self.bot.handlers[route_name] = getattr(self, name)
                    self.bot.routes[route_name] = functools.partial(_follow_route, handler)
                if job_kind := getattr(member, "job_kind", None):
                    self.bot.jobs.reporters[job_kind] = getattr(self, name)
                if home_place := getattr(member, "home_place", None):
                    self.bot.home_parts[home_place] = getattr(self, name)

    def add_message_command(
        self, name: str, handler: Callable[[Request, discord.Message], Awaitable[None]]
    ) -> None:
        """Put a command in every message's Apps menu. It is answered privately."""

        async def callback(interaction: discord.Interaction[BaseBot], message: discord.Message) -> None:
            request = Request(interaction, in_the_open=False)
            await request.run(lambda: handler(request, message))

        self.bot.tree.add_command(app_commands.ContextMenu(name=name, callback=callback), override=True)


class GroupCog(Cog, commands.GroupCog):
    """A cog whose commands are the subcommands of its name."""


def command(
    name: str | None = None, *, public: bool = False, unless: str | None = None, moderators: bool = False
) -> Callable[
    [Callable[Concatenate[C, Request, P], Coroutine[Any, Any, None]]], app_commands.Command[Any, ..., None]
]:
    """A slash command that is handed a Request. Its docstring describes it, and `Args:` its options.

    Anyone can read the options of a command that got a public response. So a command is answered privately,
    and its news goes out as an ordinary message, unless it is `public`: none of its options can hold a
    secret. `unless` names an option that makes one use of a public command private, and is no secret itself.
    A command for `moderators` refuses anyone else before it starts, and suggests nothing to them.
    """

    def decorate(
        method: Callable[Concatenate[C, Request, P], Coroutine[Any, Any, None]],
    ) -> app_commands.Command[Any, ..., None]:
        @functools.wraps(method)
        async def callback(
            cog: C, interaction: discord.Interaction[BaseBot], /, *args: Any, **options: Any
        ) -> None:
            request = Request(interaction, in_the_open=public and not (unless and options.get(unless)))
            request.post = (options.get("post") or "").replace("\0", "").strip()

            async def work() -> None:
                if moderators:
                    await request.require_moderator()
                if request.post:
                    request.require_voice()
                await method(cog, request, *args, **await _read_options(suggests, interaction, options))

            await request.run(work)

        signature = inspect.signature(method)
        parameters, suggests = signature.parameters, dict[str, Suggest]()
        own, sent, *rest = parameters.values()
        bounded = [it.replace(annotation=_bounded(it.name, it.annotation, suggests)) for it in rest]
        callback.__signature__ = signature.replace(parameters=[own, sent, *bounded])  # type: ignore[attr-defined]
        doc = method.__doc__ or ""
        common = {key: text for key, text in _COMMON.items() if key in parameters and f" {key}: " not in doc}
        described: Any = app_commands.describe(**common)(callback)
        extras = {"public": public, "moderators": moderators}
        return app_commands.command(name=name or method.__name__, extras=extras)(described)

    return decorate


def _bounded(name: str, annotation: Any, suggests: dict[str, Suggest]) -> Any:
    """Return an option's annotation with the bounds that its name has, and note its suggestions."""
    if get_origin(annotation) in (Union, UnionType):
        return Optional[_bounded(name, get_args(annotation)[0], suggests)]  # noqa: UP045
    if isinstance(suggest := get_args(annotation)[-1] if get_origin(annotation) else None, Suggest):
        suggests[name] = suggest.at_most(bounds.longest(name))
        return Annotated[str, suggests[name]]
    span: Any = app_commands.Range
    if annotation in (int, float):
        return span[annotation, -bounds.largest(name), bounds.largest(name)]
    return span[str, None, bounds.longest(name)] if annotation is str else annotation


async def _read_options(
    suggests: Mapping[str, Suggest], interaction: discord.Interaction[BaseBot], options: dict[str, Any]
) -> dict[str, Any]:
    for name, value in options.items():
        bounds.check(name, value)
    for name, value in options.items():
        suggest = suggests.get(name)
        if value and suggest:
            options[name] = await suggest.read(interaction, value)
        if isinstance(value, str) and not (suggest and suggest.keeps_mentions):
            options[name] = await in_words(options[name], interaction, is_post=name == "post")
    return options


def route(name: str) -> Callable[[Handler], Handler]:
    """Handle the controls whose ids `bot.views.cards.route_id` made with this name.

    The method is handed a Request and then the id's parts, as `int` or `str` by its annotations.
    """

    def mark(handler: Handler) -> Handler:
        _self, _request, *parts = inspect.signature(handler).parameters.values()
        handler.route_name = name  # type: ignore[attr-defined]
        handler.route_parts = [part.annotation for part in parts]  # type: ignore[attr-defined]
        return handler

    return mark


def reports(job: type[Job]) -> Callable[[Handler], Handler]:
    """Store the news of a kind of job. The method is given the job and its last transaction."""

    def mark(handler: Handler) -> Handler:
        handler.job_kind = job.kind  # type: ignore[attr-defined]
        return handler

    return mark


def on_home(place: int) -> Callable[[Handler], Handler]:
    """Add to what `/play` shows. The method is given a transaction to read, and a `bot.views.home.Home`.

    Lines and buttons of a lower `place` come first: 10 is matches, 30 the character's deeds, 50 the sheets,
    70 starting a game and 90 being away.
    """

    def mark(handler: Handler) -> Handler:
        handler.home_place = (place, handler.__qualname__)  # type: ignore[attr-defined]
        return handler

    return mark


async def _follow_route(
    handler: Callable[..., Awaitable[None]], interaction: discord.Interaction[BaseBot], rest: str
) -> None:
    request = Request(interaction)
    await request.run(lambda: follow(handler, request, rest))


async def follow(handler: Callable[..., Awaitable[None]], request: Request, rest: str) -> None:
    """Call a route's handler with what follows the route's name in a control's id."""
    kinds = handler.route_parts  # type: ignore[attr-defined]
    parts = rest.split(":", len(kinds) - 1) if kinds else []
    await handler(request, *(kind(part) for kind, part in zip(kinds, parts, strict=True)))


#: The most seconds of the worker's time that a simulation gets: for a first look, and to be good to 1 point.
QUICK, PRECISE = 3.0, 120.0

_labs: WeakKeyDictionary[BaseBot, Lab] = WeakKeyDictionary()


def lab_of(bot: BaseBot) -> Lab:
    if bot not in _labs:
        _labs[bot] = Lab()
    return _labs[bot]


class LabCog(Cog):
    @asynccontextmanager
    async def lab(self, request: Request, *, private: bool = True) -> AsyncIterator[Lab]:
        """Take a place in the lab's queue, and defer."""
        lab = lab_of(self.bot)
        with lab.place(request.user_id):
            await request.defer(private=private)
            yield lab

    async def cog_unload(self) -> None:
        if lab := _labs.pop(self.bot, None):
            await lab.close()
        await super().cog_unload()
