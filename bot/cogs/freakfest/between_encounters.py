"""What the commands of a character between encounters share."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated

from bot.chat.notices import announce
from bot.chat.request import Request, caller_of
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.characters.sheets import own_character
from bot.cogs.suggest import Interaction, Suggest, Suggestions
from bot.referee import passages
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.services.characters.sheets import character_of
from bot.services.freakfest import apply_change, downtime
from bot.services.whereabouts import sites
from bot.sheet_kinds import FREAK_FEST
from bot.store.changes import Reversal
from bot.store.characters import CharacterRow
from bot.views.cards import cards
from bot.views.entries import story
from rules.entries import Entry, Tone
from rules.freakfest import coins
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.refusal import Refusal

#: What an undo calls each command's deed.
_NOUNS = {"buy": "purchase", "pay": "payment", "hand": "handover", "drop": "drop", "use": "use of an item"}
_NOUNS |= {"treat": "treatment", "repair": "repair", "rank": "new rank", "disadvantage": "choice"}
#: The commands whose deeds those in the same room would see.
_IN_A_ROOM = ("drop", "hand", "use", "treat", "repair")

#: Given the character and the one acted on, it returns the account.
Act = Callable[[Transaction, CharacterRow, CharacterRow], Awaitable[str]]
Actor = Annotated[str, own_character(FREAK_FEST)]


def of_character(offer: Callable[[Character, Catalog], Suggestions]) -> Suggest:
    """Suggestions from the character that the command will be about."""

    async def source(interaction: Interaction) -> Suggestions:
        async with interaction.client.referee.read(caller_of(interaction)) as tx:
            sheet = await downtime.as_it_stands(tx, interaction.namespace.character)
            catalog = Catalog.of(world := await tx.world())
            return offer(sheet, Catalog.holding([*catalog.on_offer(world), *sheet.excerpt(catalog)]))

    return Suggest(source)


def someone_else(offer: Callable[[Transaction], Awaitable[Suggestions]]) -> Suggest:
    """Names, without that of the character that the command will be about."""

    async def source(interaction: Interaction) -> Suggestions:
        async with interaction.client.referee.read(caller_of(interaction)) as tx:
            names = list(await offer(tx))
            with suppress(Refusal):
                actor = await downtime.own(tx, interaction.namespace.character)
                return [name for name in names if name != actor.name]
            return names

    return Suggest(source)


async def do(
    request: Request, character: str | None, post: str | None, deed: downtime.Deed, on: str | None = None
) -> None:
    """Have a character do something, and tell the channel."""
    await perform(request, character, post, partial(downtime.act, deed=deed), on)


async def perform(
    request: Request,
    character: str | None,
    post: str | None,
    act: Act,
    on: str | None = None,
    *,
    is_loss: bool = False,
) -> None:
    """Carry out a command's act, and answer the command."""
    command = request.interaction.command
    account, balance = await carry_out(
        request, command.name if command else "", character, post, act, on, is_loss=is_loss
    )
    await request.deliver()
    if balance or not request.answered:
        await request.private(balance or account)


async def carry_out(
    request: Request,
    command: str,
    character: str | None,
    post: str | None,
    act: Act,
    on: str | None,
    *,
    is_loss: bool,
) -> tuple[str, str]:
    """Announce the account that `act` gives. Return it, and words on the coins left if those have changed.

    A moderator can undo it and, if it `is_loss`, so can its player.
    """
    prose = checked_post(post)
    async with request.read() as tx:
        row = await downtime.own(tx, character)
        other = await downtime.other_than(tx, row, on) if on else row
    what = f"{row.name}’s {_NOUNS.get(command, 'deed')}"
    async with request.transaction(reversal := Reversal(what, public=True, ruling=not is_loss)) as tx:
        if command in _IN_A_ROOM and (site := await sites.of_character(tx, row.id)) and site.channel:
            # What is typed where fewer can read stays there, but for what comes to lie in the room.
            is_too_open = not tx.channel_sight.sees(site.channel.id, site.channel.audience)
            tx = site.there(tx) if is_too_open or command == "drop" else tx
        told, account = [Entry(row.name, prose, Tone.PROSE)] if prose else [], await act(tx, row, other)
        shows = await passages.tell_if_posted(tx, told := [*told, Entry(None, account)])
        await announce(tx, with_undo(cards(story(told)), reversal if is_loss else None), shows=shows)
        before, after = (character_of(it).coins for it in (row, *await apply_change.rows_of(tx, [row.id])))
    return account, f"{row.name} has {coins.written(after)} left." if before != after else ""
