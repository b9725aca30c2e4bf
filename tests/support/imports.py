"""Sending spreadsheets to the bot, and seeing what it stored."""

from sqlalchemy import select

from bot.referee.characters.sheets import load
from bot.store import characters, tables
from tests.support.server import said


async def upload(server, actor, group, file, name="cast.csv"):
    return await server.slash(
        actor, f"{group} import", file=(name, file.encode() if isinstance(file, str) else file)
    )


async def imported(server, actor, group, file):
    """Send a file and press Import. Gives the words of the preview."""
    preview = await upload(server, actor, group, file)
    words = said(preview)
    assert "Import preview" in words, words
    await server.click(actor, "Import", preview)
    return words


async def roster(server):
    """Each character's row and sheet, by name."""
    async with server.env.bot.database.read() as connection:
        return {row.name: (row, load(row)) for row in await characters.find(connection, server.guild.id)}


async def audited(server):
    async with server.env.bot.database.read() as connection:
        return list(await connection.scalars(select(tables.audit.c.act).order_by(tables.audit.c.id)))
