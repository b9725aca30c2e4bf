"""A moderator's preview of a story: its opening, the scenes that it tells, and the private ones it could."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.chat.audiences import HIDDEN_NAME
from bot.chat.mentions import in_words
from bot.chat.request import Request
from bot.cogs.base import Cog, route
from bot.cogs.events import messages
from bot.cogs.events.publishing import give
from bot.cogs.inbox.listing import may_read
from bot.referee import limits
from bot.referee.audience import Visibility
from bot.services.events import editing, scenes
from bot.services.events.scenes import Scene, in_a_line
from bot.store.events import Event
from bot.views.cards import Card, Row, button, route_id
from bot.views.text import clip, escape, joined, small
from rules.names import counted

_PAGE = 25


@dataclass(frozen=True, slots=True)
class View:
    """What a preview's controls carry."""

    event_id: int
    #: 1 if it comes before the end of the event.
    ending: int = 0
    page: int = 0

    @property
    def parts(self) -> tuple[int, int, int]:
        return self.event_id, self.ending, self.page


@dataclass(slots=True)
class _Choices:
    event: Event
    sight: Visibility
    #: Those that the channel may see, and the others that the moderator can read.
    public: list[Scene]
    private: list[Scene]
    #: The keys of the parts that the story has as it stands.
    told: set[str]


class Preview(Cog):
    @route("storypreview")
    async def open_preview(self, request: Request, event_id: int) -> None:
        await request.private(await preview_card(request, View(event_id), None))

    @route("storypage")
    async def turn_preview(self, request: Request, event_id: int, ending: int, page: int) -> None:
        await _redraw(request, View(event_id, ending, page))

    @route("storyscenes")
    async def pick_scenes(
        self, request: Request, event_id: int, ending: int, page: int, private: int
    ) -> None:
        sent: Any = request.interaction.data
        (select,) = (it for it in request.pressed_items(ui.Select) if it.custom_id == sent["custom_id"])
        choices, on_show = await _choices(request, event_id), {option.value for option in select.options}
        offered = [it for it in (choices.private if private else choices.public) if it.key in on_show]
        async with request.transaction() as tx:
            decide = editing.release if private else editing.choose
            await decide(tx, await editing.by_id(tx, event_id), offered, sent.get("values", ()))
        await _redraw(request, View(event_id, ending, page))

    @route("storyopening")
    async def open_form(self, request: Request, event_id: int, ending: int, page: int) -> None:
        async with request.read() as tx:
            opening = (await editing.by_id(tx, event_id)).opening
        form = ui.Modal(title="The opening", custom_id=route_id("storyopened", event_id, ending, page))
        words: ui.TextInput[Any] = ui.TextInput(
            custom_id="opening",
            style=discord.TextStyle.paragraph,
            max_length=limits.POST_LENGTH,
            required=False,
            default=opening.text[: limits.POST_LENGTH] if opening else None,
        )
        form.add_item(ui.Label(text="What the story begins with", component=words))
        await request.modal(form)

    @route("storyopened")
    async def save_opening(self, request: Request, event_id: int, ending: int, page: int) -> None:
        sent: Any = request.interaction.data
        request.post = (sent["components"][0]["component"].get("value") or "").strip()
        words = await in_words(request.post, request.interaction, is_post=True)
        async with request.transaction() as tx:
            await editing.write_opening(tx, await editing.by_id(tx, event_id), words)
        await _redraw(request, View(event_id, ending, page))

    @route("storyfile")
    async def read_story(self, request: Request, event_id: int) -> None:
        async with request.read() as tx:
            event = await editing.by_id(tx, event_id)
        await give(request, event, "html")


async def preview_card(request: Request, view: View, reward: str | None) -> Card:
    choices = await _choices(request, view.event_id)
    return await asyncio.to_thread(_card, request, view, choices, reward)


async def _redraw(request: Request, view: View) -> None:
    await request.update(await preview_card(request, view, messages.reward_on(request.pressed_blocks)))


async def _choices(request: Request, event_id: int) -> _Choices:
    async with request.read() as tx:
        event, sight = await editing.by_id(tx, event_id), tx.channel_sight
        whole = await scenes.outline(tx, event)
    seen = await asyncio.to_thread(scenes.seen, whole, event, sight)
    told = {part.key for scene in seen.scenes if not scene.left_out for part in scene.parts}
    choices, readable = _Choices(event, sight, [], [], told), dict[int, bool]()
    for scene in whole.scenes:
        channel_id = scene.parts[0].what.channel_id
        if scene.parts[0].is_seen_by(sight):
            choices.public.append(scene)
            continue
        if channel_id not in readable:
            readable[channel_id] = await may_read(request, channel_id)
        choices.private += [scene] if readable[channel_id] else []
    return choices


def _card(request: Request, view: View, choices: _Choices, reward: str | None) -> Card:
    event, pages = choices.event, max(1, *(-(-len(it) // _PAGE) for it in (choices.public, choices.private)))
    view = replace(view, page=max(0, min(view.page, pages - 1)))
    lines, rows = [f"### {escape(event.name)}", _opening(choices)], list[Row]()
    for private, some in enumerate((choices.public, choices.private)):
        told = f"{sum(scene.key in choices.told for scene in some)} of {len(some)}"
        if some and private:
            lines.append(
                f"🔒 **Private scenes released:** {told}. Every reader of this channel gets those you pick."
            )
        elif not private:
            lines.append(
                f"**Scenes told:** {told}." if some else "There is no scene yet that this channel may see."
            )
        if page := some[view.page * _PAGE : (view.page + 1) * _PAGE]:
            rows.append([_select(request, view, page, choices.told, private)])
    if pages > 1:
        back, on = (
            button(label, "storypage", event.id, view.ending, view.page + by)
            for label, by in (("Previous", -1), ("Next", 1))
        )
        back.disabled, on.disabled = view.page == 0, view.page == pages - 1
        rows.append([back, on])
        lines.append(small(f"Page {view.page + 1} of {pages}"))
    last = ("End the event", "storyend") if view.ending else ("Post it here", "recap")
    rows.append(
        [
            button("Opening", "storyopening", *view.parts),
            button("Read it", "storyfile", event.id),
            button(*last, event.id, style=ButtonStyle.success),
        ]
    )
    return Card(["\n".join(lines), *messages.reward_block(reward)], rows)


def _opening(choices: _Choices) -> str:
    opening = choices.event.opening
    if opening is None:
        return "It has no opening yet."
    if not choices.sight.sees(opening.channel_id, opening.audience):
        return "🔒 Its opening was written where fewer can read. To use it here, submit **Opening** again."
    return f"*{escape(clip(in_a_line(opening.text), 300))}*"


def _select(
    request: Request, view: View, some: Sequence[Scene], told: set[str], private: int
) -> ui.Select[Any]:
    def option(scene: Scene) -> discord.SelectOption:
        name = getattr(request.bot.get_channel(scene.parts[0].what.channel_id), "name", HIDDEN_NAME)
        later = len(scene.keys - told) if scene.key in told else 0
        facts = [f"{counted(later, 'later part')} not released" * bool(later), f"Day {scene.day}"]
        return discord.SelectOption(
            label=clip(scene.label, 100),
            description=clip(joined(*facts, f"#{name}" * (name != HIDDEN_NAME)), 100),
            value=scene.key,
            default=scene.key in told and not later,
        )

    return ui.Select(
        custom_id=route_id("storyscenes", *view.parts, private),
        placeholder="Private scenes to release" if private else "Scenes to tell",
        options=list(map(option, some)),
        min_values=0,
        max_values=len(some),
        required=False,
    )
