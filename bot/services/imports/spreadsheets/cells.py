"""Single cells: as people type them, and as they are safely written."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import TypeVar

from bot.formulas import FORMULA
from rules.names import MINUS_SIGNS, fold, plain_minus, suggest
from rules.refusal import Refusal

T = TypeVar("T")

_NUMBER = re.compile(r"[+-]?[0-9]{1,9}([.,][0-9]{1,20})?(e[+-]?[0-9]{1,2})?", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_ERROR = re.compile(r"#(N/A|(DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?)")
_NOTHING = re.compile(f"[-{MINUS_SIGNS}]+|none|n/a|(?-i:NA)", re.IGNORECASE)
_FLAGS = dict.fromkeys(("yes", "y", "true", "1", "x", "✓", "✔", "✅"), True)
_FLAGS |= dict.fromkeys(("no", "n", "false", "0"), False)
_LISTED = re.compile(r'(?:"(?:[^"]|"")*"|\([^()]*\)|[^,;\n])+')
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_MENTION = re.compile(r"<@!?([0-9]{1,20})>")
MOST_ID = 2**63 - 1
_EXCEL_DIGITS = 15


def as_typed(cell: str) -> str:
    """The text that `inert` was given. A formula that failed has none."""
    if _ERROR.fullmatch(cell):
        raise Refusal(f"The cell shows the formula error {cell} in place of a value.")
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def is_nothing(cell: str) -> bool:
    """Whether it is one of the ways to leave a cell empty."""
    return not cell or bool(_NOTHING.fullmatch(cell))


def whole_number(cell: str) -> int:
    """From `2`, `+2`, `2.0`, `2,0`, `−2`, `2-` or `1 200`."""
    text = re.sub(r"^([+-])\s+", r"\1", plain_minus(unicodedata.normalize("NFKC", cell)))
    text = re.sub(r"(?<=[0-9]) (?=[0-9]{3}$)", "", re.sub(r"^([0-9]+)-$", r"-\1", text))
    if _GROUPED.fullmatch(text):
        raise Refusal(f"“{cell}” could have decimals or thousands. Write it as a plain whole number.")
    number = Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
    if number is None or number != int(number):
        raise Refusal(f"“{cell[:60]}” is not a whole number.")
    return int(number)


def coins(cell: str) -> int:
    """Read `1,200`, `5 gp` or `$5`. Coins are whole, so `1.200` is in thousands, but `1.000` is unclear."""
    text = re.sub(r"^[$€£] ?|(?<=[0-9]) ?(?:coins?|gold|gp|g|c|[$€£])\.?$", "", cell, flags=re.IGNORECASE)
    is_grouped = re.fullmatch(r"[1-9][0-9]{0,2}(?:(?:[, ][0-9]{3})+|\.(?!000$)[0-9]{3}(?:\.[0-9]{3})*)", text)
    return whole_number(re.sub("[,. ]", "", text) if is_grouped else text)


def percentage(cell: str) -> int:
    """From `25` or `25%`, or from the 0.25 that a workbook stores for it."""
    if fraction := re.fullmatch(r"0[.,]([0-9]{1,2})", cell):
        return int(fraction[1].ljust(2, "0"))
    return whole_number(cell.removesuffix("%").strip())


def flag(cell: str) -> bool:
    return one_of(cell, _FLAGS, shown=("yes", "no"))


def one_of(cell: str, meanings: dict[str, T], shown: Iterable[str] | None = None) -> T:
    """What a keyword means. The keys of `meanings` are folded."""
    if keyword(cell) not in meanings:
        raise Refusal(f"“{cell[:60]}” is unclear. {suggest(cell[:60], list(shown or meanings))}")
    return meanings[keyword(cell)]


def keyword(cell: str) -> str:
    return fold(cell).rstrip(".")


def parts(cell: str) -> list[str]:
    """The things in a list. Brackets and quotes keep a comma from dividing them."""
    return [part.strip() for part in _LISTED.findall(cell) if part.strip()]


def is_quoted(part: str) -> bool:
    return bool(_QUOTED.fullmatch(part))


def unquoted(part: str) -> str:
    found = _QUOTED.fullmatch(part)
    return found[1].replace('""', '"') if found else " ".join(part.split())


def quoted(name: str, always: bool = False) -> str:
    """A name as it must be written in a list."""
    needed = always or is_nothing(name) or re.search(r'[,;()"]', name)
    return '"{}"'.format(name.replace('"', '""')) if needed else name


def player(cell: str) -> int | str:
    """A Discord id, from a mention or the bare number, or else a member's name."""
    if re.fullmatch(r"[0-9][.,][0-9]+e\+?[0-9]+|[0-9]e\+[0-9]+", cell, re.IGNORECASE):
        raise _rounded(cell)
    if re.fullmatch(r"'?[0-9]{16,}", cell):
        digits = cell.removeprefix("'")
        if not digits[_EXCEL_DIGITS:].strip("0"):
            raise _rounded(cell)
    elif mention := _MENTION.fullmatch(cell):
        digits = mention[1]
    else:
        return " ".join(cell.removeprefix("@").split())
    if len(digits) > len(str(MOST_ID)) or not 0 < int(digits) <= MOST_ID:
        raise Refusal(f"“{cell[:60]}” is not a Discord id.")
    return int(digits)


def _rounded(cell: str) -> Refusal:
    return Refusal(
        f"“{cell[:60]}” looks like a Discord id that the spreadsheet has rounded. "
        "Copy the id afresh and write it as a mention: <@, then the id, then >."
    )
