"""Whether a stored character may be played or changed just now."""

from bot.referee.transaction import Transaction
from bot.store import characters
from bot.store.characters import CharacterRow
from rules.names import pick
from rules.refusal import Refusal

#: Stands in `proposed` of a new sheet that was rejected, until its player edits it.
SENT_BACK = "{}"


async def playable(
    tx: Transaction, owner_id: int, kind: str, typed: str | None = None
) -> CharacterRow | None:
    """The named character, else the owner's active one if there is one. It must have been approved."""
    owned = await characters.find(tx.connection, tx.guild_id, owner_id=owner_id, kind=kind)
    if typed:
        name = pick(typed, (row.name for row in owned), "character")
        owned = [row for row in owned if row.name == name]
    row = next((row for row in owned if typed or row.active), None)
    if row:
        require_approved(tx, row)
    return row


def is_approved(tx: Transaction, row: CharacterRow) -> bool:
    """Or needs no approval on this server."""
    return row.approved or not tx.settings.approval


def require_approved(tx: Transaction, row: CharacterRow) -> None:
    if is_approved(tx, row):
        return
    if row.proposed == SENT_BACK:
        raise Refusal(
            f"A moderator rejected {row.name}. /character history says why, and /character edit asks again."
        )
    raise Refusal(f"{row.name} is waiting for a moderator's approval.")


def require_free(row: CharacterRow) -> None:
    if row.held_by is not None:
        raise Refusal(f"{row.name} is in an encounter, so that must wait until it ends.")
