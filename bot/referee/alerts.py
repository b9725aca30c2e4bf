"""Keeps the moderators' inbox in step with a match: what an action calls them to, and what it settles."""

from dataclasses import replace
from typing import TYPE_CHECKING

from bot.referee.match import Pause
from bot.store import memos
from bot.store.memos import OPEN, Memo, Need
from bot.store.tables import memos as table
from rules.entries import Entry, Tone

if TYPE_CHECKING:
    from bot.referee.match_action import MatchAction

_IS_NEWS, _IS_REASON = table.c.kind == Need.NEWS, table.c.kind == Need.REASON


async def file(action: "MatchAction", was_paused: Pause | None) -> None:
    """Drop the memos that the action has settled, and store one for each of its alerts."""
    match, row, tx, entries = action.match, action.loaded.row, action.tx, action.news.entries
    settled = [
        *([table.c.step.in_(action.voids)] if action.voids else []),
        *([_IS_REASON] if was_paused and match.pause is not was_paused else []),
        *([_IS_NEWS & table.c.seat.in_(action.seen_to)] if action.seen_to else []),
        *([_IS_NEWS | _IS_REASON] if match.position.over and action.has_ruled else []),
    ]
    if action.voids:
        await memos.take_back_gifts(tx.connection, row.id, action.voids)
    for condition in settled:
        await memos.remove(tx.connection, table.c.match_id == row.id, OPEN, condition)
    for index, entry in enumerate(entries):
        is_reason = entry.on_board and entry.tone is Tone.CLOCK
        if (entry.alert and not entry.on_board) or is_reason:
            memo = _memo(entry, entries[: index + 1]) if not is_reason else Memo(Need.REASON, entry.text)
            seat = next((seat for seat in match.seats if seat.name == memo.seat and entry.owed), None)
            memo.match_id, memo.step, memo.user_id = (
                row.id,
                action.number,
                match.player_of(seat) if seat else None,
            )
            # A dispute has its player's words in it, and goes if they are forgotten.
            memo.user_id = tx.caller.user_id if is_reason and match.pause is Pause.DISPUTE else memo.user_id
            there = replace(tx.caller, channel_id=row.channel_id, audience=row.audience)
            await tx.by(there).tell_moderators(memo)


def _memo(alert: Entry, so_far: list[Entry]) -> Memo:
    seat = alert.about or alert.seat or ""
    if not alert.owed:
        state = alert.change.condition if alert.change else ""
        return Memo(Need.NEWS, ": ".join(filter(None, [_words(alert), state])), seat=seat)
    own = [entry for entry in reversed(so_far) if entry.seat == seat]
    deed = next((entry for entry in own if entry.tone is not Tone.PROSE), alert)
    post = next((entry.text for entry in own if entry.tone is Tone.PROSE), "")
    rolled = f", and rolls {deed.roll.total}" if deed.roll and deed.roll.faces else ""
    need = Need.ANSWER if alert.audience is None else Need.PRIVATE_ANSWER
    return Memo(need, _words(deed) + rolled, post, seat=seat)


def _words(entry: Entry) -> str:
    return " ".join(filter(None, [entry.seat, entry.text]))
