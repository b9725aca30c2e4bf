"""A moderator clears the night's work from one screen."""

import discord
import pytest

from bot.demo.reading import labels_of, text_of
from bot.services.admin.forget import forget_user
from tests.bot.cogs.play.panels import fits_a_phone, labels, press, twice
from tests.support.channels import refuse
from tests.support.scenes import HOUR, encounter, face_off, log_channel, undo
from tests.support.server import plain, said, shown


@pytest.fixture
def office(server):
    return server.private_channel("office")


@pytest.fixture
def inbox(server, office):
    async def opened(actor=None, **options):
        return shown(await server.slash(actor or server.mod, "inbox", channel=office, **options))[-1]

    return opened


async def is_empty(inbox):
    return "Nothing needs a moderator" in plain(await inbox())


async def reply(server, inbox, words, where="there"):
    form = await server.click(server.mod, "Reply", await inbox())
    return await server.mod.submit_modal(form, {"words": words, "where": [where]})


async def test_a_search_is_answered_in_its_fight_and_the_log_says_what_about(server, inbox):
    log = await log_channel(server)
    await encounter(server)
    await server.slash(server.ana, "freakfest observe", post="I lift the rug.", dice=[16])
    assert "Ana looks around, and rolls 14\n> I lift the rug." in plain(await inbox())

    await reply(server, inbox, "A *trapdoor*.")

    told = "\n".join(map(plain, server.latest(2)))
    assert "A *trapdoor*." in told and server.ana.mention in told and await is_empty(inbox)
    assert "In answer to: Ana looks around" in told and told.count("has an answer") == 1
    logged = "\n".join(map(plain, log.history()[-2:]))
    assert (
        f"{server.ana.mention} had written “I lift the rug.”" in logged and server.channel.mention in logged
    )


async def test_a_search_leaves_with_a_gift_to_its_maker_or_with_an_undo(server, inbox):
    await encounter(server)
    await server.slash(server.ana, "freakfest observe")
    await server.slash(server.mod, "mod give", character="Ana", item="Bandage")
    assert await is_empty(inbox)
    await server.slash(server.ben, "freakfest other")
    assert not await is_empty(inbox)
    await server.click(server.mod, "Undo", await server.slash(server.mod, "mod undo", reason="A slip"))
    assert await is_empty(inbox)


async def test_a_question_from_outside_a_fight_is_answered_there_or_privately(server, inbox):
    assert "write it as the post" in await server.refused(server.ana, "freakfest other")
    for where in ("there", "privately"):
        await server.slash(server.ana, "freakfest other", post="Is the gate locked?")
        await reply(server, inbox, f"Told {where}", where)
    assert "Told privately" in text_of(server.ana.user.dm_channel.last_message)
    channel = "\n".join(map(plain, server.public()))
    assert "Told there" in channel and "Told privately" not in channel
    assert "In answer to: “Is the gate locked?”" in channel and "This concerns you" not in channel
    assert any(it.mentions for it in server.public() if "has answered you" in it.content)


async def test_a_reply_to_a_dispute_resumes_play(server, inbox):
    await face_off(server)
    await server.slash(server.ben, "match dispute", reason="That was a foul")
    assert "That was a foul" in plain(await inbox())
    await reply(server, inbox, "It was not.")
    assert (await server.export())["status"] == "open" and await is_empty(inbox)


async def test_a_kill_an_npc_and_a_won_fight_are_each_settled_by_their_buttons(server, inbox, office):
    await encounter(server, npc="Security Guard", auto=False, side="Rivals")
    await server.slash(server.mod, "mod give", character="Ana", item="BB Gun")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="BB Gun", dice=[20])
    await server.click(server.ana, "Fatal")
    await server.slash(server.ben, "freakfest react", choice="none")
    stale = await inbox()
    await server.click(server.mod, "Damage only", await inbox())
    assert "Security Guard waits to be played" in plain(await inbox())
    assert "earlier turn" in said(await server.click(server.mod, "Allow the kill", stale))
    await server.click(server.mod, "Let the bot", await inbox())
    await server.slash(server.mod, "mod damage", targets="Rivals", amount="20")
    while await server.waiting() != (None, "lull"):
        await server.slash(server.mod, "mod skip")
    assert "Won by Ana" in plain(await inbox())
    await server.click(server.mod, "End", await inbox())
    assert "Summary" in server.last and await is_empty(inbox) and not server.public(office)


