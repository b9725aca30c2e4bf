"""/match log is read a page at a time."""

import re

import discord

from bot.demo.reading import labels_of, parts
from tests.support.scenes import face_off, undo
from tests.support.server import said, shown


def enabled(page):
    return [button.label for button in parts(shown(page)[-1], discord.Button) if not button.disabled]


async def test_turning_the_pages_either_way_gives_every_line_once(server):
    await face_off(server)
    lines = [f"line{number}" for number in range(120)]
    for turn, player in enumerate([server.ana, server.ben] * 2):
        post = "\n".join(lines[30 * turn : 30 * turn + 30])
        await server.slash(player, "match answer", choice="strike", post=post, dice=[10, 10])
    await undo(server)

    page = await server.slash(server.ana, "match log")
    backwards = [said(page)]
    while "Previous" in enabled(page):
        backwards.insert(0, said(page := await server.click(server.ana, "Previous", page)))
    forwards = [said(page)]
    while "Next" in enabled(page):
        forwards.append(said(page := await server.click(server.ana, "Next", page)))

    for pages in (backwards, forwards):
        assert re.findall(r"line\d+", "\n".join(pages)) == lines
        assert "\n".join(pages).count("undone: these dice are void") == 1


async def test_a_short_log_has_no_buttons(server):
    await server.slash(server.ana, "faceoff challenge")
    assert labels_of(shown(await server.slash(server.ana, "match log"))[-1]) == []
