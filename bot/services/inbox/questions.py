"""Players' questions, moderators' notes, and what settles them."""

from bot.referee.announcements import checked_reason
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.store import memos
from bot.store.memos import OPEN, Memo, Need
from bot.store.tables import memos as table
from rules.refusal import Refusal

#: A player's open questions from outside a fight, and a server's notes.
MOST_QUESTIONS, MOST_NOTES = 5, 25
_OWED = table.c.kind.in_([Need.ANSWER, Need.PRIVATE_ANSWER]) | ~OPEN


async def ask(tx: Transaction, name: str, question: str | None, *, private: bool = False) -> Memo:
    """Put the caller's question to the moderators. `name` is what they go by in it."""
    if not (question := checked_post(question)):
        raise Refusal("With no fight here, this is a question for the moderators: write it as the post.")
    user_id = tx.caller.user_id
    waiting = await memos.find(tx.connection, tx.guild_id, OPEN, _OWED, table.c.user_id == user_id)
    if sum(memo.match_id is None for memo in waiting) >= MOST_QUESTIONS:
        raise Refusal(f"You have {MOST_QUESTIONS} questions waiting for the moderators already.")
    kind = Need.PRIVATE_ANSWER if private else Need.ANSWER
    memo = Memo(kind, f"{name} asks{' privately' if private else ''}", question, user_id)
    await tx.tell_moderators(memo)
    return memo


async def own(tx: Transaction) -> list[Memo]:
    """Return what the caller is owed an answer to, and what has been answered in the last 30 days."""
    return await memos.find(tx.connection, tx.guild_id, _OWED, table.c.user_id == tx.caller.user_id)


async def leave_note(tx: Transaction, words: str) -> None:
    tx.require_moderator()
    if not (words := checked_reason(words)):
        raise Refusal("A note needs some words.")
    if len(await memos.find(tx.connection, tx.guild_id, table.c.kind == Need.NOTE)) >= MOST_NOTES:
        raise Refusal(f"The inbox holds {MOST_NOTES} notes at most. Clear one with Done first.")
    await tx.tell_moderators(Memo(Need.NOTE, words, user_id=tx.caller.user_id))


async def still_open(tx: Transaction, memo_id: int) -> Memo:
    tx.require_moderator()
    for memo in await memos.find(tx.connection, tx.guild_id, OPEN, table.c.id == memo_id):
        return memo
    raise Refusal("That has been settled already.")


async def dismiss(tx: Transaction, memo_id: int) -> None:
    memo = await still_open(tx, memo_id)
    await memos.remove(tx.connection, table.c.id == memo.id)
    await tx.audit(f"marks as done: {subject(memo)}")


async def answer(tx: Transaction, memo: Memo, words: str, *, private: bool) -> None:
    """Keep a moderator's answer for its player, which settles the memo."""
    await memos.answer(tx.connection, memo, words, tx.now)
    await tx.audit(f"answers{' privately' if private else ''}: {subject(memo)}", words)


def subject(memo: Memo) -> str:
    """Return what a memo is about, in a line."""
    post = " ".join(memo.post.split())
    return f"{memo.text}: “{post[:120]}{'…' * (len(post) > 120)}”" if post else memo.text
