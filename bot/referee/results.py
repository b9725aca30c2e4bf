"""What a finished match leaves behind for standings, records, recaps and tournaments."""

from bot.referee.scene import Scene
from bot.store.results import Placing, Result
from rules.board import MODERATOR


def result_of(scene: Scene, at: float) -> Result:
    """Of a match that was begun and is over."""
    row, board, winners = scene.row, scene.board(MODERATOR), scene.winners
    places, views = scene.game.places(scene.progress.state), {view.name: view for view in board.seats}
    medals = scene.game.medals(scene.progress.state)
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
            medals.get(seat.name, ""),
        )
        for seat in scene.match.seats
        if seat.name in views
    ]
    return Result(
        0, row.id, row.guild_id, row.channel_id, row.game, scene.match.title, at, board.round, placings
    )
