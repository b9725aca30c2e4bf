"""Who is awaited, and the buttons for what they can do.

Posted buttons outlive releases, so the routes named here and the parts of their ids never change.
"""

from typing import Any

from discord import ButtonStyle, ui

from bot.referee.durations import write_limit
from bot.referee.match import Pause, Status
from bot.referee.scene import Scene
from bot.views.cards import Accent, Row, button, button_rows
from bot.views.text import bold, escape, moment, small, user
from rules.asks import Ask, Field, Option
from rules.board import PUBLIC, Board

_PAUSES = {
    Pause.MODERATOR: "⏸️ **Paused** until a moderator uses `/mod resume`.",
    Pause.DISPUTE: "⏸️ **Disputed.** The clock is stopped until a moderator uses `/mod resume`.",
    Pause.IDLE: "⏸️ **Paused.** Any move, or Play on, wakes it.",
}
_MOST_BUTTONS = 20
#: A longer menu is the everyday one, and explaining it every turn would bury the story.
_MOST_EXPLAINED = 4


def accent(scene: Scene) -> Accent:
    accents = {Status.OPEN: Accent.WAITING, Status.PAUSED: Accent.STOPPED, Status.FINISHED: Accent.DONE}
    return accents.get(scene.match.status, Accent.PLAIN)


def prompt_lines(scene: Scene, moderators: str = "Moderators") -> list[str]:
    """`moderators` is how to address them."""
    match, ask = scene.match, scene.ask
    if match.status is Status.FINISHED:
        return [small(f"This {scene.game.noun} is over. `/match export` gives its record.")]
    lines = [_PAUSES[match.pause]] if match.pause else []
    if ask is None:
        return lines if match.position.begun else lines + _lobby_lines(scene)
    awaited = scene.awaited_user
    who = moderators if awaited is None else f"{bold(ask.seat or '')} ({user(awaited)})"
    lines.append(f"{who} · {escape(ask.prompt)}")
    if _plan_failed(scene, ask):
        lines.append("Your plan could not be played. **My view** says why.")
    if not scene.is_secret(ask, PUBLIC) and len(ask.options) <= _MOST_EXPLAINED:
        lines += [
            small(f"{bold(option.label)}: {escape(option.note)}") for option in ask.options if option.note
        ]
    if scene.row.deadline:
        lines.append(small(f"⏳ Answer by {moment(scene.row.deadline)} ({moment(scene.row.deadline, 'R')})"))
    return lines


def _plan_failed(scene: Scene, ask: Ask) -> bool:
    return bool(ask.main and ask.seat and scene.match.orders[ask.seat].plan_failed)


def _lobby_lines(scene: Scene) -> list[str]:
    game, match = scene.game, scene.match
    if game.begins_when_full:
        lines = ["Anyone may take up the challenge."]
    else:
        host = user(match.starter_id) if match.starter_id else "A moderator"
        lines = [
            f"Press Join to take part. {host} begins the {game.noun} when all are in.",
            small(f"{len(match.seats)} of {game.most_seats} seats taken. `/mod add` brings in NPCs."),
        ]
    return lines + ([small(f"Turn limit: {write_limit(match.turn_limit)}")] if match.turn_limit else [])


def controls(scene: Scene, board: Board) -> list[Row]:
    match, ask, match_id = scene.match, scene.ask, scene.row.id
    if match.status is Status.FINISHED or match.pause is Pause.MODERATOR:
        return []
    if ask is None and not match.position.begun:
        return [_lobby_buttons(scene)]
    aids = []
    if ask is None or match.pause is Pause.IDLE:
        aids.append(button("Play on", "wake", match_id, style=ButtonStyle.success))
    if ask and not match.invitation:
        if ask.main or ask.key == "reaction":
            aids.append(button("Odds", "odds", match_id, match.asked))
            aids.append(button("Write", "write", match_id))
        if scene.game.keeps_secrets or _plan_failed(scene, ask):
            aids.append(button("My view", "status", match_id))
    if board.endable and not match.position.mid_roll:
        aids.append(button(f"End {scene.game.noun}", "end", match_id, style=ButtonStyle.danger))
    return button_rows(_option_buttons(scene, ask) if ask else []) + button_rows(aids)


def _lobby_buttons(scene: Scene) -> Row:
    if scene.game.begins_when_full:
        return [button("Accept", "join", scene.row.id, style=ButtonStyle.primary)]
    return [
        button("Join", "join", scene.row.id, style=ButtonStyle.primary),
        button("Begin", "begin", scene.row.id, style=ButtonStyle.success),
    ]


def _option_buttons(scene: Scene, ask: Ask) -> list[ui.Button[Any]]:
    about = (scene.row.id, scene.match.asked)
    if scene.is_secret(ask, PUBLIC) or len(ask.options) > _MOST_BUTTONS:
        return [button(f"Choose {ask.key}", "panel", *about, "", style=ButtonStyle.primary)]
    return [
        button(
            option.label,
            "panel" if open_fields(option) else "answer",
            *about,
            option.value,
            style=ButtonStyle.primary if option is ask.options[0] else ButtonStyle.secondary,
        )
        for option in ask.options
    ]


def open_fields(option: Option) -> list[Field]:
    """The fields that leave something to choose."""
    return [
        field
        for field in option.fields
        if len(field.choices) > 1 or (field.choices and field.fallback != (field.choices[0].value,))
    ]
