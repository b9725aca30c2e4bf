"""Making and changing stored characters."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace

from bot.referee import limits, sheet_record
from bot.referee.audience import EVERYONE
from bot.referee.availability import SENT_BACK, is_approved, require_free
from bot.referee.transaction import Transaction
from bot.services.characters import sheets
from bot.services.characters.sheets import load
from bot.services.whereabouts.company import ALL, ANYONE, HERE
from bot.sheet_kinds import FREAK_FEST, AnySheet
from bot.store import characters
from bot.store.characters import CharacterRow
from bot.store.facts import Fact, Kind
from rules import codec
from rules.characters.build import Build
from rules.freakfest import enrolment
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.names import clean_name, fold, listing
from rules.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Edited:
    #: Such as `strength 2 → 3`. Empty if the sheet already read so.
    differences: list[str]
    awaits_approval: bool = False


async def create(
    tx: Transaction, owner_id: int, kind: str, sheet: AnySheet, *, npc: bool = False
) -> CharacterRow:
    """Store a new character and, unless it is a moderator's NPC, make it its owner's active one."""
    if npc:
        tx.require_moderator()
    sheets.check(sheet)
    if isinstance(sheet, Character) and not tx.is_moderator:
        enrolment.admit(sheet, await tx.world())
    await _require_unused(tx, owner_id, kind, sheet.name)
    owned = await characters.find(tx.connection, tx.guild_id, owner_id=owner_id)
    if len(owned) >= (most := limits.CHARACTERS_PER_PLAYER):
        raise Refusal(f"A player can keep {most} characters on a server. Delete one first.")
    approved = tx.is_moderator or not tx.settings.approval
    stored = sheet
    if approved and isinstance(sheet, Character) and await _claims_health(tx, None, sheet):
        # It plays with its class's health until a moderator grants the rest.
        usual = sheet.class_in(Catalog.of(await tx.world())).health
        stored = replace(sheet, base_health=usual, health=min(usual, sheet.health))
    row = CharacterRow(
        0, tx.guild_id, owner_id, kind, sheet.name, fold(sheet.name), not npc, approved, codec.dump(stored)
    )
    row.npc, row.proposed = npc, None if stored is sheet else sheets.patch(stored, sheet)
    await sheet_record.write(tx, (None, row, Fact(Kind.CREATED, "Created", audience=EVERYONE)))
    if not npc:
        await characters.activate(tx.connection, row)
    if row.proposed or not approved:
        await _ask_approval(tx, row)
    return row


async def save(tx: Transaction, row: CharacterRow, sheet: AnySheet, fact: Fact) -> None:
    """Check and store the sheet, with the fact that changed it. `row` is brought up to date."""
    require_free(row)
    await _check(tx, row, sheet)
    before = replace(row)
    row.name, row.name_key, row.sheet = sheet.name, fold(sheet.name), codec.dump(sheet)
    await sheet_record.write(tx, (before, row, fact))


async def edit(
    tx: Transaction,
    row: CharacterRow,
    changes: Mapping[str, object],
    write: Callable[[Build], None] | None = None,
) -> Edited:
    """A player's edit of their own sheet, by field name. Values that it already has are passed over.

    `write` then changes a D&D sheet as it stands, with any edit that waits for approval.
    """
    before = load(row)
    waits = row.approved and tx.settings.approval and not tx.is_moderator
    asked = sheets.patched(before, row.proposed) if row.proposed else deepcopy(before)
    after = asked if waits or await _claims_health(tx, before, asked) else deepcopy(before)
    if isinstance(before, Character) and isinstance(after, Character):
        after.health = before.health
    for name, value in changes.items():
        setattr(after, name, value)
    if write and isinstance(after, Build):
        write(after)
    await _vet(tx, row, before, after)
    patch = sheets.patch(before, after)
    after = sheets.patched(before, patch)
    differences = sheets.differences(before, after)
    waits = waits or (is_approved(tx, row) and await _claims_health(tx, before, after))
    if waits:
        await _check(tx, row, after)
        row.proposed = patch if differences else None
        await characters.change(tx.connection, row, proposed=row.proposed)
        if differences:
            await tx.audit(f"has an edit of {row.name} waiting for /mod approve")
    elif differences:
        await save(tx, row, after, Fact(Kind.EDITED, f"Edited: {'; '.join(differences)}", audience=EVERYONE))
        if row.proposed == SENT_BACK:
            await _ask_approval(tx, row)
    if not waits and (differences or row.proposed not in (None, SENT_BACK)):
        row.proposed = None
        await characters.change(tx.connection, row, proposed=None)
    return Edited(differences, waits and bool(differences))


async def choosable(tx: Transaction, sheet: Character | None = None) -> Catalog:
    """What the caller may write on a sheet: for a player, no secret but those that it has already."""
    whole = Catalog.of(await tx.world())
    return whole if tx.is_moderator else whole.public(sheet.excerpt(whole) if sheet else ())


async def _claims_health(tx: Transaction, before: AnySheet | None, after: AnySheet) -> bool:
    """Return whether a player asks for base health above the class's, which a moderator has to grant."""
    if tx.is_moderator or not (isinstance(after, Character) and isinstance(before, Character | None)):
        return False
    return enrolment.claims_health(before, after, Catalog.of(await tx.world()))


async def _ask_approval(tx: Transaction, row: CharacterRow) -> None:
    await tx.audit(f"has a new sheet, {row.name}, waiting for /mod approve")


async def _vet(tx: Transaction, row: CharacterRow, before: AnySheet, after: AnySheet) -> None:
    """Refuse what a player may not write, and spell the name and class as they will be stored."""
    after.name = clean_name(after.name)
    changed = sheets.changed(before, after)
    barred = [sheets.label(name) for name in changed if name not in sheets.EDITABLE[row.kind]]
    if barred:
        raise Refusal(f"An edit cannot change {row.name}’s {listing(barred)}: only play or a moderator can.")
    if changed and isinstance(before, Character) and isinstance(after, Character):
        before.require_alive()
        catalog = await choosable(tx, before)
        if "class_name" in changed and after.class_name:
            after.class_name = catalog.character_class(after.class_name).name
        if {"base_health", "class_name"} & {*changed} and not tx.is_moderator:
            enrolment.check_base_health(after, catalog)
        if not tx.is_moderator:
            enrolment.check_budget(before, after, await tx.world())
    sheets.check(after)


async def _check(tx: Transaction, row: CharacterRow, sheet: AnySheet) -> None:
    sheets.check(sheet)
    if fold(sheet.name) != row.name_key:
        await _require_unused(tx, row.owner_id, row.kind, sheet.name)


async def _require_unused(tx: Transaction, owner_id: int, kind: str, name: str) -> None:
    if fold(name) in (ALL, ANYONE, HERE):
        raise Refusal(f"“{name}” means several characters in a list of names. Choose another name.")
    for row in await characters.find(tx.connection, tx.guild_id, kind=kind, name_key=fold(name)):
        if row.owner_id == owner_id:
            whose = "You already have" if owner_id == tx.caller.user_id else "That player already has"
            raise Refusal(f"{whose} a character named {row.name}. /character edit changes it.")
        if kind == FREAK_FEST:
            raise Refusal(f"Another player’s Freak Fest character is named {row.name}. Choose another name.")
