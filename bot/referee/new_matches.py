"""The terms on which a match opens."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from bot.referee import limits
from bot.referee.durations import read_limit
from bot.referee.match import Match, Pace
from bot.referee.scene import Scene
from bot.store import matches
from rules.engine import opening
from rules.game import AnyGame, World
from rules.names import pick
from rules.refusal import Refusal
from rules.registry import GAMES

if TYPE_CHECKING:
    from bot.referee.transaction import Visit


async def create(
    visit: "Visit",
    game_key: str,
    options: Mapping[str, str],
    turn_limit: str | None,
    title: str | None,
    pace: str | None,
    aside: bool,
) -> Scene:
    """Store the row of an empty lobby, for `Visit.new_match` to give it its first step."""
    caller, game = visit.caller, GAMES[game_key]
    if not aside:
        await require_free_channel(visit)
        if await matches.count_open(visit.connection, caller.guild_id) >= limits.OPEN_MATCHES_PER_SERVER:
            raise Refusal(f"A server can have {limits.OPEN_MATCHES_PER_SERVER:,} open matches at most.")
    match = Match(
        opening(game, options, await visit.world()),
        starter_id=caller.user_id or 0,
        turn_limit=visit.settings.turn_limit if turn_limit is None else read_limit(turn_limit),
        hide_npcs=visit.settings.hide_npcs,
        title=checked_title(title or ""),
        pace=pace_for(visit, game, pace),
        options=dict(options),
    )
    row = await matches.create(
        visit.connection, caller.guild_id, caller.channel_id, game_key, visit.now, aside=aside
    )
    return Scene(row, match)


def checked_title(typed: str) -> str:
    title = " ".join("".join(c if c.isprintable() else " " for c in typed).split())
    if len(title) > limits.TITLE_LENGTH:
        raise Refusal(
            f"A title can have {limits.TITLE_LENGTH} characters at most, and that has {len(title)}."
        )
    return title


def pace_for(visit: "Visit", game: AnyGame, typed: str | None) -> Pace:
    """As typed, else the server's if the game has rounds."""
    return read_pace(typed, game) if typed else visit.settings.pace if game.has_rounds else Pace.TURNS


def read_pace(typed: str, game: AnyGame) -> Pace:
    pace = Pace(pick(typed, Pace, "pace"))
    if pace is Pace.ROUNDS and not game.has_rounds:
        raise Refusal(f"{game.title} is played in turns, as each move answers the one before.")
    return pace


async def require_free_channel(visit: "Visit") -> None:
    if scene := await visit.scene_here():
        raise Refusal(
            f"This channel already has a {scene.title} going: see /match status. "
            "Finish it first, or use another channel or a thread."
        )


def require_playable(world: World) -> None:
    """Refuse house rules under which a game could not start."""
    for game in GAMES.values():
        opening(game, {}, world)
