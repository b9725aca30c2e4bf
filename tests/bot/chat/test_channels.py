"""The channel as it really is: the match is never lost, and whoever can mend a fault is told of it."""

import discord
import pytest
from simcord.backend.models import Overwrite
from simcord.builders import ChannelHandle

from bot.chat.base_bot import PERMISSIONS
from bot.chat.posting import Posting
from bot.referee import rulings
from bot.referee.caller import Caller
from tests.support.channels import MISS, begin, direct_messages, messages_sent, refuse, strike
from tests.support.databases import sql
from tests.support.server import labels_of, plain, said


def thread_in(server, parent):
    thread = server.env.backend.create_thread(parent.id, "The brawl", server.ana.id)
    return ChannelHandle(server.env, server.guild, thread)


def set_permissions(server, permissions):
    """Give the bot these and no others."""
    backend, guild = server.env.backend, server.guild
    own_role = next(role for role in backend.guilds[guild.id].roles.values() if role.managed)
    backend.edit_role(guild.id, own_role.id, {"permissions": permissions.value})
    if "Members" not in guild.roles:
        members = guild.create_role(
            "Members", permissions=discord.Permissions(backend.guilds[guild.id].roles[guild.id].permissions)
        )
        for actor in (server.mod, server.ana, server.ben):
            backend.add_member_role(guild.id, actor.id, members.id)
        backend.edit_role(guild.id, guild.id, {"permissions": 0})


@pytest.fixture
async def log(server):
    channel = server.private_channel("log")
    await server.slash(server.mod, "setup", log_channel=channel)
    return channel


@pytest.mark.parametrize("kind", ["text", "forum"])
async def test_a_thread_or_forum_post_has_a_match_of_its_own(server, kind):
    parent = server.channel if kind == "text" else server.guild.create_forum_channel("tales")
    thread = thread_in(server, parent)
    await begin(server)
    await begin(server, thread)

    await strike(server, server.ana, thread)

    assert await server.waiting(thread) == ("Ben", "strike")
    assert await server.waiting() == ("Ana", "strike")


async def test_an_archived_thread_refuses_edits_and_still_hears_of_a_timeout(server):
    thread = thread_in(server, server.channel)
    await begin(server, thread, turn_limit="8h")
    server.env.inject_error("PATCH", f"/channels/{thread.id}/*", status=400, code=50083, times=None)

    await server.env.advance_time(6 * 3600 + 1)
    assert "Reminder: Ana" in plain(server.public(thread)[-1])
    server.die.load(*MISS)
    await server.env.advance_time(2 * 3600)

    assert "Ana is out of time" in plain(server.public(thread)[-1])
    await strike(server, server.ben, thread)
    assert await server.waiting(thread) == ("Ana", "strike")


async def test_a_locked_thread_stops_the_clock_until_it_is_unlocked(server, log):
    thread = thread_in(server, server.channel)
    await begin(server, thread, turn_limit="8h")
    lock = refuse(server, thread, 403, 160005)

    await server.env.advance_time(7 * 86_400)
    assert [plain(message).count("The thread is locked") for message in server.public(log)] == [0, 1]
    assert len(messages_sent(server, thread)) == 2

    server.env.backend.faults.remove(lock)
    server.env.backend.edit_channel(thread.id, {}, thread_metadata={"locked": False})
    await server.env.settle()
    assert "Answer by" in plain(server.public(thread)[-1])
    await server.env.advance_time(5 * 3600)
    assert await server.waiting(thread) == ("Ana", "strike")


@pytest.mark.parametrize("in_thread", [False, True])
async def test_a_deleted_channel_is_reported_and_its_match_can_be_moved(server, in_thread):
    doomed = thread_in(server, server.channel) if in_thread else server.guild.create_text_channel("pit")
    await begin(server, doomed, turn_limit="1h")
    await strike(server, server.ana, doomed)
    before = await server.seats(channel=doomed)

    server.env.backend.delete_channel(doomed.id)
    await server.env.settle()
    await server.env.advance_time(86_400)
    for user_id in (server.ana.id, server.guild.owner.id):
        [report] = direct_messages(server, user_id)
        assert "no longer exists" in report and "/mod move" in report

    [stranded] = await server.suggestions(server.mod, "mod move", "match")
    await server.slash(server.mod, "mod move", match=stranded)
    assert await server.seats() == before
    await strike(server, server.ben)
    assert await server.waiting() == ("Ana", "strike")


async def delete(server, message):
    server.env.backend.delete_message(server.channel.id, message.id)
    await server.env.settle()


async def test_a_deleted_prompt_comes_back_without_a_ping(server):
    await begin(server)
    await delete(server, server.public()[0])
    [prompt] = server.public()

    await delete(server, prompt)

    assert server.buttons == labels_of(prompt)
    assert messages_sent(server)[-1]["allowed_mentions"] == {"parse": []}
    await strike(server, server.ana)
    assert await server.waiting() == ("Ben", "strike")


