"""What the commands of a character between encounters share."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated

from bot.chat.request import Request, caller_of
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.characters.naming import own_character
from bot.cogs.suggest import Interaction, Suggest, Suggestions
from bot.referee.prose import checked_post
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.admin.reversals import reversible
from bot.services.freakfest import downtime
from bot.sheet_kinds import FREAK_FEST
from bot.views.cards import Card, cards
from bot.views.entries import story
from rules.entries import Entry, Tone
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.refusal import Refusal

Actor = Annotated[str, own_character(FREAK_FEST)]


def of_character(offer: Callable[[Character, Catalog], Suggestions]) -> Suggest:
    """Suggestions from the character that the command will be about."""

    async def source(interaction: Interaction) -> Suggestions:
        async with interaction.client.referee.visit(caller_of(interaction)) as visit:
            sheet = await downtime.as_it_stands(visit, interaction.namespace.character)
            return offer(sheet, Catalog.of(await visit.world()))

    return Suggest(source)


def someone_else(offer: Callable[[Visit], Awaitable[Suggestions]]) -> Suggest:
    """Names, without that of the character that the command will be about."""

    async def source(interaction: Interaction) -> Suggestions:
        async with interaction.client.referee.visit(caller_of(interaction)) as visit:
            names = list(await offer(visit))
            with suppress(Refusal):
                actor = await downtime.own(visit, interaction.namespace.character)
                return [name for name in names if name != actor.name]
            return names

    return Suggest(source)


async def do(
    request: Request, character: str | None, post: str | None, deed: downtime.Deed, on: str | None = None
) -> None:
    lobbies: list[Sitting] = []
    await tell(request, post, lambda visit: downtime.act(visit, character, deed, on, lobbies))
    await request.announce(lobbies)


async def tell(
    request: Request, post: str | None, act: Callable[[Visit], Awaitable[tuple[str, str]]]
) -> None:
    """Do what gives a character's name and an account, and tell the channel."""
    prose = checked_post(post)
    async with request.visit(write=True) as visit:
        name, account = await act(visit)
        await request.tell(visit, _news(name, prose, account))


async def discard(request: Request, character: str | None, post: str | None, deed: downtime.Deed) -> None:
    """Like `do`, for a deed that loses something: it comes with a way back, except in a lobby."""
    async with request.visit() as visit:
        held = (await downtime.own(visit, character)).held_by is not None
    if held:
        await do(request, character, post, deed)
        return
    prose = checked_post(post)
    async with request.visit(write=True) as visit:
        row = await downtime.own(visit, character)
        async with reversible(visit, f"{row.name}’s drop", character_ids=[row.id], public=True) as reversal:
            name, account = await downtime.act(visit, character, deed)
        await request.tell(visit, with_undo(_news(name, prose, account), reversal))


def _news(name: str, prose: str, account: str) -> list[Card]:
    told = [Entry(name, prose, Tone.PROSE)] if prose else []
    return cards(story([*told, Entry(None, account)]))
