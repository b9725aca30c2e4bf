"""Who is awaited, and the buttons for what they can do.

Posted buttons outlive releases, so the routes named here and the parts of their ids never change.
"""

from typing import Any

from discord import ButtonStyle, ui

from bot.referee.durations import write_limit
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Pace, Pause, Status
from bot.views.cards import Accent, Row, button, button_rows, highlight
from bot.views.text import bold, clip, escape, moment, small, user
from rules.asks import Ask, Field, Option
from rules.board import PUBLIC, Board
from rules.names import listing

_PAUSES = {
    Pause.MODERATOR: "⏸️ **Paused** until a moderator uses `/mod resume`.",
    Pause.DISPUTE: "⏸️ **Disputed.** The clock is stopped until a moderator uses `/mod resume`.",
    Pause.IDLE: "⏸️ **Paused.** Any move, or Play on, wakes it.",
}
_MOST_BUTTONS = 15
#: A longer menu is the everyday one, and explaining it every turn would bury the story.
_MOST_EXPLAINED = 4


def accent(loaded: LoadedMatch) -> Accent:
    accents = {Status.OPEN: Accent.WAITING, Status.PAUSED: Accent.STOPPED, Status.FINISHED: Accent.DONE}
    return accents.get(loaded.match.status, Accent.PLAIN)


def prompt_lines(loaded: LoadedMatch, moderators: str = "Moderators") -> list[str]:
    """`moderators` is how to address them."""
    match, ask = loaded.match, loaded.ask
    if match.status is Status.FINISHED and not (match.position.begun or match.began):
        return [small(f"This {loaded.game.noun} was called off.")]
    if match.status is Status.FINISHED:
        return [small(f"This {loaded.game.noun} is over. `/match export` gives its record.")]
    lines = [_PAUSES[match.pause]] if match.pause else []
    if ask is None:
        return lines if match.position.begun else lines + _lobby_lines(loaded)
    if ask.resting:
        return [*lines, escape(ask.prompt)]
    if loaded.in_round:
        return lines + _round_lines(loaded, ask, moderators)
    awaited = loaded.awaited_user
    who = moderators if awaited is None else f"{bold(ask.seat or '')} ({user(awaited)})"
    lines.append(f"{who} · {escape(ask.prompt)}")
    if _plan_failed(loaded, ask):
        lines.append("Your plan could not be played. **My view** says why.")
    if not (ask.routine or loaded.is_secret(ask, PUBLIC)) and len(ask.options) <= _MOST_EXPLAINED:
        lines += [small(f"{bold(it.label)}: {escape(it.note)}") for it in ask.options if it.note]
    return lines + (_turn_limit(loaded) if match.invitation else []) + _deadline(loaded)


def _round_lines(loaded: LoadedMatch, ask: Ask, moderators: str) -> list[str]:
    called = [*map(user, loaded.called_users)]
    called += [moderators] if any(not loaded.match.player_of(seat) for seat in loaded.yet_to_move) else []
    lines = [f"📣 **Round {ask.round}** · {' '.join(called)} · press **Move**, in any order."]
    if failed := [seat.name for seat in loaded.yet_to_move if loaded.match.orders[seat.name].plan_failed]:
        whose = bold(clip(listing(failed), 200))
        lines.append(f"{whose}’s move could not be played. **My view** says why.")
    return lines + _deadline(loaded)


def _deadline(loaded: LoadedMatch) -> list[str]:
    due = loaded.row.deadline
    return [small(f"⏳ Answer by {moment(due)} ({moment(due, 'R')})")] if due else []


def move_button(match_id: int) -> ui.Button[Any]:
    """It names no turn, so it works on any message of the match."""
    return button("Move", "plan", match_id, style=ButtonStyle.primary)


def _plan_failed(loaded: LoadedMatch, ask: Ask) -> bool:
    return bool(ask.main and ask.seat and loaded.match.orders[ask.seat].plan_failed)


