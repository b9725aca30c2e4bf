"""The controls on a match's messages, for every game."""

import asyncio

import discord

from bot.chat.request import Aside, Request
from bot.cogs.base import Cog, route
from bot.referee import deadlines, lobby, orders, rulings, turns
from bot.referee.sitting import Look, Sitting
from bot.views import match as views
from bot.views import panel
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
        def play(sitting: Sitting) -> None:
            if not sitting.scene.board(PUBLIC).endable:
                raise Refusal(f"This {sitting.game.noun} is undecided again. /mod end ends it all the same.")
            rulings.end(sitting, "")

        await request.moderate(play, match_id)

    @route("answer")
    async def answer(self, request: Request, match_id: int, asked: int, option: str) -> None:
        await request.act(
            lambda sitting: turns.answer(sitting, turns.own_ask(sitting, asked), Answer(option)), match_id
        )

    @route("panel")
    async def open_panel(self, request: Request, match_id: int, asked: int, option: str) -> None:
        async with request.look(match_id) as look:
            ask = turns.own_ask(look, asked)
        await request.private(panel.panel(look.scene, ask, option, panel.drafted(ask, option, {})))

    @route("pick")
    async def pick(
        self, request: Request, match_id: int, asked: int, option: str, part: int, field: str
    ) -> None:
        async with request.look(match_id) as look:
            ask = _ask_of(look, asked)
        picks = _picks(request, field)
        draft = panel.drafted(ask, option, picks)
        dropped = panel.unused(picks, draft) if field == panel.OPTION else []
        await request.update(panel.panel(look.scene, ask, option, draft, dropped, asked))

    @route("confirm")
    async def confirm(self, request: Request, match_id: int, asked: int, option: str) -> None:
        async def play(sitting: Sitting) -> Aside:
            ask = _ask_of(sitting, asked)
            answer = panel.drafted(ask, option, _picks(request))
            if asked < 0 and ask is sitting.scene.ask:
                sitting.require_unpaused()
            return await request.move(sitting, ask, answer)

        await request.act(play, match_id)

    @route("odds")
    async def odds(self, request: Request, match_id: int, asked: int) -> None:
        async with request.look(match_id) as look:
            ask = _ask_of(look, asked) if asked < 0 else turns.open_ask(look, asked)
        if asked > 0 and not turns.may_answer(look, ask) and not look.viewer.moderator:
            raise Refusal(f"The odds are for whoever is choosing. {turns.waiting_on(look)}")
        chances = await asyncio.to_thread(look.scene.odds, ask, look.viewer)
        await request.private(
            views.odds(chances) if chances else "There are no odds to show for this choice."
        )


def _ask_of(look: Look, asked: int) -> Ask:
    """What a panel is for: the open ask, or a plan."""
    return (
        turns.own_ask(look, asked) if asked >= 0 else orders.coming_ask(look, look.seat_at(-1 - asked).name)
    )


def _picks(request: Request, changed: str | None = None) -> panel.Picks:
    """What a panel's selects show, by field, with the pick that has just been made put first."""
    sent: dict[str, object] = dict(request.interaction.data or {})
    values = sent.get("values")
    picks = {changed: list(values)} if changed and isinstance(values, list) else {}
    for item in request.pressed_items(discord.ui.Select):
        if item.custom_id != sent.get("custom_id"):
            field = item.custom_id.rpartition(":")[2]
            picks.setdefault(field, []).extend(option.value for option in item.options if option.default)
    return picks
