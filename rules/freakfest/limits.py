"""The ranges that sheets and catalog entries keep to."""

from rules.refusal import Refusal

STATS = ("strength", "dexterity", "intelligence")
MOST_HEALTH = 999
#: With bare hands, as many as one Discord select can list.
MOST_GEAR = 24
MOST_RANKS = 40


def within(label: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise Refusal(f"{label} must be from {least} to {most}, not {value}.")


def check_stats(holder: object) -> None:
    for stat in STATS:
        within(stat.title(), getattr(holder, stat), -10, 30)
