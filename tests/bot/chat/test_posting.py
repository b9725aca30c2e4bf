"""Stored steps reach the channel once, in order, and ping only whoever is awaited."""

import pytest

from tests.support.channels import MISS, begin, messages_sent, refuse, strike
from tests.support.scenes import encounter
from tests.support.server import labels_of, plain, said


async def test_after_a_restart_unposted_steps_go_out_in_order_with_their_nonces(server):
    await begin(server)
    outage = refuse(server, server.channel, 503)
    await strike(server, server.ana)
    await server.slash(server.ben, "match answer", choice="strike", post="Second", dice=MISS)
    await server.slash(server.ana, "match answer", choice="strike", post="Third", dice=MISS)
    tried = len(messages_sent(server))
    assert {sent["nonce"] for sent in messages_sent(server)[1:]} == {"1-3-0-1"}

    server.env.backend.faults.remove(outage)
    await server.restart()

    posted = messages_sent(server)[tried:]
    assert [(sent["nonce"], sent["enforce_nonce"]) for sent in posted] == [
        (f"1-{page}-1", True) for page in ("3-0", "4-0", "5-0", "5-1")
    ]
    assert [sent["allowed_mentions"].get("users", []) for sent in posted] == [[], [], [], [server.ben.id]]
    assert ["Second" in plain(server.public()[-3]), "Third" in plain(server.public()[-2])] == [True, True]
    assert [bool(labels_of(message)) for message in server.public()] == [False] * 5 + [True]


async def test_matches_that_are_posted_together_each_keep_their_own_place(server, monkeypatch):
    # simcord would sit out a retry that is only seconds away.
    monkeypatch.setattr("bot.chat.background.RETRIES", [3600] * 7)
    await begin(server)
    channels = [server.guild.create_text_channel(f"table-{number}") for number in range(5)]
    for channel in channels:
        await server.slash(server.ana, "faceoff challenge", channel=channel, first="me")
        await server.click(server.ben, "Accept", server.public(channel)[-1])
        refuse(server, channel, 503)
        await strike(server, server.ana, channel)
    server.env.backend.faults.clear()
    await server.restart()
    sent = [len(messages_sent(server, channel)) for channel in channels]

    await server.restart()

    assert [len(messages_sent(server, channel)) for channel in channels] == sent
    for channel in channels:
        await strike(server, server.ben, channel)
        assert [bool(labels_of(message)) for message in server.public(channel)] == [False] * 3 + [True]


async def test_only_the_awaited_player_is_pinged_whatever_a_post_says(server):
    await begin(server, turn_limit="1h")
    await server.slash(
        server.ana, "match answer", choice="strike", post=f"@everyone <@{server.mod.id}>", dice=MISS
    )
    edits = [sent.json for sent in server.env.http_requests if sent.method == "PATCH"]
    assert edits and all(edit["allowed_mentions"] == {"parse": []} for edit in edits)

    await strike(server, server.ben)
    await server.env.advance_time(46 * 60)

    to_ana, to_ben = ({"parse": [], "users": [player.id]} for player in (server.ana, server.ben))
    allowed = [sent["allowed_mentions"] for sent in messages_sent(server)]
    assert allowed == [to_ana, {"parse": []}, to_ben, to_ana, to_ana]


async def test_an_outage_is_tried_for_a_while_and_then_reported(server):
    log = server.private_channel("log")
    await server.slash(server.mod, "setup", log_channel=log)
    await begin(server, turn_limit="1h")
    outage = refuse(server, server.channel, 503)

    assert "All is saved" in said(await strike(server, server.ana))
    await server.env.advance_time(30 * 86_400)

    assert len(messages_sent(server)[1:]) == 8
    assert "Discord is not taking the bot's messages" in plain(server.public(log)[-1])
    server.env.backend.faults.remove(outage)
    await server.slash(server.ben, "match status")
    assert "Strike" in server.buttons
    assert await server.waiting() == ("Ben", "strike")


async def test_a_step_that_discord_filters_does_not_hold_up_the_match(server):
    await begin(server)
    refuse(server, server.channel, 400, 240000, times=1)

    await strike(server, server.ana)

    assert "Step 3 could not be shown here" in server.last
    await strike(server, server.ben)
    assert await server.waiting() == ("Ana", "strike")


async def test_a_record_that_discord_filters_does_not_hold_up_the_log_channel(server):
    log = server.private_channel("log")
    await server.slash(server.mod, "setup", log_channel=log)
    await begin(server)
    refuse(server, log, 400, 240000, times=1)

    await server.slash(server.mod, "mod pause", reason="A blocked link")
    await server.slash(server.mod, "mod resume", reason="All clear")

    _, filtered, resumed = map(plain, server.public(log))
    assert "Discord will not show" in filtered
    assert "All clear" in resumed


@pytest.mark.logs_errors
async def test_a_bug_in_a_view_stops_the_clock_and_loses_nothing(server, monkeypatch):
    await begin(server, turn_limit="1h")
    with monkeypatch.context() as patch:
        patch.setattr("bot.chat.posting.announcement", lambda *_, **__: 1 / 0)
        assert "All is saved" in said(await strike(server, server.ana))
        await server.env.advance_time(86_400)

    await server.slash(server.mod, "mod resume")

    assert await server.waiting() == ("Ben", "strike")
    assert "Strike" in server.buttons


async def test_time_off_the_gateway_is_not_held_against_a_player(server):
    await begin(server, turn_limit="1h")
    await server.env.advance_time(30 * 60)

    await server.env.bot.on_shard_disconnect(0)
    await server.env.advance_time(86_400)
    server.env.backend.emit("RESUMED", {"__shard_id__": 0})
    await server.env.settle()

    await server.env.advance_time(14 * 60)
    assert "Reminder" not in server.last
    await server.env.advance_time(2 * 60)
    assert "Reminder: Ana" in server.last


async def test_a_new_round_is_named_once_by_the_board_and_then_by_the_story(server):
    await encounter(server)
    for player in (server.ana, server.ben):
        await server.click(player, "Pass")
    assert server.last.count("Round 2") == 1
    await server.click(server.ana, "Pass")
    assert plain(server.public()[-2]).endswith("\nRound 2")
