"""Answers that nobody has to be there to give: plans, standing orders and NPCs."""

import math
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace

from bot.referee import limits, plans, prose
from bot.referee.match import Match, Orders, Pace, Pause, Plan, Run
from rules.asks import CONFIRMED, Answer, Ask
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
    #: Whether the latest move was confirmed in spite of its caution.
    confirmed: bool = False
    #: What was being asked as the action began. Once put to a player, a choice stays theirs.
    on_show: Ask | None = None

    def __call__(self, ask: Ask) -> Answer | None:
        answer = self._choose(ask)
        if answer is not None:
            self.answered += 1
            if ask.seat:
                _note(ask, answer, self.match.orders[ask.seat])
        return answer

    def _choose(self, ask: Ask) -> Answer | None:
        if self.first is not None:
            first, self.first = self.first, None
            return first
        if ask.seat is None:
            return ask.safe if self.hurry and self.hurry(ask) else None
        self.confirmed &= not ask.main
        orders = self.match.orders[ask.seat]
        order = self._order_for(ask, orders)
        ordered = ask.by_order[order] if order else None
        if self.hurry and self.hurry(ask):
            return ordered or ask.safe
        if self.match.pause is Pause.MODERATOR:
            return None
        if self.earlier + self.answered >= limits.AUTOMATIC_ANSWERS:
            self.exhausted = True
            return None
        if self.answered >= self.share and ask.main and ask.suggested and orders.left_to_bot:
            self.rest = Run(self.earlier + self.answered, self.passed)
            return None
        return (
            self._planned(ask, ask.seat, orders)
            or ordered
            or self._unasked(ask, ask.seat, orders, wants_asking=order is not None)
            or self._for_the_absent(ask, ask.seat, orders)
        )

    def _order_for(self, ask: Ask, orders: Orders) -> tuple[str, str] | None:
        """Return the choice made ahead for this ask: with the move, or else as a standing order."""
        made = orders.standing | orders.stated | dict([CONFIRMED] if self.confirmed else [])
        return next(((name, value) for name, value in ask.by_order if made.get(name) == value), None)

    def _planned(self, ask: Ask, seat: str, orders: Orders) -> Answer | None:
        """What costs no move is dropped if it no longer fits."""
        if ask.reaction and orders.reaction:
            with suppress(Refusal):
                answer, orders.reaction = ask.settle(orders.reaction), None
                return answer
        if not ask.main or ask.extra:
            return None
        if ask.follows and orders.second_due:
            second, orders.second_due = orders.second_due, None
            try:
                return self._answer_of(second, ask, orders)
            except Refusal as refusal:
                why = f"does not play the second action that was planned. {refusal}"
                self.entries.append(Entry(seat, why, Tone.CLOCK, audience=(seat,)))
            return ask.safe if self.match.pace is Pace.ROUNDS else None
        while orders.preludes:
            with suppress(Refusal):
                return ask.settle(orders.preludes.pop(0))
        if (plan := orders.plan_for(ask)) is None:
            return None
        try:
            answer = self._answer_of(plan, ask, orders)
        except Refusal as refusal:
            orders.plan_failed = str(refusal)
            return None
        self.entries += prose.show(self.match.seat(seat), orders)
        return answer

    def _answer_of(self, plan: Plan, ask: Ask, orders: Orders) -> Answer:
        answer, self.confirmed = plans.answer_of(plan, ask, self.match, orders), plan.confirmed
        return answer

    def _unasked(self, ask: Ask, seat: str, orders: Orders, wants_asking: bool) -> Answer | None:
        """Return what the bot is told to play for the seat or, in rounds, what stands without a word."""
        if orders.left_to_bot or (orders.covers(ask) and not wants_asking):
            answer = self._by_the_bot(ask)
            self.entries += prose.show(self.match.seat(seat), orders) if answer and ask.main else []
            return answer
        if self.match.pace is Pace.TURNS or wants_asking or orders.is_awaited_for_round(ask):
            return None
        shown = None if self.answered else self.on_show
        if shown and (shown.seat, shown.key) == (ask.seat, ask.key) and (ask.main or not ask.round):
            return None
        # A choice that comes before a move which is not yet in takes no visit of its own.
        comes_first = ask.by_order and (ask.extra or ask.opens_turn)
        is_expected = not (orders.is_planned or orders.passed or self.match.overdue == self.match.round)
        return None if comes_first and is_expected else ask.unasked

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


def would_answer(match: Match, ask: Ask) -> bool:
    """Return whether the bot would answer the ask by itself."""
    return Autoplay(replace(match, orders=deepcopy(match.orders)), [], on_show=ask)(ask) is not None


def _note(ask: Ask, answer: Answer, orders: Orders) -> None:
    """Keep the choices that come with an answer, and let a move use up what was planned for it."""
    option = ask.option(answer.choice)
    for name in (it.name for it in option.fields if it.ahead):
        orders.stated.pop(name, None)
        orders.stated.update({name: answer.one(name)} if answer.one(name) else {})
    is_planned = orders.plan and orders.plan.answer.choice == answer.choice
    if ask.main and not ask.extra and (is_planned or not option.free):
        orders.second_due = None if ask.follows else orders.second
        orders.moves += 1
        orders.drop_plan()
