import re

import discord

from bot.cogs.events import publishing
from bot.cogs.events.story import files
from bot.demo.reading import parts, text_of
from bot.lab.lab import Lab
from bot.services.admin.forget import forget_user
from rules.refusal import Refusal
from tests.bot.cogs.checks.sheets import call, party
from tests.bot.cogs.events.telling import in_order, menu, say, story, words
from tests.support.databases import contents
from tests.support.scenes import encounter, undo
from tests.support.server import plain, said, shown

PORTRAIT = "https://example.com/ana.png"


async def note(server, text, channel=None, **options):
    await server.slash(server.mod, "event note", text=text, channel=channel, **options)


async def choose(server, preview, placeholder, *labels, by=None):
    message = shown(preview)[-1]
    select = next(it for it in parts(message, discord.SelectMenu) if it.placeholder.startswith(placeholder))
    values = [option.value for option in select.options if option.label in labels]
    return await (by or server.mod).select(message, values, custom_id=select.custom_id)


def offered(preview):
    selects = parts(shown(preview)[-1], discord.SelectMenu)
    return [{option.label: option.default for option in select.options} for select in selects]


async def test_an_evening_is_told_by_days_and_scenes_without_the_refereeing(server):
    await server.slash(server.mod, "event start", name="Carnival")
    await server.freak_sheet(server.ana, portrait=PORTRAIT)
    await server.freak_sheet(server.ben)
    await note(server, "The gate *creaks*.", scene="The gate")
    card = await call(server, who="Ana", dc=5, reward="Baseball Bat", post="A booth stands open.")
    await server.click(server.ana, "Roll", card, dice=[15])
    await server.freak_sheet(cy := server.member("Cy"), "Wren")
    await server.slash(cy, "roll", dice="1d6", post="I toss a coin.")
    await server.slash(server.mod, "mod damage", targets="Ben", amount="19")
    await server.slash(server.mod, "mod day")
    await undo(server)
    await server.slash(server.mod, "mod day", days=2)
    await server.slash(server.mod, "freakfest start", title="The big top", turn_limit="1h")
    await server.slash(server.ana, "match join")
    await server.slash(server.ben, "match join", side="Rivals")
    await server.slash(server.mod, "match begin", dice=[19, 2])
    await server.env.advance_time(2800)
    await server.slash(server.ana, "match dispute", reason="Unfair")
    await server.slash(server.mod, "mod resume")
    await server.slash(server.mod, "mod damage", targets="Ana", amount="7")
    await undo(server)
    await note(server, "The lights go out.")
    await server.slash(server.ana, "freakfest attack", target="Ben", post="She swings.", dice=[19, 3, 3])
    await server.slash(server.ben, "match answer", choice="dodge", post="He ducks, late.", dice=[1])
    await server.slash(server.mod, "mod end")
    await note(server, "Dawn.")
    await server.slash(server.mod, "event end")

    page = await story(server)
    text = words(page)
    assert in_order(
        text,
        *("Day 1", "Scene 1 The gate", "The gate creaks.", "A booth stands open.", "Ana rolls 17: success"),
        *(
            "Wren\nI toss a coin.",
            "Wren rolls",
            "Day 3",
            "Scene 2 The big top",
            "The lights go out.",
            "She swings.",
        ),
        *("He ducks, late.", "Ana hits Ben", "Scene 3", "Dawn.", "The cast", "What was found", "Who fell"),
    )
    assert re.search(r"<summary><strong>Ana hits Ben</strong>[^\n]*</summary><p>hard hit d20 19", page)
    assert re.search(rf'<img src="{PORTRAIT}"[^\n]*Ana</bdi></h4><div><p dir="auto">She swings.', page)
    assert "Ana\nBaseball Bat" in text and re.search(r"Ben was knocked out\nAna hits Ben.*The big top", text)
    for business in ("joins", "Reminder", "Unfair", "moderator", "takes 7", "Day 2"):
        assert business not in text
    assert "<script" not in page and set(re.findall(r'(?:src|href)="([^#][^"]*)', page)) == {PORTRAIT}

    markdown = await story(server, format="markdown")
    assert in_order(
        markdown, "## Day 3", "### Scene 2: The big top", "**Ana**\n\n> She swings.", "<sub>hard hit"
    )

    recap = next(message for message in server.public() if message.attachments)
    assert await recap.attachments[0].read() == page.encode()
    assert "Knocked out: Ben · Ana hits Ben" in plain(recap)
    by_id = {str(message.id): plain(message) for message in server.public()}
    gate, check, fight, dawn = (by_id[it] for it in re.findall(r"\[Read\]\(\S+/(\d+)\)", text_of(recap)))
    assert "creaks" in gate and "booth" in check and "nitiative" in fight and "Dawn" in dawn


