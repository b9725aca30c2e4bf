"""Stored characters in a match's keeping: held while it runs, and written back when it ends."""

from bot.referee.match import Carried
from bot.referee.scene import Scene
from bot.referee.server import Visit
from bot.store import characters
from rules.board import MODERATOR
from rules.refusal import Refusal


def held(scene: Scene) -> set[int]:
    """The characters that the match should have to itself just now."""
    if not scene.game.holds_sheets or scene.match.position.over:
        return set()
    return {seat.character_id for seat in scene.match.seats if seat.character_id is not None}


async def settle(visit: Visit, scene: Scene, held_before: set[int], was_over: bool) -> None:
    """Bring the stored characters into line with what an action did to the match."""
    position = scene.match.position
    if position.over and position.begun and not was_over:
        await _write_back(visit, scene)
    elif was_over and not position.over:
        await _take_back(visit, scene)
    holds = held(scene)
    if holds == held_before:
        return
    rows = await characters.find(visit.connection, visit.guild_id, ids=holds ^ held_before)
    if holds - held_before - {row.id for row in rows}:
        raise Refusal(f"A character of that {scene.game.noun} has since been deleted.")
    for row in rows:
        if row.id in holds and row.held_by not in (None, scene.row.id):
            raise Refusal(f"{row.name} is already in another {scene.game.noun}, and can be in only one.")
        await characters.change(visit.connection, row, held_by=scene.row.id if row.id in holds else None)


async def _write_back(visit: Visit, scene: Scene) -> None:
    board = {seat.name: seat for seat in scene.board(MODERATOR).seats}
    seats = {
        seat.character_id: seat.name for seat in scene.match.seats if seat.character_id and seat.name in board
    }
    if not seats:
        return
    world = await visit.world()
    for row in await characters.find(visit.connection, visit.guild_id, ids=seats):
        after = scene.game.carry(scene.progress.state, seats[row.id], row.sheet, world)
        if after != row.sheet:
            scene.match.carried.append(Carried(row.id, row.sheet, after))
            meters = ", ".join(f"{meter.name} {meter.value}" for meter in board[seats[row.id]].meters)
            await characters.change(visit.connection, row, sheet=after)
            await characters.note(
                visit.connection, row, None, visit.now, f"Came out of a {scene.title}: {meters}"
            )


async def _take_back(visit: Visit, scene: Scene) -> None:
    carried = {item.character_id: item for item in scene.match.carried}
    scene.match.carried = []
    for row in await characters.find(visit.connection, visit.guild_id, ids=carried):
        if row.sheet == carried[row.id].after:
            await characters.change(visit.connection, row, sheet=carried[row.id].before)
            await characters.note(
                visit.connection, row, None, visit.now, f"The end of a {scene.title} was undone"
            )
        elif scene.game.holds_sheets:
            raise Refusal(
                f"{row.name} has changed since the {scene.game.noun} ended, so it cannot be reopened."
            )
