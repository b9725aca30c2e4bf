"""Taking back the last action. Nothing is deleted: the undo is one more step, which voids an earlier one."""

from dataclasses import dataclass

from bot.referee import held_characters, prose
from bot.referee.announcements import checked_reason
from bot.referee.match import Match, Pace, Pause
from bot.referee.referee import require_free_channel
from bot.referee.sitting import Look, Sitting
from bot.store import matches
from rules import codec
from rules.asks import Ask
from rules.board import PUBLIC
from rules.engine import peek
from rules.entries import Entry, Tone
from rules.refusal import Refusal


@dataclass(slots=True)
class Undoable:
    number: int
    #: What the action and the automatic play after it did, as far as the caller may see.
    entries: list[Entry]


async def preview(look: Look) -> Undoable:
    step = await _last_action(look)
    return Undoable(step.number, look.scene.visible(codec.load_list(Entry, step.entries), look.viewer))


def needed_reason(typed: str) -> str:
    if reason := checked_reason(typed):
        return reason
    raise Refusal("An undo needs a reason: everyone will see it.")


async def undo(sitting: Sitting, reason: str, number: int | None = None) -> None:
    """`number` is the action that the moderator was shown, in case play has gone on since."""
    match, connection = sitting.match, sitting.visit.connection
    reason = needed_reason(reason)
    action = await _last_action(sitting)
    if number not in (None, action.number):
        raise Refusal("That preview is out of date: the last action is another one now. Use /mod undo again.")
    if match.position.over:
        await require_free_channel(sitting.visit)
    before = codec.load(Match, (await matches.step(connection, action.match_id, action.number - 1)).snapshot)
    after = codec.load(Match, action.snapshot)

    touched = {entry.seat for entry in codec.load_list(Entry, action.entries)}
    about = [seat for seat in match.seats if seat.name in touched or seat.user_id == action.user_id]
    what = _in_brief(sitting.scene.visible(codec.load_list(Entry, action.entries), PUBLIC))
    sitting.rule(f"undoes step {action.number}{what}, whose dice are void", reason, about)
    sitting.voids = action.number
    await held_characters.note_undo(sitting.visit, sitting.scene, action)
    _restore_orders(match, before, after)
    _restore_prose(match, before, after)
    match.seats, match.invitation, match.undoable = before.seats, before.invitation, before.undoable
    match.overdue, match.began, match.run = before.overdue, before.began, None
    sitting.scene.move_to(peek(sitting.game, before.position))
    if match.pause in (None, Pause.IDLE):
        # Playing on by itself would roll the very move again before the moderator could mend anything.
        match.pause = Pause.IDLE if _answers_itself(match, sitting.scene.ask) else None
    sitting.ask_afresh()


def _in_brief(entries: list[Entry]) -> str:
    """What an action began with, and whether there was more."""
    told = [entry for entry in entries if entry.tone not in (Tone.PROSE, Tone.HEADING)]
    if not told:
        return ""
    first = " ".join(filter(None, [told[0].seat, told[0].text.partition(" Reason: ")[0].rstrip(".")]))
    return f" ({first[:100]}{', and all that followed' if len(told) > 1 else ''})"


def _answers_itself(match: Match, ask: Ask | None) -> bool:
    if ask is None or ask.seat is None or match.invitation:
        return False
    orders = match.orders[ask.seat]
    in_rounds = match.pace is Pace.ROUNDS and not ask.main
    return bool(in_rounds or orders.plan_for(ask) or (ask.suggested and orders.covers(ask)))


async def _last_action(look: Look) -> matches.StepRow:
    look.visit.require_moderator()
    if look.match.undoable is None:
        raise Refusal(f"There is nothing left to undo in this {look.game.noun}.")
    return await matches.step(look.visit.connection, look.scene.row.id, look.match.undoable)


def _restore_orders(match: Match, before: Match, after: Match) -> None:
    """Keep the players' orders as they are now, and give back the plans that the action used up."""
    for name, then in before.orders.items():
        orders, since = match.orders.setdefault(name, then), after.orders.get(name)
        orders.last_move, orders.moved_in, orders.made = then.last_move, then.moved_in, then.made
        if since and not since.preludes:
            orders.preludes = orders.preludes or then.preludes
        if since and since.missed > then.missed:
            orders.missed = min(orders.missed, then.missed)
        if since and since.plan is None:
            orders.plan = orders.plan or then.plan
        # A failure belongs to its plan, and not to one made since.
        orders.plan_failed = then.plan_failed if orders.plan == then.plan else ""


def _restore_prose(match: Match, before: Match, after: Match) -> None:
    for seat in match.seats:
        if seat not in before.seats:
            prose.set_aside(match, seat)
    for seat in before.seats:
        if seat not in match.seats:
            prose.take_up(seat, match.orders[seat.name], match.orders[seat.name])
    prose.give_back(match, before, after)