async def test_a_blind_check_an_approval_and_a_stranded_match(server, inbox):
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "check", stat="dex", who="Ana", dc=30, damage="3", blind=True)
    await server.click(server.mod, "Roll for the missing")
    await server.click(server.mod, "Reveal", await inbox())
    assert "17/20" in said(await server.slash(server.ana, "character show"))

    await server.slash(server.mod, "setup", approval=True)
    await server.freak_sheet(server.ben)
    form = await server.click(server.mod, "Reject", await inbox())
    await server.mod.submit_modal(form, {"words": "Too strong"})
    assert "Too strong" in text_of(server.ben.user.dm_channel.last_message) and await is_empty(inbox)

    yard = server.guild.create_text_channel("yard")
    await server.slash(server.ana, "faceoff challenge", channel=yard, first="me")
    refuse(server, yard, 403, 50013)
    await server.click(server.ben, "Accept", server.public(yard)[-1])
    listed = await server.slash(server.mod, "inbox")
    assert "stranded" in said(listed)
    await server.click(server.mod, "Bring here", listed)
    assert "Strike" in server.buttons and await is_empty(inbox)


async def test_no_shows_in_a_tournament_are_withdrawn_together(server, inbox):
    await server.slash(server.mod, "tournament start", name="Cup", game="faceoff", turn_limit="1h")
    for player in (server.ana, server.ben):
        await server.slash(player, "tournament join")
    await server.slash(server.mod, "tournament begin")
    await server.env.advance_time(3 * HOUR)
    await server.click(server.mod, "Withdraw them", await inbox())
    assert await is_empty(inbox)


async def test_claims_notes_pages_and_who_may_look(server, inbox):
    other, vault = (
        server.member("Max", server.staff),
        server.guild.create_text_channel(
            "vault", overwrites={server.staff: discord.PermissionOverwrite(view_channel=False)}
        ),
    )
    await server.slash(server.ana, "freakfest other", post="In the vault", channel=vault)
    await server.slash(server.ana, "freakfest other", post="Question 0")
    theirs = await inbox(other)
    await server.click(server.mod, "Mine", await inbox(note="Ben is away until Friday"))
    await server.restart()
    assert "Another moderator" in said(await server.click(other, "Done", theirs))
    assert "Take over" in labels_of(listed := await inbox(other)) and "Reply" not in labels_of(listed)
    assert "away until Friday" in plain(listed) and "vault" not in plain(listed)

    for number in range(1, 6):
        await server.slash(server.ben, "freakfest other", post=f"Question {number}")
    assert "5 questions" in await server.refused(server.ben, "freakfest other", post="More")
    first = await inbox()
    assert "Inbox: 6" in plain(first) and "Question 4" in plain(first) and "Question 5" not in plain(first)
    assert "Question 5" in said(await server.click(server.mod, "Next", first))
    assert "Only a moderator" in await server.refused(server.ana, "inbox")


async def test_a_gift_settles_the_oldest_search_alone_and_its_undo_brings_that_back(server, inbox):
    await encounter(server)
    await server.slash(server.ana, "freakfest observe", post="The rug")
    post = next(it for it in server.public() if "The rug" in plain(it))
    await server.slash(server.ben, "freakfest pass")
    await server.env.advance_time(HOUR)
    await server.slash(server.ana, "freakfest observe", post="The cupboard")
    before = plain(await inbox())
    assert f"/{post.id})" in before
    await server.slash(server.mod, "mod give", character="Ana", item="Bandage")
    assert "The rug" not in (listed := plain(await inbox())) and "The cupboard" in listed
    await undo(server)
    assert plain(await inbox()) == before


async def test_a_private_question_reaches_every_moderator_and_done_tells_its_player(server, inbox):
    ana, mod = server.ana, server.mod
    closed = {server.staff: discord.PermissionOverwrite(view_channel=False)}
    vault = server.guild.create_text_channel("vault", overwrites=closed)
    await server.fill(ana, await press(server, ana, "Ask a moderator", channel=vault), post="May I join?")
    before = plain(await inbox())
    assert "May I join?" in before and str(vault.id) not in before and "https" not in before

    listed = await server.slash(mod, "inbox")
    await server.restart()
    done = await server.click(mod, "Done", listed)
    assert await is_empty(inbox) and "closed this without an answer" in said(await press(server, ana))
    await server.click(mod, "Undo", next(it for it in shown(done) if "Undo" in labels_of(it)))
    assert plain(await inbox()) == before and "owe you 1 answer" in said(await press(server, ana))

    both = await twice(server, mod, "Done", await server.slash(mod, "inbox"))
    assert both.count("Closed without an answer") == 1 and "has been settled" in both


