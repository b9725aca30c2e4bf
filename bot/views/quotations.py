"""Finding and replacing the quoted posts in a card's text. No line of the bot's own is a quotation."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_QUOTATION = re.compile(r"^>.*(?:\n>.*)*", re.MULTILINE)


@dataclass(slots=True)
class Quotation:
    #: The line that names its author. It has none if it goes on from an earlier message.
    heading: str
    lines: list[str]


def quotations(blocks: Sequence[str]) -> Iterator[Quotation]:
    for block in blocks:
        for found in _QUOTATION.finditer(block):
            heading = block[: found.start()].removesuffix("\n").rpartition("\n")[2]
            yield Quotation(heading, [line.rstrip() for line in found[0].split("\n")])


def requoted(blocks: list[str], number: int, lines: Sequence[str]) -> list[str]:
    """Return the blocks with other lines for the quotation of that number, if they have so many."""
    spans = [(index, it.span()) for index, block in enumerate(blocks) for it in _QUOTATION.finditer(block)]
    changed = list(blocks)
    for index, (start, end) in spans[number : number + 1]:
        changed[index] = blocks[index][:start] + "\n".join(lines) + blocks[index][end:]
    return changed
