"""What a finished match leaves behind for standings, records, recaps and tournaments."""

from bot.referee.scene import Scene
from bot.store.results import Placing, Result
from rules.board import MODERATOR, SeatView
from rules.tournaments import MEDALS


def result_of(scene: Scene, at: float) -> Result:
    """Of a match that was begun and is over."""
    row, board, winners = scene.row, scene.board(MODERATOR), scene.winners
    places, views = scene.game.places(scene.progress.state), {view.name: view for view in board.seats}
    placings = [
        Placing(
            seat.name,
            None if seat.npc else seat.user_id,
            seat.character_id,
            (seat.template or seat.name) if seat.npc else None,
            views[seat.name].side,
            places[seat.name],
            seat.name in winners,
            views[seat.name].fate.value,
            _medal(views[seat.name]),
        )
        for seat in scene.match.seats
        if seat.name in views
    ]
    return Result(
        0, row.id, row.guild_id, row.channel_id, row.game, scene.match.title, at, board.round, placings
    )


def _medal(view: SeatView) -> str:
    """A place does not tell, as only a finisher gets one. The final board has it as the seat's state."""
    return next((medal for medal in MEDALS if medal in view.condition.lower()), "")
