"""/faceoff"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, NamedTuple

import discord

from bot.chat.request import Request
from bot.cogs.base import PRECISE, QUICK, GroupCog, LabCog, command, route
from bot.cogs.simulations import matchup_cards, roster_odds_card
from bot.cogs.suggest import TurnLimit, among, game_option, npc_of
from bot.referee import lobby, turns
from bot.referee.match import Pause
from bot.referee.match_action import MatchAction
from bot.services import faceoff
from bot.services.simulations import roster_bars, roster_chart
from bot.views.cards import CHART, Card, button, cards, highlight
from bot.views.text import bold, escape, small
from rules.edits import Call
from rules.faceoff.roster import ROSTER, Tier
from rules.faceoff.rulings import AHEAD
from rules.names import pick
from rules.refusal import Refusal

GAME = "faceoff"
Npc = Annotated[str, npc_of(GAME)]
ToughCookie = Annotated[str, game_option(GAME, "tough_cookie")]
EnduranceCap = Annotated[str, game_option(GAME, "endurance_cap")]
Magic = Annotated[str, game_option(GAME, "magic")]


class _Terms(NamedTuple):
    """The game's options, by their names. None is the server's default."""

    best_of: int | None
    tough_cookie: str | None
    endurance_cap: str | None
    bonus_endurance: int | None
    magic: str | None
    first: str | None = None


class FaceOff(LabCog, GroupCog, name=GAME, description="Face Off: take turns slapping until one gives out"):
    @command(public=True)
    async def challenge(
        self,
        request: Request,
        opponent: discord.Member | None = None,
        npc: Npc | None = None,
        first: Annotated[str, game_option(GAME, "first")] | None = None,
        best_of: int | None = None,
        tough_cookie: ToughCookie | None = None,
        endurance_cap: EnduranceCap | None = None,
        bonus_endurance: int | None = None,
        magic: Magic | None = None,
        ignore_size: bool = False,
        turn_limit: TurnLimit | None = None,
        post: str | None = None,
        title: str | None = None,
        flinch: bool = False,
    ) -> None:
        """Challenge a player, an NPC, or whoever accepts

        Args:
            opponent: The player to challenge. A moderator can name an npc too, who then makes the challenge
            npc: The NPC to challenge; see /faceoff roster
            first: Who strikes first: toss, me or them
            best_of: 1, 3 or 5
            tough_cookie: What the trait does (house rule): reduce, reroll or off
            endurance_cap: Whether regained Endurance stops at the start value: on or off
            bonus_endurance: Extra Endurance for both, for a longer match
            magic: banned or allowed
            ignore_size: For moderators: let someone smaller than Large face Thurais
            flinch: True flinches at the first strike at you, for 2 fouls
        """
        _check_rival(opponent, None)
        if opponent and npc and flinch:
            raise Refusal("That challenge is the NPC's, and NPCs never flinch.")
        terms = _Terms(best_of, tough_cookie, endurance_cap, bonus_endurance, magic, first)
        async with _new_match(request, terms, turn_limit, title, ignore_size) as action:
            if opponent and npc and action.tx.is_moderator:
                await faceoff.challenge_as_npc(action, npc, opponent.id, opponent.display_name, post)
                return
            _check_rival(opponent, npc)
            await lobby.join(action)
            turns.say_post(action, action.own_seat(), post)
            if flinch:
                action.play(Call(action.own_seat().name, "flinch", AHEAD))
            if npc:
                await lobby.add_npc(action, npc)
            elif opponent:
                await lobby.invite(action, opponent.id, opponent.display_name)

    @command(public=True)
    async def exhibition(
        self,
        request: Request,
        npc: Npc,
        rival: Npc,
        best_of: int | None = None,
        tough_cookie: ToughCookie | None = None,
        endurance_cap: EnduranceCap | None = None,
        bonus_endurance: int | None = None,
        magic: Magic | None = None,
        turn_limit: TurnLimit | None = None,
        title: str | None = None,
        ignore_size: bool = False,
    ) -> None:
        """Watch two NPCs play each other

        Args:
            npc: The challenger
            rival: The other NPC
            best_of: 1, 3 or 5
            tough_cookie: What the trait does (house rule): reduce, reroll or off
            endurance_cap: Whether regained Endurance stops at the start value: on or off
            bonus_endurance: Extra Endurance for both, for a longer match
            magic: banned or allowed
            ignore_size: For moderators: let someone smaller than Large face Thurais
        """
        terms = _Terms(best_of, tough_cookie, endurance_cap, bonus_endurance, magic)
        async with _new_match(request, terms, turn_limit, title, ignore_size) as action:
            await lobby.add_npc(action, npc)
            await lobby.add_npc(action, rival)

    @command(public=True)
    async def flinch(self, request: Request, post: str | None = None) -> None:
        """Flinch from the coming strike, at the cost of 2 fouls"""

        def play(action: MatchAction) -> None:
            action.require_game(GAME)
            turns.open_ask(action)
            seat = action.own_seat()
            if action.match.pause is Pause.MODERATOR or action.match.position.mid_roll:
                raise Refusal("Flinch ahead of a strike: not in a pause, nor while a roll is being settled.")
            turns.say_post(action, seat, post)
            rivals = [action.match.orders[rival.name] for rival in action.match.seats if rival != seat]
            at_once = any(orders.left_to_bot or orders.plan for orders in rivals)
            action.play(Call(seat.name, "flinch", AHEAD if at_once else ""))

        await request.act(play)

    @command()
    async def odds(
        self,
        request: Request,
        npc: Npc | None = None,
        opponent: discord.Member | None = None,
        precise: bool = False,
    ) -> None:
        """Your chance of beating an NPC or a player, or a chart against the whole roster

        Args:
            npc: The NPC to measure yourself against
            opponent: The player to measure yourself against
            precise: For the chart: take up to 2 minutes, to be good to 1 point as a single figure is
        """
        _check_rival(opponent, npc)
        async with request.read() as tx:
            player = await faceoff.competitor(tx, request.user_id, tx.caller.name)
            if opponent:
                rivals = [await faceoff.competitor(tx, opponent.id, opponent.display_name)]
            else:
                rivals = [await faceoff.npc_on_offer(tx, npc)] if npc else faceoff.whole_roster()
        matchups, charted = faceoff.face_offs(tx, player, rivals), len(rivals) > 1
        async with self.lab(request) as lab:
            seconds = QUICK if charted and not precise else PRECISE
            matchups = await lab.simulate(matchups, seconds, charted=charted)
            if charted:
                bars = roster_bars(matchups, [rival.name for rival in rivals])
                picture = await lab.run(roster_chart, "Your chance of winning", bars)
                await request.private(roster_odds_card(matchups, bars), files={CHART: picture})
            else:
                await request.private(matchup_cards(matchups[0]))

    @command()
    async def roster(self, request: Request, tier: Annotated[str, among(*Tier)] = Tier.EASY.value) -> None:
        """Browse the NPCs

        Args:
            tier: easy, intermediate, hard or legendary
        """
        await request.private(roster_cards(Tier(pick(tier, Tier, "tier"))))

    @route("roster")
    async def turn_to_tier(self, request: Request, tier: str) -> None:
        await request.update(roster_cards(Tier(tier))[-1])


@asynccontextmanager
async def _new_match(
    request: Request, terms: _Terms, turn_limit: str | None, title: str | None, ignore_size: bool
) -> AsyncIterator[MatchAction]:
    """Open a lobby. Only a moderator may waive the size limit, and that is recorded."""
    if ignore_size:
        await request.require_moderator()
    size_limit = "off" if ignore_size else None
    async with request.new_match(
        GAME, turn_limit, title=title, size_limit=size_limit, **terms._asdict()
    ) as action:
        if ignore_size:
            action.rule("waives the size limit")
        yield action


def _check_rival(opponent: discord.Member | None, npc: str | None) -> None:
    if opponent and npc:
        raise Refusal("Name either an opponent or an npc, not both.")
    if opponent and opponent.bot:
        raise Refusal("Bots don't play. To face this one, name an npc: /faceoff roster lists them.")


def roster_cards(tier: Tier) -> list[Card]:
    lines = [f"### {tier.title()} opponents"]
    for npc in ROSTER:
        if npc.tier is tier:
            lines.append(f"{bold(npc.name)} · {escape(npc.summary)}")
            lines.append(small(escape(npc.quirk or "No trait of their own.")))
    tabs = [button(tab.title(), "roster", tab, style=highlight(tab is tier)) for tab in Tier]
    return cards(lines, ["Take one on with `/faceoff challenge npc:`"], rows=[tabs])
