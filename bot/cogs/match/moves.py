"""/match commands that make a move, or queue one."""

from bot.chat.request import Aside, Request
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import OpenAnswer, PlannedAnswer, SeatName
from bot.referee import orders
from bot.referee.match import Seat
from bot.referee.sitting import Look, Sitting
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

        async def play(sitting: Sitting) -> Aside:
            ask = orders.ask_to_move(sitting)
            answer = read_answer(ask, choice)
            return await request.move(sitting, ask, answer, post) or ask.passed_over(answer)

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

        def play(sitting: Sitting) -> Aside:
            if retarget is not None:
                sitting.match.orders[orders.seat_to_plan_for(sitting, seat).name].retarget = retarget
            return _plan(sitting, choice, post, seat)

        await request.act(play)

    @route("replan")
    async def plan_again(self, request: Request, match_id: int, seat: int) -> None:
        choice = unescape(request.pressed_blocks[-1])
        await request.act(lambda sitting: _plan(sitting, choice, None, sitting.seat_at(seat).name), match_id)

    @route("plan")
    async def choose_move(self, request: Request, match_id: int) -> None:
        """Open the caller's own panel, or let them say whose."""
        async with request.look(match_id) as look:
            seats = orders.seats_to_plan_for(look) or [look.own_seat()]
        if len(seats) == 1:
            card = _panel(look, seats[0])
        else:
            each = [
                button(seat.name, "planfor", match_id, look.match.seats.index(seat)) for seat in seats[:25]
            ]
            card = Card(["Whose move?"], button_rows(each))
        await request.private(card)

    @route("planfor")
    async def choose_move_for(self, request: Request, match_id: int, seat: int) -> None:
        async with request.look(match_id) as look:
            card = _panel(look, look.seat_at(seat))
        await request.private(card)

    @route("retarget")
    async def allow_another_foe(self, request: Request, match_id: int, seat: int, allowed: int) -> None:
        def play(sitting: Sitting) -> Aside:
            name = sitting.seat_at(seat).name
            orders.set_retarget(sitting, bool(allowed), name)
            plan = sitting.match.orders[name].plan
            return views.planned(sitting.scene, orders.coming_ask(sitting, name), plan) if plan else None

        await request.act(play, match_id)


def _panel(look: Look, seat: Seat) -> Card:
    """It opens on what is planned, if anything is."""
    ask, plan = orders.coming_ask(look, seat.name), look.match.orders[seat.name].plan
    on_offer = plan and any(option.value == plan.answer.choice for option in ask.options)
    picks = {panel.OPTION: (plan.answer.choice,), **plan.answer.details} if plan and on_offer else {}
    asked = panel.plan_for(look.match.seats.index(seat))
    return panel.panel(look.scene, ask, "", panel.drafted(ask, "", picks), asked=asked)


def _plan(sitting: Sitting, choice: str, post: str | None, typed_seat: str | None) -> Aside:
    seat = orders.seat_to_plan_for(sitting, typed_seat)
    if orders.is_no_plan(choice):
        earlier = sitting.match.orders[seat.name].plan
        orders.plan(sitting, choice, post, seat.name)
        index = sitting.match.seats.index(seat)
        return views.dropped_plan(sitting.scene, earlier, index) if earlier else "You have no plan now."
    ask = orders.coming_ask(sitting, seat.name)
    plan = orders.queue(sitting, ask, read_answer(ask, choice), post)
    return (
        views.planned(sitting.scene, ask, plan)
        if orders.is_waiting(sitting, plan)
        else ask.passed_over(plan.answer)
    )
