"""A moderator's preview of a story: its opening, the scenes that it tells, and the private ones it could."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.chat.audiences import HIDDEN_NAME
from bot.chat.mentions import in_words
from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, route
from bot.cogs.events import messages, posted
from bot.cogs.events.publishing import give
from bot.cogs.inbox.listing import may_read
from bot.referee import limits
from bot.referee.audience import Visibility
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.services.events import drafts, editing, scenes, stretches
from bot.services.events.scenes import Scene, in_a_line
from bot.services.events.stretches import Stretch
from bot.store.changes import Reversal
from bot.store.events import Event
from bot.views.cards import Card, Row, button, route_id
from bot.views.text import clip, escape, joined, small
from rules.names import few

_PAGE = 25


@dataclass(frozen=True, slots=True)
class View:
    """What a preview's controls carry."""

    event_id: int
    #: 1 if it comes before the end of the event.
    ending: int = 0
    page: int = 0
    #: 0 until something has been chosen.
    draft: int = 0

    @property
    def parts(self) -> tuple[int, int, int, int]:
        return self.event_id, self.ending, self.page, self.draft


@dataclass(slots=True)
class _Offer:
    """A scene, or as much of one as is told or is not, or a stretch of a fight."""

    label: str
    day: int
    channel_id: int
    keys: list[str]
    is_told: bool
    remark: str = ""


@dataclass(slots=True)
class _Choices:
    #: As the draft would leave it.
    event: Event
    sight: Visibility
    #: What the channel may see, and the rest that the moderator can read.
    public: list[_Offer] = field(default_factory=list)
    private: list[_Offer] = field(default_factory=list)
    #: The titles of the fights that are still open, and whether the channel may see each.
    open_fights: list[tuple[str, bool]] = field(default_factory=list)


class Preview(Cog):
    @route("storypreview")
    async def open_preview(self, request: Request, event_id: int) -> None:
        await request.private(await preview_card(request, View(event_id), None))

    @route("storypage")
    async def turn_preview(self, request: Request, event_id: int, ending: int, page: int, draft: int) -> None:
        await _redraw(request, View(event_id, ending, page, draft))

    @route("storyscenes")
    async def pick_scenes(
        self, request: Request, event_id: int, ending: int, page: int, draft: int, private: int
    ) -> None:
        sent: Any = request.interaction.data
        (select,) = (it for it in request.pressed_items(ui.Select) if it.custom_id == sent["custom_id"])
        view, picked = View(event_id, ending, page, draft), sent.get("values", ())
        changed = {it.value for it in select.options if it.default != (it.value in picked)}
        choices = await _choices(request, view)
        offers = [it for it in (choices.private if private else choices.public) if it.keys[0] in changed]
        async with request.transaction() as tx:
            kept = drafts.find(tx, event := await editing.by_id(tx, event_id), draft)
            chosen = kept.released if private else kept.told
            chosen.update({key: it.keys[0] in picked for it in offers for key in it.keys})
            await drafts.keep(tx, event, kept)
        await _redraw(request, replace(view, draft=kept.id))

    @route("storyopening")
    async def open_form(self, request: Request, event_id: int, ending: int, page: int, draft: int) -> None:
        async with request.read() as tx:
            opening = (await _drafted(tx, event_id, draft)).opening
        form = ui.Modal(title="The opening", custom_id=route_id("storyopened", event_id, ending, page, draft))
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
    async def save_opening(self, request: Request, event_id: int, ending: int, page: int, draft: int) -> None:
        sent: Any = request.interaction.data
        request.post = (sent["components"][0]["component"].get("value") or "").strip()
        words = await in_words(request.post, request.interaction, is_post=True)
        async with request.transaction() as tx:
            kept = drafts.find(tx, event := await editing.by_id(tx, event_id), draft)
            kept.opening = checked_post(words) or ""
            await drafts.keep(tx, event, kept)
        await _redraw(request, View(event_id, ending, page, kept.id))

    @route("storyfile")
    async def read_story(self, request: Request, event_id: int, draft: int) -> None:
        async with request.read() as tx:
            event = await _drafted(tx, event_id, draft)
        await give(request, event, "html", is_draft=bool(draft))

    @route("storysave")
    async def save(self, request: Request, event_id: int, draft: int) -> None:
        await confirm(request, event_id, draft, "`/event story` gives the story.")

    @route("storycancel")
    async def cancel(self, request: Request, event_id: int, draft: int) -> None:
        async with request.transaction() as tx:
            await drafts.drop(tx, await editing.by_id(tx, event_id), draft)
        await request.update(Card(["Cancelled. Nothing has changed."]))


async def confirm(request: Request, event_id: int, draft: int, news: str) -> None:
    """Make a preview's choices the story's own, and put the news in its place."""
    reversal = Reversal("the choice of a story’s opening and scenes", public=True, ruling=True)
    async with request.transaction(reversal) as tx:
        event = await editing.by_id(tx, event_id)
        await posted.withdraw_releases(
            tx, event, await drafts.confirm(tx, event, drafts.find(tx, event, draft))
        )
    await request.update(
        with_undo([Card([f"Your choices are saved. {news}" if reversal.id else news])], reversal)[0]
    )


async def preview_card(request: Request, view: View, reward: str | None) -> Card:
    return await asyncio.to_thread(_card, request, view, await _choices(request, view), reward)


