"""Plain text into Markdown that shows it as it is, within Discord's limits."""

import re

_MARKUP = re.compile(r"[\\*_~|`\[\]<]|^[^\S\n]*+(?:[>#+-]|\d+(?=\.\s)\.)", re.MULTILINE)


def escape(text: str) -> str:
    """Text that no Markdown, mention or link syntax in it can act on."""
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)


def unescape(markdown: str) -> str:
    """The text that `escape` was given."""
    return re.sub(r"\\(.)", r"\1", markdown)


def bold(text: str) -> str:
    return f"**{escape(text)}**"


def small(markdown: str) -> str:
    return f"-# {markdown}"


def length(text: str) -> int:
    """As the strictest of Discord's counters sees it: an emoji can count twice."""
    return len(text.encode("utf-16-le", "replace")) // 2


def clip(text: str, limit: int) -> str:
    if length(text) <= limit:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"


def number(value: int) -> str:
    return str(value).replace("-", "−")


def percent(chance: float) -> str:
    """Two decimals at most, and never 0% or 100% for what is only nearly so."""
    text = f"{100 * chance:.2f}".rstrip("0").rstrip(".")
    if text in ("0", "100") and 1e-12 < chance < 1 - 1e-12:
        return "<0.01%" if text == "0" else ">99.99%"
    return f"{text}%"


def user(user_id: int) -> str:
    return f"<@{user_id}>"


def role(role_id: int) -> str:
    return f"<@&{role_id}>"


def channel(channel_id: int) -> str:
    return f"<#{channel_id}>"


def moment(seconds: float, style: str = "f") -> str:
    """A time that each reader sees in their own zone. The style `R` is relative."""
    return f"<t:{int(seconds)}:{style}>"
