"""A tournament's threads and pictures, where Discord stands in the way."""

import discord
import pytest

from bot.services.tournaments.outcomes import ARCHIVE_AFTER
from tests.bot.cogs.tournaments.cups import begin, heard, lose, record, threads
from tests.support.server import said

NO_THREADS = discord.PermissionOverwrite(send_messages_in_threads=False)


def stored(server, thread):
    return server.env.backend.channels[thread.id]


async def status(server):
    return said(await server.slash(server.ana, "tournament status"))


def unheard(server, monkeypatch, change):
    """Change something on Discord with no word of it to the bot."""
    with monkeypatch.context() as patch:
        patch.setattr(server.env.backend, "emit", lambda *args, **kwargs: None)
        change()


def lock(server, thread, locked=True):
    server.env.backend.edit_channel(thread.id, {}, thread_metadata={"locked": locked, "archived": locked})


async def test_a_thread_that_was_deleted_while_the_bot_was_down_is_replaced(server, monkeypatch):
    await begin(server, server.ana, server.ben, turn_limit="off")
    (doomed,) = threads(server)
    unheard(server, monkeypatch, lambda: server.env.backend.delete_channel(doomed.id))
    await server.restart()
    (thread,) = threads(server)
    assert "has moved here" in heard(server, thread)
    await lose(server, server.ben)
    assert (await record(server))["champions"] == ["Ana"]


async def test_a_tournament_ends_if_its_channel_was_deleted_while_the_bot_was_down(server, monkeypatch):
    hall = server.guild.create_text_channel("hall")
    await server.slash(server.mod, "tournament start", name="Harvest Cup", game="duel", channel=hall)
    assert "Harvest Cup" in said(await server.slash(server.mod, "match list", show="all"))
    unheard(server, monkeypatch, lambda: server.env.backend.delete_channel(hall.id))
    await server.restart()
    assert "Harvest Cup" not in said(await server.slash(server.mod, "match list", show="all"))


@pytest.mark.parametrize("is_down", [True, False])
async def test_a_locked_thread_stops_its_match_until_it_is_unlocked(server, monkeypatch, is_down):
    await begin(server, server.ana, npcs="Mudrok", turn_limit="1h", options="bonus_endurance: 20")
    (thread,) = threads(server)
    if is_down:
        unheard(server, monkeypatch, lambda: lock(server, thread))
        await server.restart()
    else:
        lock(server, thread)
        await server.env.settle()
    await server.env.advance_time(7200)
    assert "The thread is locked" in (shown := await status(server)) and "▶️" not in shown

    lock(server, thread, False)
    await server.env.settle()
    assert "▶️" in await status(server)
    await server.env.advance_time(3601)
    assert (await record(server))["champions"] == ["Mudrok"]


@pytest.mark.parametrize("who", ["everyone", "a role", "a member"])
async def test_where_players_may_not_send_in_threads_matches_are_played_in_the_channel(server, who):
    guild = server.guild
    silenced = {"everyone": guild.default_role, "a role": guild.create_role("New"), "a member": server.ana}
    overwrites = {
        silenced[who]: NO_THREADS,
        guild.me: discord.PermissionOverwrite(send_messages_in_threads=True),
    }
    server.channel = guild.create_text_channel("hall", overwrites=overwrites)
    assert "Not all players have Send Messages in Threads" in said(await server.slash(server.mod, "setup"))
    await begin(server, server.ana, server.ben)
    assert not threads(server) and "not all players may send messages in threads" in heard(server)
    await lose(server, server.ben, server.channel)
    assert (await record(server))["champions"] == ["Ana"]


async def test_a_role_that_may_not_write_at_all_takes_nobodys_threads_away(server):
    muted = discord.PermissionOverwrite(send_messages=False, send_messages_in_threads=False)
    server.channel = server.guild.create_text_channel(
        "hall", overwrites={server.guild.create_role("Muted"): muted}
    )
    await begin(server, server.ana, server.ben)
    assert len(threads(server)) == 1


@pytest.mark.parametrize("ending", ["played", "called off", "undone"])
async def test_a_thread_is_archived_once_its_match_is_over_even_across_a_restart(server, ending):
    await begin(server, server.ana, server.ben)
    (thread,) = threads(server)
    await (server.slash(server.mod, "tournament end") if ending == "called off" else lose(server, server.ben))
    if ending == "undone":
        preview = await server.slash(server.mod, "mod undo", reason="A slip", channel=thread)
        await server.click(server.mod, "Undo", preview)
    await server.restart()
    await server.env.advance_time(ARCHIVE_AFTER + 1)
    assert stored(server, thread).thread_metadata.archived == (ending != "undone")


async def test_an_announcement_channel_gets_announcement_threads(server):
    server.channel = server.guild.create_news_channel("news")
    # The simulator cannot make one.
    server.env.inject_error("POST", "/channels/*/threads", status=400, code=160006)
    await begin(server, server.ana, server.ben)
    assert [it.json["type"] for it in server.env.http_requests if it.path.endswith("/threads")] == [10]
    assert await server.waiting()


async def test_a_picture_that_is_refused_is_sent_in_words_and_holds_nothing_up(server):
    await server.slash(server.mod, "tournament start", name="Harvest Cup", game="faceoff")
    for player in (server.ana, server.ben):
        await server.click(player, "Join")
    server.env.inject_error("POST", f"/channels/{server.channel.id}/messages", status=403, code=50013)
    await server.slash(server.mod, "tournament begin")
    assert "Bracket. Final: " in heard(server) and not any(it.attachments for it in server.public())
    await lose(server, server.ben)
    assert "wins Harvest Cup" in heard(server)
