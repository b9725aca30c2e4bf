"""What moderators do to a match. Each act is announced and recorded through `MatchAction.rule`."""

from collections.abc import Sequence

from bot.referee import lobby, turns
from bot.referee.durations import read_limit, write_limit
from bot.referee.match import Pause, Seat
from bot.referee.match_action import MatchAction
from bot.referee.new_matches import read_pace, require_free_channel
from bot.store import matches
from rules import dice
from rules.asks import Ask
from rules.board import MODERATOR, Fate
from rules.edits import REMOVED, Adjust, Call, Check, Condition, Damage, End, Heal, SeatEdit
from rules.engine import is_possible
from rules.entries import Entry, Tone
from rules.names import find, fold, listing, pick, signed, split_names
from rules.refusal import Refusal
from rules.table import Die
from rules.tape import Rolled
from rules.typed_answers import read_answer

DISQUALIFY = "disqualify"
_LARGEST = 9999


async def skip(action: MatchAction, reason: str) -> None:
    ask = turns.open_ask(action)
    action.rule(f"plays it safe for {ask.seat or 'the moderators'}", reason, _asked(action, ask))
    await turns.answer(action, ask, ask.safe)


async def answer_for(action: MatchAction, typed: str, reason: str, post: str | None) -> None:
    ask = turns.open_ask(action)
    if action.loaded.is_secret(ask, action.viewer) and not turns.may_answer(action, ask):
        raise Refusal(
            f"You play in this {action.game.noun}, so another's secret choice is not yours. Use /mod skip."
        )
    action.rule(f"answers for {ask.seat or 'the moderators'}", reason, _asked(action, ask))
    await turns.answer(action, ask, read_answer(ask, typed), post)


def adjust(action: MatchAction, seat: str, field: str, by: int, reason: str) -> None:
    target = _in_play(action, seat)
    field = pick(field, action.game.adjustable, "field")
    if by == 0 or abs(by) > _LARGEST:
        raise Refusal(f"Adjust by a number from −{_LARGEST} to {_LARGEST}, other than 0.")
    _rule_with_figure(action, f"adjusts {target.name}'s {field}", f"by {signed(by)}", reason, target)
    action.play(Adjust(target.name, field, by))


def damage(action: MatchAction, seats: str, amount: str, reason: str) -> None:
    names, total = targets(action, seats, Damage), _amount(action, amount)
    _apply(action, f"deals {total} damage to {listing(names)}", reason, *(Damage(t, total) for t in names))


def heal(action: MatchAction, seats: str, amount: str, reason: str) -> None:
    names, total = targets(action, seats, Heal), _amount(action, amount)
    _apply(action, f"heals {listing(names)} by {total}", reason, *(Heal(t, total) for t in names))


def condition(action: MatchAction, seats: str, name: str, on: bool, source: str | None, reason: str) -> None:
    """Of several seats, those that it would change."""
    game = action.game
    if not game.conditions:
        raise Refusal(f"{game.title} has no conditions.")
    name, cause = pick(name, game.conditions, "condition"), _in_play(action, source).name if source else ""
    edits = [Condition(seat, name, on, cause) for seat in targets(action, seats, Damage)]
    edits = [it for it in edits if is_possible(game, action.match.position, it)] or edits
    _apply(
        action, f"rules {listing(it.seat for it in edits)} {'' if on else 'no longer '}{name}", reason, *edits
    )


async def call(action: MatchAction, seat: str, name: str, detail: str, amount: int, reason: str) -> None:
    """Disqualify, or make one of the game's own rulings."""
    target = _in_play(action, seat)
    name = pick(name, [*action.game.calls, DISQUALIFY], "ruling")
    if abs(amount) > _LARGEST:
        raise Refusal(f"The amount can be {_LARGEST} at most.")
    if name == DISQUALIFY:
        action.rule(f"disqualifies {target.name}", reason, [target])
        lobby.remove(action, target, "is disqualified")
    else:
        edit = Call(target.name, name, action.game.call_detail(name, detail, await action.tx.world()), amount)
        given = listing(filter(None, [" ".join(detail.split())[:80], signed(amount) if amount else ""]))
        _rule_with_figure(action, f"calls “{name}” for {target.name}", given and f"({given})", reason, target)
        action.play(edit)


def check(action: MatchAction, seat: str, stat: str, dc: int | None, blind: bool, reason: str) -> None:
    target = _in_play(action, seat)
    if not action.match.position.begun:
        raise Refusal(f"Call for checks once the {action.game.noun} has begun.")
    stat = find(stat, action.game.stats) or " ".join(stat.split())[:40]
    secret = "" if dc is None else f"(DC {dc})"
    action.rule(
        f"asks {target.name} for a{' blind' if blind else ''} check: {stat}", reason, [target], secret
    )
    action.play(Check(target.name, stat, dc, blind))


def remove(action: MatchAction, seat: str, reason: str) -> None:
    target = _in_play(action, seat)
    action.rule(f"removes {target.name}", reason, [target])
    lobby.remove(action, target, REMOVED)


def pause(action: MatchAction, reason: str) -> None:
    if action.match.pause is Pause.MODERATOR:
        raise Refusal(f"This {action.game.noun} is already paused.")
    action.rule(f"pauses the {action.game.noun}", reason)
    action.pause(Pause.MODERATOR)


