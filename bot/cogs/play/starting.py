"""Starting a game, and adding NPCs to its lobby, by buttons."""

from discord import ButtonStyle, Thread

from bot.chat.audit_channel import is_read_by_players
from bot.chat.request import Request
from bot.cogs.base import Cog, on_home, route
from bot.cogs.mod.flow import announce_addition
from bot.cogs.play.home import show_home
from bot.referee import lobby
from bot.referee.match import Match
from bot.referee.match_action import MatchAction, MatchReader
from bot.referee.new_matches import require_free_channel
from bot.referee.transaction import Transaction
from bot.store import matches
from bot.views.cards import Card, button
from bot.views.home import Home, back
from bot.views.panel import Picks, choosing
from bot.views.text import joined, small
from rules.asks import Choice, Field
from rules.game import AnyGame
from rules.refusal import Refusal
from rules.registry import GAMES

_GAME, _NPC, _COUNT = "game", "npc", "count"
#: The value for no NPC. No name is this long.
_NOBODY = "no NPC: only those who press Join or Accept"
_MOST_AT_ONCE = 10


class Starting(Cog):
    @on_home(70)
    async def offer_start(self, tx: Transaction, home: Home) -> None:
        if startable(tx) and not await matches.open_in(tx.connection, tx.guild_id, tx.caller.channel_id):
            home.buttons.append(button("Start a game", "start"))

    @route("start")
    async def open_start(self, request: Request) -> None:
        await request.show(await _start_panel(request, {}))

    @route("startpick")
    async def pick_terms(self, request: Request, part: int, field: str) -> None:
        await request.show(await _start_panel(request, request.picks(field)))

    @route("startgame")
    async def start(self, request: Request, key: str) -> None:
        npc, game = "".join(request.picks().get(_NPC, ())), GAMES[key]
        async with request.new_match(key, None) as action:
            if game.holds_sheets:
                action.rule("opens an encounter")
            if game.begins_when_full:
                await lobby.join(action)
            if npc != _NOBODY:
                await lobby.add_npc(action, npc)
        await show_home(request, f"You have opened {game.title} in this channel.")

    @route("npcs")
    async def open_npcs(self, request: Request, match_id: int) -> None:
        await request.show(await _npc_panel(request, match_id, {}))

    @route("npcpick")
    async def pick_npc(self, request: Request, match_id: int, part: int, field: str) -> None:
        await request.show(await _npc_panel(request, match_id, request.picks(field)))

    @route("npcadd")
    async def add_npcs(self, request: Request, match_id: int, shown: int) -> None:
        """`shown` is how many NPCs the match had when the button was drawn."""
        npc, count = ("".join(request.picks().get(field, ())) for field in (_NPC, _COUNT))

        async def play(action: MatchAction) -> None:
            _require_lobby(action)
            if _npcs_in(action.match) != shown:
                raise Refusal(
                    "The NPCs have changed since that panel was drawn. Press Add NPC again for more."
                )
            announce_addition(action, "an NPC" if count == "1" else "NPCs")
            await lobby.add_npc(action, npc, number=int(count))

        await request.act(play, match_id)
        await show_home(request, f"You have added {npc}{f' ×{count}' * (count != '1')}.")


def startable(tx: Transaction) -> list[AnyGame]:
    """Return the server's games that the caller may start. One that holds characters takes a moderator."""
    games = [game for key, game in GAMES.items() if tx.settings.plays(key)]
    allowed = [game for game in games if tx.is_moderator or not game.holds_sheets]
    return sorted(allowed, key=lambda game: not game.holds_sheets)


async def _start_panel(request: Request, picks: Picks) -> Card:
    async with request.read() as tx:
        await require_free_channel(tx)
        if not (games := startable(tx)):
            raise Refusal("This server plays no game that you can start. A moderator opens its fights.")
        which = Field(_GAME, "Game", [Choice(game.key, game.title) for game in games], (games[0].key,))
        rows, key = choosing(("startpick",), which, picks)
        game = GAMES[key or games[0].key]
        nobody = Choice(_NOBODY, "whoever accepts" if game.begins_when_full else "no NPC yet")
        against = Field(_NPC, "Against", [nobody, *await _npc_choices(tx, game)], (_NOBODY,))
    npcs, npc = choosing(("startpick",), against, picks)
    is_hidden = await is_hidden_from_players(request, tx.settings.moderator_role)
    start = button("Start anyway" if is_hidden else "Start", "startgame", game.key, style=ButtonStyle.success)
    start.disabled = npc is None
    then = (
        "You strike in turns." if game.begins_when_full else "Players press Join, and then you press Begin."
    )
    warning = "⚠️ No player can see this channel, so none could join. Use `/play` in one that they can see."
    blocks = [f"**Start a game in this channel**\n{small(then)}", *[warning] * is_hidden]
    return Card(blocks, [*rows, *npcs, [start, back()]])


async def is_hidden_from_players(request: Request, moderator_role: int | None) -> bool:
    """Return whether only moderators can view the caller's channel, or the parent of their thread."""
    here = request.bot.get_channel(request.caller.channel_id)
    here = here.parent if isinstance(here, Thread) else here
    return here is not None and not await is_read_by_players(here, moderator_role)


async def _npc_panel(request: Request, match_id: int, picks: Picks) -> Card:
    async with request.read_match(match_id) as reader:
        _require_lobby(reader)
        which = Field(_NPC, "NPC", await _npc_choices(reader.tx, reader.game))
    room = min(_MOST_AT_ONCE, reader.game.most_seats - len(reader.match.seats))
    if not (room and which.choices):
        raise Refusal("There is no NPC to add. /mod catalog makes one." if room else "That lobby is full.")
    how_many, about = (
        Field.among(_COUNT, "How many", map(str, range(1, room + 1)), "1"),
        ("npcpick", match_id),
    )
    rows, npc = choosing(about, which, picks)
    add = button("Add", "npcadd", match_id, _npcs_in(reader.match), style=ButtonStyle.success)
    add.disabled = npc is None
    rows += choosing(about, how_many, picks)[0]
    advice = small("It plays itself. How hard it is holds for one newcomer.")
    return Card([f"**Add an NPC**\n{advice}"], [*rows, [add, back("Home")]])


async def _npc_choices(tx: Transaction, game: AnyGame) -> list[Choice]:
    return [Choice(name, joined(name, hard)) for name, hard in (await lobby.difficulties(tx, game)).items()]


def _require_lobby(reader: MatchReader) -> None:
    lobby.require_host(reader)
    if reader.match.position.begun:
        raise Refusal(f"This {reader.game.noun} has begun. A moderator can still use /mod add.")


def _npcs_in(match: Match) -> int:
    return sum(seat.npc for seat in match.seats)