async def test_a_story_has_what_its_channel_may_see_and_what_a_moderator_releases(server):
    await party(server)
    den, staff = server.private_channel("den", server.ben), server.private_channel("staff")
    shut = {server.mod: discord.PermissionOverwrite(view_channel=False)}
    shut[server.guild.default_role] = shut[server.mod]
    shut[server.guild.me] = shut[server.ben] = discord.PermissionOverwrite(view_channel=True)
    attic = server.guild.create_text_channel("attic", overwrites=shut)
    await server.slash(server.mod, "event start", name="Carnival")
    await note(server, "In the open.", scene="Gate")
    await note(server, "Dull.", scene="Queue")
    await note(server, "A bite.", den, scene="Den")
    await note(server, "The plan.", staff, scene="Plot")
    await server.slash(server.ben, "roll", dice="1d6", post="Alone up here.", channel=attic)
    for reader in (server.ben, server.mod):
        assert not re.search("bite|plan|Alone", words(await story(server, reader)))
    assert "A bite." in await story(server, server.ben, channel=den)

    preview = await server.slash(server.mod, "event end", preview=True)
    assert offered(preview) == [{"Gate": True, "Queue": True}, {"Den": False, "Plot": False}]
    preview = await choose(server, await choose(server, preview, "Scenes", "Gate"), "Private", "Den")
    await note(server, "A second bite.", den)
    form = await server.click(server.mod, "Opening", preview)
    preview = await server.mod.submit_modal(form, {"opening": "It began with *rain*."})
    assert "It began with rain." in said(preview)
    await server.click(server.mod, "End the event", preview)

    posted = next(message for message in server.public() if message.attachments)
    text = words((await posted.attachments[0].read()).decode())
    assert in_order(text, "It began with rain.", "In the open.", "A bite.")
    assert not re.search("Dull|Queue|plan|Alone|second", text + plain(posted))

    again = await server.click(
        server.mod, "Opening and scenes", await server.slash(server.mod, "event story")
    )
    await server.click(server.mod, "Save", await choose(server, again, "Private"))
    assert "bite" not in await story(server) and not any(it.attachments for it in server.public())


async def test_what_is_released_or_written_in_a_private_channel_stays_there(server):
    den, staff = server.private_channel("den", server.ben), server.private_channel("staff")
    await server.slash(server.mod, "event start", name="Carnival")
    await note(server, "The plan.", staff, scene="Plot")
    preview = await server.slash(server.mod, "event end", preview=True, channel=den)
    form = await server.click(server.mod, "Opening", await choose(server, preview, "Private", "Plot"))
    preview = await server.mod.submit_modal(form, {"opening": "Ben is the mole."})
    await server.click(server.mod, "End the event", preview)
    assert in_order(await story(server, server.ben, channel=den), "mole", "The plan.")
    assert not re.search(
        "mole|plan", words(await story(server)) + said(await server.slash(server.ana, "event recap"))
    )


async def test_the_preview_keeps_the_reward_and_pages_its_scenes(server):
    await party(server)
    await server.slash(server.mod, "event start", name="Carnival")
    await server.slash(server.ana, "check", stat="dex")
    for number in range(26):
        await note(server, "Words.", scene=f"Room {number}")
    preview = await server.slash(server.mod, "event end", preview=True, reward="5 coins")
    preview = await choose(server, await server.click(server.mod, "Next", preview), "Scenes")
    assert offered(preview) == [{"Room 25": False}] and "25 of 26" in said(preview)
    await server.click(server.mod, "End the event", preview)
    assert "5 coins for each" in server.last


