"""What happens when a player's time runs short, and when it runs out."""

from bot.referee import limits, lobby, turns
from bot.referee.match import Match, Pace, Pause
from bot.referee.match_action import MatchAction, NothingToDo
from rules.asks import Ask
from rules.board import PUBLIC
from rules.edits import Remove
from rules.entries import Entry, Tone
from rules.names import listing

#: One seat's timeouts in a row after which play stops, even if somebody else has yet to be asked.
_MOST_LAPSES = 4
_FORFEIT = "has not turned up, and forfeits"
_NO_SHOWS = "A moderator can take them out with /tournament withdraw, naming them together with commas."


async def tick(action: MatchAction) -> None:
    row, ask, now = action.loaded.row, action.loaded.ask, action.tx.now
    if row.due is None or row.deadline is None or now < row.due:
        raise NothingToDo
    if ask is None:
        action.restart_clock()
        action.play()
    elif ask.resting:
        action.loaded.wind_clock(now)
    elif row.due < row.deadline:
        # However late the reminder is, the player gets the time that should follow it.
        row.deadline = row.due = max(row.deadline, now + (row.deadline - row.due))
        action.match.called = action.match.reminded = action.number
        late = [seat.name for seat in action.loaded.yet_to_move] or [ask.seat or "a moderator"]
        action.say(Entry(None, f"Reminder: {_are(late)} running out of time.", Tone.CLOCK, passing=True))
    elif action.match.spar and not (action.match.forfeits or action.match.invitation):
        lobby.call_off(action, "Time has run out, so the spar is over.")
    elif action.loaded.in_round:
        _end_round(action, ask)
    else:
        await _time_out(action, ask)


async def _time_out(action: MatchAction, ask: Ask) -> None:
    match, who = action.match, ask.seat or "The moderator"
    if match.invitation:
        await turns.answer(action, ask, ask.safe)
    elif ask.seat and _forfeits(action, ask.seat):
        lobby.remove(action, match.seat(ask.seat), _FORFEIT)
    elif ask.lethal:
        news = f"{who} is out of time with a life at stake, so nothing is played."
        action.pause(Pause.IDLE, news, alert=True, advice="A moderator can use /mod skip.")
    elif ask.seat and _has_nobody_come(action, ask.seat):
        absent = [seat.name for seat in action.loaded.movers]
        action.pause(Pause.IDLE, f"{listing(absent)} have not turned up.", alert=True, advice=_NO_SHOWS)
    elif ask.seat and (rival := _unseen_rival(action, ask.seat)):
        _call_the_roll(action, ask.seat, rival)
    elif _is_abandoned(action, who):
        action.pause(Pause.IDLE, f"Nobody has moved since {who} last ran out of time.", alert=match.forfeits)
    else:
        # In rounds it is a whole round that counts as let go by.
        match.lapsed += [] if match.pace is Pace.ROUNDS and ask.seat else [who]
        shown = "" if action.loaded.is_secret(ask, PUBLIC) else f": {ask.option(ask.safe.choice).label}"
        action.say(Entry(None, f"{who} is out of time, so the bot plays it safe{shown}.", Tone.CLOCK))
        if ask.seat:
            _note_missed(action, ask.seat)
        action.play(answer=ask.safe, hurry=_RestOfTurn(ask, match))


def _unseen_rival(action: MatchAction, seat: str) -> str | None:
    """The one opponent of a no-show, if they have yet to be asked anything."""
    match, rivals = action.match, [other.name for other in action.loaded.movers if other.name != seat]
    if not match.forfeits or action.game.has_rounds or len(rivals) != 1:
        return None
    return None if match.orders[seat].turned_up or match.orders[rivals[0]].turned_up else rivals[0]


def _call_the_roll(action: MatchAction, seat: str, rival: str) -> None:
    """Find out whether the rival is there, without a move for the no-show, which might win them the match."""
    action.match.orders[seat].missed = action.match.orders[rival].missed = 1
    news = f"wins by pressing “I’m here”, unless {seat} turns up first"
    action.say(Entry(None, f"{seat} has not turned up.", Tone.CLOCK))
    action.say(Entry(rival, news, Tone.CLOCK, notify=True, passing=True))
    action.restart_clock()


def answer_roll_call(action: MatchAction) -> str | None:
    """Gives what the caller is told, if their being there decides nothing."""
    action.require_unfinished()
    action.require_unpaused()
    action.own_seat()
    if no_show := action.loaded.no_show:
        lobby.remove(action, no_show, _FORFEIT)
        return None
    return f"You are marked as here. {turns.waiting_on(action)}"


def _end_round(action: MatchAction, ask: Ask) -> None:
    """Whoever has not moved plays it safe, and the moves that waited behind them are played."""
    match, late = action.match, [seat.name for seat in action.loaded.yet_to_move]
    if match.lapsed:
        action.pause(Pause.IDLE, "Nobody has moved for two rounds.", alert=match.forfeits)
        return
    match.overdue, match.lapsed = ask.round, late
    action.say(Entry(None, f"{_are(late)} out of time, so the bot plays it safe.", Tone.CLOCK))
    forfeiting = [Remove(name, _FORFEIT) for name in late if _forfeits(action, name)]
    for name in late:
        _note_missed(action, name)
    action.play(*forfeiting)


def _note_missed(action: MatchAction, seat: str) -> None:
    orders = action.match.orders[seat]
    orders.missed += 1
    if orders.missed == limits.MISSED_TURNS and _is_anyone_there(action, seat):
        news = f"{seat} has missed {orders.missed} turns in a row, and is not waited for until they are back."
        advice = "Any move, or /match back, returns them."
        action.say(Entry(None, news, Tone.CLOCK, alert=True, advice=advice, about=seat))
    elif orders.missed == limits.MISSED_TURNS:
        orders.missed -= 1


def _is_anyone_there(action: MatchAction, but: str) -> bool:
    """Whether someone else is waiting. A player who is alone with NPCs holds nobody up."""
    return any(
        seat.name != but and not action.match.orders[seat.name].passed for seat in action.loaded.movers
    )


def _forfeits(action: MatchAction, seat: str) -> bool:
    """By never turning up, or by missing twice running, against someone who is there."""
    orders = action.match.orders
    if not action.match.forfeits or (orders[seat].turned_up and not orders[seat].missed):
        return False
    rivals = [orders[other.name] for other in action.loaded.movers if other.name != seat]
    return not rivals or any(rival.turned_up and not rival.missed for rival in rivals)


def _has_nobody_come(action: MatchAction, seat: str) -> bool:
    """Whether everyone has now let a turn go by, and nobody has ever moved."""
    orders = {other.name: action.match.orders[other.name] for other in action.loaded.movers}
    away = (not its.turned_up and (its.missed or name == seat) for name, its in orders.items())
    return action.match.forfeits and len(orders) > 1 and all(away)


def _is_abandoned(action: MatchAction, who: str) -> bool:
    """Whether this seat has timed out before, with nothing heard since from anyone who has had the chance."""
    match = action.match
    people = {seat.name for seat in action.loaded.movers if not match.orders[seat.name].passed}
    return match.lapsed.count(who) >= (1 if people <= set(match.lapsed) else _MOST_LAPSES)


def _are(names: list[str]) -> str:
    return f"{listing(names)} {'is' if len(names) == 1 else 'are'}"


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
