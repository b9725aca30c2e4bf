"""/mod commands that rule on one seat or several."""

from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import Cog, command
from bot.cogs.suggest import SeatName, SeatNames, from_match
from bot.referee import rulings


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
    async def damage(self, request: Request, targets: SeatNames, amount: str, reason: str = "") -> None:
        """Hurt one or several, as a trap would

        Args:
            targets: Names with commas, a side, or all
            amount: A number or dice
        """
        await request.moderate(lambda sitting: rulings.damage(sitting, targets, amount, reason))

    @command(public=True, moderators=True)
    async def heal(self, request: Request, targets: SeatNames, amount: str, reason: str = "") -> None:
        """Heal one or several

        Args:
            targets: Names with commas, a side, or all
            amount: A number or dice
        """
        await request.moderate(lambda sitting: rulings.heal(sitting, targets, amount, reason))

    @command(public=True, moderators=True)
    async def condition(
        self,
        request: Request,
        seat: SeatName,
        condition: Annotated[str, from_match(lambda look: look.game.conditions)],
        remove: bool = False,
        source: SeatName | None = None,
        reason: str = "",
    ) -> None:
        """Set or clear a condition

        Args:
            condition: Such as stunned
            remove: True clears it
            source: Who causes it
        """
        await request.moderate(
            lambda sitting: rulings.condition(sitting, seat, condition, not remove, source, reason)
        )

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
