"""What a player arranges ahead of time, so that nobody waits for them."""

from bot.referee import prose, turns
from bot.referee.autoplay import plan_of
from bot.referee.match import Auto, Pace, Pause, Plan, Seat
from bot.referee.sitting import Look, Sitting
from rules.asks import Answer, Ask
from rules.entries import Entry, Tone
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.typed_answers import read_answer

_NO_PLAN = {"none", "clear", "cancel", "off"}


def seats_to_plan_for(look: Look) -> list[Seat]:
    """The caller's own seat, those that they stand in for and, for a moderator, the NPCs that people play."""
    look.require_unfinished()
    match, theirs = look.match, look.match.played_by(look.caller.user_id)
    seats = [seat for seat in match.seats if seat.name in theirs]
    seats.sort(key=lambda seat: seat.user_id != look.caller.user_id)
    if look.viewer.moderator:
        up = {seat.name for seat in look.scene.movers}
        npcs = [seat for seat in match.seats if seat.npc and seat.name in up]
        waiting = look.scene.yet_to_move
        seats += sorted(
            npcs, key=lambda seat: (seat not in waiting, match.orders[seat.name].plan is not None)
        )
    return seats


def seat_to_plan_for(look: Look, typed: str | None = None) -> Seat:
    """The one named, else the first of the caller's."""
    seats = seats_to_plan_for(look)
    if not typed:
        return seats[0] if seats else look.own_seat()
    seat = look.match.seat(typed)
    if seat not in seats:
        raise Refusal(f"{seat.name} is not yours to play.")
    return seat


def seat_to_write_for(look: Look, typed: str | None = None) -> Seat:
    """The one named, else the seat that the caller is awaited for, else the one that they would plan for."""
    look.require_unfinished()
    ask = look.scene.ask
    if not typed and ask and ask.seat and not look.match.invitation and turns.may_answer(look, ask):
        return look.match.seat(ask.seat)
    return seat_to_plan_for(look, typed)


def coming_ask(look: Look, typed: str | None = None) -> Ask:
    """The main ask that the caller's plan is for."""
    seat, ask = seat_to_plan_for(look, typed), look.scene.ask
    if ask and ask.main and ask.seat == seat.name:
        return ask
    if not look.match.position.begun:
        raise Refusal(f"This {look.game.noun} has not begun, so there is no move to plan yet.")
    seated = any(view.name == seat.name for view in look.scene.board(look.viewer).seats)
    coming = look.game.next_move(look.scene.progress.state, seat.name) if seated else None
    if coming is None:
        raise Refusal(f"{seat.name} has no move coming.")
    return coming


def is_no_plan(typed: str) -> bool:
    return fold(typed) in _NO_PLAN


def plan(sitting: Sitting, typed: str, post: str | None, seat: str | None = None) -> Plan | None:
    """Queue the next move, or with `none` drop it. On the caller's own turn it plays at once."""
    if not is_no_plan(typed):
        ask = coming_ask(sitting, seat)
        return queue(sitting, ask, read_answer(ask, typed), post)
    planner = seat_to_plan_for(sitting, seat)
    prose.extend(sitting.match, planner, sitting.user_id, prose.checked_post(post))
    orders = sitting.match.orders[planner.name]
    orders.plan, orders.plan_failed, orders.preludes = None, "", []
    return None


def queue(sitting: Sitting, ask: Ask, answer: Answer, post: str | None = None) -> Plan:
    """Plan an answer to a `coming_ask`.

    What costs no move goes ahead of the plan, and does not replace it.
    """
    seat = sitting.match.seat(ask.seat or "")
    orders, settled = sitting.match.orders[seat.name], ask.settle(answer)
    prose.extend(sitting.match, seat, sitting.user_id, prose.checked_post(post))
    # A lone target stays the target: a default that changed with the field could strike someone else.
    option = ask.option(settled.choice)
    kept = {field.name for field in option.fields if field.default is None} | answer.details.keys()
    planned = plan_of(ask, Answer(settled.choice, {n: v for n, v in settled.details.items() if n in kept}))
    if not option.free:
        orders.plan, orders.plan_failed = planned, ""
    elif planned.answer not in orders.preludes:
        orders.preludes.append(planned.answer)
    if sitting.scene.in_round:
        orders.last_move = sitting.number
    sitting.play()
    return planned


def is_waiting(sitting: Sitting, planned: Plan) -> bool:
    """Whether what has just been queued has yet to play."""
    return any(
        kept.plan is planned or planned.answer in kept.preludes for kept in sitting.match.orders.values()
    )


def ask_to_move(look: Look, key: str | None = None) -> Ask:
    """What a game's own command answers: the open ask or, in rounds, the caller's move for the round."""
    ask = turns.open_ask(look)
    if look.match.pace is Pace.TURNS or turns.may_answer(look, ask) or not seats_to_plan_for(look):
        return turns.own_ask(look, key=key)
    coming = coming_ask(look)
    if key not in (None, coming.key):
        raise Refusal(f"In rounds the bot plays each {key} for you, so that nobody waits. Make your move.")
    return coming