async def test_long_posts_and_notes_fit_a_phone_and_each_thing_opens_whole(server, inbox):
    mod, yard = server.mod, server.guild.create_text_channel("yard")
    for number in range(5):
        post = f"Question {number}. {'Is the *gate* locked? ' * 60}The end."
        await server.slash(server.ana, "freakfest other", post=post, channel=yard)
        listed = await server.slash(mod, "inbox", note=f"Note {number} " + "word " * 30)
        assert fits_a_phone(listed) and f"Inbox: {number + 1}" in said(listed)
    assert labels(listed) == [*"12345", "Refresh", "Notes: 5"]
    opened = await server.click(mod, "Mine", await server.click(mod, "1", listed))
    assert "The end." in said(opened) and labels(opened) == ["Reply", "Done", "Let go", "Back"]
    assert f"/{next(it for it in server.public(yard) if 'Question 0' in plain(it)).id})" in said(opened)
    listed = await server.click(mod, "Back", opened)
    assert fits_a_phone(listed)

    note = await server.click(mod, "Older", await server.click(mod, "Notes: 5", listed))
    assert "Note 3 word" in said(note) and fits_a_phone(note)
    await server.click(mod, "Done", note)
    assert "Notes: 4" in labels_of(await inbox()) and "Answers" not in labels(await press(server, mod))

    await server.env.bot.get_channel(yard.id).delete()
    await server.env.settle()
    opened = await server.click(mod, "1", await inbox())
    assert "deleted channel" in said(opened) and "https" not in said(opened)
    await server.fill(mod, await server.click(mod, "Reply", opened), words="It was.", where=["there"])
    assert "It was." in text_of(server.ana.user.dm_channel.last_message)


async def test_forgetting_a_player_takes_their_questions_and_claims_out(server, inbox):
    ana, mod = server.ana, server.mod
    await encounter(server)
    await server.slash(ana, "freakfest attack", target="Ben", weapon="bat", dice=[12])
    await server.click(server.ben, "Out of reach?")
    await server.fill(server.ben, await press(server, server.ben, "Ask a moderator"), post="May I?")
    await press(server, server.ben, "Daily DM: off")
    stale = await inbox()
    assert "Inbox: 2" in plain(stale)
    done = await server.click(mod, "Done", stale)
    deleted = (await forget_user(server.env.bot.referee, server.ben.id)).deleted
    assert (deleted["memos"], deleted["players"]) == (2, 1)
    undone = await server.click(mod, "Undo", next(it for it in shown(done) if "Undo" in labels_of(it)))
    assert "erased" in said(undone) and "Ben" not in plain(await inbox())


async def dispute(server):
    await server.slash(server.ben, "match dispute")


async def death(server):
    await server.slash(server.mod, "mod adjust", seat="Ben", field="health", by=-29, reason="A fall")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Baseball Bat", dice=[15])


async def silence(server):
    for _ in range(3):
        await server.slash(server.ana, "match plan", choice="pass")
        await server.env.advance_time(HOUR + 1)


async def life_at_stake(server):
    await server.slash(server.mod, "mod catalog", kind="weapon", name="Maul", figures="kind=melee, damage=40")
    await server.slash(server.mod, "mod give", character="Ana", item="Maul")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Maul", dice=[15])
    await server.env.advance_time(HOUR + 1)


async def blind_in_a_match(server):
    await server.slash(server.mod, "mod check", seat="Ben", stat="dex", blind=True)
    await server.click(server.ben, "Roll")


async def own_blind_check(server):
    await server.slash(server.ana, "check", stat="dex", blind=True)


async def question(server):
    await server.slash(server.member("Cy"), "freakfest other", post="May I join?")


@pytest.mark.parametrize(
    "scene", [dispute, death, silence, life_at_stake, blind_in_a_match, own_blind_check, question]
)
async def test_whatever_pings_the_moderators_is_in_the_inbox(server, inbox, scene):
    await server.slash(server.mod, "setup", moderator_role=server.staff)
    await encounter(server, npc="Prankster", turn_limit="1h", side="Rivals")
    await server.slash(server.mod, "mod condition", seat="Prankster", condition="stunned")
    assert await is_empty(inbox)
    await scene(server)
    assert any(server.staff.mention in text_of(it) for it in server.public()) and not await is_empty(inbox)
