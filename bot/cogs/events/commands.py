"""/event: an evening or a chapter of play, from its start to its recap."""

import asyncio
from typing import Annotated

from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.admin.undo_button import passed_over, with_undo
from bot.cogs.base import GroupCog, command, reports, route
from bot.cogs.events import messages
from bot.cogs.suggest import Suggestions, from_server
from bot.referee.transaction import Visit
from bot.services.checks.queries import open_by_user
from bot.services.events import events, recaps, status
from bot.services.events.events import Ending
from bot.store import events as stored_events
from bot.store import matches
from bot.store.events import Event
from bot.views.cards import Card, button, cards
from bot.views.entries import story
from bot.views.text import escape, small
from rules.refusal import Refusal


async def _names(visit: Visit) -> Suggestions:
    return dict.fromkeys(event.name for event in await stored_events.find(visit.connection, visit.guild_id))


class Events(GroupCog, name="event", description="An evening or a chapter of Freak Fest"):
    @command(public=True, moderators=True)
    async def start(self, request: Request, name: str) -> None:
        """Begin an event, whose fights, checks and finds make its recap (moderators)

        Args:
            name: Such as Night at the Carnival
        """
        async with request.transaction() as visit:
            news = await events.start(visit, name)
            advice = small("`/event status` shows what is going on, and who is still standing.")
            await announce(visit, cards([*story([news]), advice]))

    @command("status")
    async def show_status(self, request: Request) -> None:
        """See every open fight and check, whom each awaits, and who is hurt or dead"""
        async with request.read() as visit:
            now = await status.status(visit)
        await request.private(await asyncio.to_thread(messages.status_cards, now, visit.guild_id))

    @command()
    async def recap(self, request: Request, event: Annotated[str, from_server(_names)] | None = None) -> None:
        """Read what happened, who fell and who found what

        Args:
            event: An earlier one; the latest if left out
        """
        async with request.read() as visit:
            # A moderator can post what they read, so they read what the channel may.
            sight = visit.channel_sight if visit.is_moderator else visit.sight
            told = await recaps.recap(visit, await events.named(visit, event), sight)
        rows = [[button("Post it here", "recap", told.event.id)]] if visit.is_moderator else []
        await request.private(await asyncio.to_thread(messages.recap_cards, told, rows))

    @route("recap")
    async def post_recap(self, request: Request, event_id: int) -> None:
        async with request.read() as visit:
            visit.require_moderator()
            event = next(
                (
                    it
                    for it in await stored_events.find(visit.connection, visit.guild_id)
                    if it.id == event_id
                ),
                None,
            )
            if event is None:
                raise Refusal("That event is no longer on record.")
            pages = await recap_for_channel(visit, event)
        async with request.transaction() as visit:
            await announce(visit, pages)

    @command(moderators=True)
    async def end(self, request: Request, reward: str | None = None) -> None:
        """End the event, post its recap, and reward those who took part (moderators)

        Args:
            reward: For each of them, such as 50 coins, Bandage x2
        """
        async with request.read() as visit:
            job = await Ending.of(visit, reward)
            pages = await recap_for_channel(visit, job.event)
            is_open = await matches.count_open(visit.connection, visit.guild_id) or await open_by_user(visit)
        await request.run_job(job, lambda visit: announce(visit, pages))
        advice = (
            ["The event is over. Some fights or checks are still open: see `/event status`."]
            if is_open
            else []
        )
        await passed_over(request, job, [*advice, *map(escape, job.remarks)])

    @reports(Ending)
    async def report_ending(self, visit: Visit, job: Ending) -> None:
        await announce(visit, with_undo(cards(story(job.entries)), job.reversal))


async def recap_for_channel(visit: Visit, event: Event) -> list[Card]:
    return await asyncio.to_thread(
        messages.recap_cards, await recaps.recap(visit, event, visit.channel_sight)
    )
