"""/match: what players do in any game."""

import asyncio
import gzip
from typing import Annotated, Any
from zlib import crc32

import discord

from bot.chat.request import Aside, Request, caller_of
from bot.cogs.base import GroupCog, command, route
from bot.cogs.suggest import Interaction, OpenAnswer, PlannedAnswer, SeatName, Suggest, Suggestions, among
from bot.referee import history, limits, lobby, orders, prose, turns
from bot.referee.match import Auto
from bot.referee.sitting import Sitting
from bot.store import characters, matches
from bot.views import export
from bot.views import match as views
from bot.views.cards import cards, route_id
from bot.views.log import Place, log_from, log_page
from bot.views.text import unescape
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.typed_answers import read_answer

_FILE_LIMIT = 9_000_000
_ORDERS = {
    Auto.OFF: "Standing orders are off: you will be asked for everything.",
    Auto.REACTIONS: "The bot now plays the reactions, such as dodges and rerolls. Main moves still wait.",
    Auto.EVERYTHING: "The bot now plays every move, and will spend limited abilities where that helps.",
}


async def _characters_for_match(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.look(caller_of(interaction)) as look:
        visit, kind = look.visit, look.game.sheet_kind
        owned = await characters.find(
            visit.connection, visit.guild_id, owner_id=interaction.user.id, kind=kind
        )
    return [row.name for row in owned]


class MatchCommands(GroupCog, name="match", description="Take part in this channel's match"):
    @command(public=True)
    async def join(
        self,
        request: Request,
        character: Annotated[str, Suggest(_characters_for_match)] | None = None,
        side: str | None = None,
    ) -> None:
        """Take a seat in the lobby

        Args:
            character: Which of your characters; your active one if left out
            side: Your team's name
        """
        await request.act(lambda sitting: lobby.join(sitting, character, side))

    @command(public=True)
    async def begin(self, request: Request) -> None:
        """Close the lobby and start play"""
        await request.act(lobby.begin)

    @command()
    async def answer(self, request: Request, choice: OpenAnswer, post: str | None = None) -> None:
        """Answer what you are being asked, without the buttons

        Args:
            choice: Your answer, such as: strike, or: attack Ben, Knife
        """

        async def play(sitting: Sitting) -> Aside:
            ask = turns.own_ask(sitting)
            answer = read_answer(ask, choice)
            await turns.answer(sitting, ask, answer, post)
            return ask.passed_over(answer)

        await request.act(play)

    @command("yield", public=True)
    async def give_up(self, request: Request) -> None:
        """Give up, or step out of the lobby"""
        await request.act(lobby.leave)

    @command()
    async def plan(self, request: Request, choice: PlannedAnswer, post: str | None = None) -> None:
        """Queue your next move, privately: it plays when your turn comes

        Args:
            choice: The move, such as: attack Ben, Knife. Or none, to drop your plan
        """
        await request.act(lambda sitting: _plan(sitting, choice, post))

    @route("replan")
    async def plan_again(self, request: Request, match_id: int) -> None:
        choice = unescape(request.pressed_blocks[-1])
        await request.act(lambda sitting: _plan(sitting, choice, None), match_id)

    @command()
    async def auto(
        self, request: Request, mode: Annotated[str, among(*Auto)], seat: SeatName | None = None
    ) -> None:
        """Let the bot answer for you, so that nobody waits

        Args:
            mode: reactions, everything or off
            seat: For moderators: an NPC to set it for
        """
        await request.act(lambda sitting: _ORDERS[orders.set_auto(sitting, mode, seat)])

    @command(public=True)
    async def away(
        self, request: Request, stand_in: discord.Member | None = None, seat: SeatName | None = None
    ) -> None:
        """Hand your seat to the bot or a stand-in until you use /match back

        Args:
            stand_in: Who plays for you; the bot if left out
            seat: For moderators: another player's seat
        """
        if stand_in and stand_in.bot:
            raise Refusal("A stand-in must be a person. Leave it out to have this bot play.")
        await request.act(
            lambda sitting: orders.step_away(
                sitting, (stand_in.id, stand_in.display_name) if stand_in else None, seat
            )
        )

    @command(public=True)
    async def back(self, request: Request) -> None:
        """Take your seat back after /match away or /match auto everything"""
        await request.act(orders.come_back)

    @command(public=True)
    async def dispute(self, request: Request, reason: str = "") -> None:
        """Stop the clock and call the moderators"""
        await request.act(lambda sitting: orders.dispute(sitting, reason))

    @command()
    async def write(self, request: Request) -> None:
        """Write a longer post, to be shown with your next move"""
        await self.open_form(request, 0)

    @route("write")
    async def open_form(self, request: Request, match_id: int) -> None:
        async with request.look(match_id or None) as look:
            draft = orders.own_draft(look)
        form = discord.ui.Modal(
            title="Your post", custom_id=route_id("draft", look.scene.row.id, _seal(draft))
        )
        field: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="post",
            style=discord.TextStyle.paragraph,
            max_length=limits.POST_LENGTH,
            required=False,
            # Only a draft that release 1.0 stored can be longer. What is cut here is handed back on saving.
            default=draft[: limits.POST_LENGTH] or None,
        )
        form.add_item(discord.ui.Label(text="Shown with your next move", component=field))
        await request.modal(form)

    @route("post")
    async def keep_post(self, request: Request, match_id: int) -> None:
        await self.save_draft(request, match_id, _seal(""))

    @route("draft")
    async def save_draft(self, request: Request, match_id: int, opened_on: int) -> None:
        """The form replaces the draft that it opened on, and adds to one that has been written since."""
        sent: Any = request.interaction.data
        post = request.post = (sent["components"][0]["component"].get("value") or "").strip()

        def play(sitting: Sitting) -> Aside:
            before = orders.own_draft(sitting)
            replaces = _seal(before) == opened_on
            (orders.draft if replaces else orders.add_to_draft)(sitting, post)
            cleared = replaces and not post
            news = "Your post is cleared." if cleared else "Your post goes out with your next move."
            gone = before if cleared else before[limits.POST_LENGTH :]
            return cards([news], views.unshown(gone, "This has gone from it:")) if gone else news

        await request.act(play, match_id)

    @command()
    async def status(self, request: Request) -> None:
        """See the board, your buttons, and what happened to you since your last move"""
        await self.show_status(request, 0)

    @route("status")
    async def show_status(self, request: Request, match_id: int) -> None:
        async with request.look(match_id or None) as look:
            recent = await history.since_last_move(look)
        row = look.scene.row
        await request.private(
            views.status(look.scene, look.viewer, recent, prose.unshown(look.match, look.user_id))
        )
        if row.posted < row.last_step:
            await self.bot.courier.deliver(row.guild_id, row.id)

    @command("list")
    async def list_waiting(self, request: Request) -> None:
        """See every match on this server that is waiting for you"""
        async with request.visit() as visit:
            rows = await matches.awaiting(
                visit.connection, visit.guild_id, request.user_id, visit.is_moderator
            )
        await request.private(views.awaiting(rows))

    @command()
    async def log(self, request: Request) -> None:
        """Read everything that has happened in this match"""
        async with request.look() as look:
            page = await log_from(look)
        await request.private(page)

    @route("steps")
    async def turn_to_step(
        self, request: Request, match_id: int, step: int, line: int, backwards: int
    ) -> None:
        async with request.look(match_id) as look:
            page = await log_from(look, Place(step, line), backwards=bool(backwards))
        await request.update(page)

    @route("log")
    async def turn_page(self, request: Request, match_id: int, page: int) -> None:
        """The buttons of release 1.0 name a page by its number."""
        async with request.look(match_id) as look:
            chapters = await history.chapters(look)
        await request.update(await asyncio.to_thread(log_page, look.scene, chapters, page))

    @command("export")
    async def export_record(
        self, request: Request, format: Annotated[str, among(*export.FORMATS)] = "markdown"
    ) -> None:
        """Get this match's record as a file

        Args:
            format: markdown (a recap), json (the whole record) or csv (the rolls)
        """
        ending, write = export.FORMATS[
            "markdown" if fold(format) == "md" else pick(format, export.FORMATS, "format")
        ]
        async with request.look() as look:
            chapters = await history.chapters(look)
        name = f"{look.game.key}-{look.scene.row.id}.{ending}"
        data = (await asyncio.to_thread(write, look.scene, look.viewer, chapters)).encode()
        if len(data) > _FILE_LIMIT:
            name, data = f"{name}.gz", await asyncio.to_thread(gzip.compress, data)
        await request.private(
            f"The record of this {look.scene.title}, as far as you may see it.", {name: data}
        )


def _plan(sitting: Sitting, choice: str, post: str | None) -> Aside:
    earlier = orders.own_plan(sitting)
    ask = None if orders.is_no_plan(choice) else orders.coming_ask(sitting)
    plan = orders.plan(sitting, choice, post)
    if plan is None or ask is None:
        return views.dropped_plan(sitting.scene, earlier) if earlier else "You have no plan now."
    waits = any(kept.plan is plan for kept in sitting.match.orders.values())
    news = f"Planned: {plan.answer}. It plays on your turn, if it is still legal then." if waits else ""
    return f"{news} {ask.passed_over(plan.answer)}".strip()


def _seal(draft: str) -> int:
    return crc32(draft.encode())
