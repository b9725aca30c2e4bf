"""/event: an evening or a chapter of play, from its start to its recap."""

import asyncio
from typing import Annotated

from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.admin.undo_button import passed_over, with_undo
from bot.cogs.base import GroupCog, command, reports, route
from bot.cogs.events import messages
from bot.cogs.events.narration import Narration
from bot.cogs.events.preview import Preview, View, confirm, preview_card
from bot.cogs.events.publishing import Edition, give
from bot.cogs.events.story.files import FORMATS
from bot.cogs.suggest import Suggestions, among, from_server
from bot.referee import rulings
from bot.referee.transaction import Transaction
from bot.services.checks.queries import open_by_user
from bot.services.events import editing, events, recaps
from bot.services.events.events import Ending
from bot.store import events as stored_events
from bot.store import matches
from bot.views.cards import Card, button, cards
from bot.views.entries import story
from bot.views.text import escape, small
from rules.names import fold, pick
from rules.refusal import Refusal


async def _names(tx: Transaction) -> Suggestions:
    return dict.fromkeys(event.name for event in await stored_events.find(tx.connection, tx.guild_id))


class Events(Narration, Preview, GroupCog, name="event", description="An evening or a chapter of Freak Fest"):
    @command(public=True, moderators=True)
    async def start(self, request: Request, name: str) -> None:
        """Begin an event, whose fights, checks and finds make its recap (moderators)

        Args:
            name: Such as Night at the Carnival
        """
        async with request.transaction() as tx:
            news = await events.start(tx, name)
            advice = small("`/event status` shows what is going on, and who is still standing.")
            await announce(tx, cards([*story([news]), advice]))

    @command("status")
    async def show_status(self, request: Request) -> None:
        """See every open fight and check, whom each awaits, and who is hurt or dead"""
        async with request.read() as tx:
            now = await events.status(tx)
        await request.private(await asyncio.to_thread(messages.status_cards, now, tx.guild_id))

    @command()
    async def recap(self, request: Request, event: Annotated[str, from_server(_names)] | None = None) -> None:
        """Read what happened, who fell and who found what

        Args:
            event: An earlier one; the latest if left out
        """
        async with request.read() as tx:
            # A moderator can post what they read, so they read what the channel may.
            sight = tx.channel_sight if tx.is_moderator else tx.sight
            told = await recaps.recap(tx, await events.named(tx, event), sight)
        rows = [[button("Post it here", "recap", told.event.id)]] if tx.is_moderator else []
        await request.private(await asyncio.to_thread(messages.recap_cards, told, tx.guild_id, rows))

    @route("recap")
    async def post_recap(self, request: Request, event_id: int) -> None:
        async with request.read() as tx:
            event = await editing.by_id(tx, event_id)
        edition = await Edition.of(self.bot, request.caller, event)
        async with request.transaction() as tx:
            await edition.announce(tx)
        await edition.follow_up(request)

    @command("story")
    async def give_story(
        self,
        request: Request,
        event: Annotated[str, from_server(_names)] | None = None,
        format: Annotated[str, among(*FORMATS)] = "html",
    ) -> None:
        """Get the story as a file: the narration, the posts and the fights that this channel may see

        Args:
            event: An earlier one; the latest if left out
            format: html (the default) or markdown
        """
        format = "markdown" if fold(format) == "md" else pick(format, FORMATS, "format")
        async with request.read() as tx:
            chosen = await events.named(tx, event)
        rows = [
            [
                button("Opening and scenes", "storypreview", chosen.id),
                button("Post it here", "recap", chosen.id),
            ]
        ]
        await give(request, chosen, format, rows if tx.is_moderator else [])

    @command(moderators=True)
    async def end(self, request: Request, reward: str | None = None, preview: bool = False) -> None:
        """End the event, post its recap and story, and reward those who took part (moderators)

        Args:
            reward: For each of them, such as 50 coins, Bandage x2
            preview: True first lets you write an opening and choose the scenes
        """
        if not preview:
            await _end_or_ask(request, reward)
            return
        async with request.read() as tx:
            event = (await Ending.of(tx, reward)).event
        await request.private(await preview_card(request, View(event.id, ending=1), reward))

    @route("storyend")
    async def end_after_preview(self, request: Request, event_id: int, draft: int) -> None:
        reward = messages.reward_on(request.pressed_blocks)
        async with request.read() as tx:
            await _require_going(tx, event_id, reward)
        await confirm(request, event_id, draft, "Ending the event.")
        await _end_or_ask(request, reward)

    @route("storypost")
    async def post_after_preview(self, request: Request, event_id: int, draft: int) -> None:
        await confirm(request, event_id, draft, "Posting the recap.")
        await self.post_recap(request, event_id)

    @route("endevent")
    async def confirm_end(self, request: Request, event_id: int, with_fights: int) -> None:
        reward = messages.reward_on(request.pressed_blocks)
        async with request.read() as tx:
            await _require_going(tx, event_id, reward)
            won = await events.won_fights(tx) if with_fights else []
        for row in won:
            async with request.transaction() as tx, tx.match(row.id) as action:
                if action.loaded.at_rest:
                    rulings.end(action, "")
        await request.update(Card(["Ending the event."]))
        await _end(request, reward)

    @reports(Ending)
    async def report_ending(self, tx: Transaction, job: Ending) -> None:
        await announce(tx, with_undo(cards(story(job.entries)), job.reversal))


async def _end_or_ask(request: Request, reward: str | None) -> None:
    async with request.read() as tx:
        event, won = (await Ending.of(tx, reward)).event, await events.won_fights(tx)
    if won:
        await request.private(messages.won_fights_card(event, won, reward))
    else:
        await _end(request, reward)


async def _require_going(tx: Transaction, event_id: int, reward: str | None) -> None:
    tx.require_moderator()
    if (await Ending.of(tx, reward)).event.id != event_id:
        raise Refusal("That event is over, and another has begun.")


async def _end(request: Request, reward: str | None) -> None:
    async with request.read() as tx:
        job = await Ending.of(tx, reward)
        is_open = await matches.count_open(tx.connection, tx.guild_id) or await open_by_user(tx)
    edition = await Edition.of(request.bot, request.caller, job.event)
    await request.run_job(job, edition.announce)
    await edition.follow_up(request)
    advice = ["The event is over. Some fights or checks are still open: see `/event status`."]
    await passed_over(request, job, [*(advice if is_open else []), *map(escape, job.remarks)])
