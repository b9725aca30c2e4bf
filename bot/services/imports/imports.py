"""Importing a file: a preview, and then all of it or nothing."""

import asyncio
from dataclasses import dataclass, field

from bot.referee import availability, limits
from bot.referee.server import Visit
from bot.services.characters import editing, sheets
from bot.services.imports.import_plan import Holdings, Members, Plan, checked_sheet, plan_import
from bot.services.imports.import_report import AS_NPCS, Change, Report, doubts, remarks
from bot.services.imports.spreadsheets.building import require_once
from bot.services.imports.spreadsheets.columns import kind_of
from bot.services.imports.spreadsheets.records import Problems, Record, Spreadsheet, by_note, first_few
from bot.sheet_kinds import DND, AnySheet
from bot.store import characters
from bot.store.characters import CharacterRow
from rules import codec
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.names import counted, fold
from rules.refusal import Refusal

_CREATED = "Created by an import"


class Outdated(Refusal):
    """The import would no longer do what its preview showed."""

    def __init__(self) -> None:
        super().__init__("The server's data changed in the meantime, so nothing was imported.")


@dataclass(slots=True)
class ServerImport:
    """A moderator's import of anyone's characters, and of the catalog."""

    file: Spreadsheet
    members: Members = field(default_factory=dict)
    _plan: Plan | None = None

    async def preview(self, visit: Visit) -> Report:
        plan = await self._current_plan(visit)
        if plan.entries:
            await visit.require_room((kind_of(entry), fold(entry.name)) for entry in plan.entries)
        return plan.report

    async def carry_out(self, visit: Visit, digest: str) -> Report:
        """After a preview in a visit that only reads, the writer is held for no more than the writing."""
        plan = await self._current_plan(visit)
        if plan.digest != digest:
            raise Outdated
        if plan.entries:
            await visit.save_entries([(kind_of(entry), entry.name, entry) for entry in plan.entries])
        await characters.rewrite(visit.connection, visit.guild_id, plan.rewritten.values())
        ids = await characters.add_many(visit.connection, visit.guild_id, plan.added)
        notes = plan.notes | dict.fromkeys(ids, _CREATED)
        await characters.note_many(visit.connection, notes, visit.caller.user_id, visit.now)
        await _audit(visit, plan.report)
        return plan.report

    async def _current_plan(self, visit: Visit) -> Plan:
        visit.require_moderator()
        rows = await characters.find(visit.connection, visit.guild_id) if self.file.characters else []
        holdings = Holdings(rows, Catalog.of(await visit.world()))
        if self._plan is None or self._plan.holdings != holdings:
            importer_id = visit.caller.user_id
            self._plan = await asyncio.to_thread(plan_import, self.file, holdings, importer_id, self.members)
        return self._plan


@dataclass(slots=True)
class OwnImport:
    """A player's import of their own characters. It can do only what typing them in could."""

    file: Spreadsheet

    async def preview(self, visit: Visit) -> Report:
        """The visit must be one that writes: the import is tried, and taken back."""
        async with characters.rehearsal(visit.connection):
            report = await self._enter_all(visit)
        visit.audited = False
        return report

    async def carry_out(self, visit: Visit, digest: str) -> Report:
        report = await self._enter_all(visit)
        if report.digest != digest:
            raise Outdated
        if visit.is_moderator:
            await _audit(visit, report)
        return report

    async def _enter_all(self, visit: Visit) -> Report:
        owner_id = visit.caller.user_id
        assert owner_id is not None
        if self.file.entries:
            raise self.file.entries[0].refusal(
                "This is a catalog entry, which takes a moderator's /mod import."
            )
        if len(self.file.characters) > limits.CHARACTERS_PER_PLAYER:
            raise Refusal(
                f"The file has {len(self.file.characters):,} characters, and a player can keep "
                f"{limits.CHARACTERS_PER_PLAYER}. A moderator's /mod import takes a whole roster."
            )
        report = Report(notices=self.file.warnings)
        if any(record.player not in (None, owner_id) for record in self.file.characters):
            report.notices.append("The players that the file names are ignored: these will be yours.")
        catalog = Catalog.of(await visit.world())
        rows = await characters.find(visit.connection, visit.guild_id, owner_id=owner_id)
        owned = {(row.kind, row.name_key): row for row in rows}
        _require_room(len(rows), len({(r.kind, fold(r.name)) for r in self.file.characters} - owned.keys()))
        seen: dict[tuple[str, str], Record] = {}
        remarked = []
        with Problems() as problems:
            for record in self.file.characters:
                with problems.noted():
                    key = (record.kind, fold(record.name))
                    require_once(record, seen.setdefault(key, record))
                    before = sheets.load(owned[key]) if key in owned else None
                    known = catalog if visit.is_moderator else known_to(before, catalog)
                    wanted = checked_sheet(record, before, known, ordinary_items=visit.is_moderator)
                    remarked += remarks(record, before, wanted, known)
                    if before is None:
                        report.changes.append(await _create(visit, record, owner_id, wanted))
                    elif change := await _edit(visit, record, owned[key], wanted):
                        report.changes.append(change)
                    else:
                        report.unchanged += 1
        report.notices += by_note(remarked)
        if visit.is_moderator and any(record.monster for record in self.file.characters):
            report.notices.append(AS_NPCS)
        report.notices += doubts(change.after for change in report.changes)
        return report


