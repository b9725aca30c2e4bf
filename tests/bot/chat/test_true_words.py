"""What the bot says has happened has happened, and its advice works."""

import discord
import pytest
from simcord import ChannelHandle
from simcord.backend import serializers

from bot.cogs.suggest import Suggest
from tests.support.awkward import commands
from tests.support.channels import refuse
from tests.support.scenes import encounter, face_off, log_channel
from tests.support.server import labels_of, plain, said
from tests.support.stored import stored


def expire_next_interaction(server):
    server.env.inject_error("POST", "/interactions/*/callback", status=404, code=10062, times=None)
    return server.env.backend.faults[-1]


async def test_a_refused_private_answer_is_not_called_done(server):
    await encounter(server)
    server.env.inject_error("POST", "/interactions/*/callback", status=400, code=50035)
    told = said(await server.slash(server.ana, "match status"))
    assert "would not take" in told and "Done" not in told


@pytest.mark.parametrize(
    ("command", "options", "news"),
    [
        ("roll", {"dice": "1d20"}, "rolls 1d20"),
        ("whiff", {}, "Ana"),
        ("freakfest use", {"item": "Bandage"}, "Bandage"),
    ],
)
async def test_what_an_expired_interaction_stored_is_posted_once(server, command, options, news):
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "mod give", character="Ana", item="Bandage")
    await server.slash(server.mod, "mod sheet", character="Ana", change="damage", amount=5)
    before = len(server.public())
    expire_next_interaction(server)

    await server.ana.slash(server.channel, command, **options)
    await server.restart()

    assert [news in plain(message) for message in server.public()[before:]] == [True]


async def test_news_that_cannot_be_posted_waits_for_the_next_start(server):
    await server.freak_sheet(server.ana)
    refusal = refuse(server, server.channel, 403, 50013)
    told = said(await server.slash(server.mod, "mod give", character="Ana", item="Brick"))
    assert "don't repeat it" in told and (await stored(server, "Ana")).inventory

    server.env.backend.faults.remove(refusal)
    await server.restart()

    assert "gives Brick to Ana" in server.last and "Undo" in server.buttons


async def test_news_outlasts_an_outage(server):
    refuse(server, server.channel, 503, times=2)
    await server.slash(server.ana, "roll", dice="1d20", secret=True)
    await server.env.advance_time(15)
    assert ["rolls in secret" in plain(message) for message in server.public()] == [True]


async def test_in_a_private_thread_the_advice_is_to_mention_the_bot_and_that_mends_it(server):
    backend = server.env.backend
    made = backend.create_thread(
        server.channel.id, "Hush", server.ana.id, type=discord.ChannelType.private_thread.value
    )
    thread = ChannelHandle(server.env, server.guild, made)
    backend.add_thread_member(made.id, server.ben.id)
    await server.slash(server.ana, "faceoff challenge", first="me", channel=thread)
    outside = refuse(server, thread, 403, 50001)
    told = said(await server.click(server.ben, "Accept", server.public(thread)[-1]))
    assert "@mention the bot" in told and "View Channel" not in told

    backend.faults.remove(outside)
    # Discord tells a bot of a private thread only once it has been added.
    server.env.bot.get_guild(server.guild.id)._remove_thread(discord.Object(made.id))
    backend.emit("THREAD_CREATE", dict(serializers.channel_payload(backend, made)))
    await server.env.settle()

    assert "Strike" in labels_of(server.public(thread)[-1])


async def test_commands_are_for_servers_that_have_the_bot(server, monkeypatch):
    tree = server.env.bot.tree
    assert {tuple(top.to_dict(tree)["integration_types"]) for top in tree.get_commands()} == {(0,)}
    monkeypatch.setattr(discord.Interaction, "is_user_integration", lambda _: True)
    assert "not in this server" in await server.refused(server.ana, "faceoff challenge")


