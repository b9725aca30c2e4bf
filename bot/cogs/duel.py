"""/duel"""

from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import GroupCog, command
from bot.cogs.suggest import TurnLimit, game_option, move_detail, move_option, npc_of
from bot.referee import lobby
from rules.asks import Answer

GAME = "duel"


class Duel(GroupCog, name=GAME, description="Dueling: split a pool of d10s between offence and defence"):
    @command(public=True)
    async def start(
        self,
        request: Request,
        npc: Annotated[str, npc_of(GAME)] | None = None,
        vigor: Annotated[str, game_option(GAME, "vigor")] | None = None,
        ending: Annotated[str, game_option(GAME, "ending")] | None = None,
        fumble: int | None = None,
        turn_limit: TurnLimit | None = None,
        title: str | None = None,
        npc_side: str | None = None,
    ) -> None:
        """Open a duel in this channel; press Join to fight in it

        Args:
            npc: A stock opponent to seat at once
            vigor: What Constitution adds: its score, or its modifier for a short duel
            ending: defeat, first blood or death
            fumble: How many successes a fumble takes away: 1 or 2
            npc_side: The NPC's team; on its own if left out
        """
        async with request.new_match(
            GAME, turn_limit, title=title, vigor=vigor, ending=ending, fumble=fumble
        ) as action:
            if npc:
                await lobby.add_npc(action, npc, side=npc_side)

    @command()
    async def declare(
        self,
        request: Request,
        maneuver: Annotated[str, move_option()],
        offense: int | None = None,
        targets: Annotated[str, move_detail("targets", several=True)] | None = None,
        using: Annotated[str, move_detail("using", several=True)] | None = None,
        hide: bool = False,
        stance: Annotated[str, move_detail("stance")] | None = None,
        post: str | None = None,
    ) -> None:
        """Declare your maneuver for the round

        Args:
            maneuver: Such as attack, committed attack or feint
            offense: How many Dueling dice go to offence; an even split if left out
            targets: Foes to attack and allies to cover, with commas; Ben 3 gives Ben three dice
            using: Abilities and a spell, with commas, such as: rage offense, spell 2 hostile
            hide: Try to hide your declaration
            stance: How you react this round: ask, auto, dodge, parry, counter or none
        """
        hidden = "yes" if hide else None
        declared = Answer.of(
            maneuver, offense=offense, targets=targets, using=using, hide=hidden, stance=stance
        )
        await request.play(GAME, "maneuver", declared, post)
