"""Shorthand for tests of characters and seasons."""

from sqlalchemy import select

from bot.referee.characters.sheets import load
from bot.store import characters, tables


async def stored(server, name, kind="freakfest"):
    """The sheet of that name in the database, or None."""
    async with server.env.bot.database.read() as connection:
        rows = await characters.find(connection, server.guild.id, kind=kind)
    return next((load(row) for row in rows if row.name == name), None)


async def gear(server, name):
    return [str(item) for item in (await stored(server, name)).inventory]


async def health(server, name):
    return (await stored(server, name)).health


async def audit(server):
    """Each act on record, with its reason and whether it was on the moderator's own character."""
    columns = tables.audit.c
    async with server.env.bot.database.read() as connection:
        query = select(columns.act, columns.reason, columns.own_character).order_by(columns.id)
        return [tuple(row) for row in await connection.execute(query)]


async def rule(server, character, change, what=None, **options):
    options |= {"what": what} if what else {}
    return await server.slash(server.mod, "mod sheet", character=character, change=change, **options)


async def give(server, character, *items):
    for item in items:
        await server.slash(server.mod, "mod give", character=character, item=item)


async def fight(server, first, *rest):
    """An encounter of one against the rest, who act in the order given."""
    await server.slash(server.mod, "freakfest start")
    for player in (first, *rest):
        await server.slash(player, "match join", side="Red" if player is first else "Blue")
    await server.slash(server.mod, "match begin", dice=[20, 12, 4][: 1 + len(rest)])
