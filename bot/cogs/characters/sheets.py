"""/character commands that write a sheet."""

from collections.abc import Sequence
from typing import Annotated

from discord import app_commands

from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command
from bot.cogs.characters.messages import sheet_cards
from bot.cogs.suggest import Suggest, Suggestions, among, from_server
from bot.referee.transaction import Transaction
from bot.services.characters import editing, roster, sheets, writing
from bot.sheet_kinds import DND, FREAK_FEST, TITLES, AnySheet
from bot.store.changes import Reversal
from bot.store.characters import CharacterRow
from rules.characters.classes import CLASSES
from rules.names import clean_name, find, fold, listing, pick
from rules.refusal import Refusal
from rules.sheet import Ability, Sheet, Size


def own_character(kind: str | None = None) -> Suggest:
    async def offer(tx: Transaction) -> Suggestions:
        return dict.fromkeys(row.name for row in await roster.owned_by(tx, tx.caller.user_id, kind))

    return from_server(offer)


def read_kind(typed: str | None) -> str | None:
    """A kind of sheet, by its key or its title."""
    if not typed:
        return None
    kinds = {title: kind for kind, title in TITLES.items()}
    return find(typed, TITLES) or kinds[pick(typed, kinds, "kind of sheet")]


async def _classes(tx: Transaction) -> Suggestions:
    return [entry.name for entry in (await editing.choosable(tx)).classes.values()]


async def _classes_of_own_sheets(tx: Transaction) -> Suggestions:
    kinds = {row.kind for row in await roster.owned_by(tx, tx.caller.user_id)} or {DND, FREAK_FEST}
    return [*(await _classes(tx) if FREAK_FEST in kinds else ()), *(CLASSES if DND in kinds else ())]


OwnName = Annotated[str, own_character()]
KindName = Annotated[str, among(*TITLES.values())]
ClassName = Annotated[str, from_server(_classes)]
DndClasses = Annotated[str, among(*CLASSES, several=True)]
AnyClass = Annotated[str, from_server(_classes_of_own_sheets, several=True)]


SizeName = Annotated[str, among(*(size.name.lower() for size in Size))]


