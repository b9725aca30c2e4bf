"""The words that a ping's notification shows."""

import re
from collections.abc import Sequence

import discord

from bot.views.cards import Card
from bot.views.text import clip, joined, role, user

#: So many mentions and a headline fit a plain message.
_MOST_MENTIONS, _HEADLINE = 60, 300
#: Small print, and a post with its author.
_NO_HEADLINE = ("-#", ">", "✍️")
_MENTION = re.compile(r"(?<!\\)<@&?\d+>")


def calls_for(pages: Sequence[Card], mentions: discord.AllowedMentions) -> list[Card]:
    """Return plain messages that ping those whom cards mention, since a card's notification has no text."""
    lines = [line for card in pages if not card.plain for block in card.blocks for line in block.splitlines()]
    users, roles = (() if isinstance(it, bool) else it for it in (mentions.users, mentions.roles))
    wanted = {*(user(it.id) for it in users), *(role(it.id) for it in roles)}
    called = (
        [it for it in dict.fromkeys(_MENTION.findall("\n".join(lines))) if it in wanted] if wanted else []
    )
    if not called:
        return []
    worded = (line for line in lines if not line.startswith(_NO_HEADLINE) and _MENTION.sub("", line).strip())
    headline = clip(next(worded, "This concerns you.").lstrip("# "), _HEADLINE)
    named = _MENTION.findall(headline)
    others = [mention for mention in called if mention not in named]
    groups = [others[start : start + _MOST_MENTIONS] for start in range(0, len(others), _MOST_MENTIONS)]
    return [Card([joined(headline, " ".join(group), by="\n")], plain=True) for group in groups or [[]]]
