"""What moderators do to a match. Each act is announced and recorded through `Sitting.rule`."""

from collections.abc import Sequence

from bot.referee import lobby, turns
from bot.referee.durations import read_limit, write_limit
from bot.referee.match import Pause, Seat
from bot.referee.new_matches import read_pace, require_free_channel
from bot.referee.sitting import Sitting
from bot.store import matches
from rules import dice
from rules.asks import Ask
from rules.board import MODERATOR, Fate
from rules.edits import Adjust, Call, Check, Condition, Damage, End, Heal, SeatEdit
from rules.engine import is_possible
from rules.entries import Entry, Tone
from rules.names import find, fold, listing, pick, signed, split_names
from rules.refusal import Refusal
from rules.table import Die
from rules.tape import Rolled
from rules.typed_answers import read_answer

DISQUALIFY = "disqualify"
_LARGEST = 9999


async def skip(sitting: Sitting, reason: str) -> None:
    ask = turns.open_ask(sitting)
    sitting.rule(f"plays it safe for {ask.seat or 'the moderators'}", reason, _asked(sitting, ask))
    await turns.answer(sitting, ask, ask.safe)


async def answer_for(sitting: Sitting, typed: str, reason: str, post: str | None) -> None:
    ask = turns.open_ask(sitting)
    if sitting.scene.is_secret(ask, sitting.viewer) and not turns.may_answer(sitting, ask):
        raise Refusal(
            f"You play in this {sitting.game.noun}, so another's secret choice is not yours. Use /mod skip."
        )
    sitting.rule(f"answers for {ask.seat or 'the moderators'}", reason, _asked(sitting, ask))
    await turns.answer(sitting, ask, read_answer(ask, typed), post)


def adjust(sitting: Sitting, seat: str, field: str, by: int, reason: str) -> None:
    target = _in_play(sitting, seat)
    field = pick(field, sitting.game.adjustable, "field")
    if by == 0 or abs(by) > _LARGEST:
        raise Refusal(f"Adjust by a number from −{_LARGEST} to {_LARGEST}, other than 0.")
    _rule_with_figure(sitting, f"adjusts {target.name}'s {field}", f"by {signed(by)}", reason, target)
    sitting.play(Adjust(target.name, field, by))


def damage(sitting: Sitting, seats: str, amount: str, reason: str) -> None:
    names, total = targets(sitting, seats, Damage), _amount(sitting, amount)
    _apply(sitting, f"deals {total} damage to {listing(names)}", reason, *(Damage(t, total) for t in names))


def heal(sitting: Sitting, seats: str, amount: str, reason: str) -> None:
    names, total = targets(sitting, seats, Heal), _amount(sitting, amount)
    _apply(sitting, f"heals {listing(names)} by {total}", reason, *(Heal(t, total) for t in names))


def condition(sitting: Sitting, seat: str, name: str, on: bool, source: str | None, reason: str) -> None:
    target, game = _in_play(sitting, seat), sitting.game
    if not game.conditions:
        raise Refusal(f"{game.title} has no conditions.")
    name = pick(name, game.conditions, "condition")
    edit = Condition(target.name, name, on, _in_play(sitting, source).name if source else "")
    _apply(sitting, f"rules {target.name} {'' if on else 'no longer '}{name}", reason, edit)


async def call(sitting: Sitting, seat: str, name: str, detail: str, amount: int, reason: str) -> None:
    """Disqualify, or make one of the game's own rulings."""
    target = _in_play(sitting, seat)
    name = pick(name, [*sitting.game.calls, DISQUALIFY], "ruling")
    if abs(amount) > _LARGEST:
        raise Refusal(f"The amount can be {_LARGEST} at most.")
    if name == DISQUALIFY:
        sitting.rule(f"disqualifies {target.name}", reason, [target])
        lobby.remove(sitting, target, "is disqualified")
    else:
        edit = Call(
            target.name, name, sitting.game.call_detail(name, detail, await sitting.visit.world()), amount
        )
        given = listing(filter(None, [" ".join(detail.split())[:80], signed(amount) if amount else ""]))
        _rule_with_figure(
            sitting, f"calls “{name}” for {target.name}", given and f"({given})", reason, target
        )
        sitting.play(edit)


def check(sitting: Sitting, seat: str, stat: str, dc: int | None, blind: bool, reason: str) -> None:
    target = _in_play(sitting, seat)
    if not sitting.match.position.begun:
        raise Refusal(f"Call for checks once the {sitting.game.noun} has begun.")
    stat = find(stat, sitting.game.stats) or " ".join(stat.split())[:40]
    secret = "" if dc is None else f"(DC {dc})"
    sitting.rule(
        f"asks {target.name} for a{' blind' if blind else ''} check: {stat}", reason, [target], secret
    )
    sitting.play(Check(target.name, stat, dc, blind))


def remove(sitting: Sitting, seat: str, reason: str) -> None:
    target = _in_play(sitting, seat)
    sitting.rule(f"removes {target.name}", reason, [target])
    lobby.remove(sitting, target, "is removed")