async def move(sitting: Sitting, ask: Ask, answer: Answer, post: str | None = None) -> Plan | None:
    """Answer an `ask_to_move`. Gives the plan, if it has to wait."""
    if ask is not sitting.scene.ask and not sitting.match.invitation:
        return queue(sitting, ask, answer, post)
    await turns.answer(sitting, ask, answer, post)
    return None


def set_retarget(sitting: Sitting, allowed: bool, seat: str | None = None) -> None:
    """Whether a plan whose target has dropped goes to another foe, for the rest of the match."""
    orders = sitting.match.orders[seat_to_plan_for(sitting, seat).name]
    orders.retarget = allowed
    if allowed and orders.plan_failed:
        orders.plan_failed = ""
        sitting.play()


def draft(sitting: Sitting, post: str, seat: str | None = None) -> None:
    """Keep prose for the seat's next move."""
    prose.rewrite(sitting.match, seat_to_write_for(sitting, seat), sitting.user_id, prose.checked_post(post))


def add_to_draft(sitting: Sitting, post: str, seat: str | None = None) -> None:
    prose.extend(sitting.match, seat_to_write_for(sitting, seat), sitting.user_id, prose.checked_post(post))


def own_draft(look: Look, seat: str | None = None) -> str:
    return prose.draft_of(look.match, seat_to_write_for(look, seat), look.user_id)


def set_auto(sitting: Sitting, typed: str, npc: str | None = None) -> Auto:
    """Standing orders for the caller's seat or, from a moderator, for an NPC's."""
    sitting.require_unfinished()
    auto = Auto(
        pick({"all": "everything", "on": "everything"}.get(fold(typed), typed), Auto, "standing order")
    )
    seat = sitting.match.seat(npc) if npc else sitting.own_seat()
    if seat.npc:
        sitting.visit.require_moderator()
        sitting.rule(f"sets what {seat.name} plays by itself: {auto}")
    elif seat != sitting.match.own_seat(sitting.caller.user_id):
        raise Refusal(f"Only {seat.name}'s player can give their standing orders.")
    sitting.match.orders[seat.name].auto = auto
    sitting.play()
    return auto


def step_away(sitting: Sitting, stand_in: tuple[int, str] | None, typed: str | None = None) -> None:
    """Hand a seat to a stand-in (id and name) or to the bot. Only a moderator hands over another's."""
    seat = _seat_to_hand_over(sitting, typed)
    if stand_in and stand_in[0] == seat.user_id:
        raise Refusal("A player cannot stand in for themselves. To take the seat back, use /match back.")
    if stand_in and sitting.game.keeps_secrets and sitting.match.played_by(stand_in[0]) - {seat.name}:
        raise Refusal(
            f"{stand_in[1]} has a part in this {sitting.game.noun} and would see both sides' secrets."
        )
    orders = sitting.match.orders[seat.name]
    orders.away, orders.stand_in, orders.missed = True, stand_in[0] if stand_in else None, 0
    sitting.say(
        Entry(seat.name, f"is played by {stand_in[1] if stand_in else 'the bot'} for now", Tone.CLOCK)
    )
    if sitting.scene.ask and sitting.scene.ask.seat == seat.name:
        sitting.match.called = sitting.number
    sitting.play()


def come_back(sitting: Sitting) -> None:
    seat = _seat_to_hand_over(sitting, None)
    orders = sitting.match.orders[seat.name]
    if not (orders.away or orders.left_to_bot):
        if sitting.news.entries:  # they had been passed over, and have been welcomed back
            return
        raise Refusal(f"You are not away: {seat.name} is yours to play.")
    orders.away, orders.stand_in = False, None
    if orders.auto is Auto.EVERYTHING:
        orders.auto = Auto.OFF
    sitting.say(Entry(seat.name, "is back", Tone.CLOCK))


def _seat_to_hand_over(sitting: Sitting, typed: str | None) -> Seat:
    sitting.require_unfinished()
    seat = sitting.match.seat(typed) if typed else sitting.own_seat()
    if seat.npc:
        raise Refusal(f"{seat.name} is an NPC. /match auto sets who plays it.")
    if seat.user_id != sitting.caller.user_id:
        sitting.visit.require_moderator()
        sitting.rule(f"hands over {seat.name}'s seat")
    return seat


async def dispute(sitting: Sitting, reason: str) -> None:
    """Stop the clock and call the moderators."""
    sitting.require_unfinished()
    if not sitting.match.played_by(sitting.caller.user_id):
        raise Refusal(f"Only someone who plays in this {sitting.game.noun} can dispute it.")
    if sitting.match.pause in (Pause.DISPUTE, Pause.MODERATOR):
        raise Refusal("The clock is already stopped until a moderator resumes it.")
    reason = " ".join(prose.checked_post(reason).split())
    news = f"{sitting.caller.name} calls for a moderator{': ' + reason if reason else '.'}"
    sitting.pause(Pause.DISPUTE, news, alert=True)
    await sitting.visit.audit(f"disputes the {sitting.scene.title}", reason)
