"""Turn limits as people write them."""

import re

from rules.refusal import Refusal

_UNITS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60}
_PART = r"([0-9]{1,6}(?:\.[0-9]{1,3})?)(w(?:eeks?|ks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?)"
_SHORTEST, _LONGEST = 60, 30 * 86_400


def read_limit(text: str) -> int | None:
    """Seconds from `10m`, `1h 30m` or `3 days`; None from `off`."""
    typed = "".join(text.lower().split())
    if typed in ("off", "none", "no", "0"):
        return None
    if (seconds := read_span(text)) is None:
        raise Refusal(f"“{text[:40]}” is not a turn limit. Write it as 10m, 24h, 3d or off.")
    if not _SHORTEST <= seconds <= _LONGEST:
        raise Refusal("A turn limit is from 1 minute to 30 days, or off.")
    return seconds


def read_span(text: str) -> int | None:
    """Return the seconds of a length of time, or None if the text is not one."""
    typed = "".join(text.lower().split())
    if not re.fullmatch(f"(?:{_PART})+", typed):
        return None
    by_letter = {name[0]: length for name, length in _UNITS.items()}
    return round(sum(float(number) * by_letter[unit[0]] for number, unit in re.findall(_PART, typed)))


def write_limit(seconds: int | None) -> str:
    if seconds is None:
        return "off"
    parts = []
    for name in ("day", "hour", "minute"):
        number, seconds = divmod(seconds, _UNITS[name])
        if number:
            parts.append(f"{number}{name[0]}")
    return " ".join(parts)
