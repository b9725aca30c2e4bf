"""/freakfest spar: a fight among friends, which keeps nothing."""

from typing import Annotated

import discord

from bot.chat.request import Request
from bot.cogs.base import Cog, command, on_home, route
from bot.cogs.play.home import show_home
from bot.cogs.suggest import PaceName, Suggestions, TurnLimit, from_server, rated_npcs
from bot.referee import lobby, turns
from bot.referee.availability import is_approved
from bot.referee.transaction import Transaction
from bot.sheet_kinds import FREAK_FEST
from bot.store import matches
from bot.views.cards import Card, button
from bot.views.home import Home, back
from bot.views.panel import Picks, choosing
from bot.views.text import joined, small
from rules.asks import Choice, Field
from rules.freakfest import FreakFest
from rules.refusal import Refusal

_SPAR = FreakFest().as_a_spar()
#: Seconds. With no turn limit, a spar that was walked away from would keep its channel for good.
_TURN_LIMIT = 86_400
_PARTNER = "npc"
#: The value for no NPC. No name is this long.
_ANYONE = "no NPC: whichever player presses Join"


async def _partners(tx: Transaction) -> Suggestions:
    return await rated_npcs(tx, _SPAR)


class Spars(Cog):
    @command(public=True)
    async def spar(
        self,
        request: Request,
        opponent: discord.Member | None = None,
        npc: Annotated[str, from_server(_partners, labelled=True)] | None = None,
        turn_limit: TurnLimit | None = None,
        pace: PaceName | None = None,
        post: str | None = None,
    ) -> None:
        """Spar with a player or practise on an NPC: nobody is hurt, and nothing is kept

        Args:
            opponent: The player to spar with; whoever presses Join if left out
            npc: The NPC to practise on
        """
        if opponent and (npc or opponent.bot):
            raise Refusal("Name either a player or an npc to spar with.")
        await _start(request, npc, opponent, turn_limit, pace, post)

    @on_home(60)
    async def offer_spar(self, tx: Transaction, home: Home) -> None:
        own = home.active(FREAK_FEST)
        may_spar = tx.settings.plays(FreakFest.key) and own and is_approved(tx, own)
        if may_spar and not await matches.open_in(tx.connection, tx.guild_id, tx.caller.channel_id):
            home.buttons.append(button("Spar", "spar"))

    @route("spar")
    async def open_spar(self, request: Request) -> None:
        await request.show(await _panel(request, {}))

    @route("sparpick")
    async def pick_partner(self, request: Request, part: int, field: str) -> None:
        await request.show(await _panel(request, request.picks(field)))

    @route("sparstart")
    async def press_start(self, request: Request) -> None:
        npc = "".join(request.picks().get(_PARTNER, ()))
        await _start(request, None if npc == _ANYONE else npc)
        await show_home(request, "You have opened a spar in this channel.")


async def _panel(request: Request, picks: Picks) -> Card:
    async with request.read() as tx:
        rated = await lobby.difficulties(tx, _SPAR)
    choices = [Choice(name, joined(name, hard)) for name, hard in rated.items()]
    choices.append(Choice(_ANYONE, "whoever presses Join"))
    rows, partner = choosing(("sparpick",), Field(_PARTNER, "Against", choices, (choices[0].value,)), picks)
    start = button("Start", "sparstart", style=discord.ButtonStyle.success)
    start.disabled = partner is None
    what = small("A practice fight, on a copy of your sheet. Nobody dies, and nothing is kept.")
    return Card([f"**Spar in this channel**\n{what}"], [*rows, [start, back()]])


async def _start(
    request: Request,
    npc: str | None,
    opponent: discord.Member | None = None,
    turn_limit: str | None = None,
    pace: str | None = None,
    post: str | None = None,
) -> None:
    """Open a spar in the caller's channel. Against an NPC it begins at once."""
    async with request.new_match(FreakFest.key, turn_limit, title="Spar", pace=pace, spar=True) as action:
        if turn_limit is None:
            action.match.turn_limit = action.match.turn_limit or _TURN_LIMIT
        await lobby.join(action)
        turns.say_post(action, action.own_seat(), post)
        if npc:
            await lobby.add_npc(action, npc)
        elif opponent:
            await lobby.invite(action, opponent.id, opponent.display_name)
