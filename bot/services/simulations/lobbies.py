"""Sets up the simulation of a lobby. It touches no real die."""

from bot.referee.match_action import MatchReader
from rules.refusal import Refusal
from rules.simulation import Study


def of_lobby(reader: MatchReader) -> Study:
    reader.tx.require_moderator()
    reader.require_unfinished()
    position, game = reader.match.position, reader.game
    if position.begun:
        raise Refusal(f"This {game.noun} has begun. Simulate one while it is still a lobby.")
    if reader.loaded.hidden_from(reader.viewer):
        raise Refusal(f"You have a seat in this {game.noun}, and the odds would give hidden NPCs away.")
    return Study(game, game.load(position.state, position.version))