async def _redraw(request: Request, view: View) -> None:
    await request.update(await preview_card(request, view, messages.reward_on(request.pressed_blocks)))


async def _drafted(tx: Transaction, event_id: int, draft: int) -> Event:
    event = await editing.by_id(tx, event_id)
    return drafts.applied(tx, event, drafts.find(tx, event, draft))


async def _choices(request: Request, view: View) -> _Choices:
    async with request.read() as tx:
        event, sight = await _drafted(tx, view.event_id, view.draft), tx.channel_sight
        whole = await scenes.outline(tx, event)
        moved = await stretches.unseen(tx, whole.scenes, sight)
    channels = {it.parts[0].what.channel_id for it in whole.scenes} | {it.channel_id for it in moved}
    readable = {it for it in channels if await may_read(request, it)}
    return await asyncio.to_thread(_offered, _Choices(event, sight), whole.scenes, moved, readable)


def _offered(choices: _Choices, whole: list[Scene], moved: list[Stretch], readable: set[int]) -> _Choices:
    left_out, released = {*choices.event.left_out}, scenes.released_to(choices.event, choices.sight)
    shown = released - left_out
    for scene in whole:
        first, is_public = scene.parts[0].what, scene.parts[0].is_seen_by(choices.sight)
        if not (is_public or first.channel_id in readable):
            continue
        if is_open := scenes.is_open_fight(first):
            choices.open_fights.append((scene.title, is_public))
        # To release an open fight would be to release what has yet to be written in it.
        for number, it in enumerate(
            scene.split(left_out if is_public else shown) if is_public or not is_open else ()
        ):
            is_told = it.key not in left_out if is_public else it.key in shown
            remark = "Written since" if number else "Still open" if is_open else ""
            offer = _Offer(
                it.label, it.day, first.channel_id, [part.key for part in it.parts], is_told, remark
            )
            (choices.public if is_public else choices.private).append(offer)
    choices.private += [
        _Offer(f"Part of {it.scene.title}", it.scene.day, it.channel_id, it.keys, it.keys[0] in released)
        for it in moved
        if it.channel_id in readable
    ]
    return choices


def _card(request: Request, view: View, choices: _Choices, reward: str | None) -> Card:
    event, pages = choices.event, max(1, *(-(-len(it) // _PAGE) for it in (choices.public, choices.private)))
    view = replace(view, page=max(0, min(view.page, pages - 1)))
    lines, rows = [f"### {escape(event.name)}", _opening(choices)], list[Row]()
    for private, some in enumerate((choices.public, choices.private)):
        told = f"{sum(it.is_told for it in some)} of {len(some)}"
        if some and private:
            lines.append(
                f"🔒 **Private scenes to release:** {told}. Every reader of this channel will get those."
            )
        elif not private:
            lines.append(
                f"**Scenes told:** {told}." if some else "There is no scene yet that this channel may see."
            )
        if page := some[view.page * _PAGE : (view.page + 1) * _PAGE]:
            rows.append([_select(request, view, page, private)])
    for is_public, fate in (
        (True, "told as far as it has gone"),
        (False, "to be released once it has ended"),
    ):
        if titles := [title for title, it in choices.open_fights if it is is_public]:
            lines.append(f"⚔️ **Still open,** and {fate}: {escape(clip(few(titles), 300))}.")
    if pages > 1:
        back, on = (
            button(label, "storypage", event.id, view.ending, view.page + by, view.draft)
            for label, by in (("Previous", -1), ("Next", 1))
        )
        back.disabled, on.disabled = view.page == 0, view.page == pages - 1
        rows.append([back, on])
        lines.append(small(f"Page {view.page + 1} of {pages}"))
    label, target = ("End the event", "storyend") if view.ending else ("Save", "storysave")
    ids = event.id, view.draft
    posting = [] if view.ending else [button("Save and post", "storypost", *ids)]
    rows.append([button("Opening", "storyopening", *view.parts), button("Read it", "storyfile", *ids)])
    rows.append(
        [
            button(label, target, *ids, style=ButtonStyle.success),
            *posting,
            button("Cancel", "storycancel", *ids),
        ]
    )
    lines.append(small(f"Nothing changes for anyone else until you press {label}."))
    return Card(["\n".join(lines), *messages.reward_block(reward)], rows)


def _opening(choices: _Choices) -> str:
    opening = choices.event.opening
    if opening is None:
        return "It has no opening yet."
    if not choices.sight.sees(opening.channel_id, opening.audience):
        return "🔒 Its opening was written where fewer can read. To use it here, submit **Opening** again."
    return f"*{escape(clip(in_a_line(opening.text), 300))}*"


def _select(request: Request, view: View, some: Sequence[_Offer], private: int) -> ui.Select[Any]:
    def option(offer: _Offer) -> discord.SelectOption:
        name = getattr(request.bot.get_channel(offer.channel_id), "name", HIDDEN_NAME)
        return discord.SelectOption(
            label=clip(offer.label, 100),
            description=clip(
                joined(offer.remark, f"Day {offer.day}", f"#{name}" * (name != HIDDEN_NAME)), 100
            ),
            value=offer.keys[0],
            default=offer.is_told,
        )

    return ui.Select(
        custom_id=route_id("storyscenes", *view.parts, private),
        placeholder="Private scenes to release" if private else "Scenes to tell",
        options=list(map(option, some)),
        min_values=0,
        max_values=len(some),
        required=False,
    )
