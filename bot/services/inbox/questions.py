"""Players' questions, moderators' notes, and what settles them."""

from collections.abc import Sequence
from dataclasses import replace

from bot.referee.announcements import checked_reason
from bot.referee.audience import UNKNOWN
from bot.referee.journal import Undoing, puts_back
from bot.referee.passages import PASSAGE
from bot.referee.prose import checked_post
from bot.referee.transaction import Transaction
from bot.store import memos, passages, post_messages, tables
from bot.store.changes import Change
from bot.store.memos import OPEN, Memo, Need
from bot.store.tables import memos as table
from rules.refusal import Refusal

#: A player's open questions from outside a fight, and a server's notes.
MOST_QUESTIONS, MOST_NOTES = 5, 25
_OWED = table.c.kind.in_([Need.ANSWER, Need.PRIVATE_ANSWER]) | (
    ~OPEN & table.c.kind.not_in([Need.NOTE, Need.NEWS])
)
#: In the place of the answer to what a moderator has marked as done.
CLOSED = "Closed without an answer."
#: A closed memo's kind of change in the journal. Its `before` is when it had come up.
_MEMO = "memo"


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
    # A private question is put to all the moderators, and belongs to no channel.
    await (tx.by(replace(tx.caller, channel_id=0, audience=UNKNOWN)) if private else tx).tell_moderators(memo)
    return memo


async def own(tx: Transaction) -> list[Memo]:
    """Return what the caller is owed an answer to, and what has been answered in the last 30 days."""
    return await memos.find(tx.connection, tx.guild_id, _OWED, table.c.user_id == tx.caller.user_id)


async def notes(tx: Transaction) -> list[Memo]:
    """Return the moderators' notes, the latest first."""
    tx.require_moderator()
    return (await memos.find(tx.connection, tx.guild_id, OPEN, table.c.kind == Need.NOTE))[::-1]


async def leave_note(tx: Transaction, words: str) -> None:
    tx.require_moderator()
    if not (words := checked_reason(words)):
        raise Refusal("A note needs some words.")
    if len(await notes(tx)) >= MOST_NOTES:
        raise Refusal(f"The inbox holds {MOST_NOTES} notes at most. Clear one with Done first.")
    await tx.tell_moderators(Memo(Need.NOTE, words, user_id=tx.caller.user_id))


async def still_open(tx: Transaction, memo_id: int) -> Memo:
    tx.require_moderator()
    for memo in await memos.find(tx.connection, tx.guild_id, OPEN, table.c.id == memo_id):
        return memo
    raise Refusal("That has been settled already.")


async def dismiss(tx: Transaction, memo_id: int) -> Memo:
    """Close a memo with no answer, which an undo takes back. A claim that is too late just goes."""
    memo = await still_open(tx, memo_id)
    if memo.kind is Need.CLAIM:
        await memos.remove(tx.connection, table.c.id == memo.id)
    else:
        await memos.answer(tx.connection, memo, CLOSED, tx.now)
        await tx.journal(Change(_MEMO, str(memo.id), str(memo.at), CLOSED))
    await _log(tx, memo, "marks as done")
    return memo


@puts_back(_MEMO)
async def _reopen(tx: Transaction, undoing: Undoing, made: Sequence[Change]) -> None:
    for change in made:
        if not await memos.find(tx.connection, tx.guild_id, table.c.id == int(change.key)):
            raise undoing.refusal("It has been erased since")
        await memos.reopen(tx.connection, int(change.key), float(change.before or 0))


async def message_of(tx: Transaction, memo: Memo) -> int | None:
    """Return the message that shows the post which a memo came with, if that is known."""
    shown, told = tables.post_messages.c, tables.passages.c
    if memo.match_id and memo.step:
        which = [shown.source == f"match:{memo.match_id}", shown.first_step <= memo.step]
        which.append(shown.last_step >= memo.step)
    else:
        found = await passages.find(
            tx.connection, tx.guild_id, told.at == memo.at, told.user_id == memo.user_id
        )
        which = [shown.source.in_([f"{PASSAGE}:{it.id}" for it in found])]
    there = await post_messages.find(tx.connection, tx.guild_id, shown.channel_id == memo.channel_id, *which)
    return there[0].message_id if there else None


async def answer(tx: Transaction, memo: Memo, words: str, *, private: bool) -> None:
    """Keep a moderator's answer for its player, which settles the memo."""
    await memos.answer(tx.connection, memo, words, tx.now)
    await _log(tx, memo, "answers privately" if private else "answers", words)


async def _log(tx: Transaction, memo: Memo, act: str, words: str = "") -> None:
    """A player's own words are recorded under their name, so that they go if the player is forgotten."""
    if memo.post:
        await tx.by(replace(tx.caller, user_id=memo.user_id)).audit(f"had written {_opening(memo)}")
    await tx.audit(f"{act}: {memo.text}", words)


def subject(memo: Memo) -> str:
    """Return what a memo is about, in a line."""
    return f"{memo.text}: {_opening(memo)}" if memo.post else memo.text


def in_answer_to(memo: Memo) -> str:
    """Return the line that goes with an answer. A question is quoted without who asks it."""
    return f"In answer to: {_opening(memo) if memo.post and not memo.match_id else subject(memo)}"


def _opening(memo: Memo) -> str:
    post = " ".join(memo.post.split())
    return f"“{post[:120]}{'…' * (len(post) > 120)}”"
