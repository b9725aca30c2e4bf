"""A player's claim that they were out of reach, from its button to the moderators' ruling."""

from sqlalchemy import select

from bot.referee.loaded_match import LoadedMatch
from bot.referee.match_action import MatchAction, MatchReader
from bot.referee.transaction import Transaction
from bot.store import memos, tables
from bot.store.memos import OPEN, Memo, Need
from rules.edits import Call
from rules.entries import Entry, Tone
from rules.freakfest import FreakFest
from rules.freakfest.reach import OUT_OF_REACH, Claim, claims, open_claims
from rules.refusal import Refusal

_MEMOS, _MATCHES = tables.memos.c, tables.matches.c
_IS_CLAIM = _MEMOS.kind == Need.CLAIM


async def possible(reader: MatchReader) -> list[Claim]:
    """Return the claims that the caller can make. Refuses if there is none."""
    reader.require_unfinished()
    reader.require_game(FreakFest.key)
    tx, seats = reader.tx, reader.match.played_by(reader.caller.user_id)
    theirs = [it for it in open_claims(reader.loaded.progress.state) if it.target in seats]
    made = await memos.find(tx.connection, tx.guild_id, _IS_CLAIM, _MEMOS.match_id == reader.loaded.row.id)
    if fresh := [it for it in theirs if not any(_is_about(memo, it) for memo in made)]:
        return fresh
    if theirs:
        raise Refusal("You have put that to the moderators already.")
    raise Refusal("That is for the target of a grapple or a melee blow, in this round or the last.")


async def make(action: MatchAction, number: int) -> None:
    """Tell the channel and the inbox. Play goes on meanwhile."""
    claim = next((it for it in await possible(action) if it.reach.number == number), None)
    if claim is None:
        raise Refusal("That one can no longer be disputed.")
    text = f"says they were out of reach of {claim}"
    action.say(Entry(claim.target, text, Tone.RULING, alert=True, on_board=True))
    memo = Memo(Need.CLAIM, f"{claim.target} {text}", str(number), action.user_id, action.loaded.row.id)
    memo.seat = claim.target
    finished = select(_MATCHES.id).where(_MATCHES.guild_id == action.tx.guild_id, _MATCHES.open_in.is_(None))
    await memos.remove(action.tx.connection, _IS_CLAIM, _MEMOS.match_id.in_(finished))
    await action.tx.tell_moderators(memo)


async def waiting(tx: Transaction) -> list[tuple[Memo, LoadedMatch, Claim | None]]:
    """Return each claim that is not settled, with its action if that can still be voided."""
    going = select(_MATCHES.id).where(_MATCHES.guild_id == tx.guild_id, _MATCHES.open_in.is_not(None))
    found, fights = [], dict[int | None, LoadedMatch | None]()
    for memo in await memos.find(tx.connection, tx.guild_id, OPEN, _IS_CLAIM, _MEMOS.match_id.in_(going)):
        if memo.match_id not in fights:
            fights[memo.match_id] = await tx.load_match(memo.match_id or 0)
        if (loaded := fights[memo.match_id]) and not _is_upheld(memo, loaded):
            claim = next((it for it in claims(loaded.progress.state) if _is_about(memo, it)), None)
            found.append((memo, loaded, claim))
    return found


async def settle(tx: Transaction, memo_id: int, upholds: bool) -> None:
    tx.require_moderator()
    for memo, loaded, claim in (it for it in await waiting(tx) if it[0].id == memo_id):
        async with tx.match(loaded) as action:
            about = [
                seat for seat in action.match.seats if claim and seat.name in (memo.seat, claim.maker.name)
            ]
            action.rule(
                f"{'upholds' if upholds else 'turns down'} {memo.seat}’s claim to be out of reach", "", about
            )
            if upholds:
                action.play(Call(memo.seat, OUT_OF_REACH, amount=int(memo.post)))
            else:
                await memos.answer(tx.connection, memo, "It stands.", tx.now)
        return
    raise Refusal("That has been settled already.")


def _is_about(memo: Memo, claim: Claim) -> bool:
    """A claim's memo has its action's number in the place of a post."""
    return (memo.seat, memo.post) == (claim.target, str(claim.reach.number))


def _is_upheld(memo: Memo, loaded: LoadedMatch) -> bool:
    edits = (task.edit for task in loaded.match.position.agenda)
    is_queued = Call(memo.seat, OUT_OF_REACH, amount=int(memo.post)) in edits
    return is_queued or int(memo.post) in loaded.progress.state.voided
