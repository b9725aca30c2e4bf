"""/freakfest commands for an encounter, and for lobbies that are set up ahead of time."""

from collections import Counter
from contextlib import suppress
from typing import Annotated

from bot.chat.notices import announce
from bot.chat.request import Aside, Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.rooms import acting
from bot.cogs.suggest import (
    PaceName,
    Suggestions,
    TurnLimit,
    among,
    from_server,
    game_option,
    move_detail,
    order_of,
)
from bot.referee import orders, passages
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.services.freakfest import downtime, lobbies
from bot.services.freakfest.lobbies import SavedLobby, SavedNpc
from bot.services.inbox import questions
from bot.store.changes import Reversal
from bot.views.cards import Card, cards, page_of
from bot.views.entries import story
from bot.views.text import bold, escape, role, small
from rules.asks import Answer
from rules.entries import Entry, Tone
from rules.freakfest.loot import several
from rules.freakfest.menu import typed_attack, weapon_reminder
from rules.freakfest.orders import CAUGHT, CHASE, FORCE, REROLL
from rules.names import fold
from rules.refusal import Refusal


async def _names(tx: Transaction) -> Suggestions:
    return [each.name for each in await lobbies.saved(tx)]


SavedName = Annotated[str, from_server(_names)]


class Lobbies(Cog):
    @command(moderators=True)
    async def save(self, request: Request, name: SavedName | None = None, delete: bool = False) -> None:
        """Save this lobby's NPCs, sides and options, to open later (moderators)

        Args:
            name: What to call it; leave it out to list what is saved
            delete: True deletes the saved lobby of that name
        """
        if name is None:
            if delete:
                raise Refusal("Name the saved lobby to delete.")
            await request.private(await _page(request, 0))
            return
        async with request.transaction() as tx:
            if delete:
                kept = await lobbies.look_up(tx, name)
                with tx.reversible(reversal := Reversal(f"the deletion of {kept.name}", ruling=True)):
                    await lobbies.delete(tx, kept)
                pages = with_undo(cards(["Deleted. This is what went:", _lines(kept)]), reversal)
            else:
                pages = await _save(tx, name)
        await request.private(pages)

    @route("lobbies")
    async def turn_lobbies(self, request: Request, page: int) -> None:
        await request.update(await _page(request, page))


async def _save(tx: Transaction, name: str) -> list[Card]:
    earlier = [each for each in await lobbies.saved(tx) if fold(each.name) == fold(name)]
    reversal = Reversal(f"the saving of {earlier[0].name}", ruling=True) if earlier else None
    with tx.reversible(reversal):
        kept = await lobbies.save(tx, name)
    how = small(
        "`/freakfest start` opens it in any channel, with the NPCs as the catalog has them then. "
        "Players are not saved. `/mod end` closes this lobby."
    )
    news = ["Saved.", _lines(kept), how]
    if not earlier or earlier == [kept]:
        return cards(news)
    return with_undo(cards(news, ["It takes the place of:", _lines(earlier[0])]), reversal)


async def _page(request: Request, page: int) -> Card:
    async with request.read() as tx:
        kept = await lobbies.saved(tx)
    how = "`/freakfest start` opens one." if kept else "None yet. In a lobby, give `/freakfest save` a name."
    return page_of(f"**Saved lobbies**\n{small(how)}", map(_lines, kept), page, "lobbies")


def _lines(kept: SavedLobby) -> str:
    npcs = Counter((npc.template, _manner(npc)) for npc in kept.npcs)
    cast = ", ".join(f"{several(template, count)} ({manner})" for (template, manner), count in npcs.items())
    settings = [
        f"“{kept.title}”" if kept.title else "",
        f"in {kept.pace}",
        f"turn limit {kept.turn_limit}",
        *(f"{option} {value}" for option, value in kept.options.items()),
    ]
    fine = small(escape(" · ".join(filter(None, settings))))
    return f"{bold(kept.name)} · {escape(cast or 'no NPCs')}\n{fine}"


def _manner(npc: SavedNpc) -> str:
    manner = [npc.side, "hidden" if npc.hidden else "", "" if npc.automatic else "played by you"]
    return ", ".join(filter(None, manner))


GAME = "freakfest"
Reroll = Annotated[str, order_of(REROLL)]


