"""/match commands that only read: the status, the lists, the log and the exports."""

import asyncio
import gzip
from typing import Annotated

from bot.chat.request import Request, caller_of
from bot.cogs.base import Cog, command, route
from bot.cogs.suggest import (
    Interaction,
    Suggest,
    Suggestions,
    among,
)
from bot.referee import history, prose
from bot.referee.transaction import Visit
from bot.store import matches, results
from bot.views import export
from bot.views import match as views
from bot.views.cards import Card
from bot.views.help import choice_cards
from bot.views.log import Place, log_from, log_page
from bot.views.pages import page_of
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.registry import GAMES

_FILE_LIMIT = 9_000_000
_LISTS = ("mine", "all", "finished")
#: How far back the list of finished matches, and the suggestions, go.
_LATEST = 500


async def _earlier(interaction: Interaction) -> Suggestions:
    async with interaction.client.referee.read(caller_of(interaction)) as visit:
        rows = await matches.latest_on_server(visit.connection, visit.guild_id, _LATEST, finished=False)
        rows = await _seen(rows, visit)
    return [(f"{row.id}: {row.title or GAMES[row.game].title}", str(row.id)) for row in rows]


async def _seen(rows: list[matches.MatchRow], visit: Visit) -> list[matches.MatchRow]:
    theirs = await results.matches_of(visit.connection, visit.guild_id, visit.caller.user_id or 0)
    return [row for row in rows if row.id in theirs or visit.sight.sees(row.channel_id, row.audience)]


MatchNumber = Annotated[str, Suggest(_earlier, labelled=True)]


class Looks(Cog):
    @command()
    async def status(self, request: Request) -> None:
        """See the board, your buttons, and what happened to you since your last move"""
        await self.show_status(request, 0)

    @route("status")
    async def show_status(self, request: Request, match_id: int) -> None:
        async with request.look(match_id or None) as look:
            recent = await history.since_last_move(look)
        row = look.scene.row
        await request.private(
            views.status(look.scene, look.viewer, recent, prose.unshown(look.match, look.user_id))
        )
        if row.posted < row.last_step:
            await self.bot.outbox.deliver_match(row)
        elif look.visit.is_moderator and look.scene.awaited_user != request.user_id:
            await self.bot.outbox.matches.check_presence(look.scene)

    @route("explain")
    async def explain(self, request: Request, match_id: int) -> None:
        async with request.look(match_id) as look:
            ask = None if look.match.invitation else look.scene.ask
        options = (
            ask.options
            if ask and not look.scene.is_secret(ask, look.viewer) and not look.scene.in_round
            else ()
        )
        await request.private(choice_cards(look.game.key, look.game.explain(ask) if ask else "", options))

    @command("list")
    async def list_waiting(self, request: Request, show: Annotated[str, among(*_LISTS)] = "mine") -> None:
        """See the matches on this server that are waiting for you, or all of them

        Args:
            show: mine (the default), all that are open, or finished
        """
        show = pick(show, _LISTS, "list")
        if show == "mine":
            async with request.read() as visit:
                rows = await matches.awaiting(
                    visit.connection, visit.guild_id, request.user_id, visit.is_moderator
                )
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
        async with request.look(_number(match)) as look:
            page = await log_from(look)
        await request.private(page)

    @route("steps")
    async def turn_to_step(
        self, request: Request, match_id: int, step: int, line: int, backwards: int
    ) -> None:
        async with request.look(match_id) as look:
            page = await log_from(look, Place(step, line), backwards=bool(backwards))
        await request.update(page)

    @route("log")
    async def turn_page(self, request: Request, match_id: int, page: int) -> None:
        """The buttons of release 1.0 name a page by its number."""
        async with request.look(match_id) as look:
            chapters = await history.chapters(look)
        await request.update(await asyncio.to_thread(log_page, look.scene, chapters, page))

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
        ending, write = export.FORMATS[
            "markdown" if fold(format) == "md" else pick(format, export.FORMATS, "format")
        ]
        async with request.look(_number(match)) as look:
            chapters = await history.chapters(look)
        name = f"{look.game.key}-{look.scene.row.id}.{ending}"
        data = (await asyncio.to_thread(write, look.scene, look.viewer, chapters)).encode()
        if len(data) > _FILE_LIMIT:
            name, data = f"{name}.gz", await asyncio.to_thread(gzip.compress, data)
        await request.private(
            f"The record of this {look.scene.title}, as far as you may see it.", {name: data}
        )


def _number(typed: str | None) -> int | None:
    number = (typed or "").partition(":")[0].strip()
    if typed and not (number.isdecimal() and len(number) < 10):
        raise Refusal(f"“{typed[:40]}” is not a match. Pick one from the suggestions.")
    return int(number) if typed else None


async def _list_page(request: Request, show: str, page: int) -> Card:
    others: list[str] = []
    async with request.read() as visit:
        if show == "all":
            rows = await matches.open_on_server(visit.connection, visit.guild_id)
            for lines_of in request.bot.also_open:
                others += await lines_of(visit)
        else:
            rows = await matches.latest_on_server(visit.connection, visit.guild_id, _LATEST, finished=True)
        lines = [views.match_line(row) for row in await _seen(rows, visit)] + others
    heading = f"**{'Open' if show == 'all' else 'Finished'} on this server: {len(lines)}**"
    return page_of(heading, lines, page, "matches", show)
