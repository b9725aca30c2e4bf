"""/match commands for who plays: joining, leaving, and handing over."""

from typing import Annotated

import discord

from bot.chat.request import Request, caller_of
from bot.cogs.base import Cog, command, route
from bot.cogs.play.away import change_absence
from bot.cogs.suggest import Interaction, SeatName, Suggest, Suggestions, among
from bot.referee import lobby, orders
from bot.referee.match import Auto
from bot.services.play import absence
from bot.services.play.absence import Absence
from bot.store import characters
from bot.views import panel
from bot.views.cards import Card, button, button_rows
from bot.views.text import escape, moment
from rules.board import PUBLIC
from rules.refusal import Refusal

_ORDERS = {
    Auto.OFF: "The bot no longer plays your reactions or your moves.",
    Auto.REACTIONS: "The bot now plays the reactions, such as dodges and rerolls. Main moves still wait.",
    Auto.EVERYTHING: "The bot now plays every move, and will spend limited abilities where that helps.",
}


async def _characters_for_match(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.read_match(caller_of(interaction)) as reader:
        tx, kind = reader.tx, reader.game.sheet_kind
        owned = await characters.find(tx.connection, tx.guild_id, owner_id=interaction.user.id, kind=kind)
    return [row.name for row in owned]


class Seats(Cog):
    @command(public=True)
    async def join(
        self,
        request: Request,
        character: Annotated[str, Suggest(_characters_for_match)] | None = None,
        side: str | None = None,
    ) -> None:
        """Join the lobby, or change your side in it

        Args:
            character: Which of your characters; your active one if left out
            side: Your team's name
        """
        await request.act(lambda action: lobby.join(action, character, side))

    @route("sides")
    async def offer_sides(self, request: Request, match_id: int) -> None:
        async with request.read_match(match_id) as reader:
            if reader.match.position.begun:
                raise Refusal(f"This {reader.game.noun} has begun, so its sides are set.")
            seats = reader.loaded.board(PUBLIC).seats
        taken = [view.side for view in seats if view.side not in ("", view.name)]
        sides = [
            button(it, "side", match_id, it) for it in list(dict.fromkeys([*taken, *reader.game.sides]))[:15]
        ]
        card = Card(["Which side are you on? `/match join` takes any name."], button_rows(sides))
        await request.private(card)

    @route("side")
    async def take_side(self, request: Request, match_id: int, side: str) -> None:
        await request.act(lambda action: lobby.join(action, side=side), match_id)

    @command(public=True)
    async def begin(self, request: Request) -> None:
        """Close the lobby and start play"""
        await request.act(lobby.begin)

    @command("yield", public=True)
    async def give_up(self, request: Request) -> None:
        """Give up, or step out of the lobby"""
        await request.act(lobby.leave)

    @command()
    async def auto(
        self, request: Request, mode: Annotated[str, among(*Auto)] | None = None, seat: SeatName | None = None
    ) -> None:
        """Let the bot answer for you, so that nobody waits

        Args:
            mode: reactions, everything or off. Leave it out to make single choices ahead
            seat: For moderators: an NPC to set it for
        """
        if mode:
            await request.act(lambda action: _ORDERS[orders.set_auto(action, mode, seat)])
            return
        async with request.read_match() as reader:
            own = orders.seat_to_plan_for(reader, seat)
        if not reader.game.orders:
            raise Refusal(f"{reader.game.title} has no single choices to make ahead, so give a mode.")
        await request.private(panel.orders_panel(reader.loaded, own))

    @command(public=True, unless="until")
    async def away(
        self,
        request: Request,
        stand_in: discord.Member | None = None,
        seat: SeatName | None = None,
        until: Annotated[str, among("1d", "3d", "7d", "14d", "28d")] | None = None,
    ) -> None:
        """Hand your seat to the bot or a stand-in until you use /match back

        Args:
            stand_in: Who plays for you; the bot if left out
            seat: For moderators: another player's seat
            until: Such as 14d, or a date. It then covers all your matches, and ends by itself
        """
        if stand_in and stand_in.bot:
            raise Refusal("A stand-in must be a person. Leave it out to have this bot play.")
        who = (stand_in.id, stand_in.display_name) if stand_in else None
        if until is None:
            await request.act(lambda action: orders.step_away(action, who, seat))
            return
        if seat:
            raise Refusal("The option until is for all of your own matches, so leave out seat.")
        job = Absence(until=(end := absence.read_until(until, self.bot.referee.now())), stand_in=who)
        outcome = escape(await change_absence(request, job))
        await request.private(Card([f"You are away until {moment(end)}, or until `/match back`. {outcome}"]))

    @command(public=True)
    async def back(self, request: Request) -> None:
        """Take your seat back after /match away or /match auto everything"""
        async with request.read() as tx:
            is_away = (await absence.own(tx)).away_until is not None
        if is_away:
            await request.private(await change_absence(request, Absence(until=None)))
        else:
            await request.act(orders.come_back)

    @command(public=True)
    async def dispute(self, request: Request, reason: str = "") -> None:
        """Stop the clock and call the moderators"""
        await request.act(lambda action: orders.dispute(action, reason))
