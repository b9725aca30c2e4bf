"""A player's post: the one place where their own emphasis is kept."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from bot.views.text import URL, escape

# Escaped, and all in emoji, a piece of this length still fits one message.
_PIECE = 1700
#: What passes as it is: an address, a server's emoji, a mention, a time, and a mark that the writer escaped.
WHOLE = (
    rf"<{URL}>|{URL}|<a?:\w{{2,32}}:\d{{1,20}}>|<(?:@[!&]?|#)\d{{1,20}}>|<t:\d{{1,12}}(?::\w)?>"
    r"|\\[\\*_~|`\[\]<>#]"
)
_TOKEN = re.compile(rf"({WHOLE})|(\*{{1,3}}|_{{1,3}}|~~|\|\|)")
#: A line break, or a few words at whose end a long line can be broken.
_WORDS = re.compile(r"\n|.{1,200}(?:(?<=\s)|$)|.{1,200}", re.MULTILINE)


@dataclass(slots=True, eq=False)
class Mark:
    """It stands among a post's parts once if it is left open, and else twice."""

    text: str
    #: How many stretches of words come before it. A pair must have some between them.
    place: int
    paired: bool = False
    #: The other half of a run of three, whichever of them is closed first being the inner one.
    twin: "Mark | None" = None


@dataclass(slots=True)
class _Words:
    typed: str
    shown: str


def prose_pieces(post: str) -> list[str]:
    """A post's lines, each short enough for one message."""
    return [
        piece
        for line in post.splitlines()
        for piece in ([line] if len(line) <= _PIECE else textwrap.wrap(line, _PIECE))
    ]


def quoted(post: str) -> list[str]:
    """Every line is a quotation and closes its own emphasis, so nothing reaches the bot's lines."""
    lines, line, typed = [], "", 0
    #: The marks that hold here, and those of them that this line has opened.
    holding: list[Mark] = []
    opened: list[Mark] = []
    for part in list(parts_of("\n".join(post.splitlines()))):
        if isinstance(part, Mark) and part.paired:
            if part in opened:
                line = _closed(line, [opened.pop()]) if part.text == "*" else line + opened.pop().text
            holding = holding[:-1] if part in holding else [*holding, part]
            typed += len(part.text)
            continue
        words = _Words(part.text, escape(part.text)) if isinstance(part, Mark) else part
        if words.typed == "\n" or typed + len(words.typed) > _PIECE:
            lines.append(_closed(line, opened))
            line, typed, opened = "", 0, []
        if words.typed == "\n":
            continue
        typed += len(words.typed)
        if (shown := words.shown.lstrip()) and opened != holding:
            line += words.shown.removesuffix(shown) + "".join(mark.text for mark in holding[len(opened) :])
            line, opened = line + shown, list(holding)
        else:
            line += words.shown
    return [f"> {line}" for line in (*lines, line)]


def _closed(line: str, marks: list[Mark]) -> str:
    """The marks go before any space at its end."""
    words = line.rstrip()
    return words + "".join(mark.text for mark in reversed(marks)) + line[len(words) :]


def parts_of(post: str) -> Iterator[Mark | _Words]:
    unclosed: list[Mark] = []
    done = place = 0
    for token in _TOKEN.finditer(post):
        yield from _literal(post[done : token.start()])
        place += token.start() > done or not token[2]
        done = token.end()
        if run := token[2]:
            before, after = post[token.start() - 1 : token.start()], post[done : done + 1]
            yield from _marks(run, place, before, after, unclosed)
        else:
            yield from [_Words(token[1], token[1])] if len(token[1]) < _PIECE else _literal(token[1])
    yield from _literal(post[done:])


def _literal(text: str) -> Iterator[_Words]:
    return (_Words(words, escape(words)) for words in _WORDS.findall(text))


def _marks(run: str, place: int, before: str, after: str, unclosed: list[Mark]) -> Iterator[Mark]:
    """A run closes what it can of the `unclosed`, innermost first, and opens the rest."""
    texts = [run[0], run[1:]] if len(run) == 3 else [run]
    while mark := next((it for it in reversed(unclosed) if it.text in texts), None):
        closing = run if run == "***" else mark.text
        if mark.place == place or not _can_hold(closing, inside=before, outside=after):
            break
        if mark.twin in unclosed[unclosed.index(mark) :] and mark.twin:
            mark.text, mark.twin.text, mark = mark.twin.text, mark.text, mark.twin
        del unclosed[unclosed.index(mark) :]
        texts.remove(mark.text)
        mark.paired = True
        yield mark
    marks = [Mark(text, place) for text in texts]
    if len(marks) == 2:
        marks[0].twin = marks[1]
    for mark in marks:
        if _can_hold(mark.text, inside=after, outside=before):
            unclosed[:] = [*(it for it in unclosed if it.text != mark.text), mark]
        yield mark


def _can_hold(mark: str, inside: str, outside: str) -> bool:
    """Discord wants no space inside a single star, and no letter outside a single underscore."""
    if mark == "_":
        return bool(inside) and not outside.isalnum()
    return bool(inside.strip() if mark in ("*", "***") else inside)
