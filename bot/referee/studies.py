"""Sets up simulations from a server's sheets, house rules and lobbies. None of them touches a real die."""

from bot.referee.characters.availability import playable
from bot.referee.server import Visit
from bot.referee.sitting import Look
from rules.faceoff import FaceOff
from rules.faceoff.competitor import Competitor
from rules.game import Entrant, World
from rules.names import pick, tidy_name
from rules.refusal import Refusal
from rules.simulation import Study, against_each

_FACE_OFF = FaceOff()


def of_lobby(look: Look) -> Study:
    look.visit.require_moderator()
    look.require_unfinished()
    position, game = look.match.position, look.game
    if position.begun:
        raise Refusal(f"This {game.noun} has begun. Simulate one while it is still a lobby.")
    if look.scene.hidden_from(look.viewer):
        raise Refusal(f"You have a seat in this {game.noun}, and the odds would give hidden NPCs away.")
    return Study(game, game.load(position.state, position.version))


async def competitor(visit: Visit, user_id: int, user_name: str) -> Entrant[Competitor]:
    """A player as they would enter Face Off: on their active sheet, or the stock one."""
    row = await playable(visit, user_id, _FACE_OFF.sheet_kind)
    name = row.name if row else f"{tidy_name(user_name)} (stock sheet)"
    return Entrant(name, _FACE_OFF.recruit(row.sheet if row else None, World()))


def npc_competitors(typed: str | None) -> list[Entrant[Competitor]]:
    """The Face Off NPC that was named, or all of them."""
    npcs = _FACE_OFF.npcs(World())
    names = npcs if typed is None else [pick(typed, npcs, "Face Off NPC")]
    return [Entrant(name, npcs[name], npc=True) for name in names]


def face_offs(visit: Visit, player: Entrant[Competitor], rivals: list[Entrant[Competitor]]) -> list[Study]:
    world = World(house_rules=visit.settings.house_rules)
    return against_each(_FACE_OFF, player, rivals, {"size_limit": "off"}, world, wins_only=True)
