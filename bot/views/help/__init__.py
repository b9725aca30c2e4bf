"""/help: one Markdown page per topic, kept beside this file."""

from collections.abc import Sequence
from importlib.resources import files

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
    "tournaments": "Tournaments",
    "privacy": "Privacy",
}


def help_card(topic: str) -> Card:
    tabs = [button(label, "help", name, style=highlight(name == topic)) for name, label in TOPICS.items()]
    return Card([_page(topic)], button_rows(tabs))


def choice_cards(game: str, explanation: str, options: Sequence[Option]) -> list[Card]:
    """Help with the open choice, and then the game's own page."""
    notes = [f"- {bold(option.label)}: {escape(option.note)}" for option in options if option.note]
    lines = [*map(escape, explanation.splitlines()), *notes]
    more = button("Playing by post", "help", "pace")
    return cards(["### This choice", *lines] if lines else [], [_page(game)], rows=[[more]])


def welcome() -> Card:
    """The demo's first message."""
    return Card([_page("demo")], [[button("Help", "help", "start")]])


def _page(name: str) -> str:
    return files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8").strip()
