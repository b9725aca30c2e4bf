"""/event: an evening or a chapter of play, from its start to its recap."""

from collections.abc import Callable
from typing import Annotated

from bot.chat.request import Request
from bot.chat.sight import Sight
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import GroupCog, command, route
from bot.cogs.events import messages
from bot.cogs.suggest import Suggestions, from_server
from bot.referee.server import Visit
from bot.services.events import events, queries, recaps, status
from bot.views.cards import button, cards
from bot.views.entries import story
from bot.views.text import small
from rules.refusal import Refusal


async def _names(visit: Visit) -> Suggestions:
    return dict.fromkeys(event.name for event in await queries.find(visit))


class Events(GroupCog, name="event", description="An evening or a chapter of Freak Fest"):
    @command(public=True, moderators=True)
    async def start(self, request: Request, name: str) -> None:
        """Begin an event, whose fights, checks and finds make its recap (moderators)

        Args:
            name: Such as Night at the Carnival
        """
        async with request.visit(write=True) as visit:
            news = await events.start(visit, name)
            advice = small("`/event status` shows what is going on, and who is still standing.")
            await request.tell(visit, cards([*story([news]), advice]))

    @command("status")
    async def show_status(self, request: Request) -> None:
        """See every open fight and check, whom each awaits, and who is hurt or dead"""
        async with request.visit() as visit:
            now = await status.status(visit)
            sight = await Sight.of(request.interaction, visit)
        if not visit.is_moderator:
            now.matches = [row for row in now.matches if sight.has(row.channel_id)]
            now.checks = [check for check in now.checks if sight.has(check.channel_id)]
        await request.private(messages.status_cards(now, visit.guild_id))

    @command()
    async def recap(self, request: Request, event: Annotated[str, from_server(_names)] | None = None) -> None:
        """Read what happened, who fell and who found what

        Args:
            event: An earlier one; the latest if left out
        """
        async with request.visit() as visit:
            told = await recaps.recap(
                visit, await events.named(visit, event), await _hidden_channels(request, visit)
            )
        rows = [[button("Post it here", "recap", told.event.id)]] if visit.is_moderator else []
        await request.private(messages.recap_cards(told, rows))

    @route("recap")
    async def post_recap(self, request: Request, event_id: int) -> None:
        async with request.visit(write=True) as visit:
            visit.require_moderator()
            event = next((it for it in await queries.find(visit) if it.id == event_id), None)
            if event is None:
                raise Refusal("That event is no longer on record.")
            await request.tell(
                visit,
                messages.recap_cards(
                    await recaps.recap(visit, event, await _hidden_channels(request, visit))
                ),
            )

    @command(moderators=True)
    async def end(self, request: Request, reward: str | None = None) -> None:
        """End the event, post its recap, and reward those who took part (moderators)

        Args:
            reward: For each of them, such as 50 coins, Bandage x2
        """
        async with request.visit(write=True) as visit:
            ending = await events.end(visit, reward)
            told = await recaps.recap(visit, ending.event, await _hidden_channels(request, visit))
            news = with_undo(cards(story(ending.entries)), ending.reversal)
            await request.tell(visit, [*messages.recap_cards(told), *news])
            left = await status.status(visit)
        await request.announce(ending.sittings)
        if left.matches or left.checks:
            await request.private(
                "The event is over. Some fights or checks are still open: see /event status."
            )


async def _hidden_channels(request: Request, visit: Visit) -> Callable[[int], bool]:
    """A recap is fit to post where it is read, so what fewer people can see than that is left out."""
    sight, here = await Sight.of(request.interaction, visit), visit.caller.channel_id

    def is_hidden(channel_id: int) -> bool:
        if channel_id == here or sight.is_unknown(channel_id):
            return False
        return not sight.has(channel_id) or (
            sight.is_open_to_all(here) and not sight.is_open_to_all(channel_id)
        )

    return is_hidden
