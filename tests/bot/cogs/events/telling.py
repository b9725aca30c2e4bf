"""Reading a story back."""

import re
from html import unescape

from tests.support.server import shown


async def story(server, actor=None, **options):
    return (await server.file(actor or server.ana, "event story", **options)).decode()


def words(page):
    """An HTML story's text, a line to each of its blocks."""
    return unescape(re.sub(r"<[^>]+>", "", re.sub(r"</(summary|h4|dt)>", "\n", page.partition("<body>")[2])))


def in_order(text, *parts):
    assert not [part for part in parts if part not in text], text
    places = [text.index(part) for part in parts]
    return places == sorted(places)


async def say(server, actor, text, channel=None):
    return await actor.send(channel or server.channel, text)


async def menu(server, actor, name, message, channel=None):
    result = await actor.context_menu(channel or server.channel, name, message)
    assert result.acknowledged and all(it.flags.ephemeral for it in shown(result))
    return result
