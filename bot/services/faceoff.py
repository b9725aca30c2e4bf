"""Who meets whom in Face Off: in an NPC's challenge, and in `/faceoff odds`, which touches no real die."""

from typing import cast

from bot.referee import lobby, turns
from bot.referee.availability import playable
from bot.referee.match_action import MatchAction
from bot.referee.transaction import Transaction
from rules.faceoff import FaceOff
from rules.faceoff.competitor import Competitor
from rules.faceoff.game import check_sizes
from rules.game import Entrant, World
from rules.names import pick, tidy_name
from rules.simulation import Study, against_each

_FACE_OFF = FaceOff()


async def competitor(tx: Transaction, user_id: int, user_name: str) -> Entrant[Competitor]:
    """A player as they would enter Face Off: on their active sheet, or the stock one."""
    row = await playable(tx, user_id, _FACE_OFF.sheet_kind)
    name = row.name if row else f"{tidy_name(user_name)} (stock sheet)"
    return Entrant(name, _FACE_OFF.recruit(row.sheet if row else None, World()))


async def challenge_as_npc(
    action: MatchAction, npc: str, user_id: int, user_name: str, post: str | None
) -> None:
    """A moderator's NPC challenges a player. One who could never accept is refused now."""
    await lobby.add_npc(action, npc)
    check_sizes(action.loaded.progress.state, await competitor(action.tx, user_id, user_name))
    turns.say_post(action, action.match.seats[0], post)
    await lobby.invite(action, user_id, user_name)


async def npc_on_offer(tx: Transaction, typed: str) -> Entrant[Competitor]:
    """One of the roster or, for a moderator, of their own sheets."""
    npcs = await lobby.npcs_on_offer(tx, _FACE_OFF)
    name = pick(typed, npcs, "Face Off NPC")
    return Entrant(name, cast(Competitor, npcs[name]()), npc=True)


def whole_roster() -> list[Entrant[Competitor]]:
    return [Entrant(name, npc, npc=True) for name, npc in _FACE_OFF.npcs(World()).items()]


def face_offs(tx: Transaction, player: Entrant[Competitor], rivals: list[Entrant[Competitor]]) -> list[Study]:
    world = World(house_rules=tx.settings.house_rules)
    return against_each(_FACE_OFF, player, rivals, {"size_limit": "off"}, world, wins_only=True)
