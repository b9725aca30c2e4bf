"""/help: one Markdown page per topic, kept beside this file."""

from importlib.resources import files

from discord import ButtonStyle

from bot.views.cards import Card, button, button_rows

#: Each page's name, and its button's label.
TOPICS = {
    "start": "Start here",
    "faceoff": "Face Off",
    "freakfest": "Freak Fest",
    "duel": "Dueling",
    "olympics": "Olympics",
    "whiff": "Whiff",
    "dice": "Dice",
    "characters": "Characters",
    "pace": "Playing by post",
    "moderating": "Moderating",
    "privacy": "Privacy",
}


def help_card(topic: str) -> Card:
    tabs = [
        button(label, "help", name, style=ButtonStyle.primary if name == topic else ButtonStyle.secondary)
        for name, label in TOPICS.items()
    ]
    return Card([_page(topic)], button_rows(tabs))


def welcome() -> Card:
    """The demo's first message."""
    return Card([_page("demo")], [[button("Help", "help", "start")]])


def _page(name: str) -> str:
    return files(__name__).joinpath(f"{name}.md").read_text(encoding="utf-8").strip()
