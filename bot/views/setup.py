"""A server's settings."""

from collections.abc import Sequence

from bot.referee.durations import write_limit
from bot.referee.server import ServerSettings
from bot.views.cards import Accent, Card, cards
from bot.views.text import channel, escape, role


def settings_cards(settings: ServerSettings, problems: Sequence[str]) -> list[Card]:
    also = f" and {role(settings.moderator_role)}" if settings.moderator_role else ""
    rules = ", ".join(f"{name}: {value}" for name, value in settings.house_rules.items())
    return cards(
        [
            f"**Moderators:** those with Manage Server{also}",
            f"**Log channel:** {channel(settings.log_channel) if settings.log_channel else 'none'}",
            f"**Sheet approval:** {'on' if settings.approval else 'off'}",
            f"**Default turn limit:** {write_limit(settings.turn_limit)}",
            f"**NPC numbers:** {'hidden' if settings.hide_npcs else 'shown'}",
            f"**House rules:** {escape(rules) or 'none'}",
        ],
        [f"⚠️ {escape(problem)}" for problem in problems]
        or ["✅ The bot has every permission that it needs here."],
        accent=Accent.WAITING if problems else Accent.DONE,
    )
