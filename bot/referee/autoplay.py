"""Answers that nobody has to be there to give: plans, standing orders and NPCs."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from bot.referee import limits, prose
from bot.referee.match import Match, Orders, Pace, Pause, Plan, Run
from rules.asks import Answer, Ask
from rules.entries import Entry, Tone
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
    #: The absent who have been passed over. Each is passed once an action, or play would run on without
    #: anyone.
    passed: list[str] = field(default_factory=list)
    #: The answers that this action gave in earlier steps.
    earlier: int = 0
    #: After this many answers it stops between two moves, and leaves the `rest` to another step.
    share: float = math.inf
    rest: Run | None = None

    def __call__(self, ask: Ask) -> Answer | None:
        answer = self._choose(ask)
        if answer is not None:
            self.answered += 1
            if ask.main and ask.seat:
                self._note_move(ask, answer, self.match.orders[ask.seat])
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
        if self.earlier + self.answered >= limits.AUTOMATIC_ANSWERS:
            self.exhausted = True
            return None
        if self.answered >= self.share and ask.main and ask.suggested and orders.left_to_bot:
            self.rest = Run(self.earlier + self.answered, self.passed)
            return None
        if self._follows_a_move(ask, orders):
            return _again(ask, orders) or self._by_the_bot(ask) or ask.safe
        if answer := _prelude(ask, orders):
            return answer
        answer = _planned(ask, orders) or (self._by_the_bot(ask) if orders.covers(ask) else None)
        if answer and ask.main:
            self.entries += prose.show(ask.seat, orders)
        return answer or self._for_the_absent(ask, ask.seat, orders)

    def _follows_a_move(self, ask: Ask, orders: Orders) -> bool:
        """In rounds a person is asked for one move, and all else in the round is left to the bot."""
        in_rounds = self.match.pace is Pace.ROUNDS and not orders.left_to_bot
        return in_rounds and (not ask.main or ask.extra or orders.moved_in == ask.round)

    def _by_the_bot(self, ask: Ask) -> Answer | None:
        is_players = ask.cautious and any(seat.name == ask.seat and not seat.npc for seat in self.match.seats)
        return ask.cautious if is_players and ask.suggested else ask.suggested

    def _for_the_absent(self, ask: Ask, seat: str, orders: Orders) -> Answer | None:
        if self.match.pace is Pace.ROUNDS and 0 < ask.round <= self.match.overdue:
            return ask.safe
        if not orders.passed or ask.lethal or (ask.main and seat in self.passed):
            return None
        if ask.main:
            self.passed.append(seat)
            self.entries.append(Entry(seat, "is still away, so the bot takes no risks for them", Tone.CLOCK))
        return ask.safe

    def _note_move(self, ask: Ask, answer: Answer, orders: Orders) -> None:
        if ask.option(answer.choice).free and not (
            orders.plan and orders.plan.answer.choice == answer.choice
        ):
            return
        if self.match.pace is Pace.ROUNDS:
            if ask.extra or orders.moved_in == ask.round:
                return
            orders.moved_in, orders.made = ask.round, plan_of(ask, answer)
        orders.plan, orders.plan_failed, orders.preludes = None, "", []


def plan_of(ask: Ask, answer: Answer) -> Plan:
    fields = ask.option(answer.choice).fields
    return Plan(
        ask.key, answer, foes=tuple(foe for f in fields for foe in answer.many(f.name) if foe in f.foes)
    )


def _prelude(ask: Ask, orders: Orders) -> Answer | None:
    """One that no longer fits is dropped: it cost nothing."""
    while ask.main and orders.preludes:
        with suppress(Refusal):
            return ask.settle(orders.preludes.pop(0))
    return None


def _planned(ask: Ask, orders: Orders) -> Answer | None:
    plan = orders.plan_for(ask)
    try:
        return ask.settle(_aimed(ask, plan, orders.retarget)) if plan else None
    except Refusal as refusal:
        orders.plan_failed = str(refusal)
        return None


def _again(ask: Ask, orders: Orders) -> Answer | None:
    if ask.main and not ask.extra and orders.made:
        with suppress(Refusal):
            if ask.option(orders.made.answer.choice).repeats:
                return ask.settle(_aimed(ask, orders.made, retarget=True))
    return None


def _aimed(ask: Ask, plan: Plan, retarget: bool) -> Answer:
    """The plan's answer, with other foes for any that have dropped since it was made."""
    details = dict(plan.answer.details)
    for detail in ask.option(plan.answer.choice).fields:
        named = details.get(detail.name, ())
        if dropped := [foe for foe in named if foe in plan.foes and foe not in detail.foes]:
            spare = [foe for foe in detail.foes if foe not in named][: len(dropped)]
            details[detail.name] = (*(foe for foe in named if foe not in dropped), *spare)
            if not (retarget and details[detail.name]):
                raise Refusal(
                    detail.barred.get(dropped[0]) or f"{dropped[0]} is down, so your move waits for you."
                )
    return Answer(plan.answer.choice, details)
