"""Reading a private panel."""

import re

import discord

from bot.demo.reading import labels_of, parts, text_of
from tests.support.server import said, shown
from tests.support.tree import selects

#: A phone shows about 36 characters to a line, and 27 lines. A row of controls takes two.
_WIDTH, _HEIGHT = 36, 27


def labels(result):
    return labels_of(shown(result)[-1])


def options(result, field):
    (select,) = (it for it in selects(shown(result)[-1]) if it.custom_id.endswith(f":{field}"))
    return [option.label.partition(": ")[2] or option.label for option in select.options]


def fits_a_phone(result):
    message = shown(result)[-1]
    text = re.sub(r"\(https://\S+\)|[*\[\]]|-# ", "", re.sub(r"<[^>]+>", "x" * 10, text_of(message)))
    lines = sum(1 + len(line) // _WIDTH for line in text.splitlines())
    return lines + 2 * len(parts(message, discord.ActionRow)) <= _HEIGHT


async def press(server, actor, *path, channel=None):
    """Open /play and press on. A pair is a select's field and what to pick in it."""
    result = await server.slash(actor, "play", channel=channel)
    for step in path:
        assert shown(result)[-1].flags.ephemeral and fits_a_phone(result), said(result)
        result = await (
            server.click(actor, step, result) if isinstance(step, str) else server.pick(actor, result, *step)
        )
    return result


async def twice(server, actor, label, panel):
    """Press a button twice before the bot has seen either press, and return all that it answers."""
    message = shown(panel)[-1]
    results = await server.at_once(*(actor.click(message, label=label) for _ in range(2)))
    return "\n".join(map(said, results))
