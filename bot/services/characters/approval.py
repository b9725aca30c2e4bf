"""New sheets and edits that wait for a moderator."""

from collections.abc import Sequence
from zlib import crc32

from bot.referee.announcements import announcement, checked_reason, record
from bot.referee.availability import SENT_BACK
from bot.referee.server import Visit
from bot.services.characters import roster, sheets
from bot.services.characters.editing import note, save
from bot.services.characters.sheets import load
from bot.store import characters
from bot.store.characters import CharacterRow
from rules.entries import Entry, Tone
from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character
from rules.freakfest.loot import SECRET
from rules.names import counted, fold, listing, split_names
from rules.refusal import Refusal


async def queue(visit: Visit, owner_id: int | None = None) -> list[CharacterRow]:
    visit.require_moderator()
    rows = await characters.find(visit.connection, visit.guild_id, owner_id=owner_id)
    return list(filter(_waits, rows))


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


async def listed(visit: Visit, typed: str, owner_id: int | None) -> list[CharacterRow]:
    """The waiting sheets in a list of names with commas, or `all` of them."""
    waiting = await queue(visit, owner_id)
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


async def sealed(visit: Visit, character_id: int, shown: int) -> CharacterRow:
    for row in await queue(visit):
        if row.id == character_id and seal(row) == shown:
            return row
    raise Refusal("That has been settled or changed since it was listed. /mod approve lists what waits now.")


def seal_all(rows: Sequence[CharacterRow]) -> int:
    return crc32(repr(sorted((row.id, seal(row)) for row in rows)).encode())


async def all_sealed(visit: Visit, owner_id: int | None, last_id: int, shown: int) -> list[CharacterRow]:
    """A list as it was shown. Sheets that were made since go on waiting."""
    rows = [row for row in await queue(visit, owner_id) if row.id <= last_id]
    if seal_all(rows) != shown:
        raise Refusal("That list has changed since it was shown. /mod approve lists what waits now.")
    return rows


async def decide_all(
    visit: Visit, rows: Sequence[CharacterRow], approves: bool, reason: str = ""
) -> tuple[list[Entry], list[int]]:
    """Gives one announcement and the players to tell. An edit that cannot apply yet holds up no other."""
    reason = checked_reason(reason)
    decided: list[tuple[CharacterRow, Entry]] = []
    refused: list[Refusal] = []
    for row in rows:
        try:
            async with visit.connection.begin_nested():
                decided.append((row, await decide(visit, row, approves, reason)))
        except Refusal as refusal:
            refused.append(refusal)
    if not decided:
        raise refused[0]
    owners, told = list(dict.fromkeys(row.owner_id for row, _ in decided)), [decided[0][1]]
    if len(decided) > 1:
        names = listing(f"an edit of {row.name}" if row.approved else row.name for row, _ in decided)
        act = f"{'approves' if approves else 'rejects'} {counted(len(decided), 'sheet')}: {names}"
        told = [announcement(visit, act, reason, own=visit.caller.user_id in owners)]
    return [*told, *(Entry(None, f"Still waiting: {why}", Tone.CLOCK) for why in refused)], owners


async def decide(visit: Visit, row: CharacterRow, approves: bool, reason: str = "") -> Entry:
    visit.require_moderator()
    verb = "approves" if approves else "rejects"
    own = row.owner_id == visit.caller.user_id

    def act(differences: list[str]) -> str:
        edit = f"an edit of {row.name} ({'; '.join(differences)})"
        return f"{verb} {edit if row.approved else f'the new sheet {row.name}'}"

    account = await record(visit, act(proposal(row)), reason, own)
    told = announcement(
        visit, act(proposal(row, Catalog.of(await visit.world()))), checked_reason(reason), own
    )
    if approves and row.proposed:
        await save(visit, row, sheets.patched(load(row), row.proposed), account.text)
    else:
        await note(visit, row, account.text)
    approved = row.approved or approves
    await characters.change(
        visit.connection, row, approved=approved, proposed=None if approved else SENT_BACK
    )
    return told
