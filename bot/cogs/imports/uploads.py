"""Files for /mod and /character: the way from an upload to the Import button."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

import discord

from bot.chat.faults import DISCORD_FAULTS
from bot.chat.request import Request
from bot.cogs.admin.undo_button import passed_over, with_undo
from bot.cogs.base import lab_of
from bot.cogs.imports import messages as views
from bot.services.imports.grid import require_small
from bot.services.imports.import_plan import Plan
from bot.services.imports.import_report import Report
from bot.services.imports.imports import Importing, Outdated, OwnImport, ServerImport
from bot.services.imports.records import Spreadsheet
from bot.services.imports.spreadsheets.delimited import NOT_A_SPREADSHEET
from bot.services.imports.spreadsheets.headers import NO_HEADER
from bot.services.imports.spreadsheets.reading import NO_STAT_BLOCK, pasted_file, read_file
from rules.names import fold
from rules.refusal import Refusal

log = logging.getLogger(__name__)

SERVER_ROUTE, OWN_ROUTE = "import", "importown"
#: Each name is one request, twice over, and a gateway takes 120 a minute.
_MOST_NAMES = 50
_LIST = "changes.txt"


async def offer(request: Request, attachment: discord.Attachment, route: str) -> None:
    """Show what the file would change. The preview keeps a copy, as the upload's address will expire."""
    await _require_allowed(request, route)
    require_small(attachment.size)
    await request.defer()
    data = await _download(attachment.read)
    _, report = await _study(request, data, route)
    await _show(request, report, route, attachment.filename, data)


async def offer_text(request: Request, text: str) -> None:
    """A player's pasted text, which goes the way of a file."""
    await request.defer()
    data = await asyncio.to_thread(pasted_file, text)
    try:
        _, report = await _study(request, data, OWN_ROUTE)
    except Refusal as refusal:
        raise Refusal(NO_STAT_BLOCK) if str(refusal) == NO_HEADER else refusal from None
    await _show(request, report, OWN_ROUTE, "pasted.txt", data)


async def confirm(request: Request, route: str, digest: str) -> None:
    await _require_allowed(request, route)
    await request.defer()
    name, url = _kept_file(request)
    data = await _download(lambda: request.bot.http.get_from_cdn(url))
    job, report = await _study(request, data, route)
    if not report.changes:
        await request.update(views.unchanged_card(report))
        return
    try:
        if isinstance(job, OwnImport):
            async with request.transaction() as tx:
                done = [views.done_card(await job.carry_out(tx, digest))]
        elif job.digest == digest:
            importing = await asyncio.to_thread(Importing.of, job, request.caller.guild_id, request.user_id)
            await request.run_job(importing)
            done = with_undo([await asyncio.to_thread(views.done_card, report)], importing.reversal)
            await passed_over(request, importing)
        else:
            raise Outdated
    except Outdated:
        await request.update(views.closed_card("This preview is out of date."))
        await _show(request, report, route, name, data, outdated=True)
    else:
        await request.update(done[0])


async def _require_allowed(request: Request, route: str) -> None:
    async with request.read() as tx:
        if route == SERVER_ROUTE:
            tx.require_moderator()


async def _download(read: Callable[[], Awaitable[bytes]]) -> bytes:
    try:
        return await read()
    except DISCORD_FAULTS:
        raise Refusal(
            "Discord would not hand over the file, so nothing was imported. Send it again."
        ) from None


def _kept_file(request: Request) -> tuple[str, str]:
    """The name and address of a preview's copy. Discord lists it in the card, and not as an attachment."""
    message = request.interaction.message
    for container in message.components if message else ():
        for part in getattr(container, "children", ()):
            if isinstance(part, discord.FileComponent):
                return urlsplit(part.media.url).path.rpartition("/")[2], part.media.url
    raise Refusal("This preview has lost its file, so nothing was imported. Send the file again.")


async def _study(request: Request, data: bytes, route: str) -> tuple[Plan | OwnImport, Report]:
    try:
        # In the worker, no file can take the bot's memory or its time.
        file = await lab_of(request.bot).run(read_file, data)
    except RuntimeError:
        log.warning("A file could not be read", exc_info=True)
        raise Refusal(NOT_A_SPREADSHEET) from None
    if route == OWN_ROUTE:
        async with request.bot.referee.rehearsal(request.caller) as tx:
            return OwnImport(file), await OwnImport(file).enter_all(tx)
    job = ServerImport(file, await _members(request, file))
    async with request.read() as tx:
        plan = await job.plan(tx)
    return plan, plan.report


async def _show(
    request: Request, report: Report, route: str, name: str, data: bytes, outdated: bool = False
) -> None:
    if not report.changes:
        await request.private(views.unchanged_card(report))
        return
    card, whole = await asyncio.to_thread(views.preview_card, report, route, outdated)
    # Discord would change any other character, and the card would then name a file that is not there.
    files = {re.sub(r"[^A-Za-z0-9.-]+", "-", name)[-80:].strip(".-") or "upload": data}
    if not whole:
        listed = await asyncio.to_thread(lambda: "\n".join([report.in_full, *report.notices]))
        files[f"all-{_LIST}" if _LIST in files else _LIST] = listed.encode()
    await request.private(card, files)


async def _members(request: Request, file: Spreadsheet) -> dict[str, int]:
    """The members that the file names. One name that fits several is refused."""
    guild, names = request.interaction.guild, file.player_names
    assert guild is not None
    if len(names) > _MOST_NAMES:
        raise Refusal(
            f"The file gives {len(names):,} players by name, and {_MOST_NAMES} can be looked up at a time. "
            "Split the file, or give them as mentions: <@, then the id, then >."
        )
    members = {}
    for name in names:
        try:
            found = await guild.query_members(name[:100], limit=100, cache=False)
        except TimeoutError:
            raise Refusal(
                "Discord did not answer when asked for the players, so nothing was imported."
            ) from None
        fitting = _going_by(name, found)
        if len(fitting) > 1:
            record = next(record for record in file.characters if record.player == name)
            raise record.refusal(f"Several members go by “{name}”. Give a username or a mention.", "player")
        if fitting:
            members[name] = fitting[0].id
    return members


def _going_by(name: str, members: list[discord.Member]) -> list[discord.Member]:
    """The member with that username, else all who are shown under that name."""
    if by_username := [member for member in members if member.name.casefold() == name.casefold()]:
        return by_username
    key = fold(name)
    return [it for it in members if key in (fold(it.display_name), fold(it.global_name or ""))]
