"""Storing and announcing what a moderator does to Freak Fest characters, in a fight or out of one."""

from collections.abc import Awaitable, Callable

from bot.chat.notices import announce
from bot.chat.request import Request
from bot.cogs.admin.undo_button import passed_over, with_undo
from bot.cogs.base import Cog, reports
from bot.cogs.on_sheets import SHEETS, ConditionRuling
from bot.cogs.suggest import Suggestions
from bot.referee.transaction import Transaction
from bot.services.characters import roster
from bot.services.freakfest import conditions, sheet_rulings
from bot.services.freakfest.sheet_rulings import NAMED, SheetRuling
from bot.sheet_kinds import FREAK_FEST
from bot.views.cards import cards
from bot.views.entries import story
from bot.views.text import channel, escape, small, user
from rules.freakfest.character import Condition
from rules.names import listing


class SheetRulings(Cog, name=SHEETS):
    """Gives /mod's shared rulings their reach over Freak Fest's sheets. See `bot.cogs.on_sheets`."""

    @reports(SheetRuling)
    async def report_ruling(self, tx: Transaction, job: SheetRuling) -> None:
        if not _has_news(job):
            return
        fights = [channel_id for channel_id, is_known in job.fights.items() if is_known]
        notes = [
            small(f"…and {job.changed - NAMED:,} more.") if job.entries and job.changed > NAMED else "",
            small(f"For those in an encounter, see {_channels(fights)}.") if fights else "",
            " ".join(map(user, job.bereaved[:NAMED])),
        ]
        pages = cards([*story([*job.heading, *job.entries]), *filter(None, notes)])
        await announce(tx, with_undo(pages, job.reversal), users=job.bereaved)

    async def names(self, tx: Transaction) -> Suggestions:
        return [row.name for row in await roster.owned_by(tx, None, FREAK_FEST)]

    async def conditions(self, tx: Transaction) -> Suggestions:
        return await conditions.on_offer(tx)

    async def are_meant(self, tx: Transaction, typed: str) -> bool:
        return await sheet_rulings.is_for_sheets(tx, typed)

    async def hurt(self, request: Request, typed: str, amount: str, reason: str, *, heals: bool) -> None:
        await issue(
            request,
            lambda tx: (sheet_rulings.heal if heals else sheet_rulings.damage)(tx, typed, amount, reason),
        )

    async def afflict(self, request: Request, typed: str, asked: ConditionRuling, *, on_sheets: bool) -> None:
        condition = Condition(asked.name, asked.modifier, asked.damage, asked.turns)
        terms = typed, condition, asked.on, asked.source, asked.reason
        if on_sheets:
            await issue(request, lambda tx: sheet_rulings.condition(tx, *terms))
        else:
            await request.moderate(lambda action: conditions.rule(action, *terms))


async def issue(request: Request, decide: Callable[[Transaction], Awaitable[SheetRuling]]) -> None:
    async with request.read() as tx:
        job = await decide(tx)
    await request.run_job(job)
    untold = [it for it, is_known in job.fights.items() if not (is_known and _has_news(job))]
    balances = " · ".join(f"{escape(name)} {coins:,}" for name, coins in job.balances.items())
    remarks = [
        f"Done, in {_channels(untold)}." if untold else "",
        f"Coins now: {balances}" if balances else "",
    ]
    await passed_over(request, job, [*filter(None, remarks), *map(escape, job.remarks)])


def _has_news(job: SheetRuling) -> bool:
    """Return whether there is more to it than the fights that it went into have told."""
    return bool(job.changed) or not job.fights


def _channels(ids: list[int]) -> str:
    return listing([*map(channel, ids[:NAMED]), *(["others"] if ids[NAMED:] else [])])
