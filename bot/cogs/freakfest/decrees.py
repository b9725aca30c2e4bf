"""Storing and announcing what a moderator does to several characters at once."""

from collections.abc import Awaitable, Callable

from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.referee.server import Visit
from bot.services.admin.reversals import reversible
from bot.services.freakfest.decrees import Decree
from bot.views.cards import cards
from bot.views.entries import story
from bot.views.text import channel, escape, small, user
from rules.names import listing

#: As many as one message can ping.
MOST_PINGS = 100


async def issue(request: Request, decide: Callable[[Visit], Awaitable[Decree]]) -> None:
    async with request.visit(write=True) as visit:
        async with reversible(visit, character_ids=None, public=True, ruling=True) as reversal:
            decree = await decide(visit)
            reversal.what = decree.what
        if decree.entries:
            pages = with_undo(cards([*story(decree.entries), *_notes(decree)]), reversal)
            await request.tell(visit, pages, users=decree.bereaved[:MOST_PINGS])
    await request.announce(decree.sittings)
    where = [] if decree.entries else [f"Done, and announced in {_channels(decree)}."]
    if lines := [*where, *map(escape, decree.remarks)]:
        await request.private(cards(lines))


def _notes(decree: Decree) -> list[str]:
    balances = " · ".join(f"{escape(name)} {coins:,}" for name, coins in decree.balances.items())
    notes = [
        small(f"Coins now: {balances}") if balances else "",
        small(f"For those in an encounter, see {_channels(decree)}.") if decree.sittings else "",
        " ".join(map(user, decree.bereaved)),
    ]
    return list(filter(None, notes))


def _channels(decree: Decree) -> str:
    return listing(dict.fromkeys(channel(sitting.scene.row.channel_id) for sitting in decree.sittings))
