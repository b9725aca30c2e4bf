"""What an import would change, worked out from the file and the server's data alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from bot.referee import availability, limits
from bot.services.characters import sheets
from bot.services.imports.import_report import AS_NPCS, Change, Report, doubts, remarks
from bot.services.imports.records import Problems, Record, Spreadsheet, by_note, first_few
from bot.services.imports.spreadsheets.building import build_entries, build_sheet, require_once
from bot.services.imports.spreadsheets.columns import Thing
from bot.sheet_kinds import FREAK_FEST, AnySheet
from bot.store.characters import CharacterRow
from rules import codec
from rules.freakfest.catalog import Catalog, CatalogEntry
from rules.freakfest.catalog.shipped import SHIPPED
from rules.freakfest.rooms.faults import check_entry
from rules.names import fold
from rules.refusal import Refusal

#: The members that the names in a Player column turned out to be.
Members = Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Holdings:
    """All of a server's data that a plan rests on."""

    rows: list[CharacterRow]
    catalog: Catalog


@dataclass(slots=True)
class Plan:
    holdings: Holdings
    report: Report
    digest: str = ""
    entries: list[CatalogEntry] = field(default_factory=list)
    added: list[CharacterRow] = field(default_factory=list)
    rewritten: dict[int, CharacterRow] = field(default_factory=dict)
    #: A line for the history of each rewritten character, by id.
    notes: dict[int, str] = field(default_factory=dict)


def plan_import(file: Spreadsheet, holdings: Holdings, importer_id: int | None, members: Members) -> Plan:
    """A moderator's import. The file's catalog comes first, so that its characters can use it."""
    plan = Plan(holdings, Report(notices=[*file.warnings, *_strangers(file, members)]))
    catalog = _plan_catalog(file, plan)
    players = [members.get(r.player) if isinstance(r.player, str) else r.player for r in file.characters]
    players = [
        p or (importer_id if r.monster else None) for r, p in zip(file.characters, players, strict=True)
    ]
    pairing = _Pairing(holdings.rows, zip(file.characters, players, strict=True), importer_id)
    remarked = []
    with Problems() as problems:
        for record, player in zip(file.characters, players, strict=True):
            with problems.noted():
                row, owner_id = pairing.settle(record, player)
                remarked += _plan_character(record, row, owner_id, catalog, plan)
    plan.report.notices += by_note(remarked)
    npcs = {fold(r.name) for r in file.characters if (r.monster or r.whole) and not r.player}
    for row in plan.added:
        row.npc = row.kind != FREAK_FEST and row.name_key in npcs
    _leave_one_active(plan)
    if any(record.monster and not record.player for record in file.characters):
        plan.report.notices.append(AS_NPCS)
    plan.report.notices += _crowding(plan)
    plan.report.notices += doubts(change.after for change in plan.report.changes)
    plan.digest = plan.report.digest
    return plan


def _plan_catalog(file: Spreadsheet, plan: Plan) -> Catalog:
    built = zip(file.entries, build_entries(file.entries, plan.holdings.catalog), strict=True)
    remarked = []
    for record, (before, after) in built:
        remarked += remarks(record, before, after, plan.holdings.catalog)
        if before == after:
            plan.report.unchanged += 1
        else:
            plan.report.changes.append(Change(before, after))
            plan.entries.append(after)
    plan.report.notices += by_note(remarked)
    catalog = Catalog.holding([*plan.holdings.catalog, *plan.entries])
    try:
        if plan.entries:
            catalog.check()
            for entry in plan.entries:
                catalog.check_cures(entry)
                catalog.check_charges(entry)
                check_entry(entry, catalog)
    except Refusal as refusal:
        # Its message begins with the entry at fault.
        named = [record for record in file.entries if str(refusal).lstrip("“").startswith(record.name)]
        if not named:
            raise
        raise max(named, key=lambda record: len(record.name)).refusal(refusal) from None
    return catalog


def _plan_character(
    record: Record, row: CharacterRow | None, owner_id: int, catalog: Catalog, plan: Plan
) -> list[tuple[str, str]]:
    """Gives the remarks on it."""
    before = sheets.load(row) if row else None
    after = checked_sheet(record, before, catalog, ordinary_items=True)
    if row and before:
        _plan_change(record, row, owner_id, before, after, plan)
    else:
        key = fold(after.name)
        plan.added.append(
            CharacterRow(0, 0, owner_id, record.kind, after.name, key, False, True, codec.dump(after))
        )
        plan.report.changes.append(Change(None, after, owner_id))
    return remarks(record, before, after, catalog)


def _plan_change(
    record: Record, row: CharacterRow, owner_id: int, before: AnySheet, after: AnySheet, plan: Plan
) -> None:
    moves = owner_id != row.owner_id
    if before == after and not moves:
        plan.report.unchanged += 1
        return
    with record.blamed():
        availability.require_free(row)
    change = Change(before, after, owner_id, row.owner_id if moves else None, worked_out=record.whole)
    plan.report.changes.append(change)
    details = [*change.details, "given to another player"] if moves else change.details
    plan.notes[row.id] = f"Imported: {'; '.join(details)}"
    row = replace(row, name=after.name, sheet=codec.dump(after))
    plan.rewritten[row.id] = replace(row, owner_id=owner_id, active=False, proposed=None) if moves else row


