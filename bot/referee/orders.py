"""What a player arranges ahead of time, so that nobody waits for them."""

from bot.referee import prose, turns
from bot.referee.match import Auto, Pace, Pause, Plan, Seat
from bot.referee.match_action import MatchAction, MatchReader
from bot.referee.plans import plan_of
from rules.asks import Answer, Ask
from rules.board import MODERATOR, Fate
from rules.entries import Entry, Tone
from rules.names import fold, pick
from rules.refusal import Refusal

_NO_PLAN = {"none", "clear", "cancel", "off"}


def seats_to_plan_for(reader: MatchReader) -> list[Seat]:
    """The caller's own seat, those that they stand in for and, for a moderator, the NPCs that people play."""
    reader.require_unfinished()
    match, theirs = reader.match, reader.match.played_by(reader.caller.user_id)
    seats = [seat for seat in match.seats if seat.name in theirs]
    seats.sort(key=lambda seat: seat.user_id != reader.caller.user_id)
    if reader.viewer.moderator:
        up = {seat.name for seat in reader.loaded.movers}
        if reader.loaded.at_rest:
            up = {view.name for view in reader.loaded.board(MODERATOR).seats if view.fate is Fate.PLAYING}
        npcs = [seat for seat in match.seats if seat.npc and seat.name in up]
        waiting = reader.loaded.yet_to_move
        seats += sorted(
            npcs, key=lambda seat: (seat not in waiting, match.orders[seat.name].plan is not None)
        )
    return seats


def seat_to_plan_for(reader: MatchReader, typed: str | None = None) -> Seat:
    """The one named, else the first of the caller's."""
    seats = seats_to_plan_for(reader)
    if not typed:
        return seats[0] if seats else reader.own_seat()
    seat = reader.match.seat(typed)
    if seat not in seats:
        raise Refusal(f"{seat.name} is not yours to play.")
    return seat


def seat_to_write_for(reader: MatchReader, typed: str | None = None) -> Seat:
    """The one named, else the seat that the caller is awaited for, else the one that they would plan for."""
    reader.require_unfinished()
    ask = reader.loaded.ask
    if not typed and ask and ask.seat and not reader.match.invitation and turns.may_answer(reader, ask):
        return reader.match.seat(ask.seat)
    return seat_to_plan_for(reader, typed)


def coming_ask(reader: MatchReader, typed: str | None = None) -> Ask:
    """The main ask that the caller's plan is for."""
    seat, ask = seat_to_plan_for(reader, typed), reader.loaded.ask
    if ask and ask.main and not ask.extra and ask.seat == seat.name:
        return ask
    if not reader.match.position.begun:
        raise Refusal(f"This {reader.game.noun} has not begun, so there is no move to plan yet.")
    seated = any(view.name == seat.name for view in reader.loaded.board(reader.viewer).seats)
    coming = reader.game.next_move(reader.loaded.progress.state, seat.name) if seated else None
    if coming is None:
        raise Refusal(f"{seat.name} has no move coming.")
    return coming


def is_no_plan(typed: str) -> bool:
    return fold(typed) in _NO_PLAN


def drop_plan(action: MatchAction, seat: Seat, post: str | None) -> None:
    prose.extend(action.match, seat, action.user_id, prose.checked_post(post))
    action.match.orders[seat.name].drop_plan()


def queue(
    action: MatchAction, ask: Ask, answer: Answer, post: str | None = None, confirmed: bool = False
) -> Plan:
    """Plan an answer to a `coming_ask`. On the seat's own turn it plays at once.

    A reaction, or anything else that costs no move, goes ahead of the plan and does not replace it.
    """
    seat, planned = action.match.seat(ask.seat or ""), plan_of(ask, answer, confirmed)
    orders, option = action.match.orders[seat.name], ask.option(planned.answer.choice)
    if option.free:
        prose.extend(action.match, seat, action.user_id, prose.checked_post(post))
    else:
        keep_post(action, seat, post)
        orders.plan, orders.plan_failed = planned, ""
    if option.reaction:
        orders.reaction = planned.answer
    elif option.free and planned.answer not in orders.preludes:
        orders.preludes.append(planned.answer)
    if action.loaded.in_round:
        orders.last_move = action.number
    action.play()
    return planned


