"""The paper that every picture is drawn on.

A picture brings its own background, so it looks the same in Discord's dark and light themes. matplotlib takes
a second to import, so only a process that draws does so.
"""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from rules.names import is_visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAPER, INK, FAINT, GRID = "#23252b", "#f2f3f5", "#b5bac1", "#41444c"
#: Told apart with any common colour blindness.
BLUE, GOLD, GREEN, PINK = "#56b4e9", "#f0b232", "#2fc49a", "#e08fbd"
#: In inches. A phone shows this width at about life size, so points here are points there.
WIDTH = 4.0
_STYLE: Any = {
    "font.size": 10,
    "text.parse_math": False,
    "text.color": INK,
    "figure.facecolor": PAPER,
    "axes.facecolor": PAPER,
    "axes.edgecolor": FAINT,
    "axes.axisbelow": True,
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": GRID,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "ytick.left": False,
}


@contextmanager
def canvas(height: float) -> Iterator["Figure"]:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_STYLE), warnings.catch_warnings():
        # A name in a script that the font lacks is drawn as boxes, and the message has it in full.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield Figure((WIDTH, height), dpi=200)


def heading(figure: "Figure", title: str, caption: str, colour: str) -> None:
    height = figure.get_figheight()
    figure.text(0.04, 1 - 0.27 / height, clipped(title, 32), size=12, weight="bold")
    figure.text(0.04, 1 - 0.49 / height, caption, color=colour)


def png(figure: "Figure") -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()


def drawable(text: str) -> str:
    """Return the text without what the font would draw as boxes, or "" if none of the rest would show."""
    kept = " ".join("".join(letter for letter in text if ord(letter) in _letters()).split())
    return kept if is_visible(kept) else ""


@cache
def _letters() -> frozenset[int]:
    from matplotlib.font_manager import FontProperties, findfont, get_font

    plain, bold = (get_font(findfont(FontProperties(weight=it))).get_charmap() for it in ("normal", "bold"))
    return frozenset(plain.keys() & bold.keys())


def clipped(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
