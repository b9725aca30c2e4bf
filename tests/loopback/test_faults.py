"""What Discord and the disk can do to a running process. One process serves each test's several cases."""

import asyncio
import math
import re
import sys

import pytest

from tests.loopback.api import INTERACTION_TOKEN, TOKEN
from tests.loopback.process import until
from tests.loopback.table import GUILDS, Table


def callback(interaction):
    return f"POST /interactions/{interaction.id}/*"


async def rate_limited(table, bot):
    press = table.press()
    faults = [table.discord.fail(route, 429, times=2) for route in (table.posts, callback(press))]
    await table.play(press)
    assert [fault.hits for fault in faults] == [2, 2]
    return press


async def server_error(table, bot):
    table.discord.fail(table.posts, 500)
    return await table.play()


async def server_error_after_the_message_landed(table, bot):
    table.discord.fail(table.posts, 502, lands=True)
    return await table.play()


async def server_error_after_the_acknowledgement_landed(table, bot):
    press = table.press()
    table.discord.fail(callback(press), 502, lands=True)
    return await table.play(press)


async def outage(table, bot):
    table.discord.fail(table.posts, 503)
    press = await table.play()
    assert "All is saved, but the bot could not post it" in press.told
    return press


async def expired_interaction(table, bot):
    command = table.command("match answer", table.awaited, choice=table.moves[0].split(":")[-1])
    table.discord.fail(callback(command), 404, 10062, times=math.inf)
    return await table.play(command)


async def repeated_interaction(table, bot):
    press, heard = table.press(), len(table.messages)
    for _ in range(3):
        await table.discord.send(press)
    await until(lambda: len(table.messages) > heard)
    assert press.told == ""
    return press


async def double_press(table, bot):
    first, second = table.press(), table.press()
    await asyncio.gather(table.play(first), table.play(second))
    await until(lambda: "earlier turn" in second.told)
    return first


CASES = [
    rate_limited,
    server_error,
    server_error_after_the_message_landed,
    server_error_after_the_acknowledgement_landed,
    outage,
    expired_interaction,
    repeated_interaction,
    double_press,
]


async def test_an_action_happens_once_whatever_the_api_does(discord, bot):
    bot.settings["LOG_LEVEL"] = "debug"
    await bot.start()
    tables = {case: await Table(discord).begin() for case in CASES}
    await bot.caught_up()

    actions = await asyncio.gather(*(case(table, bot) for case, table in tables.items()))

    await bot.caught_up()
    for (case, table), action in zip(tables.items(), actions, strict=True):
        assert [step["interaction_id"] for step in table.steps(bot)[2:]] == [action.id], case.__name__
        table.check_told_once(bot)
    assert not bot.sql("SELECT id FROM matches WHERE fault IS NOT NULL")
    assert TOKEN not in bot.log
    assert INTERACTION_TOKEN not in bot.log


async def test_channels_that_refuse_or_hang_hold_up_no_other(discord, bot):
    await bot.start()
    refusing, hanging, healthy = [await Table(discord).begin(turn_limit="1h") for _ in range(3)]
    refusal = discord.fail(refusing.posts, 403, 50013, times=math.inf)
    hang = discord.fail(hanging.posts, until=asyncio.Event())

    refused = await discord.send(refusing.press())
    await discord.send(hanging.press())
    await until(lambda: hang.hits and "give it Send Messages" in refused.told)
    await healthy.play()
    assert bot.sql("SELECT due FROM matches WHERE channel_id = ?", refusing.channel_id) == [{"due": None}]

    # An outage elsewhere is tried again after a wait. A refusal before it is not, even on reconnecting.
    await outage(healthy, bot)
    await discord.gateway.session_of(GUILDS[0]).socket.close(code=4000)
    await until(lambda: discord.gateway.resumes)
    await healthy.play()
    assert refusal.hits == 1

    hang.until.set()
    refusal.times = 0
    await discord.send(refusing.command("match status"))
    await bot.caught_up()
    for table in (refusing, hanging, healthy):
        table.check_told_once(bot)


