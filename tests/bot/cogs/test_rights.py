"""A player is refused by every moderators' command, for that reason and before anything else."""

import pytest

from tests.support.awkward import commands, required_options
from tests.support.databases import contents
from tests.support.scenes import encounter


def for_moderators(name, command):
    # Whoever starts a duel or a race may add NPCs to its lobby, and take them out.
    return (
        name.startswith(("mod ", "setup")) and name not in ("mod add", "mod remove")
    ) or command.description.endswith("(moderators)")


async def test_every_moderators_command_says_so_and_refuses_a_player(server):
    await encounter(server)
    before, tried = await contents(server.url), 0
    for name, command in commands(server.env.bot.tree).items():
        assert command.extras["moderators"] == for_moderators(name, command), name
        if command.extras["moderators"]:
            assert "Only a moderator" in await server.refused(
                server.ana, name, **required_options(command)
            ), name
            tried += 1
    assert tried >= 27 and await contents(server.url) == before


@pytest.mark.parametrize("options", [{"hidden": True}, {"auto": False}])
async def test_a_starter_adds_only_npcs_that_play_themselves_in_the_open(server, options):
    await server.slash(server.ana, "duel start")
    npc = (await server.suggestions(server.ana, "mod add", "npc"))[0]
    assert "Only a moderator" in await server.refused(server.ben, "mod add", npc=npc)
    assert "Only a moderator" in await server.refused(server.ana, "mod add", npc=npc, **options)


async def test_a_moderators_command_suggests_nothing_to_a_player(server):
    await encounter(server)
    role = server.guild.create_role("Referee")
    await server.slash(server.mod, "setup", moderator_role=role)
    referee, helped = server.member("Ref", role), 0
    for name, command in commands(server.env.bot.tree).items():
        for option in command.parameters if command.extras["moderators"] else ():
            if option.autocomplete:
                assert await server.suggestions(server.ana, name, option.display_name) == [], name
                helped += bool(await server.suggestions(referee, name, option.display_name))
    assert helped > 25