def known_to(sheet: AnySheet | None, catalog: Catalog) -> Catalog:
    """What a player may know of it: a secret only if this sheet of theirs holds it."""
    return catalog.public(sheet.excerpt(catalog) if isinstance(sheet, Character) else ())


def _require_room(owned: int, new: int) -> None:
    if new and owned + new > limits.CHARACTERS_PER_PLAYER:
        raise Refusal(
            f"You have {counted(owned, 'character')}, the file adds {new}, and a player can keep "
            f"{limits.CHARACTERS_PER_PLAYER}. Delete some first. A moderator's /mod import has no such limit."
        )


async def _create(visit: Visit, record: Record, owner_id: int, sheet: AnySheet) -> Change:
    if record.monster and visit.is_moderator:
        npc = CharacterRow(0, 0, owner_id, DND, sheet.name, fold(sheet.name), False, True, codec.dump(sheet))
        ids = await characters.add_many(visit.connection, visit.guild_id, [npc])
        await characters.note_many(visit.connection, dict.fromkeys(ids, _CREATED), owner_id, visit.now)
        return Change(None, sheet, owner_id)
    with record.blamed():
        row = await editing.create(visit, owner_id, record.kind, sheet)
    return Change(None, sheet, owner_id, awaits_approval=not row.approved)


async def _edit(visit: Visit, record: Record, row: CharacterRow, wanted: AnySheet) -> Change | None:
    before = sheets.load(row)
    names = [name for name in sheets.changed(before, wanted) if name in record.values or row.kind == DND]
    if not names:
        return None
    if "features" in names:
        # It tells which of them were written by hand, and an edit that waits may have changed it.
        names.append("granted")
    changes = {name: getattr(wanted, name) for name in names}
    if barred := next((name for name in changes if name not in sheets.EDITABLE[row.kind]), None):
        raise record.refusal(
            f"Only play or a moderator can change {row.name}’s {sheets.label(barred)}. "
            "Delete this column, or start from a fresh /character export.",
            barred,
        )
    with record.blamed():
        availability.require_free(row)
        edited = await editing.edit(visit, row, changes)
    after = sheets.patched(before, row.proposed) if row.proposed else sheets.load(row)
    waits = edited.awaits_approval or not row.approved
    return Change(before, after, row.owner_id, awaits_approval=waits, worked_out=record.whole)


async def _audit(visit: Visit, report: Report) -> None:
    user_id = visit.caller.user_id
    own = user_id is not None and any(user_id in (c.owner_id, c.former_owner_id) for c in report.changes)
    names = [change.after.name + (" (revived)" if change.revives else "") for change in report.changes]
    act = "imports" if user_id else "The host imports"
    await visit.audit(f"{act} a spreadsheet ({report.tally()}): {first_few(names)}", own=own)
