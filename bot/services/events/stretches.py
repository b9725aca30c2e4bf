"""The stretches of moved fights that were played before other readers."""

from dataclasses import dataclass, field
from itertools import groupby

from sqlalchemy import select

from bot.referee.audience import Visibility
from bot.referee.transaction import Transaction
from bot.services.events.scenes import Scene, step_key
from bot.store import post_messages, tables
from bot.store.database import loaded
from bot.store.results import Result


@dataclass(slots=True)
class Stretch:
    scene: Scene
    #: Where it was played, or 0 if no message of it is on record.
    channel_id: int
    keys: list[str] = field(default_factory=list)


async def unseen(tx: Transaction, scenes: list[Scene], sight: Visibility) -> list[Stretch]:
    """Return those that a reader of the fight itself would not get with it."""
    fights = {what.match_id: it for it in scenes if isinstance(what := it.parts[0].what, Result)}
    each, found = tables.steps.c, []
    query = select(each.match_id, each.audience, each.number)
    query = query.where(each.match_id.in_(fights), each.audience.is_not(None))
    rows = await loaded(tx.connection, query.order_by(each.match_id, each.number), tuple)
    for (match_id, audience), run in groupby(rows, lambda row: row[:2]):
        scene, numbers = fights[match_id], [row[2] for row in run]
        if audience == scene.parts[0].what.audience or sight.sees(0, audience):
            continue
        its = tables.post_messages.c
        then = its.source == scene.key, its.first_step.between(numbers[0], numbers[-1])
        shown = await post_messages.find(tx.connection, tx.guild_id, *then)
        keys = [step_key(match_id, number) for number in numbers]
        found.append(Stretch(scene, shown[0].channel_id if shown else 0, keys))
    return found
