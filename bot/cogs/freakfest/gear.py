"""/freakfest commands for gear and wounds. In an encounter they are moves, and wait for the player's turn."""

from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import command
from bot.cogs.freakfest.between_encounters import Actor, do, of_character, someone_else
from bot.cogs.freakfest.trade import Trade
from bot.cogs.suggest import Suggestions, from_server
from bot.referee.transaction import Transaction
from bot.services.freakfest import downtime
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters, matches
from rules.asks import Answer
from rules.freakfest import FreakFest, healing, inventory
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.names import fold


async def _company(tx: Transaction) -> Suggestions:
    if reader := await downtime.fighting_here(tx):
        return [seat.name for seat in reader.match.seats]
    rows = await characters.find(tx.connection, tx.guild_id, kind=FREAK_FEST)
    going = await matches.open_on_server(tx.connection, tx.guild_id)
    # A lobby awaits nobody.
    fights = {
        it.id
        for it in going
        if (it.awaited_user or it.awaits_moderator) and tx.sight.sees(it.channel_id, it.audience)
    }
    return [row.name for row in rows if row.held_by not in fights]


def _items(sheet: Character, known: Catalog) -> Suggestions:
    return [name for name in inventory.carried(sheet) if fold(name) in known.items]


Someone = Annotated[str, from_server(_company)]
HeldGear = Annotated[str, of_character(lambda sheet, _: inventory.carried(sheet))]
HeldItem = Annotated[str, of_character(_items)]


class Gear(Trade):
    @command()
    async def use(
        self,
        request: Request,
        item: HeldItem,
        target: Someone | None = None,
        character: Actor | None = None,
        post: str | None = None,
    ) -> None:
        """Use up a healing item, in an encounter or out of one

        Args:
            item: Which item
            target: Whom to heal; yourself if left out
            character: Which of yours; your active one if left out
        """
        await _move_or_deed(
            request,
            character,
            post,
            Answer.of("use", item=item, target=target),
            lambda at: healing.use_item(at.actor, at.other, item, at.catalog, at.world),
        )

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
        await _move_or_deed(
            request,
            character,
            post,
            Answer.of("repair", weapon=weapon),
            lambda at: inventory.attempt_repair(at.actor, weapon, at.catalog, at.world, at.die),
        )

    @command()
    async def drop(
        self, request: Request, item: HeldGear, character: Actor | None = None, post: str | None = None
    ) -> None:
        """Drop a weapon or item; in an encounter, only a moderator can give it back

        Args:
            item: What to drop. Something broken is thrown away
            character: Which of yours; your active one if left out
        """
        move = Answer.of("drop", item=item)
        if await _is_fighting(request, character):
            await request.play(FreakFest.key, "action", move, post)
        else:
            await do(request, character, post, lambda at: inventory.drop(at.actor, item), is_loss=True)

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
        await _move_or_deed(
            request, character, post, move, lambda at: inventory.hand_over(at.actor, at.other, item)
        )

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
        await do(
            request,
            character,
            post,
            lambda at: healing.treat(at.actor, at.other, amount, item, at.catalog, at.world),
            on=target,
        )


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
