"""What changes a story after the fact: a preview's choices, a strike, and what is added late."""

import re

import discord
import pytest

from bot.demo.reading import parts
from tests.bot.cogs.checks.sheets import party
from tests.bot.cogs.events.telling import in_order, menu, say, story, words
from tests.bot.cogs.events.test_story import choose, note, offered
from tests.support.scenes import encounter, undo
from tests.support.server import plain, said, shown


async def preview_of(server):
    return await server.click(server.mod, "Opening and scenes", await server.slash(server.mod, "event story"))


def message_with(server, text):
    return next(it for it in server.public() if text in plain(it))


async def test_a_preview_changes_nothing_until_it_is_confirmed_and_that_can_be_undone(server):
    await party(server)
    den = server.private_channel("den", server.ben)
    await server.slash(server.mod, "event start", name="Carnival")
    await note(server, "Embarrassing.", scene="Cut")
    await server.slash(server.mod, "mod damage", targets="Ana", amount="60", reason="A banana")
    await note(server, "A bite.", den, scene="Den")
    await server.slash(server.mod, "mod damage", targets="Ben", amount="60", reason="A wolf", channel=den)
    before = await story(server)
    assert in_order(words(before), "Embarrassing.", "A banana.", "Ana dies.")

    await server.click(server.mod, "Cancel", await choose(server, await preview_of(server), "Private", "Den"))
    preview = await preview_of(server)
    assert offered(preview) == [{"Cut": True}, {"Den": False}]
    preview = await choose(server, await choose(server, preview, "Scenes"), "Private", "Den")
    preview = await server.mod.submit_modal(
        await server.click(server.mod, "Opening", preview), {"opening": "Rain."}
    )
    assert await story(server) == before
    assert not re.search("Den|Rain|wolf", said(await server.slash(server.ana, "event recap")))

    await server.restart()
    await server.click(server.mod, "Save", preview)
    text = words(await story(server))
    assert in_order(text, "Rain.", "A bite.", "Ben dies.", "Who fell", "Ana died", "Ben died\nA wolf")
    assert not re.search("Embarrassing|banana", text)
    await undo(server)
    assert await story(server) == before

    await server.click(server.mod, "Save", await choose(server, await preview_of(server), "Scenes"))
    await note(server, "Later.")
    text = words(await story(server))
    assert "Later." in text and "Embarrassing" not in text
    assert offered(await preview_of(server))[0] == {"Cut": False, "Later.": True}


async def test_an_open_fight_is_told_so_far_and_its_private_stretch_can_be_released_in_its_place(server):
    await server.slash(server.mod, "event start", name="Carnival")
    await encounter(server)
    den = server.private_channel("den", server.ana, server.ben)
    await server.slash(server.ana, "freakfest pass", post="One.")
    await server.slash(server.mod, "mod move", match="1", channel=den)
    await server.slash(server.ben, "freakfest pass", post="Two.", channel=den)
    preview = await preview_of(server)
    assert "once it has ended" in said(preview) and not offered(preview)
    await server.slash(server.mod, "mod move", match="1")
    await server.slash(server.ana, "freakfest pass", post="Three.")
    await server.slash(server.mod, "mod damage", targets="Ben", amount="60", reason="The tent pole falls")
    text = words(await story(server))
    assert (
        in_order(text, "Ana and Ben roll for initiative", "One.", "Round 2", "Three.") and "Two." not in text
    )

    preview = await server.slash(server.mod, "event end", preview=True)
    assert "Still open" in said(preview)
    preview = await choose(server, preview, "Private", "Part of Freak Fest encounter")
    await server.click(
        server.mod, "End only the event", await server.click(server.mod, "End the event", preview)
    )
    recap = message_with(server, "What happened")
    assert "still open" in plain(recap) and "Died: Ben · The tent pole falls" in plain(recap)
    text = words((await recap.attachments[0].read()).decode())
    assert in_order(text, "One.", "Two.", "Round 2", "Three.", "The tent pole falls.", "for 60. Ben dies.")