class Combat(Cog):
    @command(public=True, unless="encounter", moderators=True)
    async def start(
        self,
        request: Request,
        turn_limit: TurnLimit | None = None,
        whiff: Annotated[str, game_option(GAME, "whiff")] | None = None,
        overheal: Annotated[str, game_option(GAME, "overheal")] | None = None,
        pace: PaceName | None = None,
        title: str | None = None,
        encounter: SavedName | None = None,
    ) -> None:
        """Open an encounter in this channel (moderators)

        Args:
            whiff: on: two melee fighters who miss each other roll on the whiff table
            overheal: on: healing may pass base health
            encounter: A lobby kept by /freakfest save; the other options replace its own
        """
        kept = lobbies.SavedLobby("")
        if encounter:
            async with request.read() as tx:
                kept = await lobbies.look_up(tx, encounter)
        async with request.new_match(
            GAME,
            turn_limit or kept.turn_limit,
            title=title or kept.title,
            pace=pace or kept.pace,
            whiff=whiff or kept.options.get("whiff"),
            overheal=overheal or kept.options.get("overheal"),
        ) as action:
            action.rule("opens an encounter")
            if encounter:
                await lobbies.fill(action, kept)

    @command(public=True)
    async def react(
        self,
        request: Request,
        choice: Annotated[str, among("dodge", "pursue", "break grapple", "none")],
        against: Annotated[str, move_detail("against")] | None = None,
        post: str | None = None,
        caught: Annotated[str, order_of(CAUGHT)] | None = None,
        chase: Annotated[str, order_of(CHASE)] | None = None,
        reroll: Reroll | None = None,
    ) -> None:
        """React, at the start of your turn. In rounds, this queues your reaction

        Args:
            choice: dodge, pursue, break grapple or none
            against: Which hit or runner, if there are several
            caught: With pursue: what you do to a runner whom you catch
            chase: With pursue: whether you give chase if they outrun you
        """
        await request.play(
            GAME,
            "reaction",
            Answer.of(choice, against=against, caught=caught, chase=chase, reroll=reroll),
            post,
        )

    @command(public=True, unless="weapon")
    async def attack(
        self,
        request: Request,
        target: Annotated[str, move_detail("target", "attack", several=True)],
        weapon: Annotated[str, move_detail("weapon", "attack")] | None = None,
        hits: int | None = None,
        trick_shot: bool = False,
        post: str | None = None,
        knockout: bool | None = None,
        force: Annotated[str, order_of(FORCE)] | None = None,
        reroll: Reroll | None = None,
    ) -> None:
        """Attack, with a weapon or your hands

        Args:
            target: Whom; several with commas, if your rank or weapon allows
            weapon: What with; unarmed if left out
            hits: How many of your hits to throw; all if left out
            trick_shot: True spends this week's Trick Shot
            knockout: Whether to knock them out if the roll allows
            force: How hard you hit on a natural 20: spare, full or fatal
        """

        async def play(action: MatchAction) -> Aside:
            action.require_game(GAME)
            ask = orders.ask_to_move(action, "action")
            move = typed_attack(ask, target, weapon, hits, trick_shot, knockout, force, reroll)
            reminder = "" if weapon else weapon_reminder(action.loaded.progress.state.fighters[ask.seat])
            return await request.move(action, ask, move, post) or reminder

        await request.act(play)

    @command(public=True)
    async def grapple(
        self,
        request: Request,
        target: Annotated[str, move_detail("target", "grapple")],
        post: str | None = None,
        reroll: Reroll | None = None,
    ) -> None:
        """Grab someone within arm's reach

        Args:
            target: Whom
        """
        await request.play(GAME, "action", Answer.of("grapple", target=target, reroll=reroll), post)

    @command(public=True)
    async def flee(
        self,
        request: Request,
        post: str | None = None,
        reroll: Reroll | None = None,
        to: Annotated[str, move_detail("to", "flee")] | None = None,
    ) -> None:
        """Run for it

        Args:
            to: In a room's fight, the room that you run for; the way you came if left out
        """
        await request.play(GAME, "action", Answer.of("flee", reroll=reroll, to=to), post)

    @command(public=True)
    async def observe(self, request: Request, post: str | None = None, reroll: Reroll | None = None) -> None:
        """Search your room. In a fight, look around, and a moderator says what you find"""
        if await acting.is_exploring(request):
            said = REROLL.settle((reroll,))[0] if reroll else None
            await acting.search(request, acting.Whose(), {"yes": True, "no": False}.get(said or ""), post)
        else:
            await request.play(GAME, "action", Answer.of("observe", reroll=reroll), post)

    @command(public=True)
    async def push(self, request: Request, post: str | None = None) -> None:
        """A Jock's Final Push: two actions a turn for this encounter, once a story day"""
        await request.play(GAME, "action", Answer("final push"), post)

    @command(public=True)
    async def release(self, request: Request, post: str | None = None) -> None:
        """Let go of whoever you are grappling; it costs no action"""
        await request.play(GAME, "action", Answer("release"), post)

    @command("pass", public=True)
    async def pass_turn(self, request: Request, post: str | None = None) -> None:
        """Do nothing, and end your turn"""
        await request.play(GAME, "action", Answer("pass"), post)

    @command(public=True)
    async def other(
        self,
        request: Request,
        stat: Annotated[str, move_detail("stat", "other")] | None = None,
        post: str | None = None,
        reroll: Reroll | None = None,
    ) -> None:
        """Try something else; a moderator rules on it. With no fight, ask the moderators

        Args:
            stat: A stat to roll with, if it needs a roll
        """
        async with request.read() as tx:
            is_fighting = await downtime.fighting_here(tx) is not None
        if is_fighting:
            await request.play(GAME, "action", Answer.of("other", stat=stat, reroll=reroll), post)
            return
        if stat:
            raise Refusal("With no fight here, leave out stat. /check makes a roll.")
        async with request.transaction() as tx:
            name = tx.caller.name
            with suppress(Refusal):
                name = (await downtime.own(tx, None)).name
            memo = await questions.ask(tx, name, post)
            called = [tx.settings.moderator_role] if tx.settings.moderator_role else []
            told = [Entry(name, memo.post, Tone.PROSE), Entry(None, "That is with the moderators now.")]
            shows = await passages.tell(tx, told[:1])
            await announce(tx, cards([*story(told), *map(role, called)]), roles=called, shows=shows)
