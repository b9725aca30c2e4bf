"""/play, its pages, and the matches that wait for a player."""

from discord import ButtonStyle

from bot.chat.request import Request
from bot.cogs.base import Cog, command, on_home, route
from bot.referee import lobby
from bot.referee.availability import is_approved
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Pause, Status
from bot.referee.transaction import Transaction
from bot.store import matches
from bot.store.characters import CharacterRow
from bot.store.database import each
from bot.store.matches import MatchRow
from bot.views.cards import Card, button
from bot.views.home import Awaited, Home, awaited_page, home_card
from bot.views.match import match_link
from bot.views.text import bold, escape, moment, small
from rules.game import AnyGame
from rules.names import listing
from rules.refusal import Refusal

#: The latest of other channels' lobbies are listed.
_LOBBIES = 5
WHIFF = "When two fighters in melee both miss, `/whiff` rolls what happens instead."


class Play(Cog):
    @command()
    async def play(self, request: Request) -> None:
        """Your home: what waits for you, your character, and all that you can do now"""
        await show_home(request)

    @route("home")
    async def turn_to(self, request: Request, page: int) -> None:
        await show_home(request, page=page)

    @route("awaited")
    async def list_awaited(self, request: Request, page: int) -> None:
        async with request.read() as tx:
            home = await self.bot.home_of(tx)
        await request.show(awaited_page(home, page))

    @route("homejoin")
    async def join(self, request: Request, match_id: int) -> None:
        await request.act(lobby.join, match_id)
        await show_home(request, "You have joined.")

    @route("homebegin")
    async def begin(self, request: Request, match_id: int) -> None:
        await request.act(lobby.begin, match_id)
        await show_home(request, "It has begun.")

    @on_home(40)
    async def point_to_whiff(self, tx: Transaction, home: Home) -> None:
        if "whiff" in tx.settings.games:
            home.lines.append(small(WHIFF))

    @on_home(10)
    async def list_matches(self, tx: Transaction, home: Home) -> None:
        rows, here = await matches.open_on_server(tx.connection, tx.guild_id), tx.caller.channel_id
        calling = {row.id for row in rows if _calls(row, tx.caller.user_id)}
        # A lobby awaits nobody.
        idle = [row for row in rows if not (row.awaited_user or row.called_users or row.awaits_moderator)]
        idle = [row for row in idle if tx.sight.sees(row.channel_id, row.audience)]
        lobbies = {row.id for row in sorted(idle, key=lambda row: row.channel_id == here)[-_LOBBIES:]}
        stopped = {row.id for row in rows if row.fault or row.awaits_moderator}
        user_id = tx.caller.user_id
        stopped &= (
            {*await matches.open_naming(tx.connection, tx.guild_id, user_id or 0)} if stopped else set()
        )
        stored = await matches.by_ids(tx.connection, tx.guild_id, calling | lobbies | stopped)
        for loaded in sorted(await each(LoadedMatch.of, stored, few=20), key=lambda it: -it.row.id):
            row, match = loaded.row, loaded.match
            if row.fault or match.pause is Pause.MODERATOR:
                home.news += [_held_up(loaded)] if row.id in calling or match.played_by(user_id) else []
            elif row.id in calling:
                home.awaited.append(_awaited(loaded, user_id))
            elif row.id in lobbies and match.status is Status.LOBBY:
                await _add_lobby(tx, home, loaded)


async def show_home(request: Request, outcome: str = "", page: int = 0) -> None:
    """Show the caller's home as it stands now, under plain words on what has just been done."""
    await request.show(await home_panel(request, outcome, page))


async def home_panel(request: Request, outcome: str = "", page: int = 0) -> Card:
    async with request.read() as tx:
        return home_card(await request.bot.home_of(tx), page, outcome)


def _calls(row: MatchRow, user_id: int | None) -> bool:
    return row.awaited_user == user_id or f",{user_id}," in row.called_users


def _held_up(loaded: LoadedMatch) -> str:
    """Return the line of a match that is paused or stranded. The channel of the second may be gone."""
    row = loaded.row
    if row.fault:
        return f"⚠️ {bold(row.title or loaded.game.title)} cannot be posted, and waits for a moderator"
    return f"⏸️ {match_link(row)} · paused, and waits for a moderator"


async def _can_join(tx: Transaction, game: AnyGame, own: CharacterRow | None) -> bool:
    if own is None:
        return not game.holds_sheets
    try:
        game.recruit(own.sheet, await tx.world())
    except Refusal:
        return False
    return is_approved(tx, own) and not own.held_by


def _awaited(loaded: LoadedMatch, user_id: int | None) -> Awaited:
    row, match = loaded.row, loaded.match
    what = f"{escape(match.seats[0].name)} challenges you" if match.invitation else "your move"
    asked = loaded.yet_to_move or [it for it in match.seats if loaded.ask and it.name == loaded.ask.seat]
    theirs = [seat for seat in asked if match.player_of(seat) == user_id and not match.invitation]
    if any(seat != match.own_seat(user_id) for seat in theirs):
        names = [seat.name for seat in theirs]
        what += f" as {escape(listing(names if len(names) <= 3 else [*names[:2], 'others']))}"
    due = f", due {moment(row.deadline, 'R')}" if row.deadline else ""
    return Awaited(f"⚔️ {match_link(row)} · {what}{due}", row.asked_at or row.updated_at, row.deadline)


async def _add_lobby(tx: Transaction, home: Home, loaded: LoadedMatch) -> None:
    row, match, game = loaded.row, loaded.match, loaded.game
    is_in, has_room = match.own_seat(tx.caller.user_id), len(match.seats) < game.most_seats
    if is_in or has_room:
        home.news.append(f"🚪 {match_link(row)} · {'you are in its lobby' if is_in else 'open to join'}")
    if row.channel_id != tx.caller.channel_id:
        return
    own = home.active(game.sheet_kind)
    if has_room and not is_in and await _can_join(tx, game, own):
        home.buttons.append(button("Join", "homejoin", row.id, style=ButtonStyle.primary))
    if (tx.is_moderator or tx.caller.user_id == match.starter_id) and not game.begins_when_full:
        home.buttons += [button("Add NPC", "npcs", row.id)] if has_room else []
        if len(match.seats) >= game.fewest_seats:
            home.buttons.append(button("Begin", "homebegin", row.id, style=ButtonStyle.success))
