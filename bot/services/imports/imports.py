"""Importing a file: a preview, and then all of it or nothing."""

import asyncio
import json
from dataclasses import dataclass, field, replace
from typing import ClassVar

from bot.referee import availability, limits, sheet_record
from bot.referee.audience import EVERYONE
from bot.referee.jobs import Job, Part, in_parts
from bot.referee.transaction import Transaction
from bot.services.characters import editing, sheets
from bot.services.characters.roster import as_they_stand
from bot.services.imports.import_plan import Holdings, Members, Plan, checked_sheet, plan_import
from bot.services.imports.import_report import AS_NPCS, Change, Report, doubts, remarks
from bot.services.imports.records import Problems, Record, Spreadsheet, by_note, first_few
from bot.services.imports.spreadsheets.building import require_once
from bot.services.imports.spreadsheets.columns import kind_of
from bot.services.rooms.overview import chapter_faults
from bot.sheet_kinds import DND, TITLES, AnySheet
from bot.store import characters
from bot.store.changes import Reversal
from bot.store.characters import CharacterRow
from bot.store.facts import Fact, Kind
from rules import codec
from rules.freakfest.catalog import Catalog, Find, Room, Trap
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

    async def plan(self, tx: Transaction) -> Plan:
        """Work out all that it would change. This only reads."""
        tx.require_moderator()
        rows = await characters.find(tx.connection, tx.guild_id) if self.file.characters else []
        world = await tx.world()
        holdings = Holdings(await as_they_stand(tx, rows), Catalog.of(world))
        plan = await asyncio.to_thread(plan_import, self.file, holdings, tx.caller.user_id, self.members)
        await tx.require_room(
            sum(fold(it.name) not in world.catalog.get(kind_of(it), {}) for it in plan.entries)
        )
        if any(record.kind in (Room.word, Find.word, Trap.word) for record in self.file.entries):
            plan.report.notices += await chapter_faults(
                tx, Catalog.holding([*holdings.catalog, *plan.entries])
            )
        return plan


@dataclass(slots=True)
class _Entry:
    kind: str
    key: str
    body: str


@dataclass(slots=True)
class _Sheet:
    #: As the plan found it, or None for a new one.
    before: CharacterRow | None
    after: CharacterRow
    note: str


