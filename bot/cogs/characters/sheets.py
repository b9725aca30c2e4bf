"""/character commands that write a sheet."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

from discord import app_commands

from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, route
from bot.cogs.characters.dnd_messages import CHOOSE_ROUTE, choice_rows
from bot.cogs.characters.messages import sheet_cards
from bot.cogs.suggest import Suggest, Suggestions, among, from_server
from bot.referee.transaction import Transaction
from bot.services.characters import editing, roster, sheets, writing
from bot.sheet_kinds import DND, FREAK_FEST, TITLES, AnySheet
from bot.store.changes import Reversal
from bot.store.characters import CharacterRow
from bot.views.cards import Card
from rules.characters.armor import ARMORS
from rules.characters.build import Build
from rules.characters.choices import choose
from rules.characters.classes import CLASSES, Rules
from rules.characters.fixed import fixed_numbers
from rules.names import clean_name, find, fold, listing, pick
from rules.refusal import Refusal
from rules.sheet import Ability, Size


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


async def _kinds(tx: Transaction) -> Suggestions:
    return [title for kind, title in TITLES.items() if tx.settings.uses_sheets(kind)]


async def _classes(tx: Transaction) -> Suggestions:
    return [entry.name for entry in (await editing.choosable(tx)).classes.values()]


async def _classes_of_own_sheets(tx: Transaction) -> Suggestions:
    kinds = {row.kind for row in await roster.owned_by(tx, tx.caller.user_id)} or {DND, FREAK_FEST}
    return [*(await _classes(tx) if FREAK_FEST in kinds else ()), *(CLASSES if DND in kinds else ())]


async def _fixed_on_own_sheets(tx: Transaction) -> Suggestions:
    rows = sorted(await roster.owned_by(tx, tx.caller.user_id, DND), key=lambda row: not row.active)
    builds = (build for build in map(sheets.load, rows) if isinstance(build, Build))
    return dict.fromkeys(["all", *(label for build in builds for label in fixed_numbers(build))])


OwnName = Annotated[str, own_character()]
KindName = Annotated[str, from_server(_kinds)]
ClassName = Annotated[str, from_server(_classes)]
DndClasses = Annotated[str, among(*CLASSES, several=True)]
AnyClass = Annotated[str, from_server(_classes_of_own_sheets, several=True)]
RulesName = Annotated[str, among(*(str(rules.value) for rules in Rules))]
ArmorNames = Annotated[str, among(*ARMORS, "none", several=True)]
FixedNames = Annotated[str, from_server(_fixed_on_own_sheets, several=True)]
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
        size: SizeName | None = None,
        features: str = "",
        skills: str = "",
        portrait: str = "",
        saves: str = "",
        npc: bool = False,
        rules: RulesName | None = None,
        armor: ArmorNames | None = None,
        bonuses: str = "",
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
            ac: Fixes armor class at this number; left out, it follows armor and scores
            hp: Fixes hit points at this number; left out, they follow class and level
            size: Medium if left out
            features: Besides the class's, with commas, such as: tavern brawler, rage 3
            skills: Such as: athletics, stealth expertise, bluff +4. A bare name is proficient
            portrait: The https address of an image
            saves: Besides the class's, such as: con, wis +7. A bare name is proficient
            npc: For moderators: True makes an NPC, and leaves your active character as it is
            rules: 2014 (the default) or 2024
            armor: Such as: half plate +1, shield. The class's starting armor if left out
            bonuses: From items and feats, such as: ac +1, saves +1, hp +2 per level
        """
        scores = (strength, dexterity, constitution, intelligence, wisdom, charisma)
        sheet = Build(clean_name(name), ac=ac, hp=hp, portrait=portrait.strip())
        filled = writing.Typed(
            classes=class_name,
            level=level,
            rules=rules,
            size=Size.named(size) if size else None,
            scores=dict(zip(Ability, scores, strict=True)),
            features=features,
            skills=skills,
            saves=saves,
            armor=armor,
            bonuses=bonuses,
        ).fill(sheet)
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
        rules: RulesName | None = None,
        armor: ArmorNames | None = None,
        bonuses: str | None = None,
        free: FixedNames | None = None,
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
            ac: D&D: fixes armor class at this number
            hp: D&D: fixes hit points at this number
            size: D&D: from tiny to gargantuan
            features: D&D: rage 3 adds or changes one, -rage removes it, none leaves only the class's
            skills: D&D: stealth, stealth expertise or stealth +3 sets one; -stealth or none removes
            health: Freak Fest: base health. Raising it heals nothing
            class_name: A D&D class such as paladin 6, sorcerer 2; a Freak Fest class; or none
            portrait: The https address of an image, or none
            saves: D&D: con makes one proficient, con +7 sets its bonus, -con removes it
            rules: D&D: 2014 or 2024
            armor: D&D: all that is worn, such as: half plate +1, shield; or none
            bonuses: D&D: ac +1, saves +1 or hp +2 per level sets one; -ac or none removes
            free: D&D: fixed numbers to work out again, such as: hp, stealth; or all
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
        lists = {"features": features, "skills": skills, "saves": saves, "armor": armor, "bonuses": bonuses}
        texts = lists | {"rules": rules, "free": free}
        named = [*changes, *([] if level is None else ["level"]), *(field for field in texts if texts[field])]
        if not named and not class_name:
            raise Refusal("Give something to change, such as strength or portrait.")
        async with request.transaction() as tx:
            rows = await roster.named(tx, name, read_kind(kind))
            fitting = [row for row in rows if {*named} <= _options_for(row)]
            if not fitting:
                row = rows[0]
                lacking = [sheets.label(field) for field in named if field not in _options_for(row)]
                raise Refusal(f"{row.name}’s {TITLES[row.kind]} sheet has no {listing(lacking, 'or')}.")
            row = roster.only(await _taking_class(tx, fitting, class_name) if class_name else fitting)
            if class_name and row.kind != DND:
                changes["class_name"] = _or_blank(class_name)
            scores = (strength, dexterity, constitution, intelligence, wisdom, charisma)
            typed = writing.Typed(
                classes=class_name,
                level=level,
                size=Size.named(size) if size else None,
                scores=dict(zip(Ability, scores, strict=True)),
                **texts,
            )
            if row.kind == DND:
                changes = {field: value for field, value in changes.items() if field not in typed.scores}
            pages = await _edit(tx, row, changes, typed.write, typed.remarks() if row.kind == DND else ())
        await request.private(pages)

    @route(CHOOSE_ROUTE)
    async def take_choice(self, request: Request, character_id: int, key: str) -> None:
        sent: Any = request.interaction.data
        async with request.transaction() as tx:
            row = await roster.by_id(tx, character_id)
            pages = await _edit(tx, row, {}, lambda build: choose(build, key, sent.get("values", ())))
        await request.update(pages[0])
        if pages[1:]:
            await request.private(pages[1:])


