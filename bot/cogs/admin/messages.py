"""A server's settings."""

from collections.abc import Sequence

from bot.referee.durations import write_limit
from bot.referee.match import Pace
from bot.referee.server import ServerSettings
from bot.views.cards import Accent, Card, cards
from bot.views.text import channel, escape, role, small


def settings_cards(
    settings: ServerSettings, problems: Sequence[str], before: ServerSettings | None = None
) -> list[Card]:
    """What differs from `before` also says what it was."""
    now, then = _values(settings), _values(before or settings)
    return cards(
        [
            f"**{label}:** {value}" + ("" if value == then[label] else "\n" + small(f"It was: {then[label]}"))
            for label, value in now.items()
        ],
        [f"⚠️ {escape(problem)}" for problem in problems]
        or ["✅ The bot has every permission that it needs here."],
        accent=Accent.WAITING if problems else Accent.DONE,
    )


def _values(settings: ServerSettings) -> dict[str, str]:
    also = f" and {role(settings.moderator_role)}" if settings.moderator_role else ""
    chosen = settings.house_rules | ({"pace": settings.pace} if settings.pace is Pace.ROUNDS else {})
    rules = ", ".join(f"{name}: {value}" for name, value in chosen.items())
    return {
        "Moderators": f"those with Manage Server{also}",
        "Log channel": channel(settings.log_channel) if settings.log_channel else "none",
        "Sheet approval": "on" if settings.approval else "off",
        "Default turn limit": write_limit(settings.turn_limit),
        "NPC numbers": "hidden" if settings.hide_npcs else "shown",
        "House rules": escape(rules) or "none",
    }
