"""/mod commands that steer a match: who is in it, whether it runs, and taking things back."""

from dataclasses import replace
from typing import Annotated

import discord

from bot.chat.request import Aside, Request
from bot.cogs.admin.undo_button import pressed_reason, preview_card
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import (
    OpenAnswer,
    PaceName,
    SeatName,
    TurnLimit,
    npc_of,
)
from bot.referee import lobby, orders, rulings, turns, undo
from bot.referee.journal import Undoing
from bot.referee.match import Auto
from bot.referee.match_action import MatchAction
from bot.referee.transaction import NoMatch
from bot.services.admin import reversal_previews
from bot.services.admin.reversal_previews import Preview
from bot.services.tournaments import outcomes
from bot.views import match as views
from bot.views.cards import Card
from bot.views.text import bold, small
from rules.edits import REMOVED
from rules.refusal import Refusal


class Flow(Cog):
    @command()
    async def add(
        self,
        request: Request,
        npc: Annotated[str, npc_of()] | None = None,
        name: str | None = None,
        side: str | None = None,
        count: int = 1,
        auto: bool = True,
        hidden: bool | None = None,
        player: discord.Member | None = None,
    ) -> None:
        """Add NPCs, or bring a player in late

        Args:
            npc: Which NPC
            name: What to call it; for a player, which character
            side: Its team
            count: How many
            auto: False if moderators play it
            hidden: Hide its numbers from players
            player: A player to seat instead
        """
        if (npc is None) == (player is None) or (player and player.bot):
            raise Refusal("Name either an npc or a player to add.")

        async def play(action: MatchAction) -> None:
            lobby.require_host(action)
            whom = "a player" if player else "an NPC" if count == 1 else "NPCs"
            announce_addition(action, whom, is_ruling=bool(player or hidden is not None or not auto))
            if player:
                await lobby.seat_player(action, player.id, player.display_name, name, side)
            elif npc is not None:
                await lobby.add_npc(
                    action, npc, name=name, side=side, number=count, automatic=auto, hidden=hidden
                )

        await request.act(play)

    @command(public=True)
    async def remove(self, request: Request, seat: SeatName, reason: str = "") -> None:
        """Take someone out of the match"""

        def play(action: MatchAction) -> Aside:
            lobby.require_host(action)
            # Whoever started a duel or a race may take NPCs out of its lobby again.
            if not (action.tx.is_moderator or action.match.position.begun) and action.match.seat(seat).npc:
                lobby.remove(action, action.match.seat(seat), REMOVED)
                return None
            action.tx.require_moderator()
            rulings.remove(action, seat, reason)
            return views.undo_offer(action.loaded, action.number, "Removed by mistake")

        await request.act(play)

    @command(public=True, moderators=True)
    async def skip(self, request: Request, reason: str = "") -> None:
        """Play it safe for whoever is awaited"""
        await request.moderate(lambda action: rulings.skip(action, reason))

    @command(moderators=True)
    async def answer(
        self, request: Request, choice: OpenAnswer, reason: str = "", post: str | None = None
    ) -> None:
        """Answer for whoever is awaited

        Args:
            choice: The answer
        """
        await request.moderate(lambda action: rulings.answer_for(action, choice, reason, post))

    @command(public=True, moderators=True)
    async def pause(self, request: Request, reason: str = "") -> None:
        """Stop play and the clock"""
        await request.moderate(lambda action: rulings.pause(action, reason))

    @command(public=True, moderators=True)
    async def resume(self, request: Request, reason: str = "") -> None:
        """Go on after a pause, a dispute or a fault"""
        await request.moderate(lambda action: rulings.resume(action, reason))

    @command(public=True, moderators=True)
    async def end(self, request: Request, reason: str = "") -> None:
        """End the match"""

        def play(action: MatchAction) -> Aside:
            rulings.end(action, reason)
            return views.undo_offer(action.loaded, action.number, "Ended by mistake")

        await request.moderate(play)

    @route("resume")
    async def press_resume(self, request: Request, match_id: int) -> None:
        await request.moderate(lambda action: rulings.resume(action, ""), match_id)

    @route("skip")
    async def press_skip(self, request: Request, match_id: int, asked: int) -> None:
        async def play(action: MatchAction) -> None:
            turns.open_ask(action, asked)
            await rulings.skip(action, "")

        await request.moderate(play, match_id)

    @route("endnow")
    async def press_end(self, request: Request, match_id: int, asked: int) -> None:
        def play(action: MatchAction) -> Aside:
            if asked != action.match.asked:
                raise Refusal(
                    f"That {action.game.noun} has been played on since. /mod end ends it all the same."
                )
            rulings.end(action, "")
            return [views.undo_offer(action.loaded, action.number, "Ended by mistake")]

        await request.moderate(play, match_id)

    @route("npcsauto")
    async def press_auto(self, request: Request, match_id: int) -> None:
        def play(action: MatchAction) -> None:
            if not (npcs := action.loaded.npcs_awaited):
                raise Refusal("No NPC is waiting to be played there now.")
            for seat in npcs:
                orders.set_auto(action, Auto.EVERYTHING, seat.name)

        await request.moderate(play, match_id)

    @command("set", public=True, moderators=True)
    async def set_options(
        self,
        request: Request,
        turn_limit: TurnLimit | None = None,
        hide_npcs: bool | None = None,
        reason: str = "",
        pace: PaceName | None = None,
    ) -> None:
        """Change this match's turn limit or pace, or hide its NPCs' numbers

        Args:
            hide_npcs: Players see a state and no figures
        """

        def play(action: MatchAction) -> None:
            if turn_limit is None and hide_npcs is None and pace is None:
                raise Refusal("Give a turn_limit, pace or hide_npcs to change.")
            if turn_limit is not None:
                rulings.set_turn_limit(action, turn_limit, reason)
            if pace is not None:
                rulings.set_pace(action, pace, reason)
            if hide_npcs is not None:
                rulings.hide_npcs(action, hide_npcs, reason)

        await request.moderate(play)

    @command("undo", moderators=True)
    async def preview_undo(self, request: Request, reason: str) -> None:
        """Preview the last action, then take it back"""
        reason = undo.needed_reason(reason)
        async with request.read() as tx:
            earlier = await outcomes.earlier_match(tx)
        preview = await self._outside_match(request)
        if preview and not (earlier and earlier.updated_at > preview.reversal.at):
            preview.match_id = earlier.id if earlier else preview.match_id
            await request.private(preview_card(preview, reason))
            return
        try:
            await request.private(await _match_preview(request, reason, earlier.id if earlier else None))
        except NoMatch:
            raise Refusal(
                "There is nothing to undo in this channel. Use /mod undo where the mistake was made."
            ) from None

    @route("undoearlier")
    async def preview_earlier(self, request: Request, reversal_id: int) -> None:
        preview = await self._outside_match(request, reversal_id)
        if preview is None:
            raise Refusal("There is nothing earlier to undo in this channel.")
        await request.update(preview_card(preview, pressed_reason(request)))

    @route("undomatch")
    async def preview_in_match(self, request: Request, match_id: int) -> None:
        await request.update(await _match_preview(request, pressed_reason(request), match_id))

    @route("undo")
    async def confirm_undo(self, request: Request, match_id: int, number: int) -> None:
        reason = pressed_reason(request)

        async def play(action: MatchAction) -> None:
            action.tx.require_moderator()
            await _take_back(action, reason, number)

        await request.act(play, match_id)

    async def _outside_match(self, request: Request, below: int | None = None) -> Preview | None:
        async with request.read() as tx:
            preview = await reversal_previews.preview(tx, below)
        if preview:
            try:
                await self.bot.jobs.check(request.caller, Undoing(reversal_id=preview.reversal.id))
            except Refusal as refusal:
                preview.refuse(str(refusal))
        return preview


