"""What a finished match leaves behind for standings, records, recaps and tournaments."""

from bot.referee.loaded_match import LoadedMatch
from bot.store.results import Placing, Result
from rules.board import MODERATOR


def result_of(loaded: LoadedMatch, at: float) -> Result:
    """Of a match that was begun and is over."""
    row, board, winners = loaded.row, loaded.board(MODERATOR), loaded.winners
    places, views = loaded.game.places(loaded.progress.state), {view.name: view for view in board.seats}
    medals = loaded.game.medals(loaded.progress.state)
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
        for seat in loaded.match.seats
        if seat.name in views
    ]
    return Result(
        0, row.id, row.guild_id, row.channel_id, row.game, loaded.match.title, at, board.round, placings
    )
