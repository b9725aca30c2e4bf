"""/mod import and export."""

from typing import Annotated

import discord

from bot.chat.request import Request
from bot.cogs.base import Cog, command, route
from bot.cogs.imports import downloads, uploads
from bot.cogs.suggest import among
from bot.services.imports import exports


class Files(Cog):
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
        self,
        request: Request,
        what: Annotated[str, among(*exports.PARTS)] = "all",
        format: downloads.Format = "csv",
    ) -> None:
        """Get the roster and catalog as spreadsheets

        Args:
            what: all, roster, freakfest, dnd or catalog
            format: csv, xlsx or tsv
        """
        async with request.read() as tx:
            export = await exports.of_server(tx, what)
        await downloads.send_export(request, export, format)
