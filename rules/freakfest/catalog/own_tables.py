"""An attack table of a server's own, written as `5 jams; 11 miss; 16 4; 17+ 2d8 bleeding`."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rules.freakfest.damage_dice import read_damage
from rules.freakfest.limits import within
from rules.names import clean_name, find, list_items, plain_minus
from rules.refusal import Refusal

MISS, JAMS, DROPPED, BREAKS = FAILURES = "miss", "jams", "dropped", "breaks"
_ALSO = {"misses": MISS, "drops": DROPPED, "broken": BREAKS, "jammed": JAMS}
_MOST_ROWS = 10
_OUT_OF_ORDER = "A table’s rows go from the lowest total to the highest, or some could never come up."
_ROW = re.compile(
    r"(?:(?P<least>-?\d{1,3}) ?- ?)?(?P<total>-?\d{1,3})(?P<on>\+)?(?: ?[:=] ?| )(?P<result>.+)"
)
_HIT = re.compile(
    r"(?P<damage>(?:\d*d)?\d+(?: ?[-+] ?\d+)?)(?: (?:damage|dmg))?(?: (?P<condition>[^\W\d].*))?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class OwnRow:
    #: The highest total that gives it. The last row also takes all above.
    total: int
    #: One of the FAILURES, or else a number or dice.
    result: str
    condition: str = ""


def read_table(typed: str) -> tuple[str, ...]:
    rows = tuple(list_items(typed))
    own_rows(rows)
    return rows


def conditions_in(table: tuple[str, ...]) -> list[str]:
    return [row.condition for row in own_rows(table) if row.condition]


@lru_cache(maxsize=512)
def own_rows(table: tuple[str, ...]) -> tuple[OwnRow, ...]:
    within("The number of rows in a table", len(table), 0, _MOST_ROWS)
    found = [_ROW.fullmatch(plain_minus(text)) if len(text) <= 60 else None for text in table]
    rows: list[OwnRow] = []
    if any(int(low["total"]) > int(high["total"]) for low, high in pairwise(filter(None, found))):
        raise Refusal(_OUT_OF_ORDER)
    for text, row in zip(table, found, strict=True):
        if row is None:
            raise Refusal(
                f"The row “{text[:60]}” is unclear. Write its highest total, and then what happens."
            )
        if row["on"] and len(rows) < len(table) - 1:
            raise Refusal(f"Only the last row can have a +, as it takes all that is above: “{text}”.")
        first = row["least"] or (row["on"] and row["total"])
        if first and rows and int(first) != rows[-1].total + 1:
            raise Refusal(
                f"A row ends at {rows[-1].total}, so the next begins at {rows[-1].total + 1}: “{text}”."
            )
        rows.append(_row(int(row["total"]), text[row.start("result") :]))
    if any(low.total == high.total for low, high in pairwise(rows)):
        raise Refusal(_OUT_OF_ORDER)
    return tuple(rows)


def _row(total: int, result: str) -> OwnRow:
    if word := find(result, FAILURES) or _ALSO.get(result.lower()):
        return OwnRow(total, word)
    hit = _HIT.fullmatch(plain_minus(result))
    if hit is None:
        raise Refusal(
            f"“{result}” is unclear. A row is miss, jams, dropped, breaks, or damage and a condition."
        )
    read_damage(hit["damage"])
    return OwnRow(
        total, hit["damage"], clean_name(result[hit.start("condition") :]) if hit["condition"] else ""
    )
