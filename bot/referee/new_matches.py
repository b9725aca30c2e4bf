"""The terms on which a match opens."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from bot.referee import limits
from bot.referee.durations import read_limit
from bot.referee.loaded_match import LoadedMatch
from bot.referee.match import Match, Pace
from bot.store import matches
from rules.engine import opening
from rules.game import AnyGame, World
from rules.names import pick
from rules.refusal import Refusal
from rules.registry import GAMES

if TYPE_CHECKING:
    from bot.referee.transaction import Transaction


async def create(
    tx: "Transaction",
    game_key: str,
    options: Mapping[str, str],
    turn_limit: str | None,
    title: str | None,
    pace: str | None,
    aside: bool,
    spar: bool,
) -> LoadedMatch:
    """Store the row of an empty lobby, for `Transaction.new_match` to give it its first step."""
    caller, game = tx.caller, GAMES[game_key].as_a_spar() if spar else GAMES[game_key]
    if not aside:
        await require_free_channel(tx)
        if await matches.count_open(tx.connection, caller.guild_id) >= limits.OPEN_MATCHES_PER_SERVER:
            raise Refusal(f"A server can have {limits.OPEN_MATCHES_PER_SERVER:,} open matches at most.")
    match = Match(
        opening(game, options, await tx.world()),
        starter_id=caller.user_id or 0,
        turn_limit=tx.settings.turn_limit if turn_limit is None else read_limit(turn_limit),
        hide_npcs=tx.settings.hide_npcs,
        title=checked_title(title or ""),
        pace=pace_for(tx, game, pace),
        options=dict(options),
        spar=spar,
    )
    row = await matches.create(
        tx.connection, caller.guild_id, caller.channel_id, game_key, tx.now, aside=aside
    )
    return LoadedMatch(row, match)


def checked_title(typed: str) -> str:
    title = " ".join("".join(c if c.isprintable() else " " for c in typed).split())
    if len(title) > limits.TITLE_LENGTH:
        raise Refusal(
            f"A title can have {limits.TITLE_LENGTH} characters at most, and that has {len(title)}."
        )
    return title


def pace_for(tx: "Transaction", game: AnyGame, typed: str | None) -> Pace:
    """As typed, else the server's if the game has rounds."""
    return read_pace(typed, game) if typed else tx.settings.pace if game.has_rounds else Pace.TURNS


def read_pace(typed: str, game: AnyGame) -> Pace:
    pace = Pace(pick(typed, Pace, "pace"))
    if pace is Pace.ROUNDS and not game.has_rounds:
        raise Refusal(f"{game.title} is played in turns, as each move answers the one before.")
    return pace


async def require_free_channel(tx: "Transaction") -> None:
    if loaded := await tx.match_here():
        raise Refusal(
            f"This channel already has a {loaded.title} going: see /match status. "
            "Finish it first, or use another channel or a thread."
        )


def require_playable(world: World) -> None:
    """Refuse house rules under which a game could not start."""
    for game in GAMES.values():
        opening(game, {}, world)
