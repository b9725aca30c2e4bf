"""/match: what players do in any game."""

import gzip
from typing import Annotated, Any

import discord

from bot.chat.request import Request, caller_of
from bot.cogs.base import GroupCog, command, route
from bot.cogs.suggest import Interaction, OpenAnswer, PlannedAnswer, SeatName, Suggest, Suggestions, among
from bot.referee import limits, lobby, orders, record, turns
from bot.referee.match import Auto
from bot.store import characters, matches
from bot.views import export
from bot.views import match as views
from bot.views.cards import route_id
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.spelling import read_answer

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
    @command()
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
        async with request.sitting() as sitting:
            await lobby.join(sitting, character, side)

    @command()
    async def begin(self, request: Request) -> None:
        """Close the lobby and start play"""
        async with request.sitting() as sitting:
            lobby.begin(sitting)

    @command()
    async def answer(self, request: Request, choice: OpenAnswer, post: str | None = None) -> None:
        """Answer what you are being asked, without the buttons

        Args:
            choice: Your answer, such as: strike, or: attack Ben, Knife
        """
        async with request.sitting() as sitting:
            ask = turns.own_ask(sitting)
            await turns.answer(sitting, ask, read_answer(ask, choice), post)

    @command("yield")
    async def give_up(self, request: Request) -> None:
        """Give up, or step out of the lobby"""
        async with request.sitting() as sitting:
            lobby.leave(sitting)

    @command()
    async def plan(self, request: Request, choice: PlannedAnswer, post: str | None = None) -> None:
        """Queue your next move, privately: it plays when your turn comes

        Args:
            choice: The move, such as: attack Ben, Knife. Or none, to drop your plan
        """
        async with request.sitting() as sitting:
            plan = orders.plan(sitting, choice, post)
        if plan is None:
            await request.private("You have no plan now.")
        elif any(kept.plan is plan for kept in sitting.match.orders.values()):
            await request.private(
                f"Planned: {plan.answer}. It plays on your turn, if it is still legal then."
            )

    @command()
    async def auto(
        self, request: Request, mode: Annotated[str, among(*Auto)], seat: SeatName | None = None
    ) -> None:
        """Let the bot answer for you, so that nobody waits

        Args:
            mode: reactions, everything or off
            seat: For moderators: an NPC to set it for
        """
        async with request.sitting() as sitting:
            auto = orders.set_auto(sitting, mode, seat)
        await request.private(_ORDERS[auto])

    @command()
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
        async with request.sitting() as sitting:
            orders.step_away(sitting, (stand_in.id, stand_in.display_name) if stand_in else None, seat)

    @command()
    async def back(self, request: Request) -> None:
        """Take your seat back after /match away"""
        async with request.sitting() as sitting:
            orders.come_back(sitting)

    @command()
    async def dispute(self, request: Request, reason: str = "") -> None:
        """Stop the clock and call the moderators"""
        async with request.sitting() as sitting:
            await orders.dispute(sitting, reason)

    @command()
    async def write(self, request: Request) -> None:
        """Write a longer post, to be shown with your next move"""
        await self.open_form(request, 0)

    @route("write")
    async def open_form(self, request: Request, match_id: int) -> None:
        async with request.look(match_id or None) as look:
            mine = look.match.orders[orders.seat_to_write_for(look).name]
        form = discord.ui.Modal(title="Your post", custom_id=route_id("post", look.scene.row.id))
        prose: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="post",
            style=discord.TextStyle.paragraph,
            max_length=limits.POST_LENGTH,
            required=False,
            default=mine.prose or None,
        )
        form.add_item(discord.ui.Label(text="Shown with your next move", component=prose))
        await request.modal(form)

    @route("post")
    async def keep_post(self, request: Request, match_id: int) -> None:
        sent: Any = request.interaction.data
        post = sent["components"][0]["component"].get("value") or ""
        async with request.sitting(match_id) as sitting:
            orders.draft(sitting, post)
        await request.private(
            "Your post goes out with your next move." if post.strip() else "Your post is cleared."
        )

    @command()
    async def status(self, request: Request) -> None:
        """See the board, your buttons, and what happened to you since your last move"""
        await self.show_status(request, 0)

    @route("status")
    async def show_status(self, request: Request, match_id: int) -> None:
        async with request.look(match_id or None) as look:
            recent = await record.since_last_move(look)
        row = look.scene.row
        await request.private(views.status(look.scene, look.viewer, recent))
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
            chapters = await record.chapters(look)
        await request.private(views.log_page(look.scene, chapters, None))

    @route("log")
    async def turn_page(self, request: Request, match_id: int, page: int) -> None:
        async with request.look(match_id) as look:
            chapters = await record.chapters(look)
        await request.update(views.log_page(look.scene, chapters, page))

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
            chapters = await record.chapters(look)
        name = f"{look.game.key}-{look.scene.row.id}.{ending}"
        data = write(look.scene, look.viewer, chapters).encode()
        if len(data) > _FILE_LIMIT:
            name, data = f"{name}.gz", gzip.compress(data)
        await request.private(
            f"The record of this {look.scene.title}, as far as you may see it.", {name: data}
        )
