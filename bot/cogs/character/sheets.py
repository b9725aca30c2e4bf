"""/character"""

from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import Cog, command
from bot.cogs.suggest import among
from bot.referee import characters
from rules.names import clean_name
from rules.sheet import Sheet, Size, read_features, read_skills

SizeName = Annotated[str, among(*(size.name.lower() for size in Size))]


class Sheets(Cog):
    @command()
    async def create(
        self,
        request: Request,
        name: str,
        strength: int,
        dexterity: int,
        constitution: int,
        intelligence: int,
        wisdom: int,
        charisma: int,
        level: int = 1,
        ac: int = 10,
        hp: int = 10,
        size: SizeName = "medium",
        features: str = "",
        skills: str = "",
    ) -> None:
        """Make a D&D sheet for Face Off, duels and races"""
        scores = (strength, dexterity, constitution, intelligence, wisdom, charisma)
        sheet = Sheet(clean_name(name), *scores, level, ac, hp, Size.named(size))
        sheet.features, sheet.skills = read_features(features), read_skills(skills)
        async with request.visit(write=True) as visit:
            await characters.create(visit, request.user_id, "dnd", sheet)
        await request.private(f"{sheet.name} is ready.")