def _lobby_lines(loaded: LoadedMatch) -> list[str]:
    game, match = loaded.game, loaded.match
    if game.begins_when_full:
        lines = ["Anyone may take up the challenge."]
    else:
        host = user(match.starter_id) if match.starter_id else "A moderator"
        lines = [
            f"Press Join to take part. {host} begins the {game.noun} when all are in.",
            small(f"{len(match.seats)} of {game.most_seats} places taken. No character? `/play` makes one."),
        ]
    return lines + _turn_limit(loaded)


def _turn_limit(loaded: LoadedMatch) -> list[str]:
    limit = loaded.match.turn_limit
    return [small(f"Turn limit: {write_limit(limit)}")] if limit else []


def controls(loaded: LoadedMatch, board: Board) -> list[Row]:
    match, ask, match_id = loaded.match, loaded.ask, loaded.row.id
    if match.status is Status.FINISHED or match.pause is Pause.MODERATOR:
        return []
    if ask is None and not match.position.begun:
        return button_rows([*_lobby_buttons(loaded), button("Help", "explain", match_id)])
    options = _option_buttons(loaded, ask) if ask and not (loaded.in_round or ask.resting) else []
    aids = []
    if ask is None or match.pause is Pause.IDLE:
        aids.append(button("Play on", "wake", match_id, style=ButtonStyle.success))
    if loaded.no_show:
        aids.append(button("I’m here", "here", match_id, style=ButtonStyle.success))
    if loaded.in_round or loaded.at_rest:
        aids.append(move_button(match_id))
        aids += [button("Write", "write", match_id), button("My view", "status", match_id)]
    elif ask and not match.invitation:
        if ask.main or ask.key == "reaction":
            aids.append(button("Odds", "odds", match_id, match.asked))
            aids.append(button("Write", "write", match_id))
        if any(seat.name != ask.seat for seat in loaded.movers_on(board)):
            aids.append(button("Plan", "plan", match_id))
        if loaded.game.keeps_secrets or _plan_failed(loaded, ask):
            # Beside a lone option it saves a phone a row.
            (options if len(options) == 1 else aids).append(button("My view", "status", match_id))
    aids.append(button("Help", "explain", match_id))
    # In rounds a target's own move may have been played before they could read of it.
    if board.objection and (board.objection_is_new or match.pace is Pace.ROUNDS):
        (aids if loaded.in_round or loaded.at_rest else options).append(
            button(board.objection, "object", match_id)
        )
    if board.endable and not match.position.mid_roll:
        aids.append(button(f"End {loaded.game.noun}", "end", match_id, style=ButtonStyle.danger))
    # An ordinary message holds five rows, and Discord's phone app wraps a row that is too wide.
    return button_rows(options) + button_rows(aids, most_rows=1 if options else 2)


def _lobby_buttons(loaded: LoadedMatch) -> list[ui.Button[Any]]:
    if loaded.game.begins_when_full:
        return [button(loaded.accepting, "join", loaded.row.id, style=ButtonStyle.primary)]
    return [
        button("Join", "join", loaded.row.id, style=ButtonStyle.primary),
        button("Begin", "begin", loaded.row.id, style=ButtonStyle.success),
        *([button("Side", "sides", loaded.row.id)] if loaded.game.has_sides else []),
        button("Add NPC", "npcs", loaded.row.id),
    ]


def _option_buttons(loaded: LoadedMatch, ask: Ask) -> list[ui.Button[Any]]:
    about = (loaded.row.id, loaded.match.asked)
    if loaded.is_secret(ask, PUBLIC) or len(ask.options) > _MOST_BUTTONS:
        return [button(f"Choose {ask.key}", "panel", *about, "", style=ButtonStyle.primary)]
    return [
        button(it.label, "panel" if open_fields(it) else "answer", *about, it.value, style=highlight(n == 0))
        for n, it in enumerate(ask.options)
    ]


def open_fields(option: Option, ahead: bool = False) -> list[Field]:
    """The fields that leave something to choose. Those for later asks count only in a move made `ahead`."""
    offering = (field for field in option.fields if field.choices and (ahead or not field.ahead))
    return [it for it in offering if len(it.choices) > 1 or it.fallback != (it.choices[0].value,)]
