"""Sets up the simulation of a lobby. It touches no real die."""

from bot.referee.sitting import Look
from rules.refusal import Refusal
from rules.simulation import Study


def of_lobby(look: Look) -> Study:
    look.visit.require_moderator()
    look.require_unfinished()
    position, game = look.match.position, look.game
    if position.begun:
        raise Refusal(f"This {game.noun} has begun. Simulate one while it is still a lobby.")
    if look.scene.hidden_from(look.viewer):
        raise Refusal(f"You have a seat in this {game.noun}, and the odds would give hidden NPCs away.")
    return Study(game, game.load(position.state, position.version))
