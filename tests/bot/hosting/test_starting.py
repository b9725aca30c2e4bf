"""What Discord may do as the bot starts, without stopping it."""

import pytest
from simcord.backend import serializers

from bot.chat.audiences import HIDDEN_NAME
from rules.refusal import Refusal

SYNC = ("PUT", "/applications/*/commands")


async def test_in_an_outage_the_old_commands_work_and_the_sync_is_tried_again(server, monkeypatch):
    monkeypatch.setattr("bot.chat.background.RETRIES", [3600] * 7)
    server.env.inject_error(*SYNC, status=503, times=2)
    await server.restart()
    await server.slash(server.ana, "roll", dice="1d20")
    assert "rolls 1d20" in server.last and not server.env.bot.command_ids

    await server.env.advance_time(7300)
    assert "match status" in server.env.bot.command_ids


async def test_a_refused_sync_gives_discords_reason(server):
    server.env.inject_error(*SYNC, status=400, code=30032, message="Maximum number of commands reached")
    with pytest.raises(Refusal, match=r"refused the bot's commands: .*30032.*Maximum number.*reached\.$"):
        await server.env.bot._register_commands()


@pytest.mark.parametrize("kind", [2, 13, 15])
async def test_a_hidden_channel_may_come_with_nothing_but_its_type(server, kind):
    backend, guild_id = server.env.backend, server.guild.id
    first, second = ({"id": str(id_), "type": kind, "guild_id": str(guild_id)} for id_ in (7, 8))
    whole = dict(serializers.guild_create_payload(backend, backend.guilds[guild_id]))
    backend.emit("GUILD_CREATE", whole | {"channels": [*whole["channels"], first]})
    backend.emit("CHANNEL_CREATE", dict(second))
    backend.emit("CHANNEL_UPDATE", dict(second))
    await server.env.settle()

    assert [server.env.bot.get_channel(id_).name for id_ in (7, 8)] == [HIDDEN_NAME] * 2
