"""A post's quotations, lists, headings and breaks, in HTML and in standard Markdown."""

import re
from collections.abc import Iterator
from itertools import groupby

from markupsafe import Markup

from bot.views import export, html
from bot.views.prose import quoted
from bot.views.text import URL

#: What begins a line of each kind, as it is escaped for either format.
_START = re.compile(
    r"\s*(?:(?P<rule>(?:\\?[*_-] ?){3,}$)|(?P<quote>(?:&gt;|\\>)(?: |$))|(?P<small>\\?-# )"
    r"|(?P<item>\\?[*-] )|(?P<heading>\\?#{1,3} ))"
)
#: For each kind: what is around its lines, and what is between them.
_HTML = {
    "": ('<p dir="auto">{}</p>', "<br>"),
    "rule": ("<hr>", ""),
    "quote": ('<blockquote dir="auto">{}</blockquote>', "<br>"),
    "small": ('<p dir="auto"><small>{}</small></p>', "<br>"),
    "item": ('<ul dir="auto"><li>{}</li></ul>', "</li><li>"),
    "heading": ('<p dir="auto"><strong>{}</strong></p>', "<br>"),
}
_MARKDOWN = {
    "": "{}",
    "rule": "* * *",
    "quote": "> {}",
    "small": "<sub>{}</sub>",
    "item": "- {}",
    "heading": "<b>{}</b>",
}
_DISCORD_MARK = re.compile(rf"{URL}|\\.|(\|\||__)")
_TAGS = {"||": ("<details><summary>Spoiler</summary>", "</details>"), "__": ("<u>", "</u>")}


def as_html(post: str) -> Markup:
    found = []
    for paragraph in html.paragraphs(post):
        for kind, lines in groupby(map(_kind_of, _lines(str(paragraph))), lambda it: it[0]):
            around, between = _HTML[kind]
            found.append(around.format(between.join(words for _, words in lines)))
    return Markup("".join(found))


def as_markdown(post: str, margin: str = "") -> str:
    """`margin` begins each line."""
    lines = (_kind_of(line[2:].strip()) for line in quoted(post))
    blocks = [
        "  \n".join(_MARKDOWN[kind].format(markdown_line(words)) for _, words in some)
        for (kind, has_words), some in groupby(lines, lambda it: (it[0], any(it)))
        if has_words
    ]
    return "\n".join(margin + line for line in "\n\n".join(blocks).split("\n"))


def markdown_line(line: str) -> str:
    """Return a line of Discord's Markdown with tags for the marks that others would misread."""
    holding: list[str] = []

    def tag(found: re.Match[str]) -> str:
        if not (mark := found[1]):
            return found[0]
        is_closing = mark in holding
        (holding.remove if is_closing else holding.append)(mark)
        return _TAGS[mark][is_closing]

    line = _DISCORD_MARK.sub(tag, export.outside_discord(line))
    return line + "".join(_TAGS[mark][1] for mark in reversed(holding))


def _kind_of(line: str) -> tuple[str, str]:
    start = _START.match(line)
    return (start.lastgroup or "", line[start.end() :]) if start else ("", line)


def _lines(paragraph: str) -> Iterator[str]:
    """Yield its lines. Those that one emphasis runs over stay together."""
    held, depth = [], 0
    for line in paragraph.split("<br>"):
        held.append(line)
        depth += line.count("<") - 2 * line.count("</")
        if not depth:
            yield "<br>".join(held)
            held = []
