"""What the bot of a simulated server has stored, on either kind of database."""

from bot.services.characters.sheets import load
from bot.store import characters
from rules import codec
from rules.tape import Rolled
from tests.support.databases import sql


async def _characters(server, kind=None):
    async with server.env.bot.database.read() as connection:
        return await characters.find(connection, server.guild.id, kind=kind)


async def roster(server):
    """Each character's row and sheet, by name."""
    return {row.name: (row, load(row)) for row in await _characters(server)}


async def stored(server, name, kind="freakfest"):
    """The sheet of that name, or None."""
    return next((load(row) for row in await _characters(server, kind) if row.name == name), None)


async def audit(server):
    """Each act on record, with its reason and whether it was on the moderator's own character."""
    return await sql(server.url, "SELECT act, reason, own_character FROM audit ORDER BY id")


async def audited(server):
    """The acts alone."""
    return [act for act, _, _ in await audit(server)]


async def recorded(server):
    """Each roll: its server, its roller, its text and its dice."""
    rows = await sql(server.url, "SELECT guild_id, user_id, expression, dice FROM rolls ORDER BY id")
    return [(*row[:3], codec.load_list(Rolled, row[3])) for row in rows]
