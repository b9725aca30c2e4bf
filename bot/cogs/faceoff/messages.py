"""The Face Off roster."""

from discord import ButtonStyle

from bot.views.cards import Card, button, cards
from bot.views.text import bold, escape, small
from rules.faceoff.roster import ROSTER, Tier


def roster_cards(tier: Tier) -> list[Card]:
    lines = [f"### {tier.title()} opponents"]
    for npc in ROSTER:
        if npc.tier is tier:
            lines += [
                f"{bold(npc.name)} · {escape(npc.summary)}",
                small(escape(npc.quirk or "No trait of their own.")),
            ]
    tabs = [
        button(
            tab.title(), "roster", tab, style=ButtonStyle.primary if tab is tier else ButtonStyle.secondary
        )
        for tab in Tier
    ]
    return cards(lines, ["Take one on with `/faceoff challenge npc:`"], rows=[tabs])
