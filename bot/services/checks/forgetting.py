"""Takes one user out of a server's checks."""

from collections.abc import Sequence

from sqlalchemy import delete

from bot.referee.redaction import FORGOTTEN, NOBODY, Renamer
from bot.referee.transaction import Transaction
from bot.services.checks import queries
from bot.services.checks.state import CHECK, Check, Part
from bot.store import changes
from bot.store.tables import checks
from rules import codec


async def forget(tx: Transaction, user_id: int, renamer: Renamer, ids: Sequence[int]) -> None:
    """Delete a check that was theirs alone. In the others, their place stays as nobody's, with no roll."""
    for check in await queries.find(tx, checks.c.id.in_(ids)):
        before, which = codec.dump(check), checks.c.id == check.id
        people = {check.user_id, *(part.user_id for part in check.everyone)} - {None, NOBODY}
        _take_out(check, user_id, renamer)
        if codec.dump(check) == before:
            continue
        # What would undo it names them too.
        await changes.remove(tx.connection, check.reversal_id or 0)
        if people == {user_id} and not check.for_anyone:
            await tx.connection.execute(delete(checks).where(which))
            await tx.drop_timer(CHECK, check.id)
        else:
            await queries.save(tx, check)


def _take_out(check: Check, user_id: int, renamer: Renamer) -> None:
    def without(part: Part) -> Part:
        return Part(FORGOTTEN, NOBODY, 0, part.kind, excuse="gone") if part.user_id == user_id else part

    check.parts, check.opponent = list(map(without, check.parts)), check.opponent and without(check.opponent)
    if check.user_id == user_id:
        check.user_id, check.post, check.author = None, "", check.author and FORGOTTEN
    check.post, check.damage = renamer.text(check.post), renamer.text(check.damage)
    check.is_open = check.is_open and (check.for_anyone or bool(check.awaited))
