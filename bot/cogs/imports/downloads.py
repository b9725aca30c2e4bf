"""Exports for /mod and /character, sent as files."""

import asyncio
from typing import Annotated

from bot.chat.request import Request
from bot.cogs.suggest import among
from bot.services.imports.exports import Export
from bot.services.imports.spreadsheets.writing import FORMATS
from rules.names import counted

Format = Annotated[str, among(*FORMATS)]
_FILES_PER_MESSAGE = 4


async def send_export(request: Request, export: Export, typed_format: str) -> None:
    files = list((await asyncio.to_thread(export.files, typed_format)).items())
    for start in range(0, len(files), _FILES_PER_MESSAGE):
        batch = dict(files[start : start + _FILES_PER_MESSAGE])
        await request.private("Continued." if start else _caption(export), batch)


def _caption(export: Export) -> str:
    contents = [counted(len(export.rows), "character")] if export.rows else []
    if export.with_catalog:
        contents.append("the catalog")
    return f"Exported {' and '.join(contents)}. Edit and import again to make changes."
