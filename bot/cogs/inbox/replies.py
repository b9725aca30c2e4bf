"""The inbox's forms: an answer to a player, and the reason for sending a sheet back."""

from typing import Any

import discord
from discord import ui

from bot.chat.mentions import in_words
from bot.chat.notices import announce, write_to
from bot.chat.request import Request
from bot.cogs.base import Cog, route
from bot.cogs.inbox.listing import is_deleted, item_of, redrawing
from bot.referee import limits, passages, rulings
from bot.referee.match import Pause
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.services.characters import approval
from bot.services.characters.approval import Deciding
from bot.services.inbox import questions
from bot.store.memos import Memo, Need
from bot.views.cards import Card, cards, route_id
from bot.views.entries import story
from bot.views.text import channel, clip, escape, small, user
from rules.entries import Entry, Tone
from rules.refusal import Refusal

_PRIVATELY = "privately"


class Replies(Cog):
    @route("inboxreply")
    async def open_reply(self, request: Request, memo_id: int, page: int, key: str) -> None:
        async with request.read() as tx:
            memo = await questions.still_open(tx, memo_id)
        is_private = memo.kind is Need.PRIVATE_ANSWER
        form = ui.Modal(title="Reply", custom_id=route_id("inboxanswer", memo_id, page, key))
        form.add_item(ui.TextDisplay(escape(clip("\n".join(filter(None, [memo.text, memo.post])), 1800))))
        label = "Your ruling, which also resumes play" if memo.kind is Need.REASON else "Your answer"
        form.add_item(ui.Label(text=label, component=_words(limits.POST_LENGTH)))
        ways = [
            discord.SelectOption(
                label="In the channel where they asked", value="there", default=not is_private
            ),
            discord.SelectOption(label="Privately", value=_PRIVATELY, default=is_private),
        ]
        form.add_item(
            ui.Label(text="Send it", component=ui.Select(custom_id="where", options=ways[is_private:]))
        )
        await request.modal(form)

    @route("inboxanswer")
    async def reply(self, request: Request, memo_id: int, page: int, key: str) -> None:
        given = request.filled_in
        request.post = given["words"]
        words = checked_post(await in_words(request.post, request.interaction, is_post=True))
        async with redrawing(request, page):
            if not words:
                raise Refusal("An answer needs some words.")
            channel_id = (await item_of(request, key)).channel_id
            is_gone = bool(channel_id) and await is_deleted(request, channel_id)
            await request.act_from_afar(channel_id)
            async with request.transaction() as tx:
                await _answer(
                    tx,
                    await questions.still_open(tx, memo_id),
                    words,
                    is_gone or given.get("where") == _PRIVATELY,
                )

    @route("inboxreject")
    async def open_rejection(
        self, request: Request, character_id: int, seal: int, page: int, key: str
    ) -> None:
        form = ui.Modal(
            title="Send it back", custom_id=route_id("inboxrejected", character_id, seal, page, key)
        )
        form.add_item(ui.Label(text="Why, for its player", component=_words(limits.REASON_LENGTH)))
        await request.modal(form)

    @route("inboxrejected")
    async def reject(self, request: Request, character_id: int, seal: int, page: int, key: str) -> None:
        reason = await in_words(request.filled_in["words"], request.interaction, is_post=False)
        async with redrawing(request, page):
            await item_of(request, key)
            await request.act_from_afar(0)
            async with request.read() as tx:
                row = await approval.sealed(tx, character_id, seal)
            await request.run_job(Deciding.of([row], approves=False, reason=reason))


async def _answer(tx: Transaction, memo: Memo, words: str, is_private: bool) -> None:
    is_private = is_private or memo.kind is Need.PRIVATE_ANSWER
    await questions.answer(tx, memo, words, private=is_private)
    said, about = Entry(None, words, Tone.PROSE), small(escape(questions.in_answer_to(memo)))
    loaded = await tx.load_match(memo.match_id) if memo.match_id else None
    is_in_match = loaded and not loaded.match.position.over and loaded.row.channel_id == tx.caller.channel_id
    if is_private and memo.user_id:
        where = [small(f"From {channel(memo.channel_id)}")] if memo.channel_id else []
        await write_to(tx, memo.user_id, cards([*story([said]), about, *where]))
    elif not (is_private or is_in_match):
        if memo.user_id:
            call = Card([f"{user(memo.user_id)}, a moderator has answered you."], plain=True)
            await announce(tx, [call], users=[memo.user_id])
        shows = await passages.tell(tx, [said], in_story=False)
        await announce(tx, cards([*story([said]), about]), shows=shows)
    if loaded is None or loaded.match.position.over:
        return
    async with tx.match(loaded) as action:
        if is_in_match and not is_private:
            seat = action.match.own_seat(memo.user_id)
            action.say(said)
            # The player's own words are not copied into the log, where striking them would miss the copy.
            what = "the dispute" if memo.kind is Need.REASON else memo.text
            action.say(Entry(None, f"In answer to: {what}", passing=True))
            if seat:
                action.say(Entry(seat.name, "has an answer from a moderator", notify=True, passing=True))
        if memo.kind is Need.REASON and action.match.pause is Pause.DISPUTE:
            rulings.resume(action, "")


def _words(longest: int) -> ui.TextInput[Any]:
    return ui.TextInput(custom_id="words", style=discord.TextStyle.paragraph, max_length=longest)
