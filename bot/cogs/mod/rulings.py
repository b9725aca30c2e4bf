"""/mod commands that rule on one seat or several."""

from typing import Annotated

from bot.chat.request import Request, caller_of
from bot.cogs.base import Cog, command
from bot.cogs.on_sheets import ConditionRuling, sheets_of
from bot.cogs.suggest import Interaction, SeatName, Suggest, Suggestions, from_match
from bot.referee import rulings
from bot.referee.match_action import MatchReader
from bot.services.whereabouts.company import words_for_company


async def _targets(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.read(caller_of(interaction)) as tx:
        if loaded := await tx.match_here():
            return [seat.name for seat in loaded.match.seats]
        return [*await words_for_company(tx), *await sheets_of(interaction.client).names(tx)]


async def _conditions(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.read(caller_of(interaction)) as tx:
        return await sheets_of(interaction.client).conditions(tx)


async def _is_for_sheets(request: Request, typed: str) -> bool:
    async with request.read() as tx:
        return await sheets_of(request.bot).are_meant(tx, typed)


def _calls(reader: MatchReader) -> Suggestions:
    return [*((f"{name}: {what}", name) for name, what in reader.game.calls.items()), rulings.DISQUALIFY]


RulingName = Annotated[str, from_match(_calls, labelled=True)]
Targets = Annotated[str, Suggest(_targets, several=True)]


class Rulings(Cog):
    @command(moderators=True)
    async def adjust(
        self,
        request: Request,
        seat: SeatName,
        field: Annotated[str, from_match(lambda reader: reader.game.adjustable)],
        by: int,
        reason: str,
    ) -> None:
        """Raise or lower one of a seat's numbers

        Args:
            field: Such as health, endurance, fouls, vigor or points
            by: How much; negative lowers it
        """
        await request.moderate(lambda action: rulings.adjust(action, seat, field, by, reason))

    @command(public=True, moderators=True)
    async def damage(self, request: Request, targets: Targets, amount: str, reason: str = "") -> None:
        """Hurt one or several, as a trap would

        Args:
            targets: Names with commas, a side, or all
            amount: A number or dice
        """
        if await _is_for_sheets(request, targets):
            await sheets_of(self.bot).hurt(request, targets, amount, reason, heals=False)
        else:
            await request.moderate(lambda action: rulings.damage(action, targets, amount, reason))

    @command(public=True, moderators=True)
    async def heal(self, request: Request, targets: Targets, amount: str, reason: str = "") -> None:
        """Heal one or several

        Args:
            targets: Names with commas, a side, or all
            amount: A number or dice
        """
        if await _is_for_sheets(request, targets):
            await sheets_of(self.bot).hurt(request, targets, amount, reason, heals=True)
        else:
            await request.moderate(lambda action: rulings.heal(action, targets, amount, reason))

    @command(public=True, moderators=True)
    async def condition(
        self,
        request: Request,
        seat: Targets,
        condition: Annotated[str, Suggest(_conditions)],
        remove: bool = False,
        source: SeatName | None = None,
        reason: str = "",
        modifier: int = 0,
        damage: int = 0,
        turns: int | None = None,
    ) -> None:
        """Set or clear a condition

        Args:
            seat: Who
            condition: Such as stunned; in Freak Fest, any name
            remove: True clears it
            source: Who causes it
            modifier: Added to their rolls
            damage: Taken each turn
            turns: How long it lasts
        """
        asked = ConditionRuling(condition, not remove, source, reason, modifier, damage, turns)
        await sheets_of(self.bot).afflict(request, seat, asked, on_sheets=await _is_for_sheets(request, seat))

    @command(moderators=True)
    async def call(
        self,
        request: Request,
        seat: SeatName,
        ruling: RulingName,
        detail: str = "",
        amount: int = 0,
        reason: str = "",
    ) -> None:
        """Call a foul, disqualify, grant a bonus, or make another of the game's rulings

        Args:
            ruling: Which
            detail: The skill, item or seat that it concerns
            amount: How many, where that applies
        """
        await request.moderate(lambda action: rulings.call(action, seat, ruling, detail, amount, reason))

    @command(moderators=True)
    async def check(
        self,
        request: Request,
        seat: SeatName,
        stat: Annotated[str, from_match(lambda reader: reader.game.stats)],
        dc: int | None = None,
        blind: bool = False,
        reason: str = "",
    ) -> None:
        """Ask a player for a roll

        Args:
            stat: The stat or skill to add
            dc: The total to reach; players never see it
            blind: Only moderators see the roll
        """
        await request.moderate(lambda action: rulings.check(action, seat, stat, dc, blind, reason))
