"""/freakfest commands that spend coins."""

from functools import partial
from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import Cog, command
from bot.cogs.freakfest.between_encounters import Actor, do, perform, someone_else
from bot.cogs.suggest import Suggestions, from_server
from bot.referee.transaction import Transaction
from bot.services.freakfest import downtime
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from rules.freakfest import coins, shop
from rules.freakfest.catalog import Catalog


async def _wares(tx: Transaction) -> Suggestions:
    wares = sorted(shop.for_sale(Catalog.of(await tx.world())), key=lambda ware: ware.name)
    return [(f"{ware.name}: {coins.written(ware.price or 0)}", ware.name) for ware in wares]


async def _payees(tx: Transaction) -> Suggestions:
    return [row.name for row in await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST)]


class Trade(Cog):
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
        await do(request, character, post, lambda at: shop.buy(at.actor, item, count, at.catalog, at.world))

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
