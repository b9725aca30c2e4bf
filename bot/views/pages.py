"""A long list, one page at a time."""

from collections.abc import Iterable

from bot.views.cards import Card, button
from bot.views.text import clip, length, small

_LINES = 20
#: Leaves room for the heading and the page number.
_TEXT = 3500


def page_of(heading: str, lines: Iterable[str], page: int, route: str, *parts: object) -> Card:
    """The route's handler is given the `parts` and then the page to show, counted from 0."""
    pages: list[list[str]] = []
    for line in (clip(line, _TEXT) for line in lines):
        if not pages or len(pages[-1]) == _LINES or sum(map(length, [*pages[-1], line])) > _TEXT:
            pages.append([])
        pages[-1].append(line)
    if len(pages) <= 1:
        return Card([heading, *map("\n".join, pages)])
    page = max(0, min(page, len(pages) - 1))
    back, on = button("Previous", route, *parts, page - 1), button("Next", route, *parts, page + 1)
    back.disabled, on.disabled = page == 0, page == len(pages) - 1
    footer = small(f"Page {page + 1} of {len(pages)}")
    return Card([heading, *filter(None, ["\n".join(pages[page]).strip()]), footer], [[back, on]])
