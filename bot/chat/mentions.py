"""Mentions and server emoji in what people type, which Discord sends as ids."""

import re
from contextlib import suppress
from typing import Any

import discord

from bot.chat.audiences import HIDDEN_NAME
from bot.chat.faults import DISCORD_FAULTS

#: Each costs a request, as the bot has no list of a server's members.
_MOST_LOOKED_UP = 3
_MENTION = re.compile(r"<(@!?|@&|#)(\d{1,20})>")
_UNNAMED = ("@someone", "#a-channel")
_EMPHASIS = re.compile(r"[\\*_~|]")
_EMOJI = re.compile(r"<a?(:\w{2,32}:)\d{1,20}>")


async def in_words(text: str, interaction: discord.Interaction[Any], *, is_post: bool = False) -> str:
    """With names for ids. A post keeps its emoji, and the mentions that cannot be named."""
    if "<" not in text:
        return text
    names = {found[0]: _name(found[1], int(found[2]), interaction) for found in _MENTION.finditer(text)}
    strangers = [
        mention for mention, name in names.items() if name is None and mention[1:3] != "@&" and "@" in mention
    ]
    for mention in strangers[:_MOST_LOOKED_UP] if interaction.guild else ():
        assert interaction.guild is not None
        with suppress(*DISCORD_FAULTS):
            member = await interaction.guild.fetch_member(int(mention.strip("<@!>")))
            names[mention] = f"@{member.display_name}"
    if is_post:
        return _MENTION.sub(lambda found: _EMPHASIS.sub(r"\\\g<0>", names[found[0]] or found[0]), text)
    return _EMOJI.sub(r"\1", _MENTION.sub(lambda found: names[found[0]] or _UNNAMED[found[1] == "#"], text))


def _name(kind: str, id_: int, interaction: discord.Interaction[Any]) -> str | None:
    guild, sent = interaction.guild, dict[str, Any](interaction.data or {})
    if kind == "#":
        channel = guild.get_channel_or_thread(id_) if guild else None
        return f"#{channel.name}" if channel and channel.name != HIDDEN_NAME else None
    if kind == "@&":
        role = guild.get_role(id_) if guild else None
        return f"@{role.name.lstrip('@')}" if role else None
    known = interaction.user if interaction.user.id == id_ else guild.get_member(id_) if guild else None
    resolved = sent.get("resolved", {})
    member, user = (resolved.get(part, {}).get(str(id_), {}) for part in ("members", "users"))
    name = (
        member.get("nick")
        or user.get("global_name")
        or user.get("username")
        or (known and known.display_name)
    )
    return f"@{name}" if name else None
