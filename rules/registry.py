"""Every game that the referee runs."""

from rules.game import AnyGame

_GAMES: list[AnyGame] = []

GAMES = {game.key: game for game in _GAMES}