class Sheets(Cog):
    @app_commands.rename(class_name="class")
    @command()
    async def create(
        self,
        request: Request,
        name: str,
        class_name: DndClasses | None = None,
        level: int | None = None,
        strength: int | None = None,
        dexterity: int | None = None,
        constitution: int | None = None,
        intelligence: int | None = None,
        wisdom: int | None = None,
        charisma: int | None = None,
        ac: int | None = None,
        hp: int | None = None,
        size: SizeName = "medium",
        features: str = "",
        skills: str = "",
        portrait: str = "",
        saves: str = "",
        npc: bool = False,
    ) -> None:
        """Make a D&D sheet for Face Off, duels and races: give a class, or six scores

        Args:
            name: The character's name
            class_name: Such as fighter 5, or paladin 6, sorcerer 2. It fills in whatever you leave out
            level: From 1 to 30; 1 if neither this nor the class says
            strength: The score, such as 16, not the modifier
            dexterity: The score, from 1 to 30
            constitution: The score, from 1 to 30
            intelligence: The score, from 1 to 30
            wisdom: The score, from 1 to 30
            charisma: The score, from 1 to 30
            ac: Armor class; the class's starting armor, or 10, if left out
            hp: Maximum hit points; the class's average, or 10, if left out
            size: Medium if left out
            features: Besides the class's, with commas, such as: tavern brawler, rage 3
            skills: Such as: athletics, stealth expertise, bluff +4. A bare name is proficient
            portrait: The https address of an image
            saves: Besides the class's, such as: con, wis +7. A bare name is proficient
            npc: For moderators: True makes an NPC, and leaves your active character as it is
        """
        scores = (strength, dexterity, constitution, intelligence, wisdom, charisma)
        figures = dict(zip(map(str, Ability), scores, strict=True)) | {"ac": ac, "hp": hp}
        sheet = Sheet(clean_name(name), size=Size.named(size), portrait=portrait.strip())
        filled = writing.fill(sheet, figures, writing.Typed(class_name, level, features, skills, saves))
        await enrol(request, DND, sheet, filled, npc=npc)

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
        class_name: AnyClass | None = None,
        portrait: str | None = None,
        saves: str | None = None,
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
            features: D&D: rage 3 adds or changes one, -rage removes it, none leaves only the class's
            skills: D&D: stealth, stealth expertise or stealth +3 sets one; -stealth or none removes
            health: Freak Fest: base health. Raising it heals nothing
            class_name: A D&D class such as paladin 6, sorcerer 2; a Freak Fest class; or none
            portrait: The https address of an image, or none
            saves: D&D: con makes one proficient, con +7 sets its bonus, -con removes it
        """
        given = {
            "name": new_name,
            "strength": strength,
            "dexterity": dexterity,
            "constitution": constitution,
            "intelligence": intelligence,
            "wisdom": wisdom,
            "charisma": charisma,
            "ac": ac,
            "hp": hp,
            "size": size and Size.named(size),
            "base_health": health,
            "portrait": portrait and _or_blank(portrait),
        }
        changes = {field: value for field, value in given.items() if value is not None}
        lists = {"features": features, "skills": skills, "saves": saves}
        named = [*changes, *([] if level is None else ["level"]), *(field for field in lists if lists[field])]
        if not named and not class_name:
            raise Refusal("Give something to change, such as strength or portrait.")
        async with request.transaction() as tx:
            rows = await roster.named(tx, name, read_kind(kind))
            fitting = [row for row in rows if {*named} <= {*sheets.EDITABLE[row.kind]}]
            if not fitting:
                row = rows[0]
                lacking = [sheets.label(field) for field in named if field not in sheets.EDITABLE[row.kind]]
                raise Refusal(f"{row.name}’s {TITLES[row.kind]} sheet has no {listing(lacking, 'or')}.")
            row = roster.only(await _taking_class(tx, fitting, class_name) if class_name else fitting)
            if class_name and row.kind != DND:
                changes["class_name"] = _or_blank(class_name)
            before, typed = sheets.load(row), writing.Typed(class_name, level, features, skills, saves)
            with tx.reversible(reversal := Reversal(f"that edit of {row.name}", edit=True)):
                edited = await editing.edit(tx, row, changes, typed.write)
            profile = await roster.profile_of(tx, row)
        if edited.awaits_approval:
            news = "Sent to the moderators."
        elif edited.differences:
            news = f"Saved: {'; '.join(edited.differences)}"
        else:
            news = "The sheet already reads so."
        pages = sheet_cards(profile, [news, *writing.hp_reminder(before, profile.sheet)])
        await request.private(pages if edited.awaits_approval else with_undo(pages, reversal))


async def enrol(
    request: Request, kind: str, sheet: AnySheet, remarks: Sequence[str] = (), *, npc: bool = False
) -> None:
    """Store the caller's new sheet, and show it to them."""
    async with request.transaction() as tx:
        row = await editing.create(tx, request.user_id, kind, sheet, npc=npc)
        profile = await roster.profile_of(tx, row)
    role = "can be picked as an NPC" if npc else "is now your active character"
    news = f"{row.name} is {'ready' if row.approved else 'saved'}, and {role}."
    await request.private(sheet_cards(profile, [news, *remarks]))


async def _taking_class(tx: Transaction, rows: list[CharacterRow], typed: str) -> list[CharacterRow]:
    """Of a sheet of each kind, the one whose game has that class."""
    if len(rows) < 2:
        return rows
    in_catalog = fold(typed) in (await editing.choosable(tx)).classes
    is_dnd = not in_catalog and writing.is_dnd_class(typed)
    return [row for row in rows if (row.kind == DND) == is_dnd]


def _or_blank(typed: str) -> str:
    return "" if fold(typed) == "none" else typed.strip()
