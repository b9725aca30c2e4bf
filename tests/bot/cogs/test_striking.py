import discord
import pytest

from bot.demo.reading import labels_of, parts, text_of
from tests.bot.cogs.checks.sheets import call, party
from tests.bot.cogs.events.telling import menu, say, story
from tests.support.databases import sql
from tests.support.scenes import encounter, log_channel, undo
from tests.support.server import plain, said, shown

LONG = "\n".join(f"Rude line {number} 😀😀😀😀😀 ___" for number in range(160))


def showing(server, words="Rude"):
    return [message for message in server.public() if words in plain(message)]


def channel_reads(server):
    return [(text_of(message), labels_of(message)) for message in server.public()]


async def strike(server, actor, message=None):
    return await menu(server, actor, "Strike this post", message or showing(server)[0])


async def record(server, actor):
    exports = [await server.file(actor, "match export", format=it) for it in ("json", "markdown", "csv")]
    return said(await server.slash(actor, "match log")) + b"".join(exports).decode()


async def test_a_moves_post_leaves_the_message_the_log_the_exports_and_the_story_until_undone(server):
    await encounter(server)
    log = await log_channel(server)
    await server.slash(server.mod, "event start", name="Carnival")
    await server.slash(server.ana, "freakfest attack", target="Ben", post="Rude *words*", dice=[15])
    (message,), before = showing(server), await server.seats()
    assert "Only its author" in said(await strike(server, server.ben))

    struck = await strike(server, server.mod)
    assert not showing(server) and "Ana attacks Ben" in plain(showing(server, "Post struck")[0])
    assert "Rude" not in await record(server, server.ben) and await server.seats() == before
    logged = "\n".join(map(plain, server.public(log)))
    assert "strikes a post by Ana" in logged and "Rude *words*" in logged
    assert not labels_of(shown(await strike(server, server.ana, message))[-1])

    await server.slash(server.ben, "match answer", choice="dodge")
    await server.slash(server.mod, "mod end")
    assert not showing(server) and "Rude" not in await story(server)
    assert "Rude" in said(await strike(server, server.mod, message))

    await server.click(server.mod, "Undo", struck)
    assert [it.id for it in showing(server)] == [message.id] and not showing(server, "Post struck")
    assert "Rude" in await record(server, server.ben) and "Rude <em>words</em>" in await story(server)


async def by_a_deed(server, post):
    await server.slash(server.mod, "mod give", character="Ana", item="5 coins")
    await server.slash(server.ana, "freakfest pay", target="Ben", amount=1, post=post)


async def by_a_move(server, post):
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ana, "match join")
    await server.slash(server.ben, "match join", side="Rivals")
    await server.slash(server.mod, "match begin", dice=[19, 2])
    await server.slash(server.ana, "freakfest pass", post=post)


PLACES = {
    "a move": by_a_move,
    "a deed": by_a_deed,
    "a check": lambda server, post: server.slash(server.ana, "check", stat="dex", against="Ben", post=post),
    "a roll": lambda server, post: server.slash(server.ana, "roll", dice="1d6", post=post),
    "a whiff": lambda server, post: server.slash(server.ana, "whiff", post=post),
    "a question": lambda server, post: server.slash(server.ana, "freakfest other", post=post),
    "a note": lambda server, post: server.slash(server.mod, "event note", text=post),
}


@pytest.mark.parametrize("place", PLACES)
async def test_its_author_strikes_a_post_of_several_messages_anywhere_and_puts_it_back(server, place):
    await party(server)
    await server.slash(server.mod, "event start", name="Carnival")
    await PLACES[place](server, LONG[:4000])
    author, before = server.mod if place == "a note" else server.ana, channel_reads(server)
    assert len(showing(server)) > 1

    struck = await strike(server, author, showing(server)[-1])
    assert not showing(server) and "Rude" not in await story(server) and "could not" not in said(struck)
    assert "Rude" not in said(await server.slash(server.mod, "inbox"))
    await server.restart()
    await server.click(author, "Undo", struck)
    assert channel_reads(server) == before


