"""/character import, paste and export, and /mod import and export."""

import asyncio
from typing import Annotated, Any

import discord

from bot.chat.request import Request
from bot.cogs.base import Cog, command, route
from bot.cogs.imports import uploads
from bot.cogs.imports.messages import CANCEL_ROUTE, closed_card
from bot.cogs.suggest import among
from bot.services.imports import exports
from bot.services.imports.exports import Export
from bot.services.imports.spreadsheets.writing import FORMATS
from bot.views.cards import route_id
from rules.names import counted

_PASTE_ROUTE = "importpaste"
#: The most that a form takes. All that is read of a stat block stands near its top.
_LONGEST_PASTE = 4000
Format = Annotated[str, among(*FORMATS)]
_FILES_PER_MESSAGE = 4


class OwnFiles(Cog):
    @command("import")
    async def import_(self, request: Request, file: discord.Attachment) -> None:
        """Make or change your characters from a file, after a preview

        Args:
            file: JSON from D&D Beyond, Foundry, 5e-database or Open5e, a stat block, CSV, TSV or xlsx
        """
        await uploads.offer(request, file, uploads.OWN_ROUTE)

    @command()
    async def paste(self, request: Request) -> None:
        """Make or change a D&D character by pasting its stat block"""
        form = discord.ui.Modal(title="Paste a stat block", custom_id=route_id(_PASTE_ROUTE))
        field: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="text",
            style=discord.TextStyle.paragraph,
            max_length=_LONGEST_PASTE,
            placeholder="Bog Hound\nMedium beast, unaligned\nArmor Class 13\nHit Points 22\n…",
        )
        hint = "From the name down. If it is too long, leave off the end."
        form.add_item(discord.ui.Label(text="Stat block", description=hint, component=field))
        await request.modal(form)

    @route(_PASTE_ROUTE)
    async def read_paste(self, request: Request) -> None:
        sent: Any = request.interaction.data
        await uploads.offer_text(request, sent["components"][0]["component"].get("value") or "")

    @route(uploads.OWN_ROUTE)
    async def confirm_import(self, request: Request, digest: str) -> None:
        await uploads.confirm(request, uploads.OWN_ROUTE, digest)

    @route(CANCEL_ROUTE)
    async def cancel_import(self, request: Request) -> None:
        await request.update(closed_card("Cancelled. Nothing was imported."))

    @command()
    async def export(self, request: Request, format: Format = "csv") -> None:
        """Get your characters as a spreadsheet

        Args:
            format: csv (the default), xlsx or tsv
        """
        async with request.read() as tx:
            export = await exports.of_player(tx)
        await _send_export(request, export, format)


class ServerFiles(Cog):
    @command("import", moderators=True)
    async def import_(self, request: Request, file: discord.Attachment) -> None:
        """Import a roster, a catalog or monsters, after a preview

        Args:
            file: CSV, TSV, xlsx, JSON or a stat block
        """
        await uploads.offer(request, file, uploads.SERVER_ROUTE)

    @route(uploads.SERVER_ROUTE)
    async def confirm_import(self, request: Request, digest: str) -> None:
        await uploads.confirm(request, uploads.SERVER_ROUTE, digest)

    @command(moderators=True)
    async def export(
        self, request: Request, what: Annotated[str, among(*exports.PARTS)] = "all", format: Format = "csv"
    ) -> None:
        """Get the roster and catalog as spreadsheets

        Args:
            what: all, roster, freakfest, dnd or catalog
            format: csv, xlsx or tsv
        """
        async with request.read() as tx:
            export = await exports.of_server(tx, what)
        await _send_export(request, export, format)


async def _send_export(request: Request, export: Export, typed_format: str) -> None:
    contents = [counted(len(export.rows), "character")] if export.rows else []
    if export.with_catalog:
        contents.append("the catalog")
    caption = f"Exported {' and '.join(contents)}. Edit and import again to make changes."
    files = list((await asyncio.to_thread(export.files, typed_format)).items())
    for start in range(0, len(files), _FILES_PER_MESSAGE):
        batch = dict(files[start : start + _FILES_PER_MESSAGE])
        await request.private("Continued." if start else caption, batch)
