"""Players' /room commands and buttons."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from discord import ui

from bot.chat.request import Request, caller_of
from bot.cogs.base import Cog, command, on_home, route
from bot.cogs.freakfest.between_encounters import Actor
from bot.cogs.rooms import panel
from bot.cogs.rooms.acting import Whose, act, search
from bot.cogs.suggest import Interaction, Suggest, Suggestions
from bot.referee.transaction import Transaction
from bot.services.rooms import fights, locks, looking, moving, things
from bot.services.rooms.explorers import Explorer
from bot.services.rooms.looking import Look
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import Opened
from bot.sheet_kinds import FREAK_FEST
from bot.views.cards import button, route_id, text_box
from bot.views.home import Home
from bot.views.panel import Picks, is_page_turn
from rules.refusal import Refusal


def _seen(offer: Callable[[Look], Suggestions]) -> Suggest:
    async def source(interaction: Interaction) -> Suggestions:
        async with interaction.client.referee.read(caller_of(interaction)) as tx:
            return offer(await looking.look(tx, await Whose(interaction.namespace.character).find(tx)))

    return Suggest(source)


class Exploring(Cog):
    @command()
    async def look(self, request: Request, character: Actor | None = None) -> None:
        """See your room, who is there and all that you can do in it

        Args:
            character: Which of yours; your active one if left out
        """
        await _show(request, Whose(character))

    @command()
    async def go(
        self,
        request: Request,
        to: Annotated[str, _seen(lambda look: [way.room.name for way in look.open_ways])],
        character: Actor | None = None,
        post: str | None = None,
    ) -> None:
        """Go to a room that yours leads to

        Args:
            to: Which room
            character: Which of yours; your active one if left out
            post: Your prose, shown as you arrive
        """
        await act(request, Whose(character), "move", partial(moving.go, typed=to), post)

    @command()
    async def take(
        self,
        request: Request,
        item: Annotated[str, _seen(lambda look: [*look.piles, *(row.name for row in look.bodies)])],
        character: Actor | None = None,
        post: str | None = None,
    ) -> None:
        """Pick up something that lies in your room

        Args:
            item: What to take. A fallen character's name asks the moderators for leave
            character: Which of yours; your active one if left out
            post: Your prose
        """
        await act(request, Whose(character), "taking", partial(things.take_named, typed=item), post)

    @command()
    async def solve(
        self,
        request: Request,
        answer: str | None = None,
        room: Annotated[str, _seen(lambda look: [way.room.name for way in look.may_ponder])] | None = None,
        character: Actor | None = None,
    ) -> None:
        """Answer the puzzle that locks a room, in private

        Args:
            answer: Your guess. A Nerd can leave it out, and work it out in time
            room: Which a Nerd works on, if there are several
            character: Which of yours; your active one if left out
        """
        deed = partial(locks.guess, answer=answer) if answer else partial(locks.ponder, typed=room)
        await act(request, Whose(character), "answer", deed)

    @on_home(20)
    async def add_room(self, tx: Transaction, home: Home) -> None:
        if (row := home.active(FREAK_FEST)) and await marks.every(tx, Opened):
            look = await looking.look(tx, await Explorer.of(tx, row))
            home.lines += panel.home_lines(look)
            if look.who.site or look.ways:
                home.buttons += [button("Look around", "roomlook", row.id), *panel.buttons(look)]

    @route("roomlook")
    async def press_look(self, request: Request, character_id: int) -> None:
        await _show(request, Whose(character_id=character_id))

    @route("roomgo")
    async def press_go(self, request: Request, character_id: int, seal: int, to: str) -> None:
        await act(request, Whose(None, character_id, seal), "move", partial(moving.go, typed=to))

    @route("roomgoto")
    async def pick_way(self, request: Request, character_id: int, seal: int, part: int, field: str) -> None:
        if picked := await _picked(request, Whose(None, character_id, seal), field):
            await self.press_go(request, character_id, seal, picked)

    @route("roomsearch")
    async def press_search(self, request: Request, character_id: int, seal: int, reroll: str) -> None:
        await search(request, Whose(None, character_id, seal), {"yes": True, "no": False}.get(reroll))

    @route("roomtake")
    async def press_take(self, request: Request, character_id: int, seal: int, pile_id: int) -> None:
        await act(request, Whose(None, character_id, seal), "taking", partial(things.take, pile_id=pile_id))

    @route("roomtakeone")
    async def pick_thing(self, request: Request, character_id: int, seal: int, part: int, field: str) -> None:
        if picked := await _picked(request, Whose(None, character_id, seal), field):
            await self.press_take(request, character_id, seal, int(picked))

    @route("roombody")
    async def press_body(self, request: Request, character_id: int, seal: int, body_id: int) -> None:
        await act(
            request, Whose(None, character_id, seal), "request", partial(things.ask_leave, body_id=body_id)
        )

    @route("roomfight")
    async def press_fight(self, request: Request, character_id: int, seal: int) -> None:
        await act(request, Whose(None, character_id, seal), "fight", fights.engage)

    @route("roomponder")
    async def press_ponder(self, request: Request, character_id: int, seal: int, room: str) -> None:
        await act(request, Whose(None, character_id, seal), "work", partial(locks.ponder, typed=room))

    @route("roomguess")
    async def ask_answer(self, request: Request, character_id: int, seal: int) -> None:
        form = ui.Modal(title="Answer the puzzle", custom_id=route_id("roomanswer", character_id, seal))
        await request.modal(form.add_item(text_box("Your answer", "answer", 100, hint="Nobody else sees it")))

    @route("roomanswer")
    async def give_answer(self, request: Request, character_id: int, seal: int) -> None:
        if not (answer := request.filled_in["answer"]):
            raise Refusal("An answer needs some words.")
        await act(request, Whose(None, character_id, seal), "answer", partial(locks.guess, answer=answer))


async def _show(request: Request, whose: Whose, picks: Picks | None = None) -> None:
    async with request.read() as tx:
        look = await looking.look(tx, await whose.find(tx))
    await request.show(panel.room_card(look, picks))


async def _picked(request: Request, whose: Whose, field: str) -> str | None:
    """Return a select's pick, or else show the page that it has turned to."""
    picks = request.picks(field)
    if (picked := next(iter(picks.get(field, ())), "")) and not is_page_turn(picked):
        return picked
    await _show(request, whose, picks)
    return None
