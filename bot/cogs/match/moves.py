"""/match commands that make a move, or queue one."""

from bot.chat.request import Aside, Request
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import OpenAnswer, PlannedAnswer, SeatName
from bot.referee import orders
from bot.referee.match import Seat
from bot.referee.match_action import MatchAction, MatchReader
from bot.views import match as views
from bot.views import panel
from bot.views.cards import Card, button, button_rows
from bot.views.text import unescape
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
    ) -> None:
        """Queue your next move, privately: it plays when your turn comes

        Args:
            choice: The move, such as: attack Ben, Knife. Or none, to drop your plan
            retarget: True sends your moves to another foe if their target drops first
            seat: For moderators: an NPC that you play
        """

        def play(action: MatchAction) -> Aside:
            if retarget is not None:
                action.match.orders[orders.seat_to_plan_for(action, seat).name].retarget = retarget
            return _plan(action, choice, post, seat)

        await request.act(play)

    @route("replan")
    async def plan_again(self, request: Request, match_id: int, seat: int) -> None:
        choice = unescape(request.pressed_blocks[-1])
        await request.act(lambda action: _plan(action, choice, None, action.seat_at(seat).name), match_id)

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
    ask, plan = orders.coming_ask(reader, seat.name), reader.match.orders[seat.name].plan
    on_offer = plan and any(option.value == plan.answer.choice for option in ask.options)
    picks = {panel.OPTION: (plan.answer.choice,), **plan.answer.details} if plan and on_offer else {}
    asked = panel.plan_for(reader.match.seats.index(seat))
    return panel.panel(reader.loaded, ask, "", panel.drafted(ask, "", picks), asked=asked)


def _plan(action: MatchAction, choice: str, post: str | None, typed_seat: str | None) -> Aside:
    seat = orders.seat_to_plan_for(action, typed_seat)
    if orders.is_no_plan(choice):
        earlier = action.match.orders[seat.name].plan
        orders.plan(action, choice, post, seat.name)
        index = action.match.seats.index(seat)
        return views.dropped_plan(action.loaded, earlier, index) if earlier else "You have no plan now."
    ask = orders.coming_ask(action, seat.name)
    plan = orders.queue(action, ask, read_answer(ask, choice), post)
    is_waiting = orders.is_waiting(action, plan)
    return views.planned(action.loaded, ask, plan) if is_waiting else ask.passed_over(plan.answer)
