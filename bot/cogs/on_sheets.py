"""What a game whose characters last between matches gives to /mod's shared rulings."""

from dataclasses import dataclass
from typing import Protocol, cast

from bot.chat.base_bot import BaseBot
from bot.chat.request import Request
from bot.cogs.suggest import Suggestions
from bot.referee.transaction import Transaction

#: The name of the cog that does so.
SHEETS = "sheets"


@dataclass(frozen=True, slots=True)
class ConditionRuling:
    """The options of /mod condition."""

    name: str
    on: bool
    source: str | None
    reason: str
    modifier: int
    damage: int
    turns: int | None


class OnSheets(Protocol):
    async def names(self, tx: Transaction) -> Suggestions: ...

    async def conditions(self, tx: Transaction) -> Suggestions: ...

    async def are_meant(self, tx: Transaction, typed: str) -> bool:
        """Return whether names mean stored characters, and not the seats of the channel's match."""

    async def hurt(self, request: Request, typed: str, amount: str, reason: str, *, heals: bool) -> None: ...

    async def afflict(
        self, request: Request, typed: str, asked: ConditionRuling, *, on_sheets: bool
    ) -> None: ...


def sheets_of(bot: BaseBot) -> OnSheets:
    return cast(OnSheets, bot.get_cog(SHEETS))
