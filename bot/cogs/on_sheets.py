"""What a game whose characters last between matches gives to /mod's shared rulings."""

from dataclasses import dataclass
from typing import Protocol, cast

from bot.chat.request import Request
from bot.chat.warden import Warden
from bot.cogs.suggest import Suggestions
from bot.referee.transaction import Visit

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
    async def names(self, visit: Visit) -> Suggestions: ...

    async def conditions(self, visit: Visit) -> Suggestions: ...

    async def are_meant(self, visit: Visit, typed: str) -> bool:
        """Return whether names mean stored characters, and not the seats of the channel's match."""

    async def hurt(self, request: Request, typed: str, amount: str, reason: str, *, heals: bool) -> None: ...

    async def afflict(
        self, request: Request, typed: str, asked: ConditionRuling, *, on_sheets: bool
    ) -> None: ...


def sheets_of(bot: Warden) -> OnSheets:
    return cast(OnSheets, bot.get_cog(SHEETS))
