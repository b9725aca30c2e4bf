"""How a match stands."""

from itertools import groupby

from bot.views.text import bold, escape, number, small
from rules.board import Board, Fate, Meter, SeatView

_BAR_CELLS = 6
_FATES = {Fate.LEFT: "🏁", Fate.DOWN: "🔻", Fate.DEAD: "💀"}


def board_lines(title: str, board: Board, awaited: str | None = None) -> list[str]:
    lines = [" · ".join(filter(None, [bold(title), escape(board.heading)]))]
    lines += [_seat(seat, seat.name == awaited) for seat in board.seats]
    return lines + [small(escape(note)) for note in (*_sides(board), *board.notes)]


def detail_lines(seat: SeatView) -> list[str]:
    return [bold(seat.name), *map(escape, seat.details)] if seat.details else []


def bar(value: int, maximum: int) -> str:
    """Never empty while something is left, and never full once something is lost."""
    filled = round(_BAR_CELLS * value / maximum) if maximum > 0 else 0
    filled = _BAR_CELLS if value >= maximum > 0 else max(value > 0, min(filled, _BAR_CELLS - 1))
    return f"`{'█' * filled}{'░' * (_BAR_CELLS - filled)}`"


def _seat(seat: SeatView, awaited: bool) -> str:
    bars = [
        bar(meter.value, meter.maximum) for meter in seat.meters if meter.bar and meter.maximum is not None
    ]
    facts = " · ".join(
        [*map(_meter, seat.meters), *(escape(word) for word in (seat.condition, *seat.notes) if word)]
    )
    mark = "👉" if awaited else _FATES.get(seat.fate, "")
    return " ".join(filter(None, [*bars, mark, bold(seat.name), facts]))


def _meter(meter: Meter) -> str:
    return f"{escape(meter.name)} {number(meter.value)}" + (
        "" if meter.maximum is None else f"/{meter.maximum}"
    )


def _sides(board: Board) -> list[str]:
    """Who is with whom, unless it is everyone for themselves."""
    seats = sorted((seat for seat in board.seats if seat.side), key=lambda seat: seat.side)
    sides = {side: [seat.name for seat in group] for side, group in groupby(seats, lambda seat: seat.side)}
    if all(len(names) == 1 for names in sides.values()):
        return []
    return [f"{side}: {', '.join(names)}" for side, names in sides.items()]
