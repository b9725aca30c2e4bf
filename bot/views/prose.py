"""A player's post: the one place where their own emphasis is kept."""

import re
import textwrap

from bot.views.text import URL, escape

# Escaped, and all in emoji, a piece of this length still fits one message.
_PIECE = 1700
#: What passes as it is: an address, a server's emoji, a mention, a time, and a mark that the writer escaped.
_WHOLE = (
    rf"{URL}|<a?:\w{{2,32}}:\d{{1,20}}>|<(?:@[!&]?|#)\d{{1,20}}>|<t:\d{{1,12}}(?::\w)?>|\\[\\*_~|`\[\]<>#]"
)
_TOKEN = re.compile(rf"({_WHOLE})|(\*{{1,3}}|_{{1,2}}|~~|\|\|)")


def prose_pieces(post: str) -> list[str]:
    """A post's lines, each short enough for one message."""
    return [
        piece
        for line in post.splitlines()
        for piece in ([line] if len(line) <= _PIECE else textwrap.wrap(line, _PIECE))
    ]


def quoted(post: str) -> list[str]:
    """Every line is a quotation and closes its own emphasis, so nothing reaches the bot's lines."""
    return [f"> {_emphasised(piece)}" for piece in prose_pieces(post)]


def _emphasised(line: str) -> str:
    """Marks that pair up are kept, and all other Markdown is escaped."""
    parts: list[str] = []
    #: Where in `parts` each mark that has yet to be closed stands.
    opened: dict[str, int] = {}
    done = 0
    for token in _TOKEN.finditer(line):
        parts.append(escape(line[done : token.start()]))
        done, mark = token.end(), token[2]
        before, after = line[token.start() - 1 : token.start()], line[done : done + 1]
        if not mark:
            parts.append(token[1])
        elif mark in opened and _can_hold(mark, inside=before, outside=after):
            start = opened[mark]
            parts[start] = mark
            parts.append(mark)
            opened = {other: index for other, index in opened.items() if index < start}
        else:
            if _can_hold(mark, inside=after, outside=before):
                opened[mark] = len(parts)
            parts.append(escape(mark))
    return "".join([*parts, escape(line[done:])])


def _can_hold(mark: str, inside: str, outside: str) -> bool:
    """Discord wants no space inside a single star, and no letter outside a single underscore."""
    if mark == "_":
        return bool(inside) and not outside.isalnum()
    return bool(inside.strip() if mark == "*" else inside)
