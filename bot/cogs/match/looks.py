"""/match commands that only read: the status, the lists, the log and the exports."""

import asyncio
import gzip
from typing import Annotated

from bot.chat.request import Request
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import Suggestions, among, from_server
from bot.referee import history, prose
from bot.referee.transaction import Transaction
from bot.store import matches, results
from bot.views import export
from bot.views import match as views
from bot.views.cards import Card, page_of
from bot.views.help import choice_cards
from bot.views.log import Place, log_from, log_page
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.registry import GAMES

_FILE_LIMIT = 9_000_000
_LISTS = ("mine", "all", "finished")
#: How far back the list of finished matches, and the suggestions, go.
_LATEST = 500


async def _earlier(tx: Transaction) -> Suggestions:
    rows = await matches.latest_on_server(tx.connection, tx.guild_id, _LATEST, finished=False)
    return [(f"{row.id}: {row.title or GAMES[row.game].title}", str(row.id)) for row in await _seen(rows, tx)]


async def _seen(rows: list[matches.MatchRow], tx: Transaction) -> list[matches.MatchRow]:
    theirs = await results.matches_of(tx.connection, tx.guild_id, tx.caller.user_id or 0)
    return [row for row in rows if row.id in theirs or tx.sight.sees(row.channel_id, row.audience)]


MatchNumber = Annotated[str, from_server(_earlier, labelled=True)]


class Looks(Cog):
    @command()
    async def status(self, request: Request) -> None:
        """See the board, your buttons, and what happened to you since your last move"""
        await self.show_status(request, 0)

    @route("status")
    async def show_status(self, request: Request, match_id: int) -> None:
        async with request.read_match(match_id or None) as reader:
            recent = await history.since_last_move(reader)
        row, drafts = reader.loaded.row, prose.unshown(reader.match, reader.user_id)
        await request.private(views.status(reader.loaded, reader.viewer, recent, drafts))
        if row.posted < row.last_step:
            await self.bot.outbox.deliver_match(row)
        elif reader.tx.is_moderator and reader.loaded.awaited_user != request.user_id:
            await self.bot.outbox.matches.check_presence(reader.loaded)

    @route("explain")
    async def explain(self, request: Request, match_id: int) -> None:
        async with request.read_match(match_id) as reader:
            ask = None if reader.match.invitation else reader.loaded.ask
        is_open = ask and not (reader.loaded.is_secret(ask, reader.viewer) or reader.loaded.in_round)
        options = ask.options if ask and is_open else ()
        await request.private(choice_cards(reader.game.key, reader.game.explain(ask) if ask else "", options))

    @command("list")
    async def list_waiting(self, request: Request, show: Annotated[str, among(*_LISTS)] = "mine") -> None:
        """See the matches on this server that are waiting for you, or all of them

        Args:
            show: mine (the default), all that are open, or finished
        """
        show = pick(show, _LISTS, "list")
        if show == "mine":
            async with request.read() as tx:
                rows = await matches.awaiting(tx.connection, tx.guild_id, request.user_id, tx.is_moderator)
            await request.private(views.awaiting(rows))
        else:
            await request.private(await _list_page(request, show, 0))

    @route("matches")
    async def turn_list(self, request: Request, show: str, page: int) -> None:
        await request.update(await _list_page(request, show, page))

    @command()
    async def log(self, request: Request, match: MatchNumber | None = None) -> None:
        """Read everything that has happened in a match

        Args:
            match: An earlier one, from the suggestions; this channel's if left out
        """
        async with request.read_match(_number(match)) as reader:
            page = await log_from(reader)
        await request.private(page)

    @route("steps")
    async def turn_to_step(
        self, request: Request, match_id: int, step: int, line: int, backwards: int
    ) -> None:
        async with request.read_match(match_id) as reader:
            page = await log_from(reader, Place(step, line), backwards=bool(backwards))
        await request.update(page)

    @route("log")
    async def turn_page(self, request: Request, match_id: int, page: int) -> None:
        """The buttons of release 1.0 name a page by its number."""
        async with request.read_match(match_id) as reader:
            chapters = await history.chapters(reader)
        await request.update(await asyncio.to_thread(log_page, reader.loaded, chapters, page))

    @command("export")
    async def export_record(
        self,
        request: Request,
        format: Annotated[str, among(*export.FORMATS)] = "markdown",
        match: MatchNumber | None = None,
    ) -> None:
        """Get a match's record as a file

        Args:
            format: markdown (a recap), json (the whole record) or csv (the rolls)
            match: An earlier one, from the suggestions; this channel's if left out
        """
        format = "markdown" if fold(format) == "md" else pick(format, export.FORMATS, "format")
        ending, write = export.FORMATS[format]
        async with request.read_match(_number(match)) as reader:
            chapters = await history.chapters(reader)
        name = f"{reader.game.key}-{reader.loaded.row.id}.{ending}"
        data = (await asyncio.to_thread(write, reader.loaded, reader.viewer, chapters)).encode()
        if len(data) > _FILE_LIMIT:
            name, data = f"{name}.gz", await asyncio.to_thread(gzip.compress, data)
        caption = f"The record of this {reader.loaded.title}, as far as you may see it."
        await request.private(caption, {name: data})


def _number(typed: str | None) -> int | None:
    number = (typed or "").partition(":")[0].strip()
    if typed and not (number.isdecimal() and len(number) < 10):
        raise Refusal(f"“{typed[:40]}” is not a match. Pick one from the suggestions.")
    return int(number) if typed else None


async def _list_page(request: Request, show: str, page: int) -> Card:
    others: list[str] = []
    async with request.read() as tx:
        if show == "all":
            rows = await matches.open_on_server(tx.connection, tx.guild_id)
            others = (await request.bot.home_of(tx)).also_open
        else:
            rows = await matches.latest_on_server(tx.connection, tx.guild_id, _LATEST, finished=True)
        lines = [views.match_line(row) for row in await _seen(rows, tx)] + others
    heading = f"**{'Open' if show == 'all' else 'Finished'} on this server: {len(lines)}**"
    return page_of(heading, lines, page, "matches", show)
