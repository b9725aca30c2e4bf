"""Answering the open ask."""

from bot.referee import lobby, prose
from bot.referee.loaded_match import ACCEPT
from bot.referee.match import Pause, Seat, Status
from bot.referee.match_action import MatchAction, MatchReader
from bot.referee.prose import checked_post
from rules.asks import Answer, Ask
from rules.edits import Act
from rules.entries import Entry, Tone
from rules.names import listing, named_in
from rules.refusal import Refusal


def open_ask(reader: MatchReader, asked: int | None = None) -> Ask:
    """The ask that is open. `asked` is the step that a button was made for."""
    reader.require_unfinished()
    ask, noun = reader.loaded.ask, reader.game.noun
    if asked not in (None, reader.match.asked):
        raise Refusal(f"That button is from an earlier turn. {waiting_on(reader)}")
    if ask is None and reader.match.position.begun:
        raise Refusal(
            f"The bot has been updated, and this {noun} must catch up: press Play on in /match status."
        )
    if ask is None:
        seated = reader.match.own_seat(reader.caller.user_id)
        advice = "You are in: it starts when its host presses Begin." if seated else "Join with /match join."
        raise Refusal(f"This {noun} has not begun. {advice}")
    return ask


def own_ask(reader: MatchReader, asked: int | None = None, key: str | None = None) -> Ask:
    """The open ask, if it is the caller's to answer now and, given a `key`, of that kind."""
    ask = open_ask(reader, asked)
    reader.require_unpaused()
    if ask.resting:
        ask = _move_at_rest(reader) or ask
    if not may_answer(reader, ask):
        if invitation := reader.match.invitation:
            raise Refusal(f"This challenge is for {invitation.name}.{_advice(reader, ask)}")
        raise Refusal(f"It is not your turn. {waiting_on(reader)}{_advice(reader, ask)}")
    if key not in (None, ask.key):
        choices = listing((option.label for option in ask.options), "or")
        state = f"There is no {key} to make now." if ask.main else "Something else comes first."
        raise Refusal(f"{state} {ask.prompt} Use the buttons or /match answer: {choices}.")
    return ask


def _move_at_rest(reader: MatchReader) -> Ask | None:
    """Return the move of the first of the caller's seats that has one. A moderator's are the NPCs too."""
    match = reader.match
    npcs = [seat.name for seat in match.seats if seat.npc and reader.tx.is_moderator]
    seats = [*sorted(match.played_by(reader.caller.user_id)), *npcs]
    return next(filter(None, (reader.game.next_move(reader.loaded.progress.state, it) for it in seats)), None)


def may_answer(reader: MatchReader, ask: Ask) -> bool:
    match, user_id = reader.match, reader.caller.user_id
    if match.invitation:
        return user_id == match.invitation.user_id
    if ask.seat is None or match.seat(ask.seat).npc:
        return reader.tx.is_moderator and not reader.loaded.is_secret(ask, reader.viewer)
    return ask.seat in match.played_by(user_id)


def waiting_on(reader: MatchReader) -> str:
    ask = reader.loaded.ask
    if ask is None:
        awaited = "begin" if reader.match.status is Status.LOBBY else "go on"
        return f"The {reader.game.noun} is waiting to {awaited}."
    if reader.loaded.in_round:
        return f"Waiting on {listing(seat.name for seat in reader.loaded.yet_to_move)}."
    return f"Waiting on {ask.seat or 'a moderator'}: {ask.prompt}"


def _advice(reader: MatchReader, ask: Ask) -> str:
    if reader.tx.is_moderator and any(seat.npc and seat.name == ask.seat for seat in reader.match.seats):
        return " As you have a seat here, that secret choice is not yours: /match auto lets the NPC make it."
    if reader.match.position.begun and reader.match.own_seat(reader.caller.user_id) in reader.loaded.movers:
        return " You can queue your next move with /match plan."
    return " To answer for them, use /mod answer." if reader.tx.is_moderator else ""


async def answer(
    action: MatchAction, ask: Ask, given: Answer, post: str | None = None, *, confirmed: bool = False
) -> None:
    """Play an answer to the open ask, with the player's prose."""
    given = ask.settle(given)
    match = action.match
    post = checked_post(post)
    shown = [Entry(ask.seat, post, Tone.PROSE)] if post else []
    if ask.seat in match.orders and not match.invitation:
        orders = match.orders[ask.seat]
        if may_answer(action, ask):
            orders.gone = False
            is_move = ask.main and not (ask.extra or ask.option(given.choice).free)
            if is_move and action.caller.user_id:
                action.handed_back += prose.make_way(match, match.seat(ask.seat or ""), action.user_id, post)
            # What was written for a plan waits for that move.
            if is_move or not orders.plan:
                shown = prose.show(match.seat(ask.seat or ""), orders, post)
        orders.last_move = action.number
    if ask.seat is None and action.caller.user_id and not action.has_ruled:
        named = named_in(ask.prompt, (seat.name for seat in match.seats))
        about = [seat for seat in match.seats if seat.name in named]
        action.rule(f"decides: {ask.option(given.choice).label}", about=about, secret=f"({ask.prompt})")
    action.news.entries += shown
    if not match.invitation:
        edits = [Act(ask.seat)] if ask.seat and action.loaded.at_rest else []
        action.play(*edits, answer=given, confirmed=confirmed)
    elif given == ACCEPT:
        await lobby.seat_player(action, match.invitation.user_id, match.invitation.name, None, None)
    else:
        lobby.call_off(action, f"{match.invitation.name} does not take up the challenge.")


def play_on(action: MatchAction) -> None:
    """Wake a match that has stopped itself."""
    action.require_unfinished()
    match = action.match
    if not (match.played_by(action.caller.user_id) or action.caller.user_id == match.starter_id):
        action.tx.require_moderator()
    if match.pause is not Pause.IDLE and (match.pause or action.loaded.ask or not match.position.begun):
        raise Refusal(f"This {action.game.noun} has not stopped itself. {waiting_on(action)}")
    match.pause = None
    action.restart_clock()
    action.play()


def say_post(action: MatchAction, seat: Seat, post: str | None) -> None:
    """Show the prose that came with something other than an answer."""
    action.news.entries += prose.show(seat, action.match.orders[seat.name], checked_post(post))
