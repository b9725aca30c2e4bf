"""The button Out of reach?, and its item in the moderators' inbox."""

from functools import partial

from discord import ButtonStyle

from bot.chat.base_bot import BaseBot
from bot.chat.inbox_items import Drawn, Item
from bot.chat.request import Aside, Request
from bot.cogs.base import Cog, route
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from bot.services.freakfest import objections
from bot.store.memos import Memo
from bot.views.cards import Card, button, button_rows
from bot.views.text import escape, small


class Objections(Cog):
    def __init__(self, bot: BaseBot) -> None:
        super().__init__(bot)
        bot.inbox_sources["claims"] = _items

    @route("object")
    async def choose_claim(self, request: Request, match_id: int) -> None:
        async with request.read_match(match_id) as reader:
            claims = await objections.possible(reader)
        if len(claims) == 1:
            await _claim(request, match_id, claims[0].reach.number)
            return
        each = {it.reach.number: button(str(it), "objectto", match_id, it.reach.number) for it in claims[:10]}
        await request.private(Card(["Which could not have reached you?"], button_rows(list(each.values()))))

    @route("objectto")
    async def make_claim(self, request: Request, match_id: int, number: int) -> None:
        await _claim(request, match_id, number)

    @route("objection")
    async def settle_claim(self, request: Request, memo_id: int, upholds: int) -> None:
        async with request.transaction() as tx:
            await objections.settle(tx, memo_id, bool(upholds))


async def _claim(request: Request, match_id: int, number: int) -> None:
    async def play(action: MatchAction) -> Aside:
        await objections.make(action, number)
        return "That is with the moderators. Play on: if they uphold it, only that action is taken back."

    await request.act(play, match_id)


async def _items(tx: Transaction) -> list[Item]:
    return [
        Item(
            f"c{memo.id}",
            memo.at,
            loaded.row.channel_id,
            partial(_drawn, memo, bool(claim)),
            loaded.row.prompt_id,
        )
        for memo, loaded, claim in await objections.waiting(tx)
    ]


async def _drawn(memo: Memo, can_be_voided: bool) -> Drawn:
    words = f"📏 {escape(memo.text)}."
    if not can_be_voided:
        late = small("It is too far back to void, or has been undone.")
        return f"{words}\n{late}", [button("Done", "inboxdone", memo.id)]
    uphold = button("Uphold", "objection", memo.id, 1, style=ButtonStyle.success)
    return words, [uphold, button("It stands", "objection", memo.id, 0)]
