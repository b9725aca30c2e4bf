"""Answers that nobody has to be there to give: plans, standing orders and NPCs."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.referee import limits, prose
from bot.referee.match import Match, Orders, Pause
from rules.asks import Answer, Ask
from rules.entries import Entry
from rules.refusal import Refusal


@dataclass(slots=True)
class Autoplay:
    """The responder for one action: the caller's own answer if there is one, then all that can follow it."""

    match: Match
    entries: list[Entry]
    first: Answer | None = None
    #: Picks asks that get their safe answer, whoever they are for.
    hurry: Callable[[Ask], bool] | None = None
    answered: int = 0
    #: Play stopped only because it had gone on for so long.
    exhausted: bool = False

    def __call__(self, ask: Ask) -> Answer | None:
        answer = self._choose(ask)
        if answer is not None:
            self.answered += 1
            if ask.main and ask.seat:
                orders = self.match.orders[ask.seat]
                orders.plan, orders.plan_failed = None, ""
        return answer

    def _choose(self, ask: Ask) -> Answer | None:
        if self.first is not None:
            first, self.first = self.first, None
            return first
        if self.hurry and self.hurry(ask):
            return ask.safe
        if ask.seat is None or self.match.pause is Pause.MODERATOR:
            return None
        orders = self.match.orders[ask.seat]
        if self.answered >= limits.AUTOMATIC_ANSWERS:
            self.exhausted = True
            return None
        answer = self._planned(ask, orders) or (ask.suggested if orders.covers(ask) else None)
        if answer and ask.main:
            self.entries += prose.show(ask.seat, orders)
        return answer

    def _planned(self, ask: Ask, orders: Orders) -> Answer | None:
        plan = orders.plan_for(ask)
        if plan is None:
            return None
        try:
            return ask.settle(plan.answer)
        except Refusal as refusal:
            orders.plan_failed = str(refusal)
            return None