async def test_a_prompt_that_is_always_deleted_is_given_up_on(server):
    await begin(server)
    await delete(server, server.public()[0])
    for _ in range(11):
        await delete(server, server.public()[-1])
    assert server.public() == []

    status = await server.slash(server.ana, "match status")
    await server.click(server.ana, "Strike", status, dice=MISS)
    assert "Strike" in server.buttons


@pytest.mark.parametrize("by", ["role", "channel"])
async def test_a_permission_taken_away_is_named_and_giving_it_back_is_enough(server, log, by):
    async def allow(sending):
        if by == "role":
            set_permissions(server, discord.Permissions(view_channel=True, send_messages=sending))
        else:
            denied = discord.Permissions(send_messages=not sending).value
            overwrite = Overwrite(target_id=server.env.bot.user.id, type=1, allow=0, deny=denied)
            server.env.backend.set_overwrite(server.channel.id, overwrite)
        await server.env.settle()

    await begin(server)
    await allow(False)
    assert "give it Send Messages" in said(await strike(server, server.ana))
    assert "give it Send Messages" in said(await server.slash(server.ben, "match status"))
    # Without the permission anywhere, the log channel cannot be told either.
    told = direct_messages(server, server.guild.owner.id) or [plain(m) for m in server.public(log)[1:]]
    assert ["give it Send Messages" in report for report in told] == [True]

    await allow(True)
    await strike(server, server.ben)
    assert await server.waiting() == ("Ana", "strike")


@pytest.mark.parametrize(("turn_limit", "hours"), [("off", 24), ("4h", 3), ("off", 0)])
async def test_moderators_are_told_once_of_a_player_who_left(server, turn_limit, hours):
    """At the reminder, after a day with no turn limit, or as soon as a moderator looks."""
    await begin(server, turn_limit=turn_limit)
    server.guild.remove_member(server.ben)

    await strike(server, server.ana)
    await (server.env.advance_time(hours * 3600 + 1) if hours else server.slash(server.mod, "match status"))
    assert "Ben's player has left the server" in server.last
    assert messages_sent(server)[-1]["allowed_mentions"]["users"] == [server.guild.owner.id]

    await server.slash(server.mod, "mod skip", dice=MISS)
    await strike(server, server.ana)
    await server.slash(server.mod, "match status")
    assert sum("has left the server" in plain(message) for message in server.public()) == 1
    await server.slash(server.mod, "mod remove", seat="Ben")
    assert await server.waiting() is None


async def test_the_invites_permissions_are_enough(server, log):
    set_permissions(server, PERMISSIONS)
    for channel in (server.channel, thread_in(server, server.channel)):
        await begin(server, channel, turn_limit="1h")
        await strike(server, server.ana, channel)
        await server.env.advance_time(46 * 60)
        await server.slash(server.mod, "mod end", channel=channel, reason="Closing time")

        assert any("Reminder: Ben" in plain(message) for message in server.public(channel))
        assert not any(map(labels_of, server.public(channel)))
        assert b"Closing time" in await server.file(server.ana, "match export", channel=channel)
    assert sum("Closing time" in plain(message) for message in server.public(log)) == 2
    assert "lacks" not in said(await server.slash(server.mod, "setup"))


async def test_a_start_asks_about_many_archived_threads_at_a_pace(server, monkeypatch):
    monkeypatch.setattr("bot.cogs.channels._UNPAUSED", 1)
    monkeypatch.setattr("bot.cogs.channels._PAUSE", 60)
    threads = [thread_in(server, server.channel) for _ in range(3)]
    for thread in threads:
        await server.slash(server.ana, "faceoff challenge", channel=thread)
        # A server arrives without its archived threads.
        server.env.backend.guilds[server.guild.id].thread_ids.remove(thread.id)

    def asked():
        wanted = {("GET", f"/channels/{thread.id}") for thread in threads}
        return sum((it.method, it.path) in wanted for it in server.env.http_requests)

    await server.restart()
    assert asked() == 1
    await server.env.advance_time(61)
    assert asked() == 2
    await server.env.advance_time(60)
    assert asked() == 3


async def test_a_match_that_moves_while_its_old_channel_refuses_a_post_is_not_stranded(
    server, log, monkeypatch
):
    yard, bot, post = server.guild.create_text_channel("yard"), server.env.bot, Posting.post
    await begin(server, turn_limit="8h")
    refuse(server, server.channel, 404, 10003)

    async def move_first(posting, unposted):
        monkeypatch.setattr(Posting, "post", post)
        async with bot.referee.act_on_match(Caller(server.guild.id, yard.id), posting.row.id) as action:
            await rulings.bring_here(action)
        await bot.outbox.send(action.tx.touched)
        await post(posting, unposted)

    monkeypatch.setattr(Posting, "post", move_first)
    await server.env.advance_time(6 * 3600 + 1)

    assert server.public(yard) and not any("cannot be posted" in plain(it) for it in server.public(log))
    assert await sql(server.url, "SELECT fault, deadline IS NOT NULL FROM matches") == [(None, 1)]
