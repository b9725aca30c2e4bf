"""Whole messages about a match: the channel's posts, and what a player is shown privately."""

from collections.abc import Collection, Sequence

from discord import ButtonStyle

from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Auto, Orders, Plan, Seat
from bot.referee.undo import Undoable
from bot.store.matches import MatchRow
from bot.views import prompt
from bot.views.announcement import standing
from bot.views.board import detail_lines
from bot.views.cards import Card, button, button_rows, cards
from bot.views.entries import story
from bot.views.prose import prose_pieces, quoted
from bot.views.text import address, bold, channel, clip, escape, moment, percent, small, user
from rules.asks import Answer, Ask
from rules.board import MODERATOR, Odds, Viewer
from rules.entries import Entry, Tone
from rules.names import named_in
from rules.registry import GAMES

_RECENT = 15
_SECOND = "With two actions, choose the second before your move plays. If not, a safe attack is repeated."
REASON = "Reason: "


def status(
    loaded: LoadedMatch, viewer: Viewer, recent: Sequence[Entry], drafts: Sequence[str] = ()
) -> list[Card]:
    """`drafts` is the reader's own prose that has not been shown."""
    board, match = loaded.board(viewer), loaded.match
    detailed = set[str | None](viewer.seats)
    if viewer.moderator:
        detailed.add(loaded.ask.seat if loaded.ask else None)
        detailed.update(seat.name for seat in match.seats if seat.npc and match.orders[seat.name].plan)
    own = []
    for view in board.seats:
        if view.name in detailed:
            own += detail_lines(view)
            own += _orders(match.orders[view.name], _plays(viewer, match.seat(view.name)))
    since = ["**Since your last move**", *story(recent[-_RECENT:])] if recent else []
    if len(recent) > _RECENT:
        since.insert(1, small(f"{len(recent) - _RECENT} earlier lines are in `/match log`."))
    fault = [f"⚠️ {escape(loaded.row.fault)}"] if loaded.row.fault else []
    seats = [] if match.position.over else [seat for seat in match.seats if _plays(viewer, seat)]
    own += [line for seat in seats for line in _waiting_prose(match.orders[seat.name], seat, drafts)]
    waiting = {draft for seat in seats for draft in _drafts(match.orders[seat.name])}
    own += [line for draft in drafts if draft not in waiting for line in unshown(draft)]
    blocks = since, standing(loaded, board, key=True), own, fault + prompt.prompt_lines(loaded)
    return cards(*blocks, rows=prompt.controls(loaded, board), accent=prompt.accent(loaded))


def unshown(post: str, heading: str = "Your post has not been shown. Here it is to copy:") -> list[str]:
    return [escape(heading), *(f"> {escape(piece)}" for piece in prose_pieces(post))]


def _plays(viewer: Viewer, seat: Seat) -> bool:
    return seat.name in viewer.seats or (seat.npc and viewer.moderator)


def _drafts(orders: Orders) -> list[str]:
    return [orders.draft, *orders.guest_drafts.values()]


def _waiting_prose(orders: Orders, seat: Seat, drafts: Sequence[str]) -> list[str]:
    """`drafts` are the reader's own."""
    whose = f"{escape(seat.name)}’s" if seat.npc else "your"
    lines = [f"Your post, for {whose} next move: {_opening(it)}" for it in _drafts(orders) if it in drafts]
    if orders.linked:
        links = ", ".join(f"[message {number}]({it.url})" for number, it in enumerate(orders.linked, 1))
        lines.append(f"Linked to {whose} next move: {links}")
    return [small(line) for line in lines]


def _opening(post: str) -> str:
    return quoted(clip(" ".join(post.split()), 100))[0].removeprefix("> ")


def _orders(orders: Orders, own: bool) -> list[str]:
    notes = []
    moves = (plan.answer for plan in (orders.plan, orders.second) if plan)
    if own and (planned := [*filter(None, [orders.reaction]), *orders.preludes, *moves]):
        notes.append(f"Planned: {', then '.join(map(_spelled, planned))}")
    if own and orders.standing:
        notes.append(f"Chosen ahead: {', '.join(map(': '.join, orders.standing.items()))}")
    if own and orders.plan_failed:
        notes.append(f"It could not be played. {orders.plan_failed}")
    if orders.auto is not Auto.OFF:
        notes.append(f"Standing orders: {orders.auto}")
    if orders.away:
        notes.append("Away. /match back takes over again.")
    return [small(escape(note)) for note in notes]


def _spelled(answer: Answer) -> str:
    return "no reaction" if answer.choice == "none" else str(answer)


def own_result(entries: Sequence[Entry], seats: Collection[str], everyone: Collection[str]) -> list[Entry]:
    """Return what of a step tells of some seats' own moves."""
    openers: dict[object, Entry] = {}
    for entry in entries:
        openers.setdefault((entry.told and entry.told.exchange) or id(entry), entry)

    def is_theirs(entry: Entry) -> bool:
        if entry.told and entry.told.exchange:
            return openers[entry.told.exchange].seat in seats
        return entry.seat in seats or not named_in(entry.text, everyone).isdisjoint(seats)

    return [entry for entry in entries if entry.tone not in (Tone.PROSE, Tone.RESULT) and is_theirs(entry)]


def awaiting(rows: Sequence[MatchRow]) -> list[Card]:
    lines = [f"**Waiting for you: {len(rows)}**"] if rows else ["No match on this server is waiting for you."]
    return cards([*lines, *map(match_line, sorted(rows, key=lambda row: row.deadline or float("inf")))])


