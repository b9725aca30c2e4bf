"""The controls on a match's messages, for every game."""

import asyncio

from bot.chat.request import Aside, Request
from bot.cogs.base import Cog, route
from bot.referee import deadlines, lobby, orders, rulings, turns
from bot.referee.match_action import MatchAction, MatchReader
from bot.views import match as views
from bot.views import panel
from bot.views.cards import Card
from rules.asks import Answer, Ask
from rules.board import PUBLIC
from rules.refusal import Refusal


class Buttons(Cog):
    @route("join")
    async def join(self, request: Request, match_id: int) -> None:
        await request.act(lobby.join, match_id)

    @route("begin")
    async def begin(self, request: Request, match_id: int) -> None:
        await request.act(lobby.begin, match_id)

    @route("wake")
    async def wake(self, request: Request, match_id: int) -> None:
        await request.act(turns.play_on, match_id)

    @route("here")
    async def turn_up(self, request: Request, match_id: int) -> None:
        await request.act(deadlines.answer_roll_call, match_id)

    @route("end")
    async def end(self, request: Request, match_id: int) -> None:
        def play(action: MatchAction) -> None:
            if not action.loaded.board(PUBLIC).endable:
                raise Refusal(f"This {action.game.noun} is undecided again. /mod end ends it all the same.")
            rulings.end(action, "")

        await request.moderate(play, match_id)

    @route("answer")
    async def answer(self, request: Request, match_id: int, asked: int, option: str) -> None:
        await request.act(
            lambda action: turns.answer(action, turns.own_ask(action, asked), Answer(option)), match_id
        )

    @route("panel")
    async def open_panel(self, request: Request, match_id: int, asked: int, option: str) -> None:
        async with request.read_match(match_id) as reader:
            ask = turns.own_ask(reader, asked)
        await request.private(panel.panel(reader.loaded, ask, option, panel.drafted(ask, option, {})))

    @route("pick")
    async def pick(
        self, request: Request, match_id: int, asked: int, option: str, part: int, field: str
    ) -> None:
        async with request.read_match(match_id) as reader:
            ask = _ask_of(reader, asked)
        picks = request.picks(field)
        draft = panel.drafted(ask, option, picks)
        dropped = panel.unused(picks, draft) if field == panel.OPTION else []
        await request.update(panel.panel(reader.loaded, ask, option, draft, dropped, asked))

    @route("confirm")
    async def confirm(self, request: Request, match_id: int, asked: int, option: str) -> None:
        await self.confirm_plan(request, match_id, asked, -1, option)

    @route("confirmplan")
    async def confirm_plan(
        self, request: Request, match_id: int, asked: int, moves: int, option: str
    ) -> None:
        """`moves` is how many the seat had made when the panel was drawn, or −1 if that does not matter."""

        async def play(action: MatchAction) -> Aside:
            ask, picks = _ask_of(action, asked), request.picks()
            if moves >= 0 and moves != action.match.orders[ask.seat or ""].moves:
                raise Refusal("That panel was for a move that has been played. Move or Plan opens a new one.")
            answer = panel.drafted(ask, option, picks)
            if asked < 0 and (dropped := panel.unused(picks, answer)):
                return panel.plan_panel(action.loaded, ask, picks, option, dropped)
            if option == panel.SECOND:
                return _plan_second(request, action, ask, answer)
            if asked < 0 and action.loaded.plays_at_once(ask):
                action.require_unpaused()
            return await request.move(action, ask, answer, is_plan=asked < 0)

        await request.act(play, match_id)

    @route("odds")
    async def odds(self, request: Request, match_id: int, asked: int) -> None:
        async with request.read_match(match_id) as reader:
            ask = _ask_of(reader, asked) if asked < 0 else turns.open_ask(reader, asked)
        if asked > 0 and not turns.may_answer(reader, ask) and not reader.viewer.moderator:
            raise Refusal(f"The odds are for whoever is choosing. {turns.waiting_on(reader)}")
        chances = await asyncio.to_thread(reader.loaded.odds, ask, reader.viewer)
        none = "There are no odds to show for this choice."
        await request.private(views.odds(chances) if chances else none)


def _plan_second(request: Request, action: MatchAction, ask: Ask, answer: Answer) -> Card:
    caution = ask.warning(answer)
    if caution and not request.has_read(caution):
        return panel.plan_panel(action.loaded, ask, panel.picks_of(answer), panel.SECOND)
    plan = orders.queue_second(action, ask, answer, confirmed=bool(caution))
    return views.second_planned(action.loaded, action.match.seat(ask.seat or ""), plan)


def _ask_of(reader: MatchReader, asked: int) -> Ask:
    """Return what a panel is for: the open ask, or a plan."""
    if asked >= 0:
        return turns.own_ask(reader, asked)
    return orders.coming_ask(reader, reader.seat_at(-1 - asked).name)
