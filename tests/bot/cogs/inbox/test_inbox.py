"""A moderator clears the night's work from one screen."""

import discord
import pytest

from bot.demo.reading import labels_of, text_of
from tests.support.channels import refuse
from tests.support.scenes import HOUR, encounter, face_off, log_channel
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
    assert "I lift the rug." in plain(log.history()[-1]) and server.channel.mention in plain(
        log.history()[-1]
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
    assert "Question 3" in plain(first) and "Question 4" not in plain(first)
    assert "Question 5" in said(await server.click(server.mod, "Next", first))
    assert "Only a moderator" in await server.refused(server.ana, "inbox")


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
