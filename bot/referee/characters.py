"""Players' stored characters."""

from typing import Protocol

from bot.referee import limits
from bot.referee.server import Visit
from bot.store import characters
from bot.store.characters import CharacterRow
from rules import codec
from rules.names import fold, pick
from rules.refusal import Refusal


class AnySheet(Protocol):
    name: str

    def check(self) -> None: ...


async def create(visit: Visit, owner_id: int, kind: str, sheet: AnySheet) -> CharacterRow:
    """Store a new character and make it its owner's active one."""
    sheet.check()
    owned = await characters.find(visit.connection, visit.guild_id, owner_id=owner_id)
    if any(row.kind == kind and row.name_key == fold(sheet.name) for row in owned):
        raise Refusal(f"You already have a character named {sheet.name}. /character edit changes it.")
    if len(owned) >= limits.CHARACTERS_PER_PLAYER:
        raise Refusal(
            f"A player can keep {limits.CHARACTERS_PER_PLAYER} characters on a server. Delete one first."
        )
    approved = visit.is_moderator or not visit.settings.approval
    row = CharacterRow(
        0, visit.guild_id, owner_id, kind, sheet.name, fold(sheet.name), True, approved, codec.dump(sheet)
    )
    await characters.add(visit.connection, row)
    await characters.activate(visit.connection, row)
    await characters.note(visit.connection, row, visit.caller.user_id, visit.now, "Created")
    return row


async def playable(visit: Visit, owner_id: int, kind: str, typed: str | None = None) -> CharacterRow | None:
    """The named character, else the owner's active one if there is one. It must have been approved."""
    owned = await characters.find(visit.connection, visit.guild_id, owner_id=owner_id, kind=kind)
    if typed:
        name = pick(typed, (row.name for row in owned), "character")
        owned = [row for row in owned if row.name == name]
    row = next((row for row in owned if typed or row.active), None)
    if row and not row.approved and visit.settings.approval:
        raise Refusal(f"{row.name} is waiting for a moderator's approval.")
    return row