async def test_the_next_turn_does_not_wait_for_the_edit_of_an_old_prompt(discord, bot):
    await bot.start()
    table = await Table(discord).begin()
    stall = discord.fail(f"PATCH /channels/{table.channel_id}/*", until=asyncio.Event())

    await table.play(table.command("match answer", choice="strike"))
    await until(lambda: stall.hits)
    await table.play()

    table.check_told_once(bot)
    stall.until.set()


async def test_a_press_made_while_the_gateway_is_down_is_played_on_resuming(discord, bot):
    await bot.start()
    table = await Table(discord).begin()
    outage = discord.fail("GET /gateway", until=asyncio.Event())
    await discord.gateway.session_of(table.guild_id).socket.close(code=4000)
    await until(lambda: outage.hits)
    assert await bot.get("/health") == (503, '{"status": "not connected to Discord"}')

    press = await discord.send(table.press())
    outage.until.set()

    await until(lambda: table.times_applied(bot, press))
    await bot.healthy()
    await bot.caught_up()
    table.check_told_once(bot)
    assert (len(discord.gateway.sessions), discord.gateway.resumes) == (1, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
async def test_on_a_full_disk_the_player_is_told_and_nothing_is_posted_twice(discord, bot):
    import resource

    await bot.start()
    table, caught = await Table(discord).begin(), await Table(discord).begin()
    await bot.caught_up()
    in_mid_post = discord.fail(caught.posts, until=asyncio.Event())
    await discord.send(caught.press())
    await until(lambda: in_mid_post.hits)

    limits = resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
    in_mid_post.until.set()
    lost = await discord.send(table.press())
    await until(lambda: "could not save that, so it did not happen" in lost.told)
    await until(lambda: "Something could not be posted" in bot.log)
    assert await bot.get("/health") == (503, '{"status": "the database is failing"}')

    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, limits)
    again = await table.play()
    await bot.caught_up()
    await bot.healthy()
    assert (table.times_applied(bot, lost), table.times_applied(bot, again)) == (0, 1)
    table.check_told_once(bot)
    assert discord.requests.count(caught.posts) == len(
        [message for message in caught.messages if message.nonce]
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to send")
async def test_sigterm_finishes_what_is_in_flight_and_takes_nothing_new(discord, bot):
    await bot.start()
    table, other = await Table(discord).begin(), await Table(discord).begin()
    slow = discord.fail(table.posts, until=asyncio.Event())
    in_flight = await discord.send(table.press())
    await until(lambda: slow.hits)

    bot.child.terminate()
    await until(lambda: "Stopping" in bot.log)
    late = await discord.send(other.press())
    await until(lambda: "shutting down, so that did not happen" in late.told)
    slow.until.set()

    assert await bot.exit_code() == 0
    assert (table.times_applied(bot, in_flight), other.times_applied(bot, late)) == (1, 0)
    table.check_told_once(bot)
    assert not bot.sql("SELECT id FROM matches WHERE posted < last_step")
    assert not re.search("WARNING|ERROR", bot.log)
    assert not list(bot.folder.glob("*.starts"))


async def test_a_flood_is_slowed_and_counted_while_others_play(discord, bot):
    bot.settings["COMMANDS_PER_MINUTE"] = 2
    await bot.start()
    table = await Table(discord).begin()

    flood = [await discord.send(table.command("match list", user_id=7)) for _ in range(20)]
    for _ in range(5):
        press = await table.play()

    await until(lambda: all(command.told for command in flood))
    slowed = [command for command in flood if "the limit is 2 commands a minute" in command.told]
    assert slowed == flood[2:]
    about = f"server={table.guild_id} channel={table.channel_id} interaction={press.id} match=1"
    await until(lambda: f"[{about}] component: done" in bot.log and bot.log.count(": refused") == 18)
    _, metrics = await bot.get("/metrics")
    assert 'dicewarden_interactions_total{outcome="refused"} 18.0' in metrics
    assert "dicewarden_online 1.0" in metrics


async def test_a_response_that_lands_and_is_answered_with_a_502_is_shown_once(discord, bot):
    await bot.start()
    table = await Table(discord).begin()
    await bot.caught_up()
    heard, roll = len(table.messages), table.command("roll", table.awaited, dice="1d20")
    discord.fail(callback(roll), 502, lands=True)
    await discord.send(roll)
    await until(lambda: "/roll: done" in bot.log)
    assert len(table.messages) == heard + 1
