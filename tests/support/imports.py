"""Sending spreadsheets to the bot."""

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
