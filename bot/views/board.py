"""How a match stands."""

from collections.abc import Collection

from bot.views.text import bold, escape, joined, number, small
from rules.board import Board, Fate, Meter, SeatView

_BAR_CELLS = 6
_FATES = {Fate.LEFT: "🚪", Fate.DOWN: "🔻", Fate.DEAD: "💀"}
# Shapes as well as colours, for those who cannot tell red from green.
_BADGES = ("🔷", "🔶", "💜", "⭐", "🔺", "🟫")
_COLOURS = {"red": "🔴", "blue": "🔵", "green": "🟢", "yellow": "🟡", "black": "⚫", "white": "⚪"}


def board_lines(
    title: str,
    board: Board,
    awaited: str | None = None,
    *,
    key: bool = True,
    moved: Collection[str] = (),
    absent: Collection[str] = (),
) -> list[str]:
    """A line to a seat.

    `key` adds what never changes. `moved` have moved this round, and nobody waits for the `absent`.
    """
    badges = _badges(board)
    marks = {**dict.fromkeys(absent, "💤"), awaited or "": "👈", **dict.fromkeys(moved, "✅")}
    return [
        joined(bold(title), escape(board.heading)),
        *(_seat(seat, badges.get(seat.side, ""), marks.get(seat.name, "")) for seat in board.seats),
        *(key_lines(board) if key else []),
        *(small(escape(note)) for note in board.notes if note),
    ]


def key_lines(board: Board) -> list[str]:
    bars = {meter.name for seat in board.seats for meter in seat.meters if meter.bar}
    legend = [f"{it} {escape(side)}" for side, it in _badges(board).items() if not it.startswith("(")]
    marks = " · ".join([*(f"Bars: {escape(name)}" for name in sorted(bars)), *legend])
    return [small(line) for line in (marks, *map(escape, board.key)) if line]


def detail_lines(seat: SeatView) -> list[str]:
    return [bold(seat.name), *map(escape, seat.details)] if seat.details else []


def bar(value: int, maximum: int) -> str:
    """Never empty while something is left, and never full once something is lost."""
    filled = round(_BAR_CELLS * value / maximum) if maximum > 0 else 0
    filled = _BAR_CELLS if value >= maximum > 0 else max(value > 0, min(filled, _BAR_CELLS - 1))
    return "▰" * filled + "▱" * (_BAR_CELLS - filled)


def _seat(seat: SeatView, badge: str, mark: str) -> str:
    bars = [f"{bar(meter.value, meter.maximum or 0)} {_figure(meter)}" for meter in seat.meters if meter.bar]
    figures = [
        f"{escape(meter.name)} {_figure(meter)}" if meter.brief is None else escape(meter.brief)
        for meter in seat.meters
        if not meter.bar
    ]
    # With figures to read, the state in a word is for those who may not see them, and for a seat that is out.
    state = "" if seat.meters and seat.fate is Fate.PLAYING else escape(seat.condition)
    name = joined(*bars, badge, bold(seat.name), seat.mark or _FATES.get(seat.fate), mark, by=" ")
    return joined(name, state, *figures, *map(escape, seat.notes))


def _figure(meter: Meter) -> str:
    return number(meter.value) + ("" if meter.maximum is None else f"/{meter.maximum}")


def _badges(board: Board) -> dict[str, str]:
    """A mark for each side that is more than someone on their own."""
    sides = {seat.side for seat in board.seats if seat.side not in ("", seat.name)}
    colours = {side: _COLOURS.get(side.lower().removesuffix("s")) for side in sorted(sides)}
    named = {side: it for side, it in colours.items() if it and [*colours.values()].count(it) == 1}
    # By name, so that a side keeps its badge when the turn order changes.
    others = sorted(sides - set(named), reverse=True)
    spare = iter(_BADGES[1:] if _COLOURS["blue"] in named.values() else _BADGES)
    return named | {side: next(spare, f"({escape(side)})") for side in others}
