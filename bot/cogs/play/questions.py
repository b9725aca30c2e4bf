"""The home's way to the moderators: asking, reading their answers, and for one of them the inbox."""

from discord import ui

from bot.chat.mentions import in_words
from bot.chat.request import Request
from bot.cogs.base import Cog, on_home, route
from bot.cogs.play.home import show_home
from bot.referee import limits
from bot.referee.transaction import Transaction
from bot.services.inbox import questions
from bot.store.memos import Memo
from bot.views.cards import Card, button, cards, highlight, route_id, text_box
from bot.views.entries import story
from bot.views.home import Home, back
from bot.views.text import clip, escape, joined, moment, small
from rules.entries import Entry, Tone
from rules.names import counted
from rules.refusal import Refusal

#: Seconds for which an answer is news.
_FRESH = 3 * 86_400
#: The characters of an answer that fit a phone. A longer one is sent whole, by a button.
_SHOWN = 900


class Questions(Cog):
    @on_home(8)
    async def point_to_inbox(self, tx: Transaction, home: Home) -> None:
        if tx.is_moderator:
            home.lines.append(small("You moderate here: `/inbox` has all that needs a moderator."))
            home.buttons.append(button("Inbox", "inboxopen"))

    @on_home(80)
    async def offer_asking(self, tx: Transaction, home: Home) -> None:
        own = await questions.own(tx)
        answered = sorted((it for it in own if it.answer), key=lambda it: it.at)
        fresh = [it for it in answered if it.at > tx.now - _FRESH]
        if fresh and fresh[-1].answer == questions.CLOSED:
            about = escape(clip(questions.subject(fresh[-1]), 70))
            home.news.insert(0, f"💬 A moderator closed this without an answer: {about}")
        elif fresh:
            opening = escape(clip(" ".join(fresh[-1].answer.split()), 90))
            home.news.insert(0, f"💬 A moderator answered you {moment(fresh[-1].at, 'R')}: {opening}")
        if owed := len(own) - len(answered):
            home.news.append(f"❓ The moderators owe you {counted(owed, 'answer')}.")
        home.buttons += [button("Answers", "answers", 0, style=highlight(bool(fresh)))] if answered else []
        if not tx.is_moderator and owed < questions.MOST_QUESTIONS:
            home.buttons.append(button("Ask a moderator", "question"))

    @route("question")
    async def open_form(self, request: Request) -> None:
        form = ui.Modal(title="Ask a moderator", custom_id=route_id("asked"))
        hint = "Only moderators see it. The answer comes to /play, and by direct message"
        await request.modal(form.add_item(text_box("Your question", "post", limits.POST_LENGTH, hint=hint)))

    @route("asked")
    async def ask(self, request: Request) -> None:
        request.post = request.filled_in["post"]
        question = await in_words(request.post, request.interaction, is_post=True)
        if not question:
            raise Refusal("A question needs some words.")
        async with request.transaction() as tx:
            if any(it.post == question and not it.answer for it in await questions.own(tx)):
                raise Refusal("You have asked that already, and it is with the moderators.")
            await questions.ask(tx, tx.caller.name, question, private=True)
        await show_home(request, "Your question is with the moderators.")

    @route("answers")
    async def show_answer(self, request: Request, page: int) -> None:
        """One answer is a page, and the latest is the first."""
        answered = await _answered(request)
        memo = answered[page := max(0, min(page, len(answered) - 1))]
        newer, older = button("Newer", "answers", page - 1), button("Older", "answers", page + 1)
        newer.disabled, older.disabled = page == 0, page == len(answered) - 1
        buttons = [newer, older] if len(answered) > 1 else []
        # Each line break takes the room of a line.
        is_long = len(memo.answer) + 40 * memo.answer.count("\n") > _SHOWN
        buttons += [button("Read all", "answerwhole", memo.id)] if is_long else []
        words = clip(" ".join(memo.answer.split()), _SHOWN) if is_long else memo.answer
        await request.show(_answer_cards(memo, words, [*buttons, back()])[-1])

    @route("answerwhole")
    async def show_whole(self, request: Request, memo_id: int) -> None:
        for memo in await _answered(request):
            if memo.id == memo_id:
                await request.private(_answer_cards(memo, memo.answer, [back("Home")]))
                return
        raise Refusal("That answer is no longer kept.")


async def _answered(request: Request) -> list[Memo]:
    async with request.read() as tx:
        answered = [memo for memo in await questions.own(tx) if memo.answer]
    if not answered:
        raise Refusal("No answer is kept for you now.")
    return sorted(answered, key=lambda memo: (memo.at, memo.id), reverse=True)


def _answer_cards(memo: Memo, words: str, buttons: list[ui.Button[ui.LayoutView]]) -> list[Card]:
    about = small(joined(escape(clip(questions.subject(memo), 300)), moment(memo.at, "R")))
    return cards([about, *story([Entry(None, words, Tone.PROSE)])], rows=[buttons])
