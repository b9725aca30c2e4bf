"""/character import and export."""

import discord

from bot.chat.request import Request
from bot.cogs.base import Cog, command, route
from bot.cogs.imports import downloads, uploads
from bot.cogs.imports.messages import CANCEL_ROUTE, closed_card
from bot.services.imports import exports


class Files(Cog):
    @command("import")
    async def import_(self, request: Request, file: discord.Attachment) -> None:
        """Make or change your characters from a spreadsheet, after a preview

        Args:
            file: CSV, TSV or xlsx, with columns such as Name, STR, DEX and INT
        """
        await uploads.offer(request, file, uploads.OWN_ROUTE)

    @route(uploads.OWN_ROUTE)
    async def confirm_import(self, request: Request, digest: str) -> None:
        await uploads.confirm(request, uploads.OWN_ROUTE, digest)

    @route(CANCEL_ROUTE)
    async def cancel_import(self, request: Request) -> None:
        await request.update(closed_card("Cancelled. Nothing was imported."))

    @command()
    async def export(self, request: Request, format: downloads.Format = "csv") -> None:
        """Get your characters as a spreadsheet

        Args:
            format: csv (the default), xlsx or tsv
        """
        async with request.visit() as visit:
            export = await exports.of_player(visit)
        await downloads.send_export(request, export, format)