async def test_a_suggestions_label_is_taken_for_its_value(server):
    await encounter(server)
    labelled = 0
    for name, command in commands(server.env.bot.tree).items():
        for option in (option for option in command.parameters if option.autocomplete):
            actor = server.mod if name.startswith("mod") else server.ana
            offered = await actor.autocomplete(server.channel, name, option.display_name, "")
            if any(choice["name"] != choice["value"] for choice in offered):
                assert command._params[option.name]._annotation._labelled, name
                labelled += 1
    assert labelled >= 3

    async def label(command, option, typed):
        return (await server.mod.autocomplete(server.channel, command, option, typed))[0]["name"]

    await server.slash(
        server.mod,
        "mod sheet",
        character="Ana",
        change=await label("mod sheet", "change", "take"),
        what="Baseball Bat",
    )
    assert "takes Baseball Bat from Ana" in server.last
    await server.slash(
        server.mod, "mod call", seat="Ana", ruling=await label("mod call", "ruling", "give"), detail="Brick"
    )
    assert "Brick" in server.last
    alley = server.guild.create_text_channel("alley")
    await server.slash(server.mod, "mod move", match=await label("mod move", "match", ""), channel=alley)
    assert await server.waiting(alley) == ("Ana", "action")


async def test_a_moderators_role_counts_before_the_cache_has_it(server):
    role = server.guild.create_role("Referees")
    referee = server.member("Referee", role)
    await server.slash(server.mod, "setup", moderator_role=role)
    server.env.bot.get_guild(server.guild.id)._remove_role(role.id)
    assert "opens an encounter" in said(await server.slash(referee, "freakfest start"))


async def test_a_channels_latest_match_is_the_one_that_came_last(server):
    alley = server.guild.create_text_channel("alley")
    await face_off(server)
    await server.slash(server.mod, "duel start", channel=alley)
    await server.slash(server.mod, "mod end", channel=alley)
    await server.slash(server.mod, "mod move", match="1", channel=alley)
    await server.slash(server.mod, "mod end", channel=alley)
    assert (await server.export(channel=alley))["game"] == "faceoff"


async def test_a_ruling_on_anna_is_not_on_the_moderators_own_ann(server):
    for player, name in ((server.mod, "Ann"), (server.ana, "Anna"), (server.ben, "Ben")):
        await server.freak_sheet(player, name)
    await server.slash(server.mod, "mod give", character="Ben", item="BB Gun")
    await server.slash(server.mod, "freakfest start")
    for player in (server.ben, server.ana, server.mod):
        await server.slash(player, "match join", side=player.name)
    await server.slash(server.mod, "match begin", dice=[19, 10, 2])
    await server.slash(server.ben, "freakfest attack", target="Anna", weapon="BB Gun", dice=[20])
    await server.click(server.ben, "Fatal")
    await server.slash(server.ana, "match answer", choice="none")
    await server.click(server.mod, "Damage only")
    assert "decides" in server.last and "own character" not in server.last


async def test_a_house_rule_under_which_a_game_could_not_start_is_refused(server):
    assert "no event “nonsense”" in await server.refused(server.mod, "setup", house_rules="event: nonsense")
    await server.slash(
        server.mod,
        "olympics event",
        name="Sack Race",
        required="athletics x2, endurance",
        suggested="stealth, insight",
    )
    await server.slash(server.mod, "setup", house_rules="event: Sack Race")
    assert "default event" in await server.refused(
        server.mod, "olympics event", name="Sack Race", delete=True
    )


async def test_a_hidden_check_that_times_out_is_logged_from_its_channel(server):
    log = await log_channel(server)
    await encounter(server, turn_limit="1m")
    await server.slash(server.mod, "mod check", seat="Ana", stat="strength", dc=12)
    await server.env.advance_time(61)
    assert "DC 12" in plain(server.public(log)[-1]) and server.channel.mention in plain(
        server.public(log)[-1]
    )


async def test_coming_back_ends_standing_orders_for_everything(server):
    await face_off(server)
    await server.slash(server.ben, "match auto", mode="everything")
    await server.slash(server.ben, "match back")
    await server.click(server.ana, "Strike", dice=[10, 10])
    assert await server.waiting() == ("Ben", "strike")


async def test_every_label_in_a_list_is_taken_for_its_value():
    async def source(interaction):
        return [("Level 1 hostile spell", "spell 1 hostile"), ("Rage (offence)", "rage offense")]

    typed = "Level 1 hostile spell, flurry, Rage (offence)"
    read = await Suggest(source, several=True, labelled=True).read(None, typed)
    assert read == "spell 1 hostile, flurry, rage offense"
