"""What every act of a character in a room shares: its transaction, its news and the panel that follows."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from discord import ButtonStyle

from bot.chat.request import Request
from bot.cogs.rooms.panel import room_card
from bot.cogs.rooms.telling import tell
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.services.freakfest import downtime
from bot.services.play import possible
from bot.services.rooms import explorers, locks, looking, searching
from bot.services.rooms.explorers import Explorer
from bot.services.rooms.report import Report
from bot.services.whereabouts import marks
from bot.services.whereabouts.marks import Opened
from bot.store.changes import Reversal
from bot.views.cards import Card, button, cards
from bot.views.entries import story
from bot.views.text import escape
from rules.entries import Entry, Tone
from rules.refusal import Refusal

Deed = Callable[[Transaction, Report, Explorer], Awaitable[None]]


@dataclass(frozen=True, slots=True)
class Whose:
    """One of the caller's characters: by name or, from a button, by id and with the seal that it showed."""

    typed: str | None = None
    character_id: int = 0
    seal: int | None = None

    async def find(self, tx: Transaction) -> Explorer:
        row = await (
            possible.own(tx, self.character_id) if self.character_id else downtime.own(tx, self.typed)
        )
        who = await Explorer.of(tx, row)
        if self.seal not in (None, who.seal, who.whole_seal):
            raise Refusal(
                f"Things have changed for {who.name} since that was shown, so this press did nothing. "
                "/room look shows how they stand."
            )
        return who


async def carry_out(
    tx: Transaction, whose: Whose, noun: str, deed: Deed, post: str = ""
) -> tuple[Explorer, Report]:
    """Do a deed and store its news. A moderator can undo it."""
    who, report = await whose.find(tx), Report()
    with tx.reversible(Reversal(f"{who.name}’s {noun}", public=True, ruling=True)):
        await deed(tx, report, who)
        if post and report.news:
            report.news[0].entries.insert(0, Entry(who.name, post, Tone.PROSE))
        await tell(tx, report)
    return who, report


async def act(request: Request, whose: Whose, noun: str, deed: Deed, post: str | None = None) -> None:
    """Carry out a deed, and then show its player where that leaves them, below the news of it."""
    prose, request.in_the_open = checked_post(post), False
    async with request.transaction() as tx:
        who, report = await carry_out(tx, whose, noun, deed, prose)
    await request.dismiss()
    await request.deliver()
    async with request.read() as tx:
        look = await looking.look(tx, await explorers.by_id(tx, who.row.id) or who)
    is_fighting_here = look.who.row.held_by and look.fight_in == request.caller.channel_id
    panel = [] if is_fighting_here else [room_card(look, with_text=report.described != look.who.room)]
    if pages := [*(cards(story(report.private)) if report.private else ()), *panel]:
        await request.private(pages)
    elif not request.answered:
        await request.private(f"{who.name} is in a fight. Its buttons are above.")


async def search(request: Request, whose: Whose, reroll: bool | None, post: str | None = None) -> None:
    try:
        await act(request, whose, "search", partial(searching.search, reroll=reroll), post)
    except searching.RerollOnOffer as offer:
        if post:
            raise Refusal(f"{offer} Send this again with reroll: yes or no.") from None
        async with request.read() as tx:
            who = await whose.find(tx)
        here = who.row.id, who.seal
        both = button("Search, and reroll", "roomsearch", *here, "yes", style=ButtonStyle.primary)
        await request.show(
            Card([escape(str(offer))], [[both, button("Just search", "roomsearch", *here, "no")]])
        )


async def is_exploring(request: Request) -> bool:
    """Return whether the server has an open room, and the caller is in no fight in this channel."""
    async with request.read() as tx:
        return bool(await marks.every(tx, Opened)) and not await downtime.fighting_here(tx)


async def faces_a_puzzle(request: Request, whose: Whose) -> bool:
    async with request.read() as tx:
        who = await whose.find(tx)
        return who.row.held_by is None and bool(await locks.puzzles_of(tx, who))
