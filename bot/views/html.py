"""Posts and the bot's own lines as HTML. Whatever is not one of their marks stays text."""

import re

from markupsafe import Markup, escape

from bot.views.export import outside_discord
from bot.views.prose import WHOLE, Mark, parts_of
from bot.views.text import URL

_TAGS = {"*": "em", "_": "em", "**": "strong", "__": "u", "~~": "s", "||": "span"}
#: With no script, focus is what a tap can give it.
_SPOILER = '<span class="spoiler" tabindex="0">'
_WHOLE, _ADDRESS = re.compile(WHOLE), re.compile(rf"<?({URL})>?")
_IN_A_LINE = re.compile(rf"({URL})|\\(.)|(\*\*|__|~~)|([^\\*_~h]+|.)", re.DOTALL)


def paragraphs(post: str) -> list[Markup]:
    """Return a post's paragraphs. Each closes its own emphasis."""
    found = []
    holding: list[Mark] = []
    html, breaks = "", 0
    # A mark is known to be paired only once all of the post has been read.
    for part in list(parts_of("\n".join(post.splitlines()))):
        if not isinstance(part, Mark) and not part.typed.strip() and (breaks or part.typed == "\n"):
            breaks += part.typed == "\n"
            continue
        if isinstance(part, Mark) and part in holding:
            html += _closing([holding.pop()])
            continue
        if breaks > 1:
            found.append(html + _closing(holding))
            html = "".join(map(_opening, holding))
        html, breaks = html + ("<br>" if breaks == 1 else ""), 0
        if not isinstance(part, Mark):
            html += _words(part.typed)
        elif part.paired:
            holding.append(part)
            html += _opening(part)
        else:
            html += part.text
    return [Markup(it) for it in (*found, html + _closing(holding)) if it]


def line(markdown: str) -> Markup:
    """Return one of the bot's own lines, in which users' words are escaped and every mark is paired."""
    html, holding = [], list[str]()
    for address, escaped, mark, words in _IN_A_LINE.findall(markdown):
        if mark in holding[-1:]:
            html.append(f"</{_TAGS[holding.pop()]}>")
        elif mark:
            holding.append(mark)
            html.append(f"<{_TAGS[mark]}>")
        else:
            html.append(escape(address or escaped or words))
    return Markup("".join([*html, *(f"</{_TAGS[mark]}>" for mark in reversed(holding))]))


def _opening(mark: Mark) -> str:
    return _SPOILER if mark.text == "||" else f"<{_TAGS[mark.text]}>"


def _closing(marks: list[Mark]) -> str:
    return "".join(f"</{_TAGS[mark.text]}>" for mark in reversed(marks))


def _words(typed: str) -> str:
    if not _WHOLE.fullmatch(typed):
        return str(escape(typed))
    if found := _ADDRESS.fullmatch(typed):
        address = found[1].rstrip(".,;:!?\"'”’" + ")" * ("(" not in typed))
        return str(Markup('<a href="{0}">{0}</a>{1}').format(address, found[1].removeprefix(address)))
    return str(escape(typed[1] if typed.startswith("\\") else outside_discord(typed)))