async def test_any_message_can_be_added_once_in_its_place_and_taken_out_again(server):
    await party(server)
    early = await say(server, server.mod, "Long ago.")
    assert "No event is going" in said(await menu(server, server.mod, "Add to the story", early))
    assert "Words to keep" in await server.refused(server.mod, "event note", text="Words to keep")
    await server.slash(server.mod, "event start", name="Carnival")
    proxied = await server.guild.create_webhook(server.channel).send("*Boo.*", username="Ben | Hollow Co")
    own = await say(server, server.ana, "I scream.")
    await note(server, "Silence.")
    assert "Only a moderator" in said(await menu(server, server.ana, "Add to the story", own))
    assert "bot’s own" in said(await menu(server, server.mod, "Add to the story", server.public()[-1]))
    for message in (own, proxied, proxied):
        await menu(server, server.mod, "Add to the story", message)
    added = await menu(server, server.mod, "Add to the story", early)

    text = words(await story(server))
    assert in_order(text, "Long ago.", "Ben\nBoo.", "Ana\nI scream.", "Silence.") and text.count("Boo") == 1
    await server.click(server.mod, "Undo", added)
    await undo(server)
    assert not re.search("Long ago|Silence", await story(server))


async def test_a_message_that_is_a_moves_post_is_told_once(server):
    await encounter(server)
    await server.slash(server.mod, "event start", name="Carnival")
    message = await say(server, server.ana, "I wait.")
    await menu(server, server.ana, "Use as my post", message)
    await menu(server, server.mod, "Add to the story", message)
    await server.slash(server.ana, "freakfest pass")
    await server.slash(server.mod, "mod end")
    assert (await story(server)).count("I wait.") == 1


async def test_a_story_that_is_too_large_goes_out_a_day_to_a_file(server, monkeypatch):
    await server.slash(server.mod, "event start", name="The Carnival")
    for _ in range(2):
        await note(server, "word " * 790)
        await server.slash(server.mod, "mod day")
    monkeypatch.setattr(files, "MOST_BYTES", len((await story(server)).encode()) - 100)
    names = ["the-carnival-day-1.html", "the-carnival-day-2.html"]
    answers = shown(await server.slash(server.ana, "event story"))
    assert [file.filename for message in answers for file in message.attachments] == names
    await server.slash(server.mod, "event end")
    assert [file.filename for message in server.public() for file in message.attachments] == names


async def test_an_event_ends_though_the_worker_cannot_make_its_story(server, monkeypatch):
    async def overrun(*_):
        raise Refusal("That took too long.")

    await server.slash(server.mod, "event start", name="Carnival")
    await note(server, "Words.")
    monkeypatch.setattr(Lab, "run", overrun)
    assert "no story with it" in said(await server.slash(server.mod, "event end"))
    assert "ends the event" in server.last


async def test_a_large_file_follows_its_recap_and_is_never_stored(server, monkeypatch):
    monkeypatch.setattr(publishing, "_MOST_STORED", 10)
    await server.slash(server.mod, "event start", name="Carnival")
    await note(server, "Words.")
    await server.slash(server.mod, "event end")
    assert server.last == "The story." and server.public()[-1].attachments


async def test_forgetting_reaches_passages_openings_releases_and_struck_words(server):
    await server.freak_sheet(server.ana, "Zelda")
    den, referee = server.private_channel("den", server.ana), server.member("Quentin", server.staff)
    await server.slash(server.mod, "event start", name="Carnival")
    await note(server, "Zelda trips.", den, scene="Zelda’s fall")
    await note(server, "Staff only.", server.private_channel("staff"), scene="Plot")
    await menu(server, server.mod, "Add to the story", await say(server, server.ana, "My own words"))
    for command, options in (("roll", {"dice": "1d6"}), ("check", {"stat": "dex"})):
        await server.slash(server.ana, command, post="More own words", **options)
        await menu(server, server.mod, "Strike this post", server.public()[-1])
    preview = await server.slash(server.mod, "event end", preview=True, channel=den)
    await choose(server, preview, "Private", "Plot")
    for is_saved in (True, False):
        preview = await server.slash(referee, "event story", channel=den)
        preview = await choose(
            server, await server.click(referee, "Opening and scenes", preview), "Private", "Plot", by=referee
        )
        form = await server.click(referee, "Opening", preview)
        preview = await referee.submit_modal(form, {"opening": "Zelda came at dusk."})
        await server.click(referee, "Save", preview) if is_saved else None

    await forget_user(server.env.bot.referee, server.ana.id)
    left = str(await contents(server.url))
    assert not any(word in left for word in ("Zelda", "own words", str(server.ana.id))) and "at dusk" in left
    await forget_user(server.env.bot.referee, referee.id)
    assert "at dusk" not in str(await contents(server.url))