def queue_second(action: MatchAction, ask: Ask, answer: Answer, confirmed: bool = False) -> Plan:
    """Plan the second action of the turn that a `coming_ask` opens."""
    planned = plan_of(ask, answer, confirmed)
    if not ask.has_second:
        raise Refusal(f"{ask.seat} has only one action in a turn.")
    if (option := ask.option(planned.answer.choice)).free:
        raise Refusal(f"{option.label} costs no action, so plan it by itself.")
    action.match.orders[ask.seat or ""].second = planned
    return planned


def keep_post(action: MatchAction, seat: Seat, post: str | None) -> None:
    """Keep the post of a move that has yet to play, in the place of an earlier move's."""
    action.handed_back += prose.keep_for_move(action.match, seat, action.user_id, prose.checked_post(post))


def keep_refused_post(action: MatchAction, post: str) -> None:
    """Refuses where a move is waiting, as the post would go out with that one."""
    seat = seat_to_write_for(action)
    if action.match.orders[seat.name].is_planned:
        raise Refusal("Your earlier move stands.")
    keep_post(action, seat, post)


def is_waiting(action: MatchAction, planned: Plan) -> bool:
    """Whether what has just been queued has yet to play."""
    return any(
        kept.plan is planned or planned.answer in (kept.reaction, *kept.preludes)
        for kept in action.match.orders.values()
    )


def ask_to_move(reader: MatchReader, key: str | None = None) -> Ask:
    """What a game's own command answers: the open ask or, in rounds, the caller's move for the round."""
    ask, loaded = turns.open_ask(reader), reader.loaded
    if reader.match.pace is Pace.TURNS or loaded.at_rest or not seats_to_plan_for(reader):
        return turns.own_ask(reader, key=key)
    if not turns.may_answer(reader, ask):
        return coming_ask(reader)
    is_behind_a_reaction = loaded.in_round and not ask.main and key != ask.key
    return coming_ask(reader, ask.seat) if is_behind_a_reaction else turns.own_ask(reader, key=key)


async def move(
    action: MatchAction, ask: Ask, answer: Answer, post: str | None = None, confirmed: bool = False
) -> Plan | None:
    """Answer an `ask_to_move`. Gives the plan, if it has to wait."""
    if not action.loaded.plays_at_once(ask):
        return queue(action, ask, answer, post, confirmed)
    await turns.answer(action, ask, answer, post, confirmed=confirmed)
    return None


def set_order(action: MatchAction, seat: Seat, name: str, value: str) -> None:
    """Make one of the game's choices for the rest of the match or, with no value, take that back."""
    order = next((it for it in action.game.orders if it.name == name), None)
    if order is None:
        raise Refusal(f"{action.game.title} has no such standing order.")
    standing = action.match.orders[seat.name].standing
    standing.pop(name, None)
    standing.update({name: order.settle((value,))[0]} if value else {})
    action.play()


def set_retarget(action: MatchAction, allowed: bool, seat: str | None = None) -> None:
    """Whether a plan whose target has dropped goes to another foe, for the rest of the match."""
    orders = action.match.orders[seat_to_plan_for(action, seat).name]
    orders.retarget, orders.waits = allowed, not allowed
    if allowed and orders.plan_failed:
        orders.plan_failed = ""
        action.play()


def draft(action: MatchAction, post: str, seat: str | None = None) -> None:
    """Keep prose for the seat's next move."""
    prose.rewrite(action.match, seat_to_write_for(action, seat), action.user_id, prose.checked_post(post))


def add_to_draft(action: MatchAction, post: str, seat: str | None = None) -> None:
    prose.extend(action.match, seat_to_write_for(action, seat), action.user_id, prose.checked_post(post))


