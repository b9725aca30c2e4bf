"""What happens when a player's time runs short, and when it runs out."""

from bot.referee import turns
from bot.referee.match import Pause
from bot.referee.sitting import Moot, Sitting
from rules.asks import Ask
from rules.entries import Entry, Tone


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
    elif who in match.lapsed:
        sitting.pause(Pause.IDLE, f"Nobody has moved since {who} last ran out of time.")
    else:
        match.lapsed.append(who)
        shown = "" if ask.secret else f": {ask.option(ask.safe.choice).label}"
        sitting.say(Entry(None, f"{who} is out of time, so the safe answer is played{shown}.", Tone.CLOCK))
        sitting.play(answer=ask.safe, hurry=_RestOfTurn(ask, sitting))


class _RestOfTurn:
    """One timeout covers a silent player's whole turn, so that the table does not wait twice for them."""

    def __init__(self, ask: Ask, sitting: Sitting) -> None:
        self._seat, self._moved = ask.seat, ask.main
        self._orders = sitting.match.orders.get(ask.seat or "")

    def __call__(self, ask: Ask) -> bool:
        if ask.seat != self._seat or self._orders is None or ask.lethal:
            return False
        if ask.main and (self._moved or self._orders.plan):
            self._orders = None
            return False
        self._moved = self._moved or ask.main
        return True
