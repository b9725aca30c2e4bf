"""Plain text into Markdown that shows it as it is, within Discord's limits."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate

#: A plain address. Discord shows it as it is, so an escape within it would break it.
URL = r"https?://(?:[^\s<>\[\]`*|\\]|\[\w*\](?!\())++"
_MARKUP = re.compile(rf"(?P<url>{URL})|[\\*_~|`\[\]<]|^[^\S\n]*+(?:[>#+-]|\d++(?=\.\s)\.)", re.MULTILINE)
_COMMAND = re.compile(r"(?<!\\)`/([a-z]+(?: [a-z]+)?)`")
_BARE_COMMAND = re.compile(r"“[^”]{0,100}”|(?<![^\s(])/([a-z]+)(?: ([a-z]+))?")


def escape(text: str) -> str:
    """Text that no Markdown, mention or masked link in it can act on."""
    return _MARKUP.sub(lambda found: found["url"] or f"{found[0][:-1]}\\{found[0][-1]}", text)


def linked(markdown: str, command_ids: Mapping[str, int]) -> str:
    """With each `/command` in backticks as Discord's clickable mention. Users' own backticks are escaped."""
    return _COMMAND.sub(lambda found: _mention(found[1], command_ids) or found[0], markdown)


def advice(text: str, command_ids: Mapping[str, int]) -> str:
    """The bot's own plain words, escaped, with the commands outside their quotations as mentions."""

    def link(found: re.Match[str]) -> str:
        group, sub = found[1] or "", found[2]
        if mention := _mention(f"{group} {sub}", command_ids):
            return mention
        mention = _mention(group, command_ids)
        return found[0].replace(f"/{group}", mention, 1) if mention else found[0]

    return _BARE_COMMAND.sub(link, escape(text))


def _mention(command: str, command_ids: Mapping[str, int]) -> str:
    return f"</{command}:{command_ids[command]}>" if command in command_ids else ""


def unescape(markdown: str) -> str:
    """The text that `escape` was given."""
    return re.sub(r"\\(.)", r"\1", markdown)


def bold(text: str) -> str:
    return f"**{escape(text)}**"


def small(markdown: str) -> str:
    return f"-# {markdown}"


def joined(*parts: str | None, by: str = " · ") -> str:
    """Join the parts that are not empty."""
    return by.join(filter(None, parts))


def length(text: str) -> int:
    """As the strictest of Discord's counters sees it: an emoji can count twice."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def fitting(lines: Sequence[str], room: int, gap: int) -> list[str]:
    """Return as many of the first lines as there is room for, with a gap after each."""
    return list(lines[: sum(used <= room for used in accumulate(length(line) + gap for line in lines))])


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


def address(guild_id: int, channel_id: int, message_id: int | None = None) -> str:
    """Of a channel, or of a message in it."""
    ids = filter(None, (guild_id, channel_id, message_id))
    return "https://discord.com/channels/" + "/".join(map(str, ids))


def listed(**lists: Sequence[str]) -> list[str]:
    """A line for each list that has anything in it: `**Gear:** Knife, Rope`."""
    return [f"**{label}:** {escape(', '.join(words))}" for label, words in lists.items() if words]