async def enrol(
    request: Request, kind: str, sheet: AnySheet, remarks: Sequence[str] = (), *, npc: bool = False
) -> None:
    """Store the caller's new sheet, and show it to them."""
    async with request.transaction() as tx:
        row = await editing.create(tx, request.user_id, kind, sheet, npc=npc)
        profile = await roster.profile_of(tx, row)
    role = "can be picked as an NPC" if npc else "is now your active character"
    news = f"{row.name} is {'ready' if row.approved else 'saved'}, and {role}."
    news += " Base health above the class’s waits for a moderator." if row.proposed else ""
    await request.private(sheet_cards(profile, [news, *remarks], choice_rows(row)))


def _options_for(row: CharacterRow) -> set[str]:
    return {*sheets.EDITABLE[row.kind], *(["free"] if row.kind == DND else [])}


async def _edit(
    tx: Transaction,
    row: CharacterRow,
    changes: Mapping[str, object],
    write: Callable[[Build], None],
    remarks: Sequence[str] = (),
) -> list[Card]:
    """Make an edit, and return the sheet with what has moved."""
    with tx.reversible(reversal := Reversal(f"that edit of {row.name}", edit=True)):
        edited = await editing.edit(tx, row, changes, write)
    if edited.awaits_approval:
        news = "Sent to the moderators."
    elif edited.differences:
        news = f"Saved: {'; '.join(edited.differences)}"
    else:
        news = "The sheet already reads so."
    pages = sheet_cards(await roster.profile_of(tx, row), [news, *remarks], choice_rows(row))
    return pages if edited.awaits_approval else with_undo(pages, reversal)


async def _taking_class(tx: Transaction, rows: list[CharacterRow], typed: str) -> list[CharacterRow]:
    """Of a sheet of each kind, the one whose game has that class."""
    if len(rows) < 2:
        return rows
    in_catalog = fold(typed) in (await editing.choosable(tx)).classes
    is_dnd = not in_catalog and writing.is_dnd_class(typed)
    return [row for row in rows if (row.kind == DND) == is_dnd]


def _or_blank(typed: str) -> str:
    return "" if fold(typed) == "none" else typed.strip()
