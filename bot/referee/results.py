"""What a finished match leaves behind for standings, records, recaps and tournaments."""

from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Seat
from bot.store.results import FORFEITED, Placing, Result
from rules.board import MODERATOR, Fate


def result_of(loaded: LoadedMatch, at: float) -> Result:
    """Of a match that was begun and is over."""
    row, board, winners = loaded.row, loaded.board(MODERATOR), loaded.winners
    places, views = loaded.game.places(loaded.progress.state), {view.name: view for view in board.seats}
    medals = loaded.game.medals(loaded.progress.state)
    left = {name for name, view in views.items() if view.fate is Fate.LEFT} - {*winners, *medals}
    placings = [
        Placing(
            seat.name,
            None if seat.npc else seat.user_id,
            seat.character_id,
            (seat.template or seat.name) if seat.npc else None,
            views[seat.name].side,
            places[seat.name],
            seat.name in winners,
            FORFEITED if seat.name in left and _never_played(loaded, seat) else views[seat.name].fate.value,
            medals.get(seat.name, ""),
        )
        for seat in loaded.match.seats
        if seat.name in views
    ]
    return Result(
        0, row.id, row.guild_id, row.channel_id, row.game, loaded.match.title, at, board.round, placings
    )


def _never_played(loaded: LoadedMatch, seat: Seat) -> bool:
    """Return whether a seat that has left a tournament's match did so without playing."""
    match = loaded.match
    if not match.forfeits:
        return False
    # An NPC is always there, so it has played once its opponent has. In a race it needs nobody.
    rivals = [] if loaded.game.has_rounds else [it for it in match.seats if not it.npc]
    people = [match.orders[it.name] for it in (rivals if seat.npc else [seat])]
    return bool(people) and not any(orders.turned_up or orders.left_to_bot for orders in people)
