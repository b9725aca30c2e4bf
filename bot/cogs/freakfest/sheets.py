"""/freakfest commands for a character's sheet, class and ranks."""

import asyncio
from typing import Annotated

from discord import app_commands

from bot.chat.request import Request
from bot.cogs.base import Cog, command, route
from bot.cogs.characters.sheets import ClassName, enrol
from bot.cogs.freakfest import messages as views
from bot.cogs.freakfest.between_encounters import Actor, do, of_character, perform
from bot.cogs.rooms import acting
from bot.cogs.suggest import among
from bot.services.characters import editing
from bot.services.freakfest import catalog, deeds, downtime
from bot.services.rooms import locks
from bot.sheet_kinds import FREAK_FEST
from bot.views.cards import Card
from rules.freakfest.advancement import open_ranks
from rules.freakfest.catalog import KINDS
from rules.freakfest.character import new_character
from rules.names import pick

_FOR_PLAYERS = [word for word, kind in KINDS.items() if kind.for_players]
OpenRank = Annotated[str, of_character(lambda sheet, known: [rank.name for rank in open_ranks(sheet, known)])]
OpenDisadvantage = Annotated[
    str, of_character(lambda sheet, known: sheet.class_in(known).disadvantage_choice)
]


class Sheets(Cog):
    @app_commands.rename(class_name="class")
    @command()
    async def sheet(
        self,
        request: Request,
        name: str,
        strength: int,
        dexterity: int,
        intelligence: int,
        health: int | None = None,
        class_name: ClassName | None = None,
        portrait: str = "",
    ) -> None:
        """Make a Freak Fest character

        Args:
            name: The character's name
            strength: Added to rolls as it stands, such as 3. Include any class bonus
            dexterity: Added to rolls as it stands. Include any class bonus
            intelligence: Added to rolls as it stands. Include any class bonus
            health: Base health; the class's, or 20, if left out. More, up to 30, waits for a moderator
            class_name: Such as Jock or Nerd
            portrait: The https address of an image
        """
        async with request.read() as tx:
            known = await editing.choosable(tx)
        character = new_character(name, strength, dexterity, intelligence, health, class_name, known)
        character.portrait = portrait.strip()
        await enrol(request, FREAK_FEST, character)

    @command(public=True)
    async def rank(
        self,
        request: Request,
        name: OpenRank | None = None,
        character: Actor | None = None,
        post: str | None = None,
    ) -> None:
        """Take a skill rank, or see which come next

        Args:
            name: The rank to take; leave it out to see your choices
            character: Which of yours; your active one if left out
        """
        if name:
            await do(request, character, post, deeds.taking_rank(name))
            return
        async with request.read() as tx:
            pages = views.open_ranks(await downtime.as_it_stands(tx, character), await tx.world())
        await request.private(pages)

    @command(public=True)
    async def disadvantage(
        self, request: Request, stat: OpenDisadvantage, character: Actor | None = None
    ) -> None:
        """A Nerd's choice, made once: which rolls are at a disadvantage

        Args:
            stat: For a Nerd, strength or dexterity
            character: Which of yours; your active one if left out
        """
        await do(request, character, None, deeds.choosing_disadvantage(stat))

    @command(public=True)
    async def puzzle(self, request: Request, character: Actor | None = None, post: str | None = None) -> None:
        """Roll for the time that a Nerd takes over a puzzle or trap

        Args:
            character: Which of yours; your active one if left out
        """
        if await acting.faces_a_puzzle(request, whose := acting.Whose(character)):
            await acting.act(request, whose, "work", locks.ponder, post)
        else:
            await perform(request, character, post, lambda tx, row, _: downtime.solve_puzzle(tx, row))

    @command("catalog")
    async def browse(self, request: Request, kind: Annotated[str, among(*_FOR_PLAYERS)]) -> None:
        """This server's classes, ranks, weapons, items or conditions

        Args:
            kind: class, rank, weapon, item or condition
        """
        await request.private(await shelf_page(request, kind, 0))

    @route("catalog")
    async def turn_catalog(self, request: Request, kind: str, page: int) -> None:
        await request.update(await shelf_page(request, kind, page))


async def shelf_page(request: Request, typed: str, page: int) -> Card:
    kind = pick(typed, KINDS, "kind of entry")
    async with request.read() as tx:
        entries = await catalog.shelf(tx, kind)
    return await asyncio.to_thread(views.shelf_page, kind, entries.values(), page)
