"""The part of a command that fell inside matches, which is taken back by those matches' own undo."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.referee import undo
from bot.referee.scene import Scene
from bot.referee.server import Visit
from bot.referee.sitting import Sitting
from bot.services.admin import reversal_queries
from bot.store import matches
from rules.refusal import Refusal

#: A match's id, and the number of a step in it.
Step = tuple[int, int]


async def added_since(visit: Visit, last_steps: Mapping[int, int]) -> list[Step]:
    if not last_steps:
        return []
    now = await reversal_queries.last_steps(visit.connection, visit.guild_id, last_steps)
    return [(id_, number + 1) for id_, last in last_steps.items() for number in range(last, now[id_])]


async def standing(visit: Visit, steps: Sequence[Step]) -> list[Step]:
    """Those that have not been undone."""
    return [
        (match_id, number)
        for match_id, number in steps
        if not await matches.voided(visit.connection, match_id, number, number)
    ]


async def undo_all(visit: Visit, steps: Sequence[Step], what: str, reason: str) -> list[Sitting]:
    """Latest first. Each must by then be its match's last action."""
    sittings = []
    for match_id, number in reversed(await standing(visit, steps)):
        stored = await matches.by_id(visit.connection, visit.guild_id, match_id)
        scene = stored and Scene.of(stored)
        if not scene or scene.match.undoable != number:
            noun = scene.title if scene else "match"
            raise Refusal(
                f"Part of {what} fell in a {noun}, which has gone on since. "
                "Take back its later moves first, with /mod undo in its channel."
            )
        # An interaction's id can be on one step only.
        caller = replace(visit.caller, channel_id=scene.row.channel_id, interaction_id=None)
        sitting = Sitting(replace(visit, caller=caller, audited=False), scene)
        await undo.undo(sitting, reason or f"It was part of {what}", number)
        await sitting.commit()
        sittings.append(sitting)
    return sittings
