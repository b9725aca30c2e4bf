"""Steps that the tests of tournaments share."""

import json

import discord

from tests.support.server import plain


async def begin(server, *players, npcs=None, game="faceoff", **terms):
    await server.slash(server.mod, "tournament start", name="Harvest Cup", game=game, **terms)
    for player in players:
        await server.click(player, "Join")
    if npcs:
        await server.slash(server.mod, "tournament add", npc=npcs)
    await server.slash(server.mod, "tournament begin")


async def record(server):
    return json.loads(await server.file(server.mod, "tournament export"))


def threads(server):
    return list(server.channel.threads)


def thread_of(server, *names):
    return [thread for thread in threads(server) if all(name in thread.name for name in names)][-1]


def heard(server, channel=None):
    return "\n".join(map(plain, server.public(channel)))


async def lose(server, player, channel=None):
    await server.slash(player, "match yield", channel=channel or thread_of(server, player.name))


def forbid_threads(server):
    backend, guild = server.env.backend, server.guild
    for role in list(backend.guilds[guild.id].roles.values()):
        rights = discord.Permissions(role.permissions)
        rights.update(create_public_threads=False, administrator=False)
        backend.edit_role(guild.id, role.id, {"permissions": rights.value})
