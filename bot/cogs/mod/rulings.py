"""/mod commands that rule on one seat or several."""

from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import Cog, command
from bot.cogs.freakfest.decrees import issue
from bot.cogs.suggest import SeatName, Suggestions, from_match, from_server
from bot.referee import rulings
from bot.referee.server import Visit
from bot.services.characters import roster
from bot.services.freakfest import conditions, decrees, downtime
from bot.sheet_kinds import FREAK_FEST
from rules.freakfest.character import Condition


async def _targets(visit: Visit) -> Suggestions:
    if scene := await downtime.match_here(visit):
        return [seat.name for seat in scene.match.seats]
    return [row.name for row in await roster.owned_by(visit, None, FREAK_FEST)]


async def _is_for_sheets(request: Request, typed: str) -> bool:
    async with request.visit() as visit:
        return await decrees.is_for_sheets(visit, typed)


Targets = Annotated[str, from_server(_targets, several=True)]


class Rulings(Cog):
    @command(moderators=True)
    async def adjust(
        self,
        request: Request,
        seat: SeatName,
        field: Annotated[str, from_match(lambda look: look.game.adjustable)],
        by: int,
        reason: str,
    ) -> None:
        """Raise or lower one of a seat's numbers

        Args:
            field: Such as health, endurance, fouls, vigor or points
            by: How much; negative lowers it
        """
        await request.moderate(lambda sitting: rulings.adjust(sitting, seat, field, by, reason))

    @command(public=True, moderators=True)
    async def damage(self, request: Request, targets: Targets, amount: str, reason: str = "") -> None:
        """Hurt one or several, as a trap would

        Args:
            targets: Names with commas, a side, or all
            amount: A number or dice
        """
        if await _is_for_sheets(request, targets):
            await issue(request, lambda visit: decrees.damage(visit, targets, amount, reason))
        else:
            await request.moderate(lambda sitting: rulings.damage(sitting, targets, amount, reason))

    @command(public=True, moderators=True)
    async def heal(self, request: Request, targets: Targets, amount: str, reason: str = "") -> None:
        """Heal one or several

        Args:
            targets: Names with commas, a side, or all
            amount: A number or dice
        """
        if await _is_for_sheets(request, targets):
            await issue(request, lambda visit: decrees.heal(visit, targets, amount, reason))
        else:
            await request.moderate(lambda sitting: rulings.heal(sitting, targets, amount, reason))

    @command(public=True, moderators=True)
    async def condition(
        self,
        request: Request,
        seat: Targets,
        condition: Annotated[str, from_server(conditions.on_offer)],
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
        asked = (seat, Condition(condition, modifier, damage, turns), not remove, source, reason)
        if await _is_for_sheets(request, seat):
            await issue(request, lambda visit: decrees.condition(visit, *asked))
        else:
            await request.moderate(lambda sitting: conditions.rule(sitting, *asked))

    @command(moderators=True)
    async def call(
        self,
        request: Request,
        seat: SeatName,
        ruling: Annotated[
            str,
            from_match(
                lambda look: [
                    *((f"{name}: {what}", name) for name, what in look.game.calls.items()),
                    rulings.DISQUALIFY,
                ],
                labelled=True,
            ),
        ],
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
        await request.moderate(lambda sitting: rulings.call(sitting, seat, ruling, detail, amount, reason))

    @command(moderators=True)
    async def check(
        self,
        request: Request,
        seat: SeatName,
        stat: Annotated[str, from_match(lambda look: look.game.stats)],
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
        await request.moderate(lambda sitting: rulings.check(sitting, seat, stat, dc, blind, reason))