async def test_the_winner_of_two_ends_posts_the_file_and_a_strike_takes_it_back(server):
    await party(server)
    await server.slash(server.mod, "event start", name="Carnival")
    await note(server, "Rude note", scene="Rude title")
    await server.slash(server.mod, "mod day", reason="they sleep")
    await server.slash(server.ana, "roll", dice="1d6", post="Rude roll")
    await server.slash(server.ben, "freakfest other", post="I try the door.")
    previews = [shown(await server.slash(server.mod, "event end", preview=True))[-1] for _ in range(2)]
    await server.at_once(*(server.mod.click(it, label="End the event") for it in previews))
    (recap,) = (it for it in server.public() if it.attachments)
    text = words((await recap.attachments[0].read()).decode())
    assert in_order(text, "Rude title", "They sleep.", "Day 2", "I try the door.") and "moderator" not in text

    assert "dice stand" in said(
        await menu(server, server.ana, "Strike this post", message_with(server, "Rude roll"))
    )
    assert not any(it.attachments for it in server.public())
    struck = await menu(server, server.mod, "Strike this post", message_with(server, "Rude note"))
    assert "dice" not in said(struck)
    assert "Rude" not in "".join(map(plain, server.public())) + await story(server)
    await server.click(server.mod, "Undo", struck)
    assert "Rude title" in plain(message_with(server, "Rude note")) and "Rude title" in await story(server)


async def test_an_added_message_gets_its_speaker_and_goes_to_the_latest_event_if_none_is_going(server):
    await party(server)
    await server.freak_sheet(server.ana, "Second")
    await server.slash(server.mod, "event start", name="Carnival")
    await server.slash(server.mod, "event end")
    await server.env.advance_time(60)

    async def add(message):
        return await menu(server, server.mod, "Add to the story", message)

    added = await add(await say(server, server.ana, "I wave."))
    assert "has ended" in said(added) and offered(added)[0].keys() == {"Narration", "Ana", "Second"}
    (select,) = parts(shown(added)[-1], discord.SelectMenu)
    await server.mod.select(shown(added)[-1], ["=Ana"], custom_id=select.custom_id)
    assert "as narration" in said(
        await add(await say(server, server.member("Quentin", server.staff), "Dusk."))
    )
    await add(await server.guild.create_webhook(server.channel).send("Boo.", username="Ringmaster | NPC"))
    await note(server, "The end.")
    assert "ends the story of “Carnival”" in server.last
    text = words(await story(server))
    assert in_order(text, "Ana\nI wave.", "Dusk.", "Ringmaster\nBoo.", "Epilogue", "The end.")
    assert "Ringmaster" in text.partition("The cast")[2]
    await server.slash(server.mod, "event start", name="Next")
    assert not re.search("wave|The end", words(await story(server)))


@pytest.mark.parametrize("by_undo", [False, True])
async def test_taking_back_a_release_takes_back_the_recap_that_had_it(server, by_undo):
    await party(server)
    den = server.private_channel("den", server.ben)
    await server.slash(server.mod, "event start", name="Carnival")
    await note(server, "Lights.", scene="Midway")
    await note(server, "A bite.", den, scene="Den")
    await server.slash(server.mod, "mod damage", targets="Ben", amount="60", reason="A wolf", channel=den)
    preview = await choose(
        server, await server.slash(server.mod, "event end", preview=True), "Private", "Den"
    )
    await server.click(server.mod, "End the event", preview)
    assert "A wolf" in "".join(map(plain, server.public()))

    if by_undo:
        assert "the end of" in said(await undo(server)) and "the choice of" in said(await undo(server))
    else:
        await server.click(server.mod, "Save", await choose(server, await preview_of(server), "Private"))

    channel = "".join(map(plain, server.public()))
    assert "taken this back" in channel and not re.search("Den|wolf", channel)
    assert not any(it.attachments for it in server.public())
