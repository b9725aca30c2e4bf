"""Taking back the last action. Nothing is deleted: the undo is one more step, which voids earlier ones."""

from dataclasses import dataclass

from bot.referee import prose
from bot.referee.announcements import checked_reason
from bot.referee.autoplay import would_answer
from bot.referee.match import Match, Pause
from bot.referee.match_action import MatchAction, MatchReader
from bot.referee.new_matches import require_free_channel
from bot.store import matches
from rules import codec
from rules.board import PUBLIC
from rules.engine import peek
from rules.entries import Entry, Tone
from rules.refusal import Refusal


@dataclass(slots=True)
class Undoable:
    number: int
    #: What the action and the automatic play after it did, as far as the caller may see.
    entries: list[Entry]


async def preview(reader: MatchReader) -> Undoable:
    steps = await _last_action(reader)
    return Undoable(steps[0].number, reader.loaded.visible(_entries(steps), reader.viewer))


def needed_reason(typed: str) -> str:
    if reason := checked_reason(typed):
        return reason
    raise Refusal("An undo needs a reason: everyone will see it.")


async def undo(action: MatchAction, reason: str, number: int | None = None, since: int | None = None) -> None:
    """Take back the last action or, given `since`, all from that step on.

    `number` is the action that the moderator was shown, in case play has gone on since.
    """
    match, connection, match_id = action.match, action.tx.connection, action.loaded.row.id
    reason = needed_reason(reason)
    steps = await _last_action(action, since)
    if number not in (None, match.undoable):
        raise Refusal("That preview is out of date: the last action is another one now. Use /mod undo again.")
    if match.position.over:
        await require_free_channel(action.tx)
    first, last = steps[0].number, steps[-1].number
    before = codec.load(Match, (await matches.step(connection, match_id, first - 1)).snapshot)
    after = codec.load(Match, (await matches.step(connection, match_id, last)).snapshot)
    entries = _entries(steps)
    touched = {entry.seat for entry in entries}
    about = [seat for seat in match.seats if seat.name in touched or seat.user_id == steps[0].user_id]
    which = f"step {first}" if first == last else f"steps {first} to {last}"
    what = _in_brief(action.loaded.visible(entries[:50], PUBLIC))
    void = ", whose dice are void" if any(step.dice != "[]" for step in steps) else ""
    action.rule(f"undoes {which}{what}{void}", reason, about)
    action.voids = range(first, last + 1)
    _restore_orders(match, before, after)
    _restore_prose(match, before, after, entries)
    for step in steps:
        prose.give_back_posts(match, before, step.user_id, codec.load_list(Entry, step.entries))
    match.seats, match.invitation, match.undoable = before.seats, before.invitation, before.undoable
    match.undoable_to = before.undoable_to
    match.overdue, match.began, match.run = before.overdue, before.began, None
    action.loaded.move_to(peek(action.game, before.position))
    if match.pause in (None, Pause.IDLE):
        # Playing on by itself would roll the very move again before the moderator could mend anything.
        ask = None if match.invitation else action.loaded.ask
        match.pause = Pause.IDLE if ask and would_answer(match, ask) else None
    action.ask_afresh()


def _in_brief(entries: list[Entry]) -> str:
    """What an action began with, and whether there was more."""
    told = [entry for entry in entries if entry.tone not in (Tone.PROSE, Tone.HEADING)]
    if not told:
        return ""
    first = " ".join(filter(None, [told[0].seat, told[0].text.partition(" Reason: ")[0].rstrip(".")]))
    first = first.replace(" (moderator)", "")
    return f" ({first[:100]}{', and all that followed' if len(told) > 1 else ''})"


async def _last_action(reader: MatchReader, since: int | None = None) -> list[matches.StepRow]:
    reader.tx.require_moderator()
    if (first := reader.match.undoable) is None:
        raise Refusal(f"There is nothing left to undo in this {reader.game.noun}.")
    last = max(first, reader.match.undoable_to)
    return await matches.log(reader.tx.connection, reader.loaded.row.id, since or first, last)


def _entries(steps: list[matches.StepRow]) -> list[Entry]:
    return [entry for step in steps for entry in codec.load_list(Entry, step.entries)]


def _restore_orders(match: Match, before: Match, after: Match) -> None:
    """Keep the players' orders as they are now, and give back the plans that the action used up."""
    for name, then in before.orders.items():
        orders, since = match.orders.setdefault(name, then), after.orders.get(name)
        orders.last_move, orders.stated, orders.second_due = then.last_move, then.stated, then.second_due
        if since and not since.preludes:
            orders.preludes = orders.preludes or then.preludes
        orders.moves = then.moves
        if since and since.reaction is None:
            orders.reaction = orders.reaction or then.reaction
        if since and since.second is None:
            orders.second = orders.second or then.second
        if since and since.missed > then.missed:
            orders.missed = min(orders.missed, then.missed)
        if since and since.plan is None:
            orders.plan = orders.plan or then.plan
        # A failure belongs to its plan, and not to one made since.
        orders.plan_failed = then.plan_failed if orders.plan == then.plan else ""


def _restore_prose(match: Match, before: Match, after: Match, shown: list[Entry]) -> None:
    for seat in match.seats:
        if seat not in before.seats:
            prose.set_aside(match, seat)
    for seat in before.seats:
        if seat not in match.seats:
            prose.take_up(seat, match.orders[seat.name], match.orders[seat.name])
    prose.give_back(match, before, after, shown)
