"""/event: an evening or a chapter of play, from its start to its recap."""

import asyncio
from typing import Annotated

from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.admin.undo_button import passed_over, with_undo
from bot.cogs.base import GroupCog, command, reports, route
from bot.cogs.events import messages
from bot.cogs.suggest import Suggestions, from_server
from bot.referee import rulings
from bot.referee.transaction import Transaction
from bot.services.checks.queries import open_by_user
from bot.services.events import events, recaps
from bot.services.events.events import Ending
from bot.store import events as stored_events
from bot.store import matches
from bot.store.events import Event
from bot.views.cards import Card, button, cards
from bot.views.entries import story
from bot.views.text import escape, small
from rules.refusal import Refusal


async def _names(tx: Transaction) -> Suggestions:
    return dict.fromkeys(event.name for event in await stored_events.find(tx.connection, tx.guild_id))


class Events(GroupCog, name="event", description="An evening or a chapter of Freak Fest"):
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
        await request.private(await asyncio.to_thread(messages.recap_cards, told, rows))

    @route("recap")
    async def post_recap(self, request: Request, event_id: int) -> None:
        async with request.read() as tx:
            tx.require_moderator()
            stored = await stored_events.find(tx.connection, tx.guild_id)
            event = next((it for it in stored if it.id == event_id), None)
            if event is None:
                raise Refusal("That event is no longer on record.")
            pages = await recap_for_channel(tx, event)
        async with request.transaction() as tx:
            await announce(tx, pages)

    @command(moderators=True)
    async def end(self, request: Request, reward: str | None = None) -> None:
        """End the event, post its recap, and reward those who took part (moderators)

        Args:
            reward: For each of them, such as 50 coins, Bandage x2
        """
        async with request.read() as tx:
            event, won = (await Ending.of(tx, reward)).event, await events.won_fights(tx)
        if won:
            await request.private(messages.won_fights_card(event, won, reward))
        else:
            await _end(request, reward)

    @route("endevent")
    async def confirm_end(self, request: Request, event_id: int, with_fights: int) -> None:
        reward = messages.reward_on(request.pressed_blocks)
        async with request.read() as tx:
            tx.require_moderator()
            if (await Ending.of(tx, reward)).event.id != event_id:
                raise Refusal("That event is over, and another has begun.")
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


async def _end(request: Request, reward: str | None) -> None:
    async with request.read() as tx:
        job = await Ending.of(tx, reward)
        pages = await recap_for_channel(tx, job.event)
        is_open = await matches.count_open(tx.connection, tx.guild_id) or await open_by_user(tx)
    await request.run_job(job, lambda tx: announce(tx, pages))
    advice = ["The event is over. Some fights or checks are still open: see `/event status`."]
    await passed_over(request, job, [*(advice if is_open else []), *map(escape, job.remarks)])


async def recap_for_channel(tx: Transaction, event: Event) -> list[Card]:
    return await asyncio.to_thread(messages.recap_cards, await recaps.recap(tx, event, tx.channel_sight))
