"""/freakfest save: lobbies that are set up ahead of time."""

from collections import Counter
from typing import Annotated

from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import Suggestions, from_server
from bot.referee.transaction import Transaction
from bot.services.freakfest import lobbies
from bot.services.freakfest.lobbies import SavedLobby, SavedNpc
from bot.store.changes import Reversal
from bot.views.cards import Card, cards, page_of
from bot.views.text import bold, escape, small
from rules.freakfest.loot import several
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
