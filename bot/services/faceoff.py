"""Who meets whom in `/faceoff odds`. None of it touches a real die."""

from bot.referee.availability import playable
from bot.referee.server import Visit
from rules.faceoff import FaceOff
from rules.faceoff.competitor import Competitor
from rules.game import Entrant, World
from rules.names import pick, tidy_name
from rules.simulation import Study, against_each

_FACE_OFF = FaceOff()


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
