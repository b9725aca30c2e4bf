"""A chart on a card."""

from bot.views.cards import Picture

CHART = "chart.png"


def chart(description: str) -> Picture:
    return Picture(f"attachment://{CHART}", description)
