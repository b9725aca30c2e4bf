"""JSON from elsewhere: its limits, and values that may be missing or of any type."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from bot.services.imports.grid import tidy
from rules.names import plain_minus
from rules.refusal import Refusal

MOST_NESTING = 64
_LONGEST_TEXT = 4000
_NOT_A_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)
_BETWEEN = re.compile(r"\s*")
_NUMBER = re.compile(r"[+-]?[0-9]{1,18}(\.[0-9]{1,18})?")


@dataclass(frozen=True, slots=True)
class Node:
    """A part of a document. Whatever is missing is a node too, and is empty."""

    value: object
    path: str = ""

    def __getitem__(self, path: str) -> "Node":
        value = self.value
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return Node(value, f"{self.path}.{path}".lstrip("."))

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __bool__(self) -> bool:
        return bool(self.value)

    def __iter__(self) -> Iterator["Node"]:
        return (node for _, node in self.items())

    def items(self) -> Iterator[tuple[str, "Node"]]:
        """Of an object, or of a list by its indexes."""
        listed = enumerate(self.value) if isinstance(self.value, list) else ()
        for key, value in self.value.items() if isinstance(self.value, dict) else listed:
            name = _printable(str(key)[:60])
            yield name, Node(value, f"{self.path}.{name}".lstrip("."))

    @property
    def given(self) -> bool:
        return self._bare not in (None, "")

    @property
    def text(self) -> str:
        """On one line, and cut short if it is very long."""
        value = self._bare
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return _printable(str(value)[:_LONGEST_TEXT]) if isinstance(value, str | int | float) else ""

    @property
    def word(self) -> str:
        """As a keyword."""
        return unicodedata.normalize("NFKC", self.text[:60]).lower().replace("’", "'").rstrip(".")

    def amount(self, default: float | None = None) -> float:
        """A number, which may be written as text. With no default it must be there."""
        if not self.given:
            if default is None:
                raise Refusal(f"It has no value for “{self.path}”.")
            return default
        text = plain_minus(self.text)
        if not _NUMBER.fullmatch(text):
            raise Refusal(f"“{self.path}” should be a number, and is “{text[:40] or 'a list or an object'}”.")
        return float(text)

    def number(self, default: int | None = None) -> int:
        amount = self.amount(default)
        if amount != math.floor(amount):
            raise Refusal(f"“{self.path}” should be a whole number, and is {amount}.")
        return int(amount)

    @property
    def _bare(self) -> object:
        # Foundry has kept many a value both bare and as {"value": …}.
        return self.value["value"] if isinstance(self.value, dict) and "value" in self.value else self.value


def read_json(text: str) -> Iterator[Node]:
    """One document, or several in a row, as a Foundry compendium has them."""
    brackets = _NOT_A_BRACKET.sub("", text)
    if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > MOST_NESTING:
        raise Refusal(f"That JSON is nested over {MOST_NESTING} levels deep, which no character’s file is.")
    decoder, at = json.JSONDecoder(strict=False), 0
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise Refusal(
                f"That JSON is damaged or cut short at line {error.lineno:,}, column {error.colno:,}. "
                "Save it again from where it came, and send it as a file."
            ) from None
        except ValueError:
            raise Refusal("That JSON has a number that is far too long.") from None
        yield Node(value)


def _printable(text: str) -> str:
    line = " ".join(tidy(text).split())
    return line if line.isprintable() else "".join(c for c in line if c.isprintable() or c == "\u200d")
