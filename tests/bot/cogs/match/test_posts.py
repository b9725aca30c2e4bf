"""Posts as role-players write them: through proxies, with mentions, beside a portrait."""

import discord

from bot.demo.reading import parts, text_of
from tests.support.channels import messages_sent
from tests.support.scenes import encounter, face_off, undo
from tests.support.server import plain, said


async def use(server, actor, message):
    return await actor.context_menu(server.channel, "Use as my post", message)


async def test_a_proxied_message_is_linked_and_not_repeated_and_the_export_has_it(server):
    await encounter(server)
    message = await server.guild.create_webhook(server.channel).send("*She steps back.*", username="Ana")
    assert (await use(server, server.ana, message)).ephemeral

    await server.slash(server.ana, "freakfest pass")

    story = plain(server.latest(2)[0])
    assert f"/{server.channel.id}/{message.id})" in story and "steps back" not in story
    assert "*She steps back.*" in str(await server.export())
    assert "> *She steps back.*" in (await server.file(server.ana, "match export")).decode()


async def test_only_ones_own_message_or_a_proxys_can_be_taken_and_it_can_be_dropped(server):
    await encounter(server)
    prompt, bens = server.public()[-1], await server.ben.send(server.channel, "Mine")
    for message in (prompt, bens):
        assert "Only your own" in said(await use(server, server.ana, message))
    await server.click(server.ben, "Don't", await use(server, server.ben, bens))
    for player in (server.ana, server.ben):
        await server.slash(player, "freakfest pass")
    assert "their post" not in server.last


async def test_mentions_are_names_and_emoji_stay_only_in_a_post(server):
    await face_off(server)
    words = f"{server.mod.mention} <:axe:123456789012345678>"
    await server.slash(server.ana, "match answer", choice="strike", post=words, dice=[10, 10])
    assert "> @Mod <:axe:123456789012345678>" in plain(server.latest(2)[0])
    assert messages_sent(server)[-1]["allowed_mentions"]["users"] == [server.ben.id]
    assert "@Mod :axe:" in said(await server.slash(server.ana, "roll", dice=f"1d6 for {words}"))


async def test_a_portrait_stands_beside_its_post_even_once_the_message_is_old(server):
    await server.dnd_sheet(server.ana, portrait="https://example.org/ana.png")
    await server.dnd_sheet(server.ben)
    await server.slash(server.ana, "faceoff challenge", post="Come on, then.")
    await server.click(server.ben, "Accept")
    (section,) = parts(server.public()[0], discord.SectionComponent)
    assert section.accessory.media.url == "https://example.org/ana.png"
    assert "Come on, then." in text_of(server.public()[0])


async def test_the_markdown_export_is_a_story_by_rounds_with_no_html(server):
    await encounter(server)
    await server.slash(server.ana, "freakfest pass", post="<script>x</script> <:axe:123456789012345678> <@1>")
    await server.slash(server.ben, "freakfest pass")
    text = (await server.file(server.ana, "match export")).decode()
    assert "## Round 1" in text and "## Round 2" not in text and "Step" not in text
    assert "<" not in text.replace("\\<", "") and ":axe:" in text


async def test_nobody_is_pinged_for_a_prompt_that_their_own_press_produced(server):
    await server.slash(server.ana, "faceoff challenge", npc="Trent Fischman", first="me", bonus_endurance=20)
    await server.click(server.ana, "Strike")
    assert server.ana.mention in server.last and not messages_sent(server)[-1]["allowed_mentions"].get(
        "users"
    )


async def test_those_who_wait_have_a_plan_button_and_everyone_has_help(server):
    await encounter(server)
    panel = await server.pick(server.ben, await server.click(server.ben, "Plan"), "*", "flee")
    assert "Planned: flee" in said(await server.click(server.ben, "Confirm", panel))
    assert "Freak Fest" in said(await server.click(server.member("Onlooker"), "Help"))
    assert "</match plan:" in text_of((await server.slash(server.ben, "freakfest pass")).response.message)


