"""One character paying another. It works in mid-fight too, as no encounter keeps coins."""

from bot.referee.availability import require_approved
from bot.referee.server import Visit
from bot.services.characters import roster
from bot.services.freakfest import downtime, gifts
from bot.sheet_kinds import FREAK_FEST
from bot.store import characters
from rules.freakfest import coins


async def pay(visit: Visit, typed: str | None, target: str, amount: int) -> tuple[str, str]:
    """Gives the payer's name and the account."""
    row = await downtime.own(visit, typed)
    other = roster.called(target, await characters.find(visit.connection, visit.guild_id, kind=FREAK_FEST))[0]
    sheets = {each.row.id: downtime.sheet_of(each) for each in await roster.profiles(visit, [row, other])}
    require_approved(visit, row)
    require_approved(visit, other)
    account = coins.pay(sheets[row.id], sheets[other.id], amount)
    for each in (row, other):
        await gifts.save_coins(visit, each, sheets[each.id], account)
    return row.name, account