async def test_a_checks_card_stays_struck_as_it_fills_and_the_recap_does_not_quote_it(server):
    await party(server)
    await server.slash(server.mod, "event start", name="Carnival")
    card = await call(server, dc=10, post="Rude words")
    await strike(server, server.mod)
    await server.click(server.ana, "Roll", card, dice=[12])
    assert "Ana rolls 14" in server.last and not showing(server)
    assert "Rude" not in said(await server.slash(server.ana, "event recap")) + await story(server)


async def test_a_select_asks_which_of_several_and_an_author_is_offered_only_their_own(server):
    await encounter(server)
    await server.slash(server.ben, "match plan", choice="pass", post="Rude of Ben")
    await server.slash(server.ana, "freakfest pass", post="Rude of Ana")
    (message,) = showing(server)
    asked = shown(await strike(server, server.mod))[-1]
    (select,) = parts(asked, discord.SelectMenu)
    assert [it.label for it in select.options] == ["Ana", "Ben"]
    struck = await server.mod.select(asked, [select.options[1].value], custom_id=select.custom_id)
    assert "Rude of Ana" in plain(showing(server)[0]) and not showing(server, "Rude of Ben")

    await strike(server, server.ana, showing(server)[0])
    await server.click(server.mod, "Undo", struck)
    assert showing(server, "Rude of Ben")[0].id == message.id and not showing(server, "Rude of Ana")


async def test_undoing_the_move_does_not_send_a_struck_draft_out_again(server):
    await encounter(server)
    form = await server.slash(server.ana, "match write")
    await server.ana.submit_modal(form, {"post": "Rude draft"})
    await server.slash(server.ana, "freakfest pass", post="Rude post")
    await strike(server, server.mod)
    await undo(server)
    await server.slash(server.ana, "freakfest pass")
    assert not showing(server) and not showing(server, "struck")[1:]


async def test_a_message_that_was_taken_as_a_post_is_struck_from_the_record(server):
    await encounter(server)
    await server.slash(server.mod, "event start", name="Carnival")
    message = await say(server, server.ana, "Rude words")
    await menu(server, server.ana, "Use as my post", message)
    await server.slash(server.ana, "freakfest pass")
    struck = await strike(server, server.ana, showing(server, "their post")[0])
    assert "not the bot’s" in said(struck) and "Rude" not in await record(server, server.ben)
    await server.click(server.ana, "Undo", struck)

    await menu(server, server.mod, "Add to the story", message)
    await strike(server, server.mod, message)
    assert "Rude" not in await record(server, server.ben) + await story(server)
    assert "struck" in said(await menu(server, server.mod, "Add to the story", message))
    assert "no post" in said(await strike(server, server.mod, await say(server, server.ben, "Hello")))


async def test_a_post_from_before_messages_were_on_record_is_found_by_its_words(server):
    await encounter(server)
    await server.slash(server.ana, "freakfest pass", post="Rude words")
    await server.slash(server.ben, "freakfest pass", post="Kind words")
    await sql(server.url, "DELETE FROM post_messages")
    await strike(server, server.mod)
    assert not showing(server) and "Kind" in (told := await record(server, server.ben)) and "Rude" not in told


async def test_the_edit_needs_no_right_to_read_history_and_one_that_is_refused_is_told(server):
    await party(server)
    for post in ("Rude words", "Worse words"):
        await server.slash(server.ana, "roll", dice="1d6", post=post)
    rude, worse = showing(server, "words")
    path = f"/channels/{server.channel.id}/messages"
    server.env.inject_error("GET", f"{path}/{rude.id}", status=403, code=50001)
    await strike(server, server.mod, rude)
    assert not showing(server)
    server.env.inject_error("PATCH", f"{path}/{worse.id}", status=400, code=50083)
    assert "would not let the bot edit" in said(await strike(server, server.mod, worse))


async def test_a_message_keeps_its_file(server):
    await server.slash(server.ana, "roll", dice="1000d1000", post="Rude words")
    await strike(server, server.ana)
    assert not showing(server) and [it.filename for it in server.public()[-1].attachments] == ["roll.txt"]
