"""/freakfest commands for coins, gear and wounds. In an encounter most are moves, and wait for a turn."""

from functools import partial
from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import Cog, command
from bot.cogs.freakfest.between_encounters import Actor, do, of_character, perform, someone_else
from bot.cogs.suggest import Suggestions, from_server
from bot.referee.transaction import Transaction
from bot.services.freakfest import deeds, downtime
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from rules.asks import Answer
from rules.freakfest import FreakFest, coins, inventory, shop
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.names import fold


async def _wares(tx: Transaction) -> Suggestions:
    wares = sorted(shop.for_sale(Catalog.of(await tx.world())), key=lambda ware: ware.name)
    return [(f"{ware.name}: {coins.written(ware.price or 0)}", ware.name) for ware in wares]


async def _payees(tx: Transaction) -> Suggestions:
    return [row.name for row in await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST)]


async def _company(tx: Transaction) -> Suggestions:
    if reader := await downtime.fighting_here(tx):
        return [seat.name for seat in reader.match.seats]
    rows = await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST)
    fights = await downtime.fights_in_sight(tx)
    return [row.name for row in rows if row.held_by not in fights]


def _items(sheet: Character, known: Catalog) -> Suggestions:
    return [name for name in inventory.carried(sheet) if fold(name) in known.items]


Someone = Annotated[str, from_server(_company)]
HeldGear = Annotated[str, of_character(lambda sheet, _: inventory.carried(sheet))]
HeldItem = Annotated[str, of_character(_items)]


class Gear(Cog):
    @command(public=True)
    async def buy(
        self,
        request: Request,
        item: Annotated[str, from_server(_wares, labelled=True)],
        count: int = 1,
        character: Actor | None = None,
        post: str | None = None,
    ) -> None:
        """Buy something that has a price in /freakfest catalog

        Args:
            item: A weapon, item or rank
            count: How many
            character: Which of yours; your active one if left out
        """
        await do(request, character, post, deeds.buying(item, count))

    @command(public=True)
    async def pay(
        self,
        request: Request,
        target: Annotated[str, someone_else(_payees)],
        amount: int,
        character: Actor | None = None,
        post: str | None = None,
    ) -> None:
        """Pay coins to another character

        Args:
            target: To whom
            amount: How many coins
            character: Which of yours; your active one if left out
        """
        await perform(request, character, post, partial(downtime.pay, amount=amount), target)

    @command()
    async def use(
        self,
        request: Request,
        item: HeldItem,
        target: Someone | None = None,
        character: Actor | None = None,
        post: str | None = None,
    ) -> None:
        """Use up an item, in an encounter or out of one

        Args:
            item: Which item
            target: On whom; yourself if left out
            character: Which of yours; your active one if left out
        """
        move = Answer.of("use", item=item, target=target)
        await _move_or_deed(request, character, post, move, deeds.using(item))

    @command(public=True, unless="weapon")
    async def repair(
        self,
        request: Request,
        weapon: Annotated[str, of_character(lambda sheet, _: inventory.jams(sheet))] | None = None,
        character: Actor | None = None,
        post: str | None = None,
    ) -> None:
        """Try to clear a jam, if your class or rank can

        Args:
            weapon: Which, if several are jammed
            character: Which of yours; your active one if left out
        """
        move = Answer.of("repair", weapon=weapon)
        await _move_or_deed(request, character, post, move, deeds.repairing(weapon))

    @command()
    async def drop(
        self, request: Request, item: HeldGear, character: Actor | None = None, post: str | None = None
    ) -> None:
        """Drop a weapon or item; in a room it lies there, and elsewhere a moderator can give it back

        Args:
            item: What to drop. Something broken is thrown away
            character: Which of yours; your active one if left out
        """
        if await _is_fighting(request, character):
            await request.play(FreakFest.key, "action", Answer.of("drop", item=item), post)
        else:
            drop = partial(downtime.act, deed=deeds.dropping(item))
            await perform(request, character, post, drop, is_loss=True)

    @command()
    async def hand(
        self,
        request: Request,
        item: HeldGear,
        target: Annotated[str, someone_else(_company)],
        character: Actor | None = None,
        post: str | None = None,
    ) -> None:
        """Hand a weapon or item over; in an encounter this is your action

        Args:
            item: What to hand over
            target: To whom
            character: Which of yours; your active one if left out
        """
        move = Answer.of("hand over", item=item, target=target)
        await _move_or_deed(request, character, post, move, deeds.handing(item))

    @command(public=True, unless="item")
    async def treat(
        self,
        request: Request,
        target: Someone | None = None,
        amount: int | None = None,
        item: HeldItem | None = None,
        character: Actor | None = None,
        post: str | None = None,
    ) -> None:
        """Treat wounds from a medic's daily pool, outside combat

        Args:
            target: The patient; yourself if left out
            amount: Health from the pool, on top of the item’s; as much as possible if left out
            item: What to use up, yours or the patient's; a kit's charge if left out
            character: Which of yours; your active one if left out
        """
        await do(request, character, post, deeds.treating(item, amount), on=target)


async def _move_or_deed(
    request: Request, character: str | None, post: str | None, move: Answer, deed: downtime.Deed
) -> None:
    if await _is_fighting(request, character):
        await request.play(FreakFest.key, "action", move, post)
    else:
        await do(request, character, post, deed, on=move.one("target"))


async def _is_fighting(request: Request, character: str | None) -> bool:
    async with request.read() as tx:
        return await downtime.fighting_here(tx, character) is not None
