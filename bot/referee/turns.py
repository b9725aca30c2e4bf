"""Answering the open ask."""

from bot.referee import lobby, prose
from bot.referee.match import Pause, Seat, Status
from bot.referee.prose import checked_post
from bot.referee.scene import ACCEPT
from bot.referee.sitting import Look, Sitting
from rules.asks import Answer, Ask
from rules.entries import Entry, Tone
from rules.names import listing, named_in
from rules.refusal import Refusal


def open_ask(look: Look, asked: int | None = None) -> Ask:
    """The ask that is open. `asked` is the step that a button was made for."""
    look.require_unfinished()
    ask, noun = look.scene.ask, look.game.noun
    if asked not in (None, look.match.asked):
        raise Refusal(f"That button is from an earlier turn. {waiting_on(look)}")
    if ask is None and look.match.position.begun:
        raise Refusal(
            f"The bot has been updated, and this {noun} must catch up: press Play on in /match status."
        )
    if ask is None:
        seated = look.match.own_seat(look.caller.user_id)
        advice = "You are in: it starts when its host presses Begin." if seated else "Join with /match join."
        raise Refusal(f"This {noun} has not begun. {advice}")
    return ask


def own_ask(look: Look, asked: int | None = None, key: str | None = None) -> Ask:
    """The open ask, if it is the caller's to answer now and, given a `key`, of that kind."""
    ask = open_ask(look, asked)
    look.require_unpaused()
    if not may_answer(look, ask):
        raise Refusal(f"It is not your turn. {waiting_on(look)}{_advice(look, ask)}")
    if key not in (None, ask.key):
        choices = listing((option.label for option in ask.options), "or")
        state = f"There is no {key} to make now." if ask.main else "Something else comes first."
        raise Refusal(f"{state} {ask.prompt} Use the buttons or /match answer: {choices}.")
    return ask


def may_answer(look: Look, ask: Ask) -> bool:
    match, user_id = look.match, look.caller.user_id
    if match.invitation:
        return user_id == match.invitation.user_id
    if ask.seat is None or match.seat(ask.seat).npc:
        return look.visit.is_moderator and not look.scene.is_secret(ask, look.viewer)
    return ask.seat in match.played_by(user_id)


def waiting_on(look: Look) -> str:
    ask = look.scene.ask
    if ask is None:
        return (
            f"The {look.game.noun} is waiting to {'begin' if look.match.status is Status.LOBBY else 'go on'}."
        )
    if look.scene.in_round:
        return f"Waiting on {listing(seat.name for seat in look.scene.yet_to_move)}."
    return f"Waiting on {ask.seat or 'a moderator'}: {ask.prompt}"


def _advice(look: Look, ask: Ask) -> str:
    if look.visit.is_moderator and any(seat.npc and seat.name == ask.seat for seat in look.match.seats):
        return " As you have a seat here, that secret choice is not yours: /match auto lets the NPC make it."
    if look.match.position.begun and look.match.own_seat(look.caller.user_id) in look.scene.movers:
        return " You can queue your next move with /match plan."
    return " To answer for them, use /mod answer." if look.visit.is_moderator else ""


async def answer(sitting: Sitting, ask: Ask, given: Answer, post: str | None = None) -> None:
    """Play an answer to the open ask, with the player's prose."""
    given = ask.settle(given)
    match = sitting.match
    post = checked_post(post)
    shown = [Entry(ask.seat, post, Tone.PROSE)] if post else []
    if ask.seat in match.orders and not match.invitation:
        orders = match.orders[ask.seat]
        if may_answer(sitting, ask):
            orders.gone = False
            # What was written for a plan waits for that move, and does not go out beside another's post.
            if not orders.plan or (ask.main and not (post and orders.plan_failed)):
                shown = prose.show(ask.seat, orders, post)
        orders.last_move = sitting.number
    if ask.seat is None and sitting.caller.user_id and not sitting.has_ruled:
        named = named_in(ask.prompt, (seat.name for seat in match.seats))
        about = [seat for seat in match.seats if seat.name in named]
        sitting.rule(f"decides: {ask.option(given.choice).label}", about=about, secret=f"({ask.prompt})")
    sitting.news.entries += shown
    if not match.invitation:
        sitting.play(answer=given)
    elif given == ACCEPT:
        await lobby.seat_player(sitting, match.invitation.user_id, match.invitation.name, None, None)
    else:
        lobby.call_off(sitting, f"{match.invitation.name} does not take up the challenge.")


def play_on(sitting: Sitting) -> None:
    """Wake a match that has stopped itself."""
    sitting.require_unfinished()
    match = sitting.match
    if not (match.played_by(sitting.caller.user_id) or sitting.caller.user_id == match.starter_id):
        sitting.visit.require_moderator()
    if match.pause is not Pause.IDLE and (match.pause or sitting.scene.ask or not match.position.begun):
        raise Refusal(f"This {sitting.game.noun} has not stopped itself. {waiting_on(sitting)}")
    match.pause = None
    sitting.restart_clock()
    sitting.play()


def say_post(sitting: Sitting, seat: Seat, post: str | None) -> None:
    """Show the prose that came with something other than an answer."""
    sitting.news.entries += prose.show(seat.name, sitting.match.orders[seat.name], checked_post(post))
