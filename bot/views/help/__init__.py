"""/help: one Markdown page per topic, kept beside this file."""

import re
from collections.abc import Sequence
from importlib.resources import files

from bot.referee.server import PLAYABLE, ServerSettings
from bot.views.cards import Card, button, button_rows, cards, highlight
from bot.views.text import bold, escape
from rules.asks import Option
from rules.registry import GAMES

#: Each page's name, and its button's label.
TOPICS = {
    "start": "Start here",
    **{key: game.title for key, game in GAMES.items()},
    "whiff": "Whiff",
    "dice": "Dice",
    "characters": "Characters",
    "features": "Features",
    "pace": "Playing by post",
    "moderating": "Moderating",
    "events": "Events and checks",
    "rooms": "Rooms",
    "tournaments": "Tournaments",
    "privacy": "Privacy",
}
#: A line of a page that ends `<!-- duel olympics -->` is only for servers that play one of those.
_ONLY_FOR = re.compile(r"^(.*?) *<!-- ([a-z ]+) -->\n?", re.MULTILINE)


def topics_of(settings: ServerSettings) -> list[str]:
    """Return the pages that a server has a use for."""
    unplayed = [key for key in PLAYABLE if not settings.plays(key)]
    unplayed += [] if settings.uses_sheets("dnd") else ["features"]
    unplayed += [] if settings.plays("freakfest") else ["rooms"]
    return [name for name in TOPICS if name not in unplayed]


def help_card(topic: str, settings: ServerSettings | None = None) -> Card:
    settings = settings or ServerSettings()
    tabs = [
        button(TOPICS[name], "help", name, style=highlight(name == topic)) for name in topics_of(settings)
    ]
    return Card([_page(topic, settings)], button_rows(tabs))


def choice_cards(game: str, explanation: str, options: Sequence[Option]) -> list[Card]:
    """Help with the open choice, and then the game's own page."""
    notes = [f"- {bold(option.label)}: {escape(option.note)}" for option in options if option.note]
    lines = [*map(escape, explanation.splitlines()), *notes]
    more = button("Playing by post", "help", "pace")
    return cards(["### This choice", *lines] if lines else [], [_page(game)], rows=[[more]])


def welcome() -> Card:
    """The demo's first message."""
    return Card([_page("demo")], [[button("Open /play", "home", 0), button("Help", "help", "start")]])


def _page(name: str, settings: ServerSettings | None = None) -> str:
    def if_played(line: re.Match[str]) -> str:
        return f"{line[1]}\n" if settings is None or any(map(settings.plays, line[2].split())) else ""

    return _ONLY_FOR.sub(
        if_played, files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8")
    ).strip()