async def test_a_proxied_message_goes_to_the_npc_that_it_names_or_to_the_one_that_is_picked(server):
    await encounter(server, "Prankster", auto=False)
    await server.slash(server.mod, "mod add", npc="Masked Slasher", auto=False)
    message = await server.guild.create_webhook(server.channel).send("Boo.", username="Masked Slasher")
    taken = await use(server, server.mod, message)
    assert "Slasher’s next move" in said(taken)
    assert "Prankster’s next move" in said(await server.click(server.mod, "For Prankster", taken))
    status = said(await server.slash(server.mod, "match status"))
    assert "Linked to Prankster’s next move" in status and "Linked to Masked" not in status


async def test_the_story_has_no_reminder_and_no_tag_behind_an_address(server):
    await encounter(server, turn_limit="1h")
    await server.env.advance_time(50 * 60)
    await server.slash(server.ana, "freakfest pass", post="https://example.org/<img src=x> at <t:0:f>")
    story = (await server.file(server.ana, "match export")).decode()
    assert "https://example.org/&lt;img src=x> at 1970-01-01 00:00 UTC" in story and "Reminder" not in story


async def test_a_proxy_is_known_by_the_name_before_its_tag_and_is_nobody_elses_to_claim(server):
    await encounter(server, "Prankster", auto=False)
    await server.slash(server.mod, "mod add", npc="Masked Slasher")
    await server.freak_sheet(server.member("Cy"), "Ana Banana")
    hook = server.guild.create_webhook(server.channel)
    slasher, bens, cys = [
        await hook.send("Boo.", username=f"{name} | Hollow Co")
        for name in ("Masked Slasher", "Ben", "Ana Banana")
    ]
    assert "Slasher’s next move" in said(await use(server, server.mod, slasher))
    assert "Ben’s next move" in said(await use(server, server.ben, bens))
    for message in (slasher, bens, cys):
        assert "not yours to play" in said(await use(server, server.ana, message))


async def draft(server, player):
    return str((await server.slash(player, "match write")).modal)


async def test_a_post_typed_with_a_move_is_the_draft_again_once_that_is_undone(server):
    await encounter(server)
    await server.slash(server.ana, "freakfest pass", post="I wait.")
    await undo(server)
    assert "I wait." in await draft(server, server.ana)


async def test_a_new_post_replaces_that_of_a_queued_or_refused_move_which_is_handed_back(server):
    await encounter(server)
    await server.slash(server.ben, "match plan", choice="attack Zed", post="First")
    assert "First" in said(await server.slash(server.ben, "match plan", choice="flee", post="Second"))
    assert "Third" in said(await server.slash(server.ben, "match plan", choice="attack Zed", post="Third"))
    assert "Second" in said(await server.slash(server.ben, "match plan", choice="pass", post="Fourth"))
    await server.slash(server.ana, "freakfest pass")
    posts = [
        it["text"]
        for step in (await server.export())["steps"]
        for it in step["entries"]
        if it["tone"] == "prose"
    ]
    assert posts == ["Fourth"]


async def test_a_form_that_is_saved_after_its_move_has_played_queues_nothing(server):
    await encounter(server)
    await server.slash(server.ben, "match plan", choice="pass", post="I wait.")
    form = await server.slash(server.ben, "match write")
    await server.slash(server.ana, "freakfest pass")
    assert "I wait, bored." in said(await server.ben.submit_modal(form, {"post": "I wait, bored."}))
    assert "I wait" not in await draft(server, server.ben)


async def test_no_prose_is_posted_for_someone_who_may_not_send_messages(server):
    await encounter(server)
    await server.slash(server.ana, "match plan", choice="none", post="Drafted in time")
    channel = server.env.bot.get_channel(server.channel.id)
    await channel.set_permissions(channel.guild.default_role, send_messages=False)
    await channel.set_permissions(channel.guild.me, send_messages=True)
    assert "may not send messages" in said(await server.click(server.ana, "Write"))
    await server.click(server.ana, "Pass")
    assert await server.waiting() == ("Ben", "action") and "Drafted" not in str(await server.export())