def _leave_one_active(plan: Plan) -> None:
    """A player who gains or loses characters, and has none active, has the first of them made so."""
    added = [row for row in plan.added if not row.npc]
    stored = {row.id: row for row in plan.holdings.rows}
    moved = [stored[id_] for id_, row in plan.rewritten.items() if row.owner_id != stored[id_].owner_id]
    arrived = [*added, *(plan.rewritten[row.id] for row in moved)]
    touched = {(row.owner_id, row.kind) for row in (*moved, *arrived)}
    everyone = [*(stored | plan.rewritten).values(), *added]
    touched -= {(row.owner_id, row.kind) for row in everyone if row.active}
    # What a moderator had before may well be NPCs.
    for row in (*arrived, *everyone):
        if (row.owner_id, row.kind) in touched and not row.npc:
            touched.remove((row.owner_id, row.kind))
            if row.id:
                plan.rewritten[row.id] = replace(row, active=True)
            else:
                row.active = True


def _crowding(plan: Plan) -> list[str]:
    gained = Counter(row.owner_id for row in plan.added)
    owned = gained + Counter(plan.rewritten.get(row.id, row).owner_id for row in plan.holdings.rows)
    most = max((owned[owner_id] for owner_id in gained), default=0)
    notice = (
        f"One member will have {most:,} characters. /mod import allows that, but nobody with "
        f"{limits.CHARACTERS_PER_PLAYER} or more can make another in any other way."
    )
    return [notice] if most > limits.CHARACTERS_PER_PLAYER else []


def _strangers(file: Spreadsheet, members: Members) -> list[str]:
    names = [f"“{name[:40]}”" for name in file.player_names if name not in members]
    notice = f"No member was found for {first_few(names)}, so those rows count as naming no player."
    return [notice] if names else []


class _Pairing:
    """Which stored character each row is about."""

    def __init__(
        self,
        rows: Iterable[CharacterRow],
        named: Iterable[tuple[Record, int | None]],
        importer_id: int | None,
    ) -> None:
        self._importer_id = importer_id
        self._namesakes: dict[tuple[str, str], list[CharacterRow]] = defaultdict(list)
        for row in rows:
            self._namesakes[row.kind, row.name_key].append(row)
        self._spoken_for = {identity(record, player) for record, player in named if player}
        self._seen: dict[object, Record] = {}
        self._taken: set[int] = set()

    def settle(self, record: Record, player: int | None) -> tuple[CharacterRow | None, int]:
        """The character, if there is one yet, and whose it is to be."""
        require_once(record, self._seen.setdefault(identity(record, player), record))
        row = self._row(record, player)
        owner_id = player or (row.owner_id if row else self._importer_id)
        if owner_id is None:
            raise record.refusal(
                f"{record.name} is new and has no player. Give an id under Player, or --user."
            )
        require_once(record, self._seen.setdefault(identity(record, owner_id), record))
        if row:
            self._taken.add(row.id)
        return row, owner_id

    def _row(self, record: Record, player: int | None) -> CharacterRow | None:
        namesakes = self._namesakes[record.kind, fold(record.name)]
        if own := next((row for row in namesakes if row.owner_id == player), None):
            return own
        if record.monster and not record.player:
            # It must not take the place of a player's character of the same name.
            return None
        free = [
            row
            for row in namesakes
            if row.id not in self._taken
            and (record.kind == FREAK_FEST or identity(record, row.owner_id) not in self._spoken_for)
        ]
        if len(free) > 1 and player is None:
            raise record.refusal(
                f"Several players have a {record.name}. Say whose this is, under Player.", "name"
            )
        return free[0] if len(free) == 1 else None


def read_alone(file: Spreadsheet) -> list[tuple[Record, Thing]]:
    """With no server to consult, names that the shipped catalog lacks are taken on trust."""
    entries = [entry for _, entry in build_entries(file.entries, Catalog())]
    catalog = Catalog.holding([*SHIPPED, *entries])
    read: list[tuple[Record, Thing]] = list(zip(file.entries, entries, strict=True))
    seen: dict[object, Record] = {}
    with Problems() as problems:
        for record in file.characters:
            with problems.noted():
                require_once(record, seen.setdefault(identity(record, record.player), record))
                read.append((record, checked_sheet(record, None, catalog, partial_catalog=True)))
    return read


def checked_sheet(
    record: Record,
    before: AnySheet | None,
    catalog: Catalog,
    partial_catalog: bool = False,
    ordinary_items: bool = False,
) -> AnySheet:
    sheet = build_sheet(
        record, before, catalog, partial_catalog=partial_catalog, ordinary_items=ordinary_items
    )
    # The sheet's own rules have passed by now, which leaves its portrait.
    with record.blamed("portrait"):
        sheets.check(sheet)
    return sheet


def identity(record: Record, player: int | str | None) -> tuple[object, ...]:
    """A Freak Fest name is one character on the whole server. D&D names need differ only for one player."""
    return record.kind, fold(record.name), None if record.kind == FREAK_FEST else player