def resume(action: MatchAction, reason: str) -> None:
    if action.match.pause is None and action.loaded.row.fault is None:
        raise Refusal(f"This {action.game.noun} is not paused. {turns.waiting_on(action)}")
    action.rule(f"resumes the {action.game.noun}", reason)
    action.match.pause = None
    action.restart_clock()
    action.play()


def end(action: MatchAction, reason: str) -> None:
    if any(isinstance(task.edit, End) for task in action.match.position.agenda):
        raise Refusal(f"This {action.game.noun} ends once this is answered. {turns.waiting_on(action)}")
    action.rule(f"ends the {action.game.noun}", reason)
    action.match.invitation = action.match.pause = None
    # A roll that is on show is first played out on safe answers. A death stays the moderators' to decide.
    action.play(End(), hurry=lambda ask: ask.seat is not None or not ask.lethal)


def set_turn_limit(action: MatchAction, typed: str, reason: str) -> None:
    action.match.turn_limit = read_limit(typed)
    action.rule(f"sets the turn limit: {write_limit(action.match.turn_limit)}", reason)
    action.restart_clock()


def set_pace(action: MatchAction, typed: str, reason: str) -> None:
    match = action.match
    match.pace, match.overdue = read_pace(typed, action.game), 0
    action.rule(f"sets the pace: {match.pace}", reason)
    action.ask_afresh()
    action.play()


def hide_npcs(action: MatchAction, hidden: bool, reason: str) -> None:
    action.rule(f"{'hides' if hidden else 'shows'} the NPCs' numbers", reason)
    action.match.hide_npcs = hidden
    npcs = {seat.name for seat in action.match.seats if seat.npc}
    for name, orders in action.match.orders.items():
        orders.hidden = hidden and (orders.hidden or name in npcs)


async def move_here(action: MatchAction, reason: str) -> None:
    """Bring a match to the caller's channel, such as when its own was deleted."""
    await bring_here(action)
    action.rule(f"moves the {action.loaded.title} to this channel", reason)


async def bring_here(action: MatchAction) -> None:
    await require_free_channel(action.tx)
    row = action.loaded.row
    action.match.opened_up |= not action.tx.channel_sight.sees(row.channel_id, row.audience)
    await matches.fix_audience(action.tx.connection, row)
    row.channel_id, row.prompt_id, row.prompt_text = action.caller.channel_id, None, None
    row.arrival = await matches.next_arrival(action.tx.connection, row.channel_id)
    action.ask_afresh()


def _apply(action: MatchAction, act: str, reason: str, *edits: SeatEdit) -> None:
    action.rule(act, reason, [action.match.seat(edit.seat) for edit in edits])
    action.play(*edits)


def _rule_with_figure(action: MatchAction, act: str, figure: str, reason: str, about: Seat) -> None:
    """Of a hidden NPC, the figure goes only to the log channel."""
    if about.name in action.match.hidden:
        action.rule(act, reason, [about], secret=figure)
    else:
        action.rule(f"{act} {figure}".strip(), reason, [about])


def _asked(action: MatchAction, ask: Ask) -> Sequence[Seat]:
    return [seat for seat in action.match.seats if seat.name == ask.seat]


def _in_play(action: MatchAction, typed: str) -> Seat:
    seat = action.match.seat(typed)
    action.fate_of(seat)
    if seat.released:
        raise Refusal(f"{seat.name} is already out of this {action.game.noun}. /mod sheet changes them now.")
    return seat


def targets(action: MatchAction, typed: str, kind: type[Damage | Heal]) -> list[str]:
    """Seats from a list with commas. A side's name, or `all`, is those of them who can be reached."""
    board = action.loaded.board(MODERATOR).seats
    gone = {seat.name for seat in action.match.seats if seat.released}
    names, found = {fold(seat.name): seat.name for seat in board}, []
    for part in {fold(part): part for part in split_names(typed, names) or [typed]}.values():
        group = [seat for seat in board if fold(part) in ("all", fold(seat.side) or "all")]
        if fold(part) in names or not group:
            found.append(_in_play(action, part).name)
        else:
            present = (
                seat.name
                for seat in group
                if seat.fate not in (Fate.LEFT, Fate.DEAD) and seat.name not in gone
            )
            found += [
                name for name in present if is_possible(action.game, action.match.position, kind(name, 1))
            ]
    if not found:
        raise Refusal(f"Nobody in “{typed[:60]}” is still in the {action.game.noun}.")
    return list(dict.fromkeys(found))


def roll_amount(typed: str, die: Die) -> dice.Roll:
    """A number, or dice that are rolled once, in the open, for all the targets."""
    roll = dice.roll(typed, die, amount=True)
    if not 0 <= roll.total <= _LARGEST:
        raise Refusal(f"The amount must be from 0 to {_LARGEST}, and that came to {roll.total}.")
    return roll


def _amount(action: MatchAction, typed: str) -> int:
    roll = roll_amount(typed, action.tx.die)
    if roll.dice:
        action.news.dice += [Rolled(sides, face) for sides, face in roll.dice]
        action.say(Entry(None, str(roll), Tone.ROLL))
    return roll.total
