"""A server's unfinished encounters, which have their own copies of sheets and catalog entries."""

from bot.referee.scene import Scene
from bot.referee.transaction import Visit
from bot.store import matches
from bot.store.database import each
from rules.edits import Call
from rules.freakfest import FreakFest
from rules.freakfest.catalog import Catalog
from rules.freakfest.encounter import Fighter
from rules.freakfest.rulings import parcelled


async def open_encounters(visit: Visit) -> list[Scene]:
    def loaded(stored: matches.Stored) -> Scene:
        scene = Scene.of(stored)
        scene.move_to(scene.progress)
        return scene

    rows = await matches.open_on_server(visit.connection, visit.guild_id)
    ids = [row.id for row in rows if row.game == FreakFest.key]
    return await each(loaded, await matches.by_ids(visit.connection, visit.guild_id, ids), few=2)


def characters_in(scene: Scene) -> dict[int, Fighter]:
    """The fighters that have a stored sheet, by its id."""
    fighters: dict[str, Fighter] = scene.progress.state.fighters
    return {
        seat.character_id: fighters[seat.name]
        for seat in scene.match.seats
        if seat.character_id is not None and seat.name in fighters
    }


def catalogs_in(scene: Scene) -> list[Catalog]:
    """All that could come out on a sheet, through a handover, an undo or a gift that is queued."""
    queued = [task.edit for task in scene.match.position.agenda if isinstance(task.edit, Call)]
    gifts = [parcelled(call.name, call.detail) for call in queued]
    return [*gifts, *(fighter.catalog for fighter in scene.progress.state.fighters.values())]
