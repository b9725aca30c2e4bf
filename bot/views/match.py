"""Whole messages about a match: the channel's bulletins, and a player's private looks."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.referee.match import Auto, Orders, Plan
from bot.referee.scene import Scene
from bot.referee.undo import Undoable
from bot.store.matches import MatchRow
from bot.views import prompt
from bot.views.board import board_lines, detail_lines
from bot.views.cards import Card, button, cards
from bot.views.entries import prose_pieces, story
from bot.views.text import bold, channel, clip, escape, moment, percent, small
from rules.board import PUBLIC, Board, Odds, Viewer
from rules.entries import Entry
from rules.registry import GAMES

_RECENT = 15
REASON = "Reason: "


def bulletin(scene: Scene, entries: Sequence[Entry], moderators: str) -> tuple[list[Card], list[str]]:
    """What happened, the board and the prompt; and the blocks that the last card keeps once it is old."""
    board = scene.board(PUBLIC)
    told = story(entries)
    if any(entry.alert for entry in entries):
        told.append(f"📣 {moderators}, this needs you.")
    standing = _board(scene, board)
    asking = prompt.prompt_lines(scene, moderators)
    pages = cards(told, standing, asking, rows=prompt.controls(scene, board), accent=prompt.accent(scene))
    return pages, _kept(pages, story_pages=cards(told))


def _kept(pages: list[Card], story_pages: list[Card]) -> list[str]:
    """Old boards and prompts would only clutter the story for someone who scrolls back."""
    story_on_last_card = story_pages[-1].blocks if len(story_pages) == len(pages) else []
    last = pages[-1].blocks
    return story_on_last_card or last[:-1] or last


def status(scene: Scene, viewer: Viewer, recent: Sequence[Entry], drafts: Sequence[str] = ()) -> list[Card]:
    """`drafts` is the reader's own prose that has not been shown."""
    board, match = scene.board(viewer), scene.match
    awaited = scene.ask.seat if scene.ask and viewer.moderator else None
    mine = [seat for seat in board.seats if seat.name in viewer.seats or seat.name == awaited]
    own = [
        line
        for seat in mine
        for line in detail_lines(seat) + _orders(match.orders[seat.name], seat.name in viewer.seats)
    ]
    since = ["**Since your last move**", *story(recent[-_RECENT:])] if recent else []
    if len(recent) > _RECENT:
        since.insert(1, small(f"{len(recent) - _RECENT} earlier lines are in `/match log`."))
    fault = [f"⚠️ {escape(scene.row.fault)}"] if scene.row.fault else []
    if match.position.over or not viewer.seats:
        own += [line for draft in drafts for line in unshown(draft)]
    else:
        own += [small(f"Your post, for your next move: {escape(_opening(draft))}") for draft in drafts]
    return cards(
        since,
        _board(scene, board),
        own,
        fault + prompt.prompt_lines(scene),
        rows=prompt.controls(scene, board),
        accent=prompt.accent(scene),
    )


def unshown(post: str, heading: str = "Your post has not been shown. Here it is to copy:") -> list[str]:
    return [escape(heading), *(f"> {escape(piece)}" for piece in prose_pieces(post))]


def _opening(post: str) -> str:
    return clip(" ".join(post.split()), 100)


def _board(scene: Scene, board: Board) -> list[str]:
    return board_lines(scene.game.title, board, scene.ask.seat if scene.ask else None)


def _orders(orders: Orders, own: bool) -> list[str]:
    notes = []
    if own and orders.plan:
        notes.append(f"Planned: {orders.plan.answer}")
    if own and orders.plan_failed:
        notes.append(f"It could not be played. {orders.plan_failed}")
    if orders.auto is not Auto.OFF:
        notes.append(f"Standing orders: {orders.auto}")
    if orders.away:
        notes.append("Away. /match back takes the seat again.")
    return [small(escape(note)) for note in notes]


def awaiting(rows: Sequence[MatchRow]) -> list[Card]:
    lines = [f"**Waiting for you: {len(rows)}**"] if rows else ["No match on this server is waiting for you."]
    for row in sorted(rows, key=lambda row: row.deadline or float("inf")):
        place = filter(None, [row.guild_id, row.channel_id, row.prompt_id])
        link = f"https://discord.com/channels/{'/'.join(map(str, place))}"
        due = f" · answer {moment(row.deadline, 'R')}" if row.deadline else ""
        fault = f" · ⚠️ {escape(row.fault)}" if row.fault else ""
        lines.append(f"[{GAMES[row.game].title}]({link}) in {channel(row.channel_id)}{due}{fault}")
    return cards(lines)


def undo_preview(scene: Scene, action: Undoable, reason: str) -> Card:
    lines = story(action.entries) or ["A choice that has shown nothing yet."]
    shown = cards([f"**Undo step {action.number}?** All of this is taken back:", *lines[:40]])[0].blocks[0]
    more = small("…and more: see `/match log`.") if shown.count("\n") < len(lines) else ""
    confirm = button("Undo", "undo", scene.row.id, action.number, style=ButtonStyle.danger)
    # The button reads the reason back from the last block, so it needs no storing.
    return Card(["\n".join(filter(None, [clip(shown, 2800), more])), REASON + escape(reason)], [[confirm]])


def undo_offer(scene: Scene, number: int, reason: str) -> Card:
    """The way back from an action that has just been announced."""
    return Card(
        [small("If that was a slip, this takes it back."), REASON + escape(reason)],
        [[button("Undo", "undo", scene.row.id, number)]],
    )


def dropped_plan(scene: Scene, plan: Plan) -> Card:
    # The button reads the plan back from the last block, so it needs no storing.
    again = button("Plan it again", "replan", scene.row.id)
    return Card(["You have no plan now. This was it:", escape(str(plan.answer))], [[again]])


def odds(chances: Sequence[Odds]) -> list[Card]:
    lines = ["**Odds**, exact, from what you may know"]
    for item in chances:
        lines.append(bold(item.option))
        lines += [" · ".join(f"{escape(name)} **{percent(chance)}**" for name, chance in item.chances)]
        lines += [small(escape(item.note))] if item.note else []
    return cards(filter(None, lines))
