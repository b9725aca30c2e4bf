"""/match commands that make a move, or queue one."""

from typing import Any

from bot.chat.request import Aside, Request
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import OpenAnswer, PlannedAnswer, SeatName
from bot.referee import orders
from bot.referee.match import Plan, Seat
from bot.referee.match_action import MatchAction, MatchReader
from bot.views import match as views
from bot.views import panel
from bot.views.cards import Card, button, button_rows
from bot.views.text import unescape
from rules.asks import Answer, Ask
from rules.typed_answers import read_answer


class Moves(Cog):
    @command()
    async def answer(self, request: Request, choice: OpenAnswer, post: str | None = None) -> None:
        """Answer what you are being asked, without the buttons

        Args:
            choice: Your answer, such as: strike, or: attack Ben, Knife
        """

        async def play(action: MatchAction) -> Aside:
            ask = orders.ask_to_move(action)
            answer = read_answer(ask, choice)
            return await request.move(action, ask, answer, post) or ask.passed_over(answer)

        await request.act(play)

    @command()
    async def plan(
        self,
        request: Request,
        choice: PlannedAnswer,
        post: str | None = None,
        retarget: bool | None = None,
        seat: SeatName | None = None,
        second: PlannedAnswer | None = None,
    ) -> None:
        """Queue your next move, privately: it plays when your turn comes

        Args:
            choice: The move, such as: attack Ben, Knife. Or none, to drop your plan
            retarget: Whether your moves go to another foe if their target drops first
            second: Your second action, if your turn has two
            seat: For moderators: an NPC that you play
        """

        def play(action: MatchAction) -> Aside:
            if retarget is not None:
                its = action.match.orders[orders.seat_to_plan_for(action, seat).name]
                its.retarget, its.waits = retarget, not retarget
            if second:
                ask = orders.coming_ask(action, seat)
                orders.queue_second(action, ask, read_answer(ask, second))
            return _plan(request, action, choice, post, seat)

        await request.act(play)

    @route("replan")
    async def plan_again(self, request: Request, match_id: int, seat: int) -> None:
        choice = unescape(request.pressed_blocks[-1])
        await request.act(
            lambda action: _plan(request, action, choice, None, action.seat_at(seat).name), match_id
        )

    @route("plan")
    async def choose_move(self, request: Request, match_id: int) -> None:
        """Open the caller's own panel, or let them say whose."""
        async with request.read_match(match_id) as reader:
            seats = orders.seats_to_plan_for(reader) or [reader.own_seat()]
        if len(seats) == 1:
            card = _panel(reader, seats[0])
        else:
            each = [button(it.name, "planfor", match_id, reader.match.seats.index(it)) for it in seats[:25]]
            card = Card(["Whose move?"], button_rows(each))
        await request.private(card)

    @route("planfor")
    async def choose_move_for(self, request: Request, match_id: int, seat: int) -> None:
        async with request.read_match(match_id) as reader:
            card = _panel(reader, reader.seat_at(seat))
        await request.private(card)

    @route("second")
    async def choose_second(self, request: Request, match_id: int, seat: int) -> None:
        async with request.read_match(match_id) as reader:
            name = reader.seat_at(seat).name
            ask = orders.coming_ask(reader, name)
        picks = _picks(ask, reader.match.orders[name].second)
        await request.private(panel.plan_panel(reader.loaded, ask, picks, panel.SECOND))

    @route("orders")
    async def show_orders(self, request: Request, match_id: int, seat: int) -> None:
        async with request.read_match(match_id) as reader:
            own = orders.seat_to_plan_for(reader, reader.seat_at(seat).name)
        await request.private(panel.orders_panel(reader.loaded, own))

    @route("order")
    async def give_order(self, request: Request, match_id: int, seat: int, part: int, name: str) -> None:
        sent: Any = request.interaction.data

        def play(action: MatchAction) -> Aside:
            own = orders.seat_to_plan_for(action, action.seat_at(seat).name)
            orders.set_order(action, own, name, next(iter(sent["values"]), ""))
            return panel.orders_panel(action.loaded, own)

        await request.act(play, match_id)

    @route("retarget")
    async def allow_another_foe(self, request: Request, match_id: int, seat: int, allowed: int) -> None:
        def play(action: MatchAction) -> Aside:
            name = action.seat_at(seat).name
            orders.set_retarget(action, bool(allowed), name)
            plan = action.match.orders[name].plan
            return views.planned(action.loaded, orders.coming_ask(action, name), plan) if plan else None

        await request.act(play, match_id)


def _panel(reader: MatchReader, seat: Seat) -> Card:
    """It opens on what is planned, if anything is."""
    ask = orders.coming_ask(reader, seat.name)
    return panel.plan_panel(reader.loaded, ask, _picks(ask, reader.match.orders[seat.name].plan))


def _picks(ask: Ask, plan: Plan | None) -> panel.Picks:
    """Return as much of a plan as is still on offer, without the foes who have fallen since."""
    option = next((it for it in ask.options if plan and it.value == plan.answer.choice), None)
    if plan is None or option is None:
        return {}
    fallen = {*plan.foes} - {foe for field in option.fields for foe in field.foes}
    left = {name: tuple(it for it in its if it not in fallen) for name, its in plan.answer.details.items()}
    return panel.picks_of(Answer(option.value, left))


def _plan(
    request: Request, action: MatchAction, choice: str, post: str | None, typed_seat: str | None
) -> Aside:
    seat = orders.seat_to_plan_for(action, typed_seat)
    if orders.is_no_plan(choice):
        earlier = action.match.orders[seat.name].plan
        orders.drop_plan(action, seat, post)
        index = action.match.seats.index(seat)
        return views.dropped_plan(action.loaded, earlier, index) if earlier else "You have no plan now."
    ask = orders.coming_ask(action, seat.name)
    answer = read_answer(ask, choice)
    if card := request.ask_first(action, ask, answer, post):
        return card
    plan = orders.queue(action, ask, answer, post)
    is_waiting = orders.is_waiting(action, plan)
    return views.planned(action.loaded, ask, plan) if is_waiting else ask.passed_over(plan.answer)
