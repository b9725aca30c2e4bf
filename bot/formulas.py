"""Keeps users' text from being run as a formula by a spreadsheet program."""

import re
from typing import TypeVar

T = TypeVar("T")

# Apostrophes already there count too, so that taking one off again is never a guess.
FORMULA = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r]|#(N/A|[A-Z/0]+[!?])$)")


def inert(cell: T) -> T | str:
    """A cell that no spreadsheet takes for a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
