"""Shorthand for tests of rooms."""

from bot.referee.caller import Caller
from bot.services.whereabouts import company, marks
from bot.services.whereabouts.marks import Pile
from tests.rules.freakfest.fights import entry
from tests.support.server import plain, said

#: A hall with a cellar beside it. Sheets have INT 1, so a search is the die − 2.
HALL = {"room Hall": "start=yes, exits=Cellar, text=Dust everywhere.", "room Cellar": ""}


async def write(server, entries):
    """Store entries, each given as its kind and name, and then its figures."""
    made = [entry(*name.split(" ", 1), figures) for name, figures in entries.items()]
    async with server.env.bot.referee.transaction(Caller(server.guild.id, 0)) as tx:
        await tx.save_entries([(it.word, it.name, it) for it in made])


async def chapter(server, entries, *, inside=True, **sheets):
    """Open a chapter, with Ana and Ben in its Hall. A keyword has the options of that player's sheet."""
    await write(server, entries)
    for player in (server.ana, server.ben):
        await server.freak_sheet(player, **sheets.get(player.name.lower(), {}))
    await server.slash(server.mod, "room open", room="all")
    if inside:
        await server.slash(server.mod, "room put", character="all", room="Hall")


async def go(server, player, room, **options):
    return await server.slash(player, "room go", to=room, **options)


async def search(server, player, *dice, **options):
    return await server.slash(player, "freakfest observe", dice=dice, **options)


async def look(server, player):
    return said(await server.slash(player, "room look"))


async def where(server):
    """Each character's room, by name."""
    async with server.env.bot.referee.read(Caller(server.guild.id, 0)) as tx:
        rooms = await company.rooms_by_character(tx)
        rows = await company.characters.find(tx.connection, tx.guild_id)
    return {row.name: rooms[row.id] for row in rows if row.id in rooms}


async def lying(server):
    async with server.env.bot.referee.read(Caller(server.guild.id, 0)) as tx:
        return sorted((it.room, gear.name) for it in await marks.every(tx, Pile) for gear in it.gear)


def told(server, count=3, channel=None):
    return "\n".join(map(plain, server.latest(count, channel)))


async def inbox(server):
    return await server.slash(server.mod, "inbox")
