"""Takes one user out of a server's checks."""

from sqlalchemy import delete, update

from bot.referee.server import Visit
from bot.services.admin import reversal_queries
from bot.services.admin.redaction import FORGOTTEN, NOBODY, Renamer
from bot.services.checks import queries
from bot.services.checks.state import REDRAW, TIME_LIMIT, Check, Part
from bot.store.tables import checks
from rules import codec


async def forget(visit: Visit, user_id: int, renamer: Renamer) -> None:
    """A check that was theirs alone goes. In the others, their place stays as nobody's, with no roll."""
    for check in await queries.find(visit):
        before, which = codec.dump(check), checks.c.id == check.id
        people = {check.user_id, *(part.user_id for part in check.everyone)} - {None, NOBODY}
        _take_out(check, user_id, renamer)
        if codec.dump(check) == before:
            continue
        # What would undo it names them too.
        await reversal_queries.take(visit.connection, visit.guild_id, check.reversal_id or 0)
        if people == {user_id} and not check.for_anyone:
            await visit.connection.execute(delete(checks).where(which))
            for kind in (TIME_LIMIT, REDRAW):
                await visit.drop_timer(kind, check.id)
        else:
            await queries.save(visit, check)
            await visit.connection.execute(update(checks).where(which).values(interaction_id=None))


def _take_out(check: Check, user_id: int, renamer: Renamer) -> None:
    def without(part: Part) -> Part:
        return Part(FORGOTTEN, NOBODY, 0, part.kind, excuse="gone") if part.user_id == user_id else part

    check.parts, check.opponent = list(map(without, check.parts)), check.opponent and without(check.opponent)
    if check.user_id == user_id:
        check.user_id, check.post, check.author = None, "", check.author and FORGOTTEN
    check.post, check.damage = renamer.text(check.post), renamer.text(check.damage)
    check.is_open = check.is_open and (check.for_anyone or bool(check.awaited))
