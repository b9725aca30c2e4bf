"""/character commands that write a sheet."""

from functools import partial
from typing import Annotated

from discord import app_commands

from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command
from bot.cogs.characters.messages import sheet_cards
from bot.cogs.characters.naming import ClassName, KindName, OwnName, read_kind
from bot.cogs.suggest import among
from bot.services.admin.reversals import reversible
from bot.services.characters import editing, roster, sheets
from bot.services.characters.amending import amended_features, amended_skills
from bot.sheet_kinds import DND, TITLES, AnySheet
from rules.names import clean_name, fold, listing
from rules.refusal import Refusal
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
        portrait: str = "",
    ) -> None:
        """Make a D&D sheet for Face Off, duels and races

        Args:
            name: The character's name
            strength: The score, such as 16, not the modifier
            dexterity: The score, from 1 to 30
            constitution: The score, from 1 to 30
            intelligence: The score, from 1 to 30
            wisdom: The score, from 1 to 30
            charisma: The score, from 1 to 30
            level: From 1 to 30; 1 if left out
            ac: Armor class; 10 if left out
            hp: Maximum hit points; 10 if left out
            size: Medium if left out
            features: With commas, such as: con saves, extra attack, rage 3
            skills: Whole bonuses, such as: athletics +10, bluff +4
            portrait: The https address of an image
        """
        scores = (strength, dexterity, constitution, intelligence, wisdom, charisma)
        sheet = Sheet(clean_name(name), *scores, level, ac, hp, Size.named(size), portrait=portrait.strip())
        sheet.features, sheet.skills = read_features(features), read_skills(skills)
        await enrol(request, DND, sheet)

    @app_commands.rename(class_name="class")
    @command()
    async def edit(
        self,
        request: Request,
        name: OwnName | None = None,
        kind: KindName | None = None,
        new_name: str | None = None,
        strength: int | None = None,
        dexterity: int | None = None,
        constitution: int | None = None,
        intelligence: int | None = None,
        wisdom: int | None = None,
        charisma: int | None = None,
        level: int | None = None,
        ac: int | None = None,
        hp: int | None = None,
        size: SizeName | None = None,
        features: str | None = None,
        skills: str | None = None,
        health: int | None = None,
        class_name: ClassName | None = None,
        portrait: str | None = None,
    ) -> None:
        """Change one of your sheets; whatever you leave out stays

        Args:
            name: Which character; your active one if left out
            kind: Which sheet, if you have both kinds
            new_name: What to call them from now on
            strength: A D&D score, or a Freak Fest stat
            dexterity: A D&D score, or a Freak Fest stat
            constitution: D&D: the score
            intelligence: A D&D score, or a Freak Fest stat
            wisdom: D&D: the score
            charisma: D&D: the score
            level: D&D: from 1 to 30
            ac: D&D: armor class
            hp: D&D: maximum hit points
            size: D&D: from tiny to gargantuan
            features: D&D: rage 3 adds or changes one, -rage removes it, none removes all
            skills: D&D: stealth +3 adds or changes one, -stealth removes it, none removes all
            health: Freak Fest: base health. Raising it heals nothing
            class_name: Freak Fest: a class, or none
            portrait: The https address of an image, or none
        """
        given = {
            "name": new_name,
            "strength": strength,
            "dexterity": dexterity,
            "constitution": constitution,
            "intelligence": intelligence,
            "wisdom": wisdom,
            "charisma": charisma,
            "level": level,
            "ac": ac,
            "hp": hp,
            "size": size and Size.named(size),
            "features": partial(amended_features, features) if features else None,
            "skills": partial(amended_skills, skills) if skills else None,
            "base_health": health,
            "class_name": class_name and _or_blank(class_name),
            "portrait": portrait and _or_blank(portrait),
        }
        changes = {field: value for field, value in given.items() if value is not None}
        if not changes:
            raise Refusal("Give something to change, such as strength or portrait.")
        async with request.visit(write=True) as visit:
            rows = await roster.named(visit, name, read_kind(kind))
            fitting = [row for row in rows if changes.keys() <= {*sheets.EDITABLE[row.kind]}]
            if not fitting:
                row = rows[0]
                lacking = [sheets.label(field) for field in changes if field not in sheets.EDITABLE[row.kind]]
                raise Refusal(f"{row.name}’s {TITLES[row.kind]} sheet has no {listing(lacking, 'or')}.")
            row = roster.only(fitting)
            async with reversible(visit, f"that edit of {row.name}", character_ids=[row.id]) as reversal:
                reversal.edit = True
                edited = await editing.edit(visit, row, changes)
            profile = await roster.profile(visit, row)
        if edited.awaits_approval:
            news = "Sent to the moderators."
        elif edited.differences:
            news = f"Saved: {'; '.join(edited.differences)}"
        else:
            news = "The sheet already reads so."
        pages = sheet_cards(profile, [news])
        await request.private(pages if edited.awaits_approval else with_undo(pages, reversal))


async def enrol(request: Request, kind: str, sheet: AnySheet) -> None:
    """Store the caller's new sheet, and show it to them."""
    async with request.visit(write=True) as visit:
        row = await editing.create(visit, request.user_id, kind, sheet)
        profile = await roster.profile(visit, row)
    news = f"{row.name} is {'ready' if row.approved else 'saved'}, and is now your active character."
    await request.private(sheet_cards(profile, [news]))


def _or_blank(typed: str) -> str:
    return "" if fold(typed) == "none" else typed.strip()
