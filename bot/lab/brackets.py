"""Brackets and tables as PNG files. All measures are in inches from the top left."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from bot.lab.canvas import BLUE, FAINT, GOLD, GRID, INK, PAPER, WIDTH, canvas, drawable, png

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BOX, _LOST = "#353840", "#a0a5ad"
_MARGIN, _TOP = 0.12, 0.62
_LINE, _GAP, _ROW = 0.17, 0.045, 0.225
#: In points.
_SIZE = 9.5


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    #: None while it is not known who this will be.
    seed: int | None = None
    won: bool = False
    lost: bool = False
    champion: bool = False


@dataclass(frozen=True, slots=True)
class Box:
    """One match."""

    lines: Sequence[Line]
    tag: str
    column: int
    #: The indexes of the boxes above whose winners come here.
    sources: Sequence[int]


@dataclass(frozen=True, slots=True)
class TableRow:
    place: int
    name: str
    figures: Sequence[str]
    seed: int
    withdrawn: bool = False
    leads: bool = False


def bracket(title: str, caption: str, boxes: Sequence[Box]) -> bytes:
    """Draw matches from top to bottom. Each has rows of its own, which leaves room for names on a phone."""
    pitch, steps = 2 * _LINE + _GAP, max(box.column for box in boxes)
    step = min(0.55, 1.4 / steps) if steps else 0
    width = WIDTH - 2 * _MARGIN - step * steps
    with canvas(_TOP + pitch * len(boxes) + _MARGIN) as figure:
        axes = _page(figure, title, caption)
        for number, box in enumerate(boxes):
            left, top = _MARGIN + step * box.column, _TOP + pitch * number
            _panel(axes, left, top, width, 2 * _LINE, _BOX)
            right = left + width - 0.05
            axes.text(right, top + _LINE, box.tag, size=8.5, color=BLUE, ha="right", va="center")
            for row, line in enumerate(box.lines):
                _entrant(axes, line, left, top + _LINE * (row + 0.55), width - 0.6)
            for source in box.sources:
                edge, middle = left - step + width, _TOP + pitch * source + _LINE
                across = [edge, edge + step / 2, edge + step / 2]
                down = [middle, middle, top]
                axes.plot(across, down, color=FAINT, linewidth=1, solid_capstyle="butt")
        return png(figure)


def table(title: str, caption: str, headings: Sequence[str], rows: Sequence[TableRow]) -> bytes:
    pitch = 0.41 if len(headings) > 3 else 0.47
    columns = [WIDTH - _MARGIN - pitch * (len(headings) - n - 0.5) for n in range(len(headings))]
    with canvas(_TOP + _ROW * (len(rows) + 1) + _MARGIN) as figure:
        axes = _page(figure, title, caption)
        for across, heading in zip(columns, headings, strict=True):
            axes.text(across, _TOP + _ROW / 2, heading, size=8, color=BLUE, ha="center", va="center")
        for number, row in enumerate(rows, 1):
            top = _TOP + _ROW * number
            _panel(axes, _MARGIN, top, WIDTH - 2 * _MARGIN, _ROW, _BOX if number % 2 else PAPER)
            colour = _LOST if row.withdrawn else GOLD if row.leads else INK
            style: dict[str, Any] = {"size": _SIZE, "color": colour, "va": "center"}
            down, name = top + _ROW * 0.53, _name(row.name, row.seed) + (" (left)" if row.withdrawn else "")
            axes.text(_MARGIN + 0.22, down, str(row.place), ha="right", **style)
            axes.text(_MARGIN + 0.3, down, _fitted(name, columns[0] - _MARGIN - 0.42), **style)
            for across, figure_ in zip(columns, row.figures, strict=True):
                axes.text(across, down, figure_, ha="center", **style)
        return png(figure)


def _page(figure: "Figure", title: str, caption: str) -> "Axes":
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(0, WIDTH), ylim=(figure.get_figheight(), 0))
    axes.set_axis_off()
    shown = _fitted(drawable(title) or "Tournament", WIDTH - 2 * _MARGIN, 12, "bold")
    axes.text(_MARGIN, 0.27, shown, size=12, weight="bold")
    axes.text(_MARGIN, 0.49, caption, color=FAINT)
    return axes


def _panel(axes: "Axes", left: float, top: float, width: float, height: float, colour: str) -> None:
    from matplotlib.patches import Rectangle

    axes.add_artist(Rectangle((left, top), width, height, facecolor=colour, edgecolor=GRID, linewidth=0.5))


def _entrant(axes: "Axes", line: Line, left: float, down: float, room: float) -> None:
    """A winner is bold and ticked, so that nothing rests on colour."""
    colour = GOLD if line.champion else _LOST if line.lost or line.seed is None else INK
    weight = "bold" if line.won else "normal"
    name = _fitted(_name(line.name, line.seed) if line.seed else line.name, room) + " ✓" * line.won
    # Smaller type makes the room for that, so that a name reads the same wherever it stands.
    size = min(_SIZE, room * 72 / _ems(name, weight))
    slant = "italic" if line.seed is None else "normal"
    axes.text(left + 0.19, down, str(line.seed or ""), size=7.5, color=_LOST, ha="right", va="center")
    axes.text(left + 0.25, down, name, size=size, color=colour, weight=weight, style=slant, va="center")


def _name(name: str, seed: int) -> str:
    """One that the font cannot spell out is told from others by its seed."""
    shown = drawable(name)
    return name if shown == name else f"{shown or 'Seed'} #{seed}"


def _fitted(text: str, room: float, size: float = _SIZE, weight: str = "normal") -> str:
    """A number at its end is kept, as two names may differ only in that, and so is a mark."""
    ending = re.search(r"( #?\d{1,2})?( \(left\))?$", text)
    assert ending is not None
    head, tail, shown = text[: ending.start()], ending[0], text
    while head and _ems(shown, weight) * size / 72 > room:
        head = head[:-1].rstrip()
        shown = f"{head}…{tail}"
    return shown


def _ems(text: str, weight: str) -> float:
    return sum(_width(letter, weight) for letter in text)


@cache
def _width(letter: str, weight: Any) -> float:
    """In ems."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=1, weight=weight)
    measure = text_to_path.get_text_width_height_descent
    return measure(f"|{letter}|", font, False)[0] - measure("||", font, False)[0]
