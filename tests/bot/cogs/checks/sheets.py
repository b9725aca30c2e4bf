"""What the tests of checks and events read back."""

import json

import discord
from simcord import ChannelHandle

from bot.demo.reading import labels_of
from bot.store import characters
from tests.support.server import plain


async def stored(server):
    """Each Freak Fest sheet's health, gear and coins, by name."""
    async with server.env.bot.database.read() as connection:
        rows = await characters.find(connection, server.guild.id, kind="freakfest")
    sheets = [json.loads(row.sheet) for row in rows]
    return {
        it["name"]: (it["health"], sorted(gear["name"] for gear in it["inventory"]), it["coins"])
        for it in sheets
    }


async def party(server):
    """Ana and Ben, with STR 3, DEX 2, INT 1 and 20 health."""
    for player in (server.ana, server.ben):
        await server.freak_sheet(player)


async def call(server, stat="dex", who="Ana, Ben", channel=None, **options):
    """Call for a check, and give its card."""
    await server.slash(server.mod, "check", stat=stat, who=who, channel=channel, **options)
    return next(message for message in reversed(server.public(channel)) if "Close" in labels_of(message))


def now_reads(server, card, channel=None):
    return plain(next(message for message in server.public(channel) if message.id == card.id))


def private_thread(server, *members):
    backend, kind = server.env.backend, discord.ChannelType.private_thread.value
    made = backend.create_thread(server.channel.id, "Hush", server.mod.id, type=kind)
    for member in members:
        backend.add_thread_member(made.id, member.id)
    return ChannelHandle(server.env, server.guild, made)
