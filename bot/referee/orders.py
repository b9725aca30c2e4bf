"""What a player arranges ahead of time, so that nobody waits for them."""

from bot.referee import prose, turns
from bot.referee.match import Auto, Pause, Plan, Seat
from bot.referee.sitting import Look, Sitting
from rules.asks import Ask
from rules.entries import Entry, Tone
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.typed_answers import read_answer

_NO_PLAN = {"none", "clear", "cancel", "off"}


def seat_to_write_for(look: Look) -> Seat:
    """The seat that the caller is awaited for, else the one that they would plan for."""
    look.require_unfinished()
    ask = look.scene.ask
    if ask and ask.seat and not look.match.invitation and turns.may_answer(look, ask):
        return look.match.seat(ask.seat)
    return _seat_to_plan_for(look)


def _seat_to_plan_for(look: Look) -> Seat:
    """The caller's own seat, else one that they stand in for."""
    look.require_unfinished()
    match, user_id = look.match, look.caller.user_id
    borrowed = sorted(match.played_by(user_id))
    return match.seat(borrowed[0]) if borrowed and not match.own_seat(user_id) else look.own_seat()


def coming_ask(look: Look) -> Ask:
    """The main ask that the caller's plan is for."""
    seat, ask = _seat_to_plan_for(look), look.scene.ask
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


def plan(sitting: Sitting, typed: str, post: str | None) -> Plan | None:
    """Queue the next move, or with `none` drop it. On the caller's own turn it plays at once."""
    seat = _seat_to_plan_for(sitting)
    orders = sitting.match.orders[seat.name]
    prose.extend(sitting.match, seat, sitting.user_id, prose.checked_post(post))
    orders.plan, orders.plan_failed = None, ""
    if is_no_plan(typed):
        return None
    ask = coming_ask(sitting)
    answer = read_answer(ask, typed)
    # A lone target stays the target: a default that changed with the field could strike someone else.
    settled = ask.settle(answer)
    needed = {field.name for field in ask.option(settled.choice).fields if field.default is None}
    settled.details = {
        name: v for name, v in settled.details.items() if name in needed or name in answer.details
    }
    planned = orders.plan = Plan(ask.key, settled)
    sitting.play()
    return planned


def draft(sitting: Sitting, post: str) -> None:
    """Keep prose for the seat's next move."""
    prose.rewrite(sitting.match, seat_to_write_for(sitting), sitting.user_id, prose.checked_post(post))


def add_to_draft(sitting: Sitting, post: str) -> None:
    prose.extend(sitting.match, seat_to_write_for(sitting), sitting.user_id, prose.checked_post(post))


def own_draft(look: Look) -> str:
    return prose.draft_of(look.match, seat_to_write_for(look), look.user_id)


def own_plan(look: Look) -> Plan | None:
    return look.match.orders[_seat_to_plan_for(look).name].plan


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
    orders.away, orders.stand_in = True, stand_in[0] if stand_in else None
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