def own_draft(reader: MatchReader, seat: str | None = None) -> str:
    return prose.draft_of(reader.match, seat_to_write_for(reader, seat), reader.user_id)


def set_auto(action: MatchAction, typed: str, npc: str | None = None) -> Auto:
    """Standing orders for the caller's seat or, from a moderator, for an NPC's."""
    action.require_unfinished()
    auto = Auto(
        pick({"all": "everything", "on": "everything"}.get(fold(typed), typed), Auto, "standing order")
    )
    seat = action.match.seat(npc) if npc else action.own_seat()
    if seat.npc:
        action.tx.require_moderator()
        action.rule(f"sets what {seat.name} plays by itself: {auto}")
    elif seat != action.match.own_seat(action.caller.user_id):
        raise Refusal(f"Only {seat.name}'s player can give their standing orders.")
    action.match.orders[seat.name].auto = auto
    action.play()
    return auto


def step_away(action: MatchAction, stand_in: tuple[int, str] | None, typed: str | None = None) -> None:
    """Hand a seat to a stand-in (id and name) or to the bot. Only a moderator hands over another's."""
    seat = _seat_to_hand_over(action, typed)
    if why := bar_to_standing_in(action, seat, stand_in):
        raise Refusal(why)
    orders = action.match.orders[seat.name]
    orders.away, orders.stand_in, orders.missed = True, stand_in[0] if stand_in else None, 0
    action.say(Entry(seat.name, f"is played by {stand_in[1] if stand_in else 'the bot'} for now", Tone.CLOCK))
    if action.loaded.ask and action.loaded.ask.seat == seat.name:
        action.match.called = action.number
    action.play()


def bar_to_standing_in(reader: MatchReader, seat: Seat, stand_in: tuple[int, str] | None) -> str:
    """Return why someone cannot play a seat for its player, or ""."""
    if stand_in and stand_in[0] == seat.user_id:
        return "A player cannot stand in for themselves. To take the seat back, use /match back."
    if stand_in and reader.game.keeps_secrets and reader.match.played_by(stand_in[0]) - {seat.name}:
        return f"{stand_in[1]} has a part in this {reader.game.noun} and would see both sides' secrets."
    return ""


def come_back(action: MatchAction) -> None:
    seat = _seat_to_hand_over(action, None)
    orders = action.match.orders[seat.name]
    if not (orders.away or orders.left_to_bot):
        if action.news.entries:  # they had been passed over, and have been welcomed back
            return
        raise Refusal(f"You are not away: {seat.name} is yours to play.")
    orders.away, orders.stand_in = False, None
    if orders.auto is Auto.EVERYTHING:
        orders.auto = Auto.OFF
    action.say(Entry(seat.name, "is back", Tone.CLOCK))


def _seat_to_hand_over(action: MatchAction, typed: str | None) -> Seat:
    action.require_unfinished()
    seat = action.match.seat(typed) if typed else action.own_seat()
    if seat.npc:
        raise Refusal(f"{seat.name} is an NPC. /match auto sets who plays it.")
    if seat.user_id != action.caller.user_id:
        action.tx.require_moderator()
        action.rule(f"hands over {seat.name}'s seat")
    return seat


async def dispute(action: MatchAction, reason: str) -> None:
    """Stop the clock and call the moderators."""
    action.require_unfinished()
    if not action.match.played_by(action.caller.user_id):
        raise Refusal(f"Only someone who plays in this {action.game.noun} can dispute it.")
    if action.match.pause in (Pause.DISPUTE, Pause.MODERATOR):
        raise Refusal("The clock is already stopped until a moderator resumes it.")
    reason = " ".join(prose.checked_post(reason).split())
    news = f"{action.caller.name} calls for a moderator{': ' + reason if reason else '.'}"
    action.pause(Pause.DISPUTE, news, alert=True)
    await action.tx.audit(f"disputes the {action.loaded.title}", reason)