def announce_addition(action: MatchAction, whom: str, *, is_ruling: bool = False) -> None:
    """Record a moderator's addition. Whoever started a lobby may fill it with NPCs that play themselves."""
    if is_ruling or action.match.position.begun or action.tx.is_moderator:
        action.rule(f"adds {whom}")
        action.news.entries[-1].passing = True


async def _take_back(action: MatchAction, reason: str, number: int) -> None:
    await outcomes.make_way(action)
    await undo.undo(action, reason, number)


async def _match_preview(request: Request, reason: str, match_id: int | None = None) -> Card:
    """Refuses an undo that its button would refuse."""
    async with request.read_match(match_id) as reader:
        if match_id is None:
            await outcomes.refuse_for_a_thread(reader.tx)
        action = await undo.preview(reader)
        earlier = await outcomes.earlier_match(reader.tx) if match_id else None
    async with request.bot.referee.rehearsal(request.caller) as tx, tx.match(reader.loaded.row.id) as trial:
        await _take_back(trial, reason, action.number)
    card = views.undo_preview(reader.loaded, action, reason)
    if earlier is None or earlier.id != match_id:
        return card
    note = small("Nobody has moved in the match that followed it here, which opens again later.")
    return replace(card, blocks=[f"This reopens {bold(earlier.title)}.\n{note}", *card.blocks])
