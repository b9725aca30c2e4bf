"""New sheets and edits that wait for a moderator."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar
from zlib import crc32

from bot.referee import sheet_record
from bot.referee.announcements import announcement, checked_reason
from bot.referee.audience import EVERYONE
from bot.referee.availability import SENT_BACK
from bot.referee.jobs import Job, Part, in_parts
from bot.referee.transaction import Transaction
from bot.services.characters import roster, sheets
from bot.services.characters.editing import save
from bot.services.characters.sheets import load
from bot.store import characters
from bot.store.changes import Reversal
from bot.store.characters import CharacterRow
from bot.store.facts import Fact, Kind
from rules.entries import Entry, Tone
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.loot import SECRET
from rules.names import counted, few, fold, listing, split_names
from rules.refusal import Refusal

_NAMED = 100


async def queue(tx: Transaction, owner_id: int | None = None) -> list[CharacterRow]:
    tx.require_moderator()
    rows = await characters.unsettled(tx.connection, tx.guild_id)
    return [row for row in rows if _waits(row) and owner_id in (None, row.owner_id)]


def _waits(row: CharacterRow) -> bool:
    """An approved sheet waits if it has an edit, and a new one unless it has been sent back."""
    return bool(row.proposed) if row.approved else row.proposed != SENT_BACK


def _named(typed: str, waiting: list[CharacterRow]) -> list[CharacterRow]:
    if not waiting:
        raise Refusal("Nothing is waiting for approval.")
    rows = roster.called(typed, waiting)
    if len({row.owner_id for row in rows}) > 1:
        raise Refusal(f"Several players have a {rows[0].name} waiting. Name the player too.")
    return rows


async def listed(tx: Transaction, typed: str, owner_id: int | None) -> list[CharacterRow]:
    """The waiting sheets in a list of names with commas, or `all` of them."""
    waiting = await queue(tx, owner_id)
    if waiting and fold(typed) == "all" and all(row.name_key != "all" for row in waiting):
        return waiting
    parts = dict.fromkeys(split_names(typed, (row.name for row in waiting)) or [typed])
    return list({row.id: row for part in parts for row in _named(part, waiting)}.values())


def proposal(row: CharacterRow, veiling: Catalog | None = None) -> list[str]:
    """What a waiting edit would change in the sheet as it now stands. `veiling` hides its secret classes."""
    if not row.proposed:
        return []
    before = load(row)
    after = sheets.patched(before, row.proposed)
    for sheet in before, after:
        if veiling and isinstance(sheet, Character) and sheet.class_in(veiling).secret:
            sheet.class_name = SECRET
    return sheets.differences(before, after)


def seal(row: CharacterRow) -> int:
    """Changes whenever what waits does, so that a button approves only what was shown beside it."""
    return crc32((row.proposed or row.sheet).encode())


async def sealed(tx: Transaction, character_id: int, shown: int) -> CharacterRow:
    for row in await queue(tx):
        if row.id == character_id and seal(row) == shown:
            return row
    raise Refusal("That has been settled or changed since it was listed. /mod approve lists what waits now.")


def seal_all(rows: Sequence[CharacterRow]) -> int:
    return crc32(repr(sorted((row.id, seal(row)) for row in rows)).encode())


async def all_sealed(tx: Transaction, owner_id: int | None, last_id: int, shown: int) -> list[CharacterRow]:
    """A list as it was shown. Sheets that were made since go on waiting."""
    rows = [row for row in await queue(tx, owner_id) if row.id <= last_id]
    if seal_all(rows) != shown:
        raise Refusal("That list has changed since it was shown. /mod approve lists what waits now.")
    return rows


@dataclass(kw_only=True)
class Deciding(Job):
    """Approves or rejects waiting sheets. An edit that cannot apply yet holds up no other."""

    kind: ClassVar[str] = "approval"
    may_refuse: ClassVar[bool] = False

    approves: bool
    reason: str = ""
    #: What the channel is told of the first, and the names and players of all.
    first: Entry | None = None
    names: list[str] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    #: What each of the first players is told, if the channel may be closed to them.
    letters: dict[int, list[Entry]] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Sequence[CharacterRow], approves: bool, reason: str = "") -> "Deciding":
        parts = in_parts(([f"{row.id}:{seal(row)}"], 4) for row in rows)
        what = f"the {'approval' if approves else 'rejection'} of {few([row.name for row in rows])}"
        reversal = Reversal(what, public=True, ruling=True)
        return cls(parts=parts, reversal=reversal, approves=approves, reason=checked_reason(reason))

    async def apply(self, tx: Transaction, items: Part) -> None:
        tx.require_moderator()
        ids = [int(item.partition(":")[0]) for item in items]
        found = {row.id: row for row in await characters.find(tx.connection, tx.guild_id, ids=ids)}
        for row in (found[id_] for id_ in ids if id_ in found):
            name = f"an edit of {row.name}" if row.approved else row.name
            try:
                if f"{row.id}:{seal(row)}" not in items or not _waits(row):
                    raise Refusal(f"{row.name} has been settled or changed since it was listed.")
                told = await _decide(tx, row, self.approves, self.reason)
            except Refusal as refusal:
                self.passed_over.append(str(refusal))
                continue
            self.first = self.first or told
            self.names.append(name)
            if row.owner_id in self.letters or len(self.letters) < _NAMED:
                self.letters.setdefault(row.owner_id, []).append(told)
            self.owners += [] if row.owner_id in self.owners else [row.owner_id]

    async def finish(self, tx: Transaction) -> None:
        if not self.names and not tx.caller.is_recorded:
            raise Refusal(self.passed_over[0])

    def news(self, tx: Transaction) -> list[Entry]:
        told = [self.first] if self.first else []
        if len(self.names) > 1:
            names = f": {listing(self.names)}" if len(self.names) <= _NAMED else ""
            act = f"{'approves' if self.approves else 'rejects'} {counted(len(self.names), 'sheet')}{names}"
            told = [announcement(tx, act, self.reason, own=tx.caller.user_id in self.owners)]
        return told + [Entry(None, f"Still waiting: {why}", Tone.CLOCK) for why in self.passed_over[:_NAMED]]


async def _decide(tx: Transaction, row: CharacterRow, approves: bool, reason: str) -> Entry:
    """Return what the channel is told. If it refuses, it has written nothing."""
    verb, own = "approves" if approves else "rejects", row.owner_id == tx.caller.user_id
    before, was_approved = replace(row), row.approved

    def act(differences: list[str]) -> str:
        edit = f"an edit of {before.name} ({'; '.join(differences)})"
        return f"{verb} {edit if was_approved else f'the new sheet {before.name}'}"

    sheet = sheets.patched(load(row), row.proposed) if row.proposed else load(row)
    classes = [it.class_name for it in (sheet, load(row)) if isinstance(it, Character)]
    told = act(proposal(row, Catalog.of(await tx.world(classes))))
    in_full = act(proposal(row))
    fact = Fact(Kind.EDITED, announcement(tx, in_full, reason, own).text, audience=EVERYONE)
    approved = was_approved or approves
    decided = replace(row, approved=approved, proposed=None if approved else SENT_BACK)
    if approves and row.proposed:
        await save(tx, row, sheet, fact)
        decided, fact = replace(row, approved=True, proposed=None), Fact(Kind.EDITED, "", audience=EVERYONE)
    await sheet_record.write(tx, (row, decided, fact))
    await tx.audit(in_full, reason, own=own)
    return announcement(tx, told, reason, own)
