"""/freakfest spar: a fight among friends, which keeps nothing."""

from typing import Annotated

import discord

from bot.chat.request import Request
from bot.cogs.base import Cog, command
from bot.cogs.suggest import PaceName, Suggestions, TurnLimit, from_server
from bot.referee import lobby, turns
from bot.referee.transaction import Transaction
from rules.freakfest import FreakFest
from rules.refusal import Refusal

_SPAR = FreakFest().as_a_spar()
#: Seconds. With no turn limit, a spar that was walked away from would keep its channel for good.
_TURN_LIMIT = 86_400


async def _partners(tx: Transaction) -> Suggestions:
    return list(await lobby.npcs_on_offer(tx, _SPAR))


class Spars(Cog):
    @command(public=True)
    async def spar(
        self,
        request: Request,
        opponent: discord.Member | None = None,
        npc: Annotated[str, from_server(_partners)] | None = None,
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
        await start_spar(request, npc, opponent, turn_limit, pace, post)


async def start_spar(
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
            lobby.invite(action, opponent.id, opponent.display_name)
