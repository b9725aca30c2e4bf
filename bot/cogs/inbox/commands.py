"""/inbox: all that needs a moderator, with the buttons that settle it."""

from discord import ui

from bot.chat.base_bot import BaseBot
from bot.chat.request import Request
from bot.cogs.admin.undo_button import with_undo
from bot.cogs.base import Cog, command, follow, route
from bot.cogs.inbox import panels, sources
from bot.cogs.inbox.listing import item_of, page_of_inbox, redrawing, show_item
from bot.services.inbox import questions
from bot.store import memos
from bot.store.changes import Reversal
from bot.store.memos import Need
from bot.views.cards import cards
from bot.views.text import clip, escape
from rules.refusal import Refusal


class Inbox(Cog):
    def __init__(self, bot: BaseBot) -> None:
        super().__init__(bot)
        bot.inbox_sources |= {
            "matches": sources.of_matches,
            "memos": sources.of_memos,
            "sheets": sources.of_sheets,
        }

    @command(moderators=True)
    async def inbox(self, request: Request, note: str | None = None) -> None:
        """See and settle all that needs a moderator on this server (moderators)

        Args:
            note: A line for the other moderators
        """
        if note is not None:
            async with request.transaction() as tx:
                await questions.leave_note(tx, note)
        await request.private(await page_of_inbox(request))

    @route("inboxopen")
    async def open_inbox(self, request: Request) -> None:
        await request.private(await page_of_inbox(request))

    @route("inbox")
    async def turn_page(self, request: Request, page: int) -> None:
        await request.update(await page_of_inbox(request, page))

    @route("inboxitem")
    async def open_item(self, request: Request, page: int, key: str) -> None:
        await show_item(request, page, key)

    @route("inboxnotes")
    async def show_note(self, request: Request, page: int) -> None:
        async with request.read() as tx:
            notes = await questions.notes(tx)
        await request.update(panels.note_card(notes, page) if notes else await page_of_inbox(request))

    @route("inboxnotedone")
    async def clear_note(self, request: Request, page: int, memo_id: int) -> None:
        await request.defer()
        await self.dismiss(request, memo_id)
        await self.show_note(request, page)

    @route("inboxclaim")
    async def claim(self, request: Request, page: int, key: str, shown: int) -> None:
        """Take an item, or let it go. `shown` is who had it when the button was drawn."""
        is_opened = any(it.label == panels.BACK for it in request.pressed_items(ui.Button))
        async with redrawing(request, page, key if is_opened else ""):
            await item_of(request, key, is_claim=True)
            async with request.transaction() as tx:
                if (await memos.claimed(tx.connection, tx.guild_id)).get(key, 0) != shown:
                    raise Refusal("That has been claimed or let go since. The list shows who has it now.")
                owner = None if shown == request.user_id else request.user_id
                await memos.claim(tx.connection, tx.guild_id, key, owner, tx.now)

    @route("inboxdo")
    async def settle(self, request: Request, page: int, key: str, pressed: str) -> None:
        async with redrawing(request, page):
            await request.act_from_afar((await item_of(request, key)).channel_id)
            await self._press(request, pressed)

    @route("inboxdirect")
    async def settle_here(self, request: Request, page: int, key: str, pressed: str) -> None:
        if pressed.startswith("bring"):
            async with redrawing(request, page):
                await item_of(request, key)
                await request.act_from_afar(0)
                await self._press(request, pressed)
            return
        await item_of(request, key)
        await self._press(request, f"{pressed}:{page}:{key}")

    @route("inboxdone")
    async def dismiss(self, request: Request, memo_id: int) -> None:
        async with request.transaction(reversal := Reversal("that press of Done", ruling=True)) as tx:
            memo = await questions.dismiss(tx, memo_id)
        if reversal.id:
            is_owed = memo.kind in (Need.ANSWER, Need.PRIVATE_ANSWER)
            outcome = "Closed without an answer, as its player’s /play now says" if is_owed else "Cleared"
            words = escape(f"{outcome}: {clip(questions.subject(memo), 200)}")
            await request.private(with_undo(cards([words]), reversal))

    async def _press(self, request: Request, pressed: str) -> None:
        name, _, rest = pressed.partition(":")
        await follow(self.bot.handlers[name], request, rest)