def match_link(row: MatchRow) -> str:
    """Return what a match is and where, with a link to its buttons."""
    game = f"[{GAMES[row.game].title}]({address(row.guild_id, row.channel_id, row.prompt_id)})"
    return " ".join(filter(None, [row.title and bold(row.title), game, "in", channel(row.channel_id)]))


def match_line(row: MatchRow) -> str:
    """What it is and where, with a link; while it is open, whom it awaits and since when."""
    facts = [match_link(row)]
    if row.open_in is None:
        return " · ".join([f"`{row.id}` {facts[0]}", f"ended {moment(row.updated_at, 'R')}"])
    called = [int(id_) for id_ in row.called_users.split(",") if id_] or [row.awaited_user or 0]
    otherwise = "a moderator" if row.awaits_moderator else "its start"
    whom = " ".join(user(id_) for id_ in called if id_) or otherwise
    facts.append(f"waits for {whom} since {moment(row.asked_at or row.updated_at, 'R')}")
    facts += [f"answer {moment(row.deadline, 'R')}"] if row.deadline else []
    return " · ".join(facts + ([f"⚠️ {escape(row.fault)}"] if row.fault else []))


def undo_preview(loaded: LoadedMatch, action: Undoable, reason: str) -> Card:
    lines = story(action.entries) or ["A choice that has shown nothing yet."]
    shown = cards([f"**Undo step {action.number}?** All of this is taken back:", *lines[:40]])[0].blocks[0]
    more = small("…and more: see `/match log`.") if shown.count("\n") < len(lines) else ""
    confirm = button("Undo", "undo", loaded.row.id, action.number, style=ButtonStyle.danger)
    # The button reads the reason back from the last block, so it needs no storing.
    return Card(["\n".join(filter(None, [clip(shown, 2800), more])), REASON + escape(reason)], [[confirm]])


def undo_offer(loaded: LoadedMatch, number: int, reason: str) -> Card:
    """The way back from an action that has just been announced."""
    undo = button("Undo", "undo", loaded.row.id, number)
    return Card([small("If that was a slip, this takes it back."), REASON + escape(reason)], [[undo]])


def planned(loaded: LoadedMatch, ask: Ask, plan: Plan) -> Card:
    """What has been queued, and what becomes of it if its target drops first."""
    seat, match = loaded.match.seat(ask.seat or ""), loaded.match
    orders, when = match.orders[seat.name], "on your turn"
    if loaded.in_round:
        has_move = any(it.name == seat.name and it.has_move for it in loaded.board(MODERATOR).seats)
        when = "in its turn this round" if has_move else "next round, as you have no move left in this one"
    whose = f" for {seat.name}" if seat.npc else ""
    option = ask.option(plan.answer.choice)
    then = "there is cause for it" if option.reaction else "it is still legal"
    lines = [f"Planned{whose}: {_spelled(plan.answer)}. It plays {when}, if {then} then."]
    lines += [
        it.unsaid for it in option.fields if not (plan.answer.one(it.name) or it.name in orders.standing)
    ]
    needs_move = option.free and not orders.is_planned
    lines += ["That costs no move, so choose your move as well."] if needs_move else []
    lines += [f"Second action: {orders.second.answer}."] if orders.second else []
    about = (loaded.row.id, match.seats.index(seat))
    buttons = [button("Move" if needs_move else "Change", "planfor", *about)]
    if loaded.in_round and ask.has_second and not (orders.second or option.reaction):
        lines.append(_SECOND)
        buttons.append(button("Second action", "second", *about))
    if orders.prose:
        lines.append("All that you have written for this move goes out with it.")
        buttons.append(button("Edit post", "writefor", *about))
    if plan.foes:
        goes_on = match.retargets(orders, plan)
        lines.append(
            f"If your target drops first, it {'goes to another foe' if goes_on else 'waits for you'}."
        )
        instead = "Wait for me instead" if goes_on else "Go to another foe"
        buttons.append(button(instead, "retarget", *about, int(not goes_on)))
    return Card(
        [escape("\n".join(filter(None, [*lines, ask.passed_over(plan.answer)])))], button_rows(buttons)
    )


def second_advice(loaded: LoadedMatch, seat: Seat) -> Card:
    about = (loaded.row.id, loaded.match.seats.index(seat))
    return Card([_SECOND], [[button("Second action", "second", *about), button("Move", "planfor", *about)]])


def second_planned(loaded: LoadedMatch, seat: Seat, plan: Plan) -> Card:
    is_planned = loaded.match.orders[seat.name].is_planned
    lines = [f"Second action: {plan.answer}. It plays if your turn has one, as with Final Push."]
    lines += [] if is_planned else ["Choose your move as well."]
    move = button(
        "Change move" if is_planned else "Move", "planfor", loaded.row.id, loaded.match.seats.index(seat)
    )
    return Card([escape("\n".join(lines))], [[move]])


def dropped_plan(loaded: LoadedMatch, plan: Plan, seat: int) -> Card:
    # The button reads the plan back from the last block, so it needs no storing.
    again = button("Plan it again", "replan", loaded.row.id, seat)
    return Card(["You have no plan now. This was it:", escape(str(plan.answer))], [[again]])


def odds(chances: Sequence[Odds]) -> list[Card]:
    lines = ["**Odds**, exact, from what you may know"]
    for item in chances:
        lines.append(bold(item.option))
        lines += [" · ".join(f"{escape(name)} **{percent(chance)}**" for name, chance in item.chances)]
        lines += [small(escape(item.note))] if item.note else []
    return cards(filter(None, lines))
