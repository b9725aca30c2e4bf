"""What happens when a player's time runs short, and when it runs out."""

from bot.referee import turns
from bot.referee.match import Match, Pause
from bot.referee.sitting import Moot, Sitting
from rules.asks import Ask
from rules.board import PUBLIC, Fate
from rules.entries import Entry, Tone

#: One seat's timeouts in a row after which play stops, even if somebody else has yet to be asked.
_MOST_LAPSES = 4


async def tick(sitting: Sitting) -> None:
    row, ask, now = sitting.scene.row, sitting.scene.ask, sitting.visit.now
    if row.due is None or row.deadline is None or now < row.due:
        raise Moot
    if ask is None:
        sitting.restart_clock()
        sitting.play()
    elif row.due < row.deadline:
        # However late the reminder is, the player gets the time that should follow it.
        row.deadline = row.due = max(row.deadline, now + (row.deadline - row.due))
        sitting.match.called = sitting.number
        sitting.say(Entry(None, f"Reminder: {ask.seat or 'a moderator'} is running out of time.", Tone.CLOCK))
    else:
        await _time_out(sitting, ask)


async def _time_out(sitting: Sitting, ask: Ask) -> None:
    match, who = sitting.match, ask.seat or "The moderator"
    if match.invitation:
        await turns.answer(sitting, ask, ask.safe)
    elif ask.lethal:
        news = (
            f"{who} is out of time with a life at stake, so nothing is played. A moderator can use /mod skip."
        )
        sitting.pause(Pause.IDLE, news, alert=True)
    elif _is_abandoned(sitting, who):
        sitting.pause(Pause.IDLE, f"Nobody has moved since {who} last ran out of time.")
    else:
        match.lapsed.append(who)
        shown = "" if sitting.scene.is_secret(ask, PUBLIC) else f": {ask.option(ask.safe.choice).label}"
        sitting.say(Entry(None, f"{who} is out of time, so the safe answer is played{shown}.", Tone.CLOCK))
        sitting.play(answer=ask.safe, hurry=_RestOfTurn(ask, match))


def _is_abandoned(sitting: Sitting, who: str) -> bool:
    """Whether this seat has timed out before, with nothing heard since from anyone who has had the chance."""
    match = sitting.match
    playing = {seat.name for seat in sitting.scene.board(PUBLIC).seats if seat.fate is Fate.PLAYING}
    people = {name for name in playing if not match.orders[name].left_to_bot}
    return match.lapsed.count(who) >= (1 if people <= set(match.lapsed) else _MOST_LAPSES)


class _RestOfTurn:
    """One timeout covers the rest of a silent player's turn, so that the table does not wait twice for it."""

    def __init__(self, ask: Ask, match: Match) -> None:
        self._seat, self._match = ask.seat, match
        self._move_to_come = ask.opens_turn

    def __call__(self, ask: Ask) -> bool:
        if self._seat is None:
            return False
        if ask.seat == self._seat and ask.main and self._move_to_come:
            self._move_to_come = False
            orders = self._match.orders[self._seat]
            return not (ask.lethal or orders.plan_for(ask))
        if ask.main or ask.opens_turn:
            self._seat = None
            return False
        return ask.seat == self._seat and not ask.lethal
