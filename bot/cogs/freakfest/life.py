"""/freakfest commands for the time between encounters."""

from discord import app_commands

from bot.chat.request import Request
from bot.cogs.base import Cog, command
from bot.referee import characters
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import new_character


class Life(Cog):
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
        class_name: str | None = None,
    ) -> None:
        """Make a Freak Fest character"""
        async with request.visit(write=True) as visit:
            catalog = Catalog.of(await visit.world())
            character = new_character(name, strength, dexterity, intelligence, health, class_name, catalog)
            await characters.create(visit, request.user_id, "freakfest", character)
        await request.private(f"{character.name} is ready.")
