"""Olympic events."""

from collections.abc import Iterable

from bot.views.cards import Card, cards
from bot.views.text import bold, escape, small
from rules.olympics import Event


def event_cards(event: Event, news: str = "") -> list[Card]:
    lines = [" ".join(filter(None, [bold(event.name), news])), *map(escape, event.summary)]
    return cards([*lines, small("Run it with `/olympics start event:`")])


def programme_cards(events: Iterable[Event]) -> list[Card]:
    lines = [f"{bold(event.name)}\n{small(escape(event.terms))}" for event in events]
    return cards(["### Olympic events", *lines], ["See one with `/olympics event name:`"])


def deleted_cards(event: Event) -> list[Card]:
    return cards([f"{bold(event.name)} is deleted.", *(small(escape(line)) for line in event.summary)])
