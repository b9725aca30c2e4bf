"""/mod day."""

from bot.chat.notices import keep_notice
from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command
from bot.referee.caller import Caller
from bot.services.admin.reversals import Reversal
from bot.services.freakfest import days as story_days
from bot.services.freakfest.days import TIMER, Passing
from bot.views.cards import Card, cards
from bot.views.entries import story


class Days(Cog):
    async def cog_load(self) -> None:
        await super().cog_load()
        self.bot.clock.timers[TIMER] = self._resume

    @command(public=True, moderators=True)
    async def day(self, request: Request, days: int = 1, reason: str = "") -> None:
        """End the story day: rest heals, and daily abilities return

        Args:
            days: How many days pass
        """
        async with request.visit(write=True) as visit:
            reversal, passing, sittings = await story_days.begin(visit, days, reason)
            if not passing.waiting:
                await request.tell(visit, _news(reversal, passing))
        while passing.waiting:
            async with request.visit(write=True) as visit:
                if not (further := await story_days.go_on(visit, reversal.id)):
                    break
                reversal, passing = further
                if not passing.waiting:
                    visit.caller = request.caller
                    await request.tell(visit, _news(reversal, passing))
        await request.announce(sittings)

    async def _resume(self, guild_id: int, reversal_id: int) -> None:
        while True:
            async with self.bot.referee.visit(Caller(guild_id, 0), write=True) as visit:
                if not (further := await story_days.go_on(visit, reversal_id)):
                    break
                if not further[1].waiting:
                    await keep_notice(visit, _news(*further))
        self.bot.in_flight.start(self.bot.notices.catch_up(guild_id))


def _news(reversal: Reversal, passing: Passing) -> list[Card]:
    return with_undo(cards(story(passing.entries)), reversal)