@dataclass(kw_only=True)
class Importing(Job):
    """Carries out a plan. Each item is the JSON of an entry or a sheet."""

    kind: ClassVar[str] = "import"
    may_refuse: ClassVar[bool] = False

    act: str
    own: bool

    @classmethod
    def of(cls, plan: Plan, guild_id: int, user_id: int | None) -> "Importing":
        """Return the job. It is slow for a large plan, so call it off the event loop."""
        stored = {row.id: row for row in plan.holdings.rows}
        entries = [_Entry(kind_of(entry), fold(entry.name), codec.dump(entry)) for entry in plan.entries]
        changed = [_Sheet(stored[id_], row, plan.notes.get(id_, "")) for id_, row in plan.rewritten.items()]
        added = [_Sheet(None, replace(row, guild_id=guild_id), _CREATED) for row in plan.added]
        items = map(codec.dump, (*entries, *changed, *added))
        act, own = _act(plan.report, user_id)
        parts = in_parts(([item], 1 + len(item) // 3000) for item in items)
        return cls(parts=parts, reversal=Reversal("that import", ruling=True), act=act, own=own)

    async def begin(self, tx: Transaction) -> None:
        tx.require_moderator()
        await tx.audit(self.act, own=self.own)

    async def apply(self, tx: Transaction, items: Part) -> None:
        if entries := [codec.load(_Entry, item) for item in items if "body" in json.loads(item)]:
            await tx.write_entries({(it.kind, it.key): it.body for it in entries})
        changes = [codec.load(_Sheet, item) for item in items[len(entries) :]]
        ids = [it.before.id for it in changes if it.before]
        now = {row.id: row for row in await characters.find(tx.connection, tx.guild_id, ids=ids)}
        taken = await characters.with_names(tx.connection, tx.guild_id, [it.after.name_key for it in changes])
        writes = []
        for change in changes:
            before, after = change.before and now.get(change.before.id), change.after
            if before and after.held_by:
                # The plan read them as they are in their fight, and can only have made them active.
                after = replace(before, active=True)
            is_changed = before != change.before and not after.held_by
            namesakes = (
                it
                for it in taken
                if it.id != after.id and (it.kind, it.name_key) == (after.kind, after.name_key)
            )
            if is_changed or any(it.kind != DND or it.owner_id == after.owner_id for it in namesakes):
                raise Refusal(f"{after.name} has changed in the meantime. Import the file again.")
            kind = Kind.EDITED if before else Kind.CREATED
            writes.append((before, after, Fact(kind, change.note, audience=EVERYONE)))
        await sheet_record.write(tx, *writes)


@dataclass(slots=True)
class OwnImport:
    """A player's import of their own characters. It can do only what typing them in could."""

    file: Spreadsheet

    async def carry_out(self, tx: Transaction, digest: str) -> Report:
        report = await self.enter_all(tx)
        if report.digest != digest:
            raise Outdated
        if tx.is_moderator:
            act, own = _act(report, tx.caller.user_id)
            await tx.audit(act, own=own)
        return report

    async def enter_all(self, tx: Transaction) -> Report:
        """Make every change. In a rehearsal, that is the preview."""
        owner_id = tx.caller.user_id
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
        catalog = Catalog.of(await tx.world())
        rows = await characters.find(tx.connection, tx.guild_id, owner_id=owner_id)
        owned = {(row.kind, row.name_key): row for row in await as_they_stand(tx, rows)}
        _require_room(len(rows), len({(r.kind, fold(r.name)) for r in self.file.characters} - owned.keys()))
        seen: dict[tuple[str, str], Record] = {}
        remarked = []
        with Problems() as problems:
            for record in self.file.characters:
                with problems.noted():
                    key = (record.kind, fold(record.name))
                    require_once(record, seen.setdefault(key, record))
                    before = sheets.load(owned[key]) if key in owned else None
                    known = catalog if tx.is_moderator else known_to(before, catalog)
                    wanted = checked_sheet(record, before, known, ordinary_items=tx.is_moderator)
                    remarked += remarks(record, before, wanted, known)
                    if before is None:
                        report.changes.append(await _create(tx, record, owner_id, wanted))
                    elif change := await _edit(tx, record, owned[key], wanted):
                        report.changes.append(change)
                    else:
                        report.unchanged += 1
        report.notices += by_note(remarked)
        report.active = await _who_is_active(tx, {key for key, record in seen.items() if not record.monster})
        if tx.is_moderator and any(record.monster for record in self.file.characters):
            report.notices.append(AS_NPCS)
        report.notices += doubts(change.after for change in report.changes)
        return report


def known_to(sheet: AnySheet | None, catalog: Catalog) -> Catalog:
    """What a player may know of it: a secret only if this sheet of theirs holds it."""
    return catalog.public(sheet.excerpt(catalog) if isinstance(sheet, Character) else ())


async def _who_is_active(tx: Transaction, imported: set[tuple[str, str]]) -> list[str]:
    rows = await characters.find(tx.connection, tx.guild_id, owner_id=tx.caller.user_id)
    return [
        f"Your active {TITLES[row.kind]} character is {row.name}."
        + " /character use changes that." * ((row.kind, row.name_key) not in imported)
        for row in rows
        if row.active and row.kind in {kind for kind, _ in imported}
    ]


def _require_room(owned: int, new: int) -> None:
    if new and owned + new > limits.CHARACTERS_PER_PLAYER:
        raise Refusal(
            f"You have {counted(owned, 'character')}, the file adds {new}, and a player can keep "
            f"{limits.CHARACTERS_PER_PLAYER}. Delete some first. A moderator's /mod import has no such limit."
        )


async def _create(tx: Transaction, record: Record, owner_id: int, sheet: AnySheet) -> Change:
    if record.monster and tx.is_moderator:
        key, body = fold(sheet.name), codec.dump(sheet)
        npc = CharacterRow(0, tx.guild_id, owner_id, DND, sheet.name, key, False, True, body, npc=True)
        await sheet_record.write(tx, (None, npc, Fact(Kind.CREATED, _CREATED, audience=EVERYONE)))
        return Change(None, sheet, owner_id)
    with record.blamed():
        row = await editing.create(tx, owner_id, record.kind, sheet)
    return Change(None, sheet, owner_id, awaits_approval=bool(row.proposed) or not row.approved)


async def _edit(tx: Transaction, record: Record, row: CharacterRow, wanted: AnySheet) -> Change | None:
    before = sheets.load(row)
    names = [name for name in sheets.changed(before, wanted) if name in record.values or row.kind == DND]
    if not names:
        return None
    changes = {name: getattr(wanted, name) for name in names}
    if barred := next((name for name in changes if name not in sheets.EDITABLE[row.kind]), None):
        raise record.refusal(
            f"Only play or a moderator can change {row.name}’s {sheets.label(barred)}. "
            "Delete this column, or start from a fresh /character export.",
            barred,
        )
    with record.blamed():
        availability.require_free(row)
        edited = await editing.edit(tx, row, changes)
    after = sheets.patched(before, row.proposed) if row.proposed else sheets.load(row)
    waits = edited.awaits_approval or not row.approved
    return Change(before, after, row.owner_id, awaits_approval=waits, worked_out=record.whole)


def _act(report: Report, user_id: int | None) -> tuple[str, bool]:
    """Return the import as the log has it, and whether it touches the importer's own characters."""
    own = user_id is not None and any(user_id in (c.owner_id, c.former_owner_id) for c in report.changes)
    names = [change.after.name + (" (revived)" if change.revives else "") for change in report.changes]
    act = "imports" if user_id else "The host imports"
    return f"{act} a spreadsheet ({report.tally()}): {first_few(names)}", own