def pause(sitting: Sitting, reason: str) -> None:
    if sitting.match.pause is Pause.MODERATOR:
        raise Refusal(f"This {sitting.game.noun} is already paused.")
    sitting.rule(f"pauses the {sitting.game.noun}", reason)
    sitting.pause(Pause.MODERATOR)


def resume(sitting: Sitting, reason: str) -> None:
    if sitting.match.pause is None and sitting.scene.row.fault is None:
        raise Refusal(f"This {sitting.game.noun} is not paused. {turns.waiting_on(sitting)}")
    sitting.rule(f"resumes the {sitting.game.noun}", reason)
    sitting.match.pause = None
    sitting.restart_clock()
    sitting.play()


def end(sitting: Sitting, reason: str) -> None:
    sitting.rule(f"ends the {sitting.game.noun}", reason)
    sitting.match.invitation = sitting.match.pause = None
    # A roll that is on show is first played out on safe answers.
    sitting.play(End(), hurry=lambda ask: True)


def set_turn_limit(sitting: Sitting, typed: str, reason: str) -> None:
    sitting.match.turn_limit = read_limit(typed)
    sitting.rule(f"sets the turn limit: {write_limit(sitting.match.turn_limit)}", reason)
    sitting.restart_clock()


def set_pace(sitting: Sitting, typed: str, reason: str) -> None:
    match = sitting.match
    match.pace, match.overdue = read_pace(typed, sitting.game), 0
    sitting.rule(f"sets the pace: {match.pace}", reason)
    sitting.ask_afresh()
    sitting.play()


def hide_npcs(sitting: Sitting, hidden: bool, reason: str) -> None:
    sitting.rule(f"{'hides' if hidden else 'shows'} the NPCs' numbers", reason)
    sitting.match.hide_npcs = hidden
    npcs = {seat.name for seat in sitting.match.seats if seat.npc}
    for name, orders in sitting.match.orders.items():
        orders.hidden = hidden and (orders.hidden or name in npcs)


async def move_here(sitting: Sitting, reason: str) -> None:
    """Bring a match to the caller's channel, such as when its own was deleted."""
    await bring_here(sitting)
    sitting.rule(f"moves the {sitting.scene.title} to this channel", reason)


async def bring_here(sitting: Sitting) -> None:
    await require_free_channel(sitting.visit)
    row = sitting.scene.row
    row.channel_id, row.prompt_id, row.prompt_text = sitting.caller.channel_id, None, None
    row.arrival = await matches.next_arrival(sitting.visit.connection, row.channel_id)
    sitting.ask_afresh()


def _apply(sitting: Sitting, act: str, reason: str, *edits: SeatEdit) -> None:
    sitting.rule(act, reason, [sitting.match.seat(edit.seat) for edit in edits])
    sitting.play(*edits)


def _rule_with_figure(sitting: Sitting, act: str, figure: str, reason: str, about: Seat) -> None:
    """Of a hidden NPC, the figure goes only to the log channel."""
    if about.name in sitting.match.hidden:
        sitting.rule(act, reason, [about], secret=figure)
    else:
        sitting.rule(f"{act} {figure}".strip(), reason, [about])


def _asked(sitting: Sitting, ask: Ask) -> Sequence[Seat]:
    return [seat for seat in sitting.match.seats if seat.name == ask.seat]


def _in_play(sitting: Sitting, typed: str) -> Seat:
    seat = sitting.match.seat(typed)
    sitting.fate_of(seat)
    return seat


def targets(sitting: Sitting, typed: str, kind: type[Damage | Heal]) -> list[str]:
    """Seats from a list with commas. A side's name, or `all`, is those of them who can be reached."""
    board = sitting.scene.board(MODERATOR).seats
    names, found = {fold(seat.name): seat.name for seat in board}, []
    for part in {fold(part): part for part in split_names(typed, names) or [typed]}.values():
        group = [seat for seat in board if fold(part) in ("all", fold(seat.side) or "all")]
        if fold(part) in names or not group:
            found.append(_in_play(sitting, part).name)
        else:
            present = (seat.name for seat in group if seat.fate not in (Fate.LEFT, Fate.DEAD))
            found += [
                name for name in present if is_possible(sitting.game, sitting.match.position, kind(name, 1))
            ]
    if not found:
        raise Refusal(f"Nobody in “{typed[:60]}” is still in the {sitting.game.noun}.")
    return list(dict.fromkeys(found))


def roll_amount(typed: str, die: Die) -> dice.Roll:
    """A number, or dice that are rolled once, in the open, for all the targets."""
    roll = dice.roll(typed, die)
    if not 0 <= roll.total <= _LARGEST:
        raise Refusal(f"The amount must be from 0 to {_LARGEST}, and that came to {roll.total}.")
    return roll


def _amount(sitting: Sitting, typed: str) -> int:
    roll = roll_amount(typed, sitting.visit.die)
    if roll.dice or roll.readings:
        sitting.news.dice += [Rolled(sides, face) for sides, face in roll.dice]
        sitting.say(Entry(None, str(roll), Tone.ROLL))
    return roll.total
